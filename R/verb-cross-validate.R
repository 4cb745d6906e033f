#' Compare learners by cross-validation
#'
#' Estimates how well one or more learners predict new data. The rows are split
#' into folds. For each fold, every learner is fitted to the other rows and
#' scored on the fold. All learners use the same folds.
#'
#' In the result, `score` is the mean over the folds. Its `std_error` is
#' \eqn{s/\sqrt{K}}{s / sqrt(K)}, where \eqn{s}{s} is the standard deviation of
#' the folds' scores and \eqn{K}{K} the number of folds in one repeat: repeats
#' stabilize the mean, but add no new data. Folds share training rows, so the
#' standard error is only a rough guide.
#'
#' To compare learners, look at each one's `difference` from the best.
#' Differences are paired by fold, so their standard error, `difference_error`,
#' is often far smaller than that of either score. If the metric is a function,
#' the difference is from the first learner.
#'
#' Columns are read, and formula terms computed, once for all folds. Everything
#' else is learnt within each fold.
#'
#' @inheritParams copse-learners
#' @inheritParams score
#' @param learners A [learner][copse-learners], or a named list of learners. The
#'   data may be piped in before this argument.
#' @param positive One value of the response: the positive class for the
#'   learners and the metrics. The default is the class that all the learners
#'   name, or else the second class. With more than two classes, it affects only
#'   metrics that have a positive class, such as `"auc"`, `"f1"` and
#'   `"precision"`.
#' @param folds A whole number of folds, a column, a vector of labels, a list or
#'   an `rset`: see [copse-folds].
#' @param repeats A whole number: how many times to repeat the cross-validation,
#'   each time with new random folds.
#' @param ... Must be empty.
#' @return A data frame of class `copse_cross_validation`, with `print()` and
#'   [`plot()`][plot.copse_model] methods. It has a row for each `learner` and
#'   `metric`, with the columns described above, and two data frames as
#'   attributes:
#'   * `"folds"`: the `score` by `learner`, `metric`, `repetition` and `fold`.
#'   * `"predictions"`: by `learner`, `repetition`, `fold` and `row` of the
#'     data, the `truth`, the out-of-fold `prediction` and each `prob_<class>`.
#' @examples
#' compared <- cross_validate(
#'   list(tree = cart(), linear = linear_model(), near = nearest_neighbors()),
#'   Species ~ ., iris,
#'   metric = c("accuracy", "brier"), seed = 1
#' )
#' compared
#' plot(compared)
#' head(attr(compared, "predictions"))
#' @export
cross_validate <- function(learners, formula = NULL, data = NULL, folds = 5,
                           repeats = 1, metric = NULL, ..., x = NULL, y = NULL,
                           positive = NULL, weights = NULL,
                           class_weights = NULL, groups = NULL, task = NULL,
                           seed = NULL, threads = NULL, cluster = NULL,
                           progress = NULL) {
  check_dots_empty()
  unpipe(environment(), "learners")
  learners <- lapply(
    as_named_learners(learners), with_call_options, class_weights, seed,
    positive
  )
  given <- given_in(environment())
  objectives <- lapply(learners, function(one) objective_of(one))
  resampling <- new_resampling(
    learners, given, mget(option_names), folds_in(environment()), repeats,
    metric, Find(Negate(is.null), objectives)
  )
  run <- with_progress(resampling$run, progress, "Cross-validation")
  wants_probabilities <- reads_probabilities(resampling$metrics)
  scores <- once_each(train_on_folds(
    learners, paste("Learner", quote_name(names(learners))), resampling$folds,
    resampling$set, run,
    function(model, test, run, ...) {
      if (wants_probabilities) warn_labels_only(model)
      scores_for_metrics(model, test, resampling$metrics, run)
    }
  ))
  values <- lapply(seq_along(learners), function(m) {
    by_fold <- Map(score_fold, scores[, m], resampling$folds, list(resampling))
    do.call(rbind, by_fold)
  })
  set <- resampling$set
  new_result(
    summarize_folds(list(learner = names(learners)), values, resampling),
    "copse_cross_validation",
    measure = resampling$description,
    higher_is_better = resampling$higher,
    note = if (is.null(metric) &&
                 has_rare_class(set$y, set$weights, set$response)) {
      "One class is rare, so accuracy says little. Try `metric = \"auc\"`."
    },
    overlap = mean(vapply(resampling$folds, function(fold) {
      length(fold$test) / length(fold$train)
    }, 0)),
    folds = fold_scores(names(learners), values, resampling),
    predictions = fold_predictions(names(learners), scores, resampling)
  )
}

fold_scores <- function(names, values, resampling) {
  index <- expand.grid(
    fold = seq_along(resampling$folds), metric = names(resampling$metrics),
    learner = names, stringsAsFactors = FALSE
  )
  list2DF(c(
    index[c("learner", "metric")], fold_numbers(index$fold, resampling),
    list(score = unlist(values, use.names = FALSE))
  ))
}

fold_numbers <- function(k, resampling) {
  list(
    repetition = (k - 1L) %/% resampling$per_repeat + 1L,
    fold = (k - 1L) %% resampling$per_repeat + 1L
  )
}

fold_predictions <- function(names, scores, resampling) {
  set <- resampling$set
  tests <- lapply(resampling$folds, `[[`, "test")
  rows <- rep(unlist(tests), length(names))
  k <- rep(rep(seq_along(tests), lengths(tests)), length(names))
  scores <- do.call(rbind, c(scores))
  columns <- c(
    list(learner = rep(names, each = sum(lengths(tests)))),
    fold_numbers(k, resampling),
    list(row = set$row_numbers[rows]),
    spread_columns(
      "truth", decode_response(take_rows(set$y, rows), set$response)
    ),
    spread_columns("prediction", present_scores(scores, set, "response"))
  )
  list2DF(c(columns, probability_columns(scores, set$response)))
}
