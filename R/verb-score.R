#' Score a model
#'
#' Measures how well a model predicts, by accuracy, R-squared or another
#' [metric][copse-metrics]. `score(fit, test)` scores the model on a test set.
#' `score(fit)` scores its held-out (out-of-bag or out-of-fold) predictions of
#' the training rows.
#'
#' @section Training rows:
#' A model looks too good on the rows that it was trained on. So if `data`
#' contains only training rows, or contains all the training rows, in any order,
#' their held-out predictions are used. `score()` then gives a message, and
#' printed tables say which predictions they used.
#'
#' Any other `data` is treated as new, even if some rows equal training rows.
#' Matches that could be due to chance, as when the predictors take few values,
#' are treated as new too. Rows match if they agree to about ten digits, so they
#' are still recognized after a trip through a text file. A model without
#' held-out predictions recognizes only the complete training set, and treats a
#' subset as new.
#'
#' For a stack or a booster, [importance()] and [learning_curve()] cannot
#' recompute held-out predictions, so give these functions new data.
#'
#' @param object A fitted model.
#' @param data A data frame, matrix or `dgCMatrix` with the predictors and the
#'   response.
#' @param metric A character vector of [metrics][copse-metrics], a function, or
#'   a list of both. The default is `"accuracy"` for classification,
#'   `"r_squared"` for regression, `"concordance"` for survival and `"ndcg"` for
#'   ranking.
#' @param by A column of `data`, a vector or an expression such as `age > 60`:
#'   subgroups to score separately.
#' @param level A number between 0 and 1, such as 0.95, to get confidence
#'   limits. The limits come from up to 1,000 bootstrap samples of the rows or
#'   `groups`, without refitting the model.
#' @param held_out `TRUE` to use held-out predictions for training rows, or
#'   `FALSE` to use the full model. `FALSE` gives the *training error*, which is
#'   optimistic.
#' @param y A vector: the response, if it is not in `data`. For a formula like
#'   `log(price) ~ .`, give the logarithms.
#' @param weights Case weights for `data`: a numeric vector or a column. The
#'   default is the column of weights used in the fit, if `data` has it.
#'   Otherwise training rows keep their training weights.
#' @param groups A vector or a column: groups of rows to resample together or,
#'   for ranking, the queries. The default is the column of groups used in the
#'   fit.
#' @param positive One value of the response: the positive class for metrics
#'   such as `"recall"`. With two classes, the default is the model's.
#' @inheritParams cart
#' @return A named numeric vector, with one number for each metric. With
#'   [several responses][copse-responses], the mean over the responses comes
#'   first, followed by each response's score, named `<metric>_<response>`.
#'
#'   With `by` or `level`, a data frame of class `copse_scores`, which prints
#'   and plots. Its columns are the subgroup, `metric`, `score`, the limits
#'   `lwr` and `upr`, and the number of `rows`.
#' @examples
#' odd <- seq(1, 150, by = 2)
#' fit <- random_forest(Species ~ ., iris[odd, ], seed = 1)
#' score(fit)
#' score(fit, iris[-odd, ], c("accuracy", "log_loss"))
#' score(fit, iris[-odd, ], by = Species, level = 0.9, seed = 1)
#' score(fit, iris[odd, ], held_out = FALSE)
#' @export
score <- function(object, data = NULL, metric = NULL, ..., by = NULL,
                  level = NULL, held_out = TRUE, y = NULL, weights = NULL,
                  groups = NULL, positive = NULL, seed = NULL, threads = NULL) {
  check_dots_empty()
  object <- read_model(object)
  if (is.character(data) && is.null(dim(data))) {
    stop_argument("data", "a data frame", data, "Name a metric as `metric = `.")
  }
  check_level(level)
  chosen <- metrics_to_score(metric, object$response)
  if (reads_probabilities(chosen)) warn_labels_only(object)
  scored <- scored_data(
    object, data, y, enquo(weights), positive, threads, enquo(groups), chosen,
    held_out
  )
  if (any(vapply(c(metric), identical, NA, "pinball"))) {
    check_has_quantiles(scored)
  }
  by <- if (!rlang::quo_is_null(enquo(by))) {
    read_subgroups(
      enquo(by), as_table(data %||% stop_needs_data("data"), "data")
    )
  }
  if (!is.null(by %||% level)) {
    return(score_table(chosen, scored, by, level, seed))
  }
  if (isTRUE(scored$notable) && held_out) {
    inform_copse("training_rows", sprintf("Scored %s.", scored$basis))
  }
  apply_metrics(chosen, scored)
}

metrics_to_score <- function(metric, response) {
  chosen <- as_metrics(metric, response)
  if (!has_columns(response)) {
    return(chosen)
  }
  with_column_metrics(chosen, metric, response)
}

score_table <- function(metrics, scored, by, level, seed) {
  groups <- by$values[scored$used[scored$rows]] %||%
    logical(length(scored$rows))
  each <-
    split(seq_along(groups), addNA(labels_as_factor(groups), ifany = TRUE))
  each <- each[lengths(each) > 0]
  if (!is.null(level)) seed <- choose_seed(seed)
  parts <- lapply(unname(each), function(i) {
    own <- scored_subset(scored, i)
    columns <- list(
      metric = names(metrics), score = unname(apply_metrics(metrics, own))
    )
    if (!is.null(level)) {
      limits <- apply(
        bootstrap_metrics(metrics, list(own), seed), 2, stats::quantile,
        (1 + c(-level, level)) / 2,
        names = FALSE, na.rm = TRUE
      )
      columns[c("lwr", "upr")] <- list(unname(limits[1, ]), unname(limits[2, ]))
    }
    c(columns, list(rows = rep(length(i), length(metrics))))
  })
  if (length(parts) == 0) stop_copse("response", "No row could be scored.")
  columns <- do.call(Map, c(list(c), parts))
  if (!is.null(by)) {
    first <- rep(vapply(each, `[`, 0L, 1), each = length(metrics))
    name <- distinct_from(by$name, names(columns))
    columns <- c(stats::setNames(list(groups[first]), name), columns)
  }
  new_result(
    columns, "copse_scores",
    measure = paste0("Scores", sprintf(" with %s%% limits", 100 * level)),
    basis = scored$basis, by = if (!is.null(by)) names(columns)[1]
  )
}

check_has_quantiles <- function(scored) {
  if (length(scored$objective$quantiles) > 1 && is.null(scored$quantiles)) {
    stop_copse(
      "no_held_out", "Of held-out quantiles, a model keeps only the median.",
      "Give new `data`. `learning_curve()` has the held-out pinball loss."
    )
  }
}

# The rows of `data`, or else the held-out ones, as some `metrics` take them.
# They have their `basis` (see evaluation_set()), any `groups`, and the numbers
# of the rows given that were `used`.
scored_data <- function(model, data, y, weights, positive, threads,
                        groups = quo(NULL), metrics = list(), held_out = TRUE) {
  check_flag(held_out, "held_out")
  if (is.null(data)) {
    if (!held_out) stop_needs_data("data")
    if (is.null(model$held_out)) stop_no_held_out(model, "data")
    check_nothing_describes_data(y, weights)
    if (!rlang::quo_is_null(groups)) {
      stop_copse("argument", "`groups` describe `data`, which is not given.")
    }
    check_wants_no_bounds(metrics)
    set <- list(
      basis = sprintf("on %s predictions", model$held_out$kind),
      groups = model$held_out$groups,
      used = given_row_numbers(model$rows, model$origin)
    )
    scored <- held_out_rows(model, positive)
  } else {
    run <- new_run(threads)
    set <- evaluation_set(
      model, data, y, weights, run,
      stored = TRUE, groups = groups
    )
    rows <- set$training_rows
    if (!anyNA(rows)) set$groups <- set$groups %||% model$held_out$groups[rows]
    if (!held_out) set <- in_sample(set)
    scores <- if (is.null(set$training_rows)) {
      scores_for_metrics(model, set$table, metrics, run)
    } else {
      check_wants_no_bounds(metrics)
      stored_or_new_scores(model, set, run)
    }
    scored <- scored_rows(scores, set$y, set$weights, model$response, positive)
  }
  warn_unscored_classes(scored$unscored, model$response)
  c(scored, list(
    basis = set$basis, notable = set$notable, in_sample = set[["in_sample"]],
    used = set$used, groups = set$groups[scored$rows],
    objective = objective_of(model$learner)
  ))
}

stored_or_new_scores <- function(model, set, run) {
  if (is.null(set$training_rows)) {
    return(predict_scores(model, set$table, run))
  }
  scores <- model$held_out$scores[set$training_rows, , drop = FALSE]
  new <- which(is.na(set$training_rows))
  scores[new, ] <- predict_scores(model, table_rows(set$table, new), run)
  scores
}

check_nothing_describes_data <- function(y, weights) {
  if (!is.null(y) || !rlang::quo_is_null(weights)) {
    stop_copse(
      "argument", "`y` and `weights` describe `data`, which is not given."
    )
  }
}

held_out_rows <- function(model, positive = NULL) {
  held_out <- model$held_out
  scored_rows(
    held_out$scores, held_out$y, held_out$weights, model$response, positive
  )
}
