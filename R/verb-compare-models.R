#' Is one model really better than another?
#'
#' Sets each model against the best one, on the same rows. Pairing them so takes
#' out the luck of the rows, which is often larger than their difference.
#'
#' For the result of [cross_validate()], the differences are paired by fold.
#' Folds share most of their training rows, so a plain t-test would be too sure.
#' This uses Nadeau and Bengio's corrected one, which multiplies the variance of
#' the differences by `1 / folds + test rows / training rows`. It compares the
#' *learners*.
#'
#' For fitted models, the standard error of a difference comes from a bootstrap
#' of the rows or `groups`. It compares these very *models*, so on held-out
#' predictions it leaves out how they would vary with other training data.
#'
#' The best is picked on the same scores, and the p-values allow neither for
#' that nor for the number of models.
#'
#' @inheritParams score
#' @inheritParams cart
#' @param models A named list of fitted models of one response, or the result of
#'   [cross_validate()].
#' @param data For fitted models: rows that none of them learnt from, with their
#'   response. By default their held-out predictions are used, for which they
#'   must have been fitted to the same rows. A model without held-out
#'   predictions cannot tell a part of its training rows from new ones, and
#'   would be flattered.
#' @param metric As in [score()]. For fitted models the default is `"log_loss"`,
#'   `"rmse"` or the like, and otherwise all that were cross-validated. For your
#'   own function, differences are from the first model, and the order is kept.
#' @param level A number between 0 and 1: the confidence level.
#' @return A data frame of class `copse_comparison`, best first, with `print()`
#'   and [`plot()`][plot.copse_model] methods. It has the `model`, `metric`,
#'   `score`, its `difference` from the best, the limits `lwr` and `upr` of
#'   that, and a two-sided `p_value`.
#' @references Nadeau and Bengio (2003). Inference for the generalization error.
#'   *Machine Learning* 52, 239-281.
#' @examples
#' learners <-
#'   list(forest = random_forest(), tree = cart(), line = linear_model())
#' scores <-
#'   cross_validate(learners, mpg ~ ., mtcars, metric = "rmse", seed = 1)
#' compare_models(scores)
#' plot(compare_models(scores))
#'
#' compare_models(list(
#'   all = random_forest(mpg ~ ., mtcars, seed = 1),
#'   weight = random_forest(mpg ~ wt, mtcars, seed = 1)
#' ))
#' @export
compare_models <- function(models, data = NULL, metric = NULL, level = 0.95,
                           ..., y = NULL, weights = NULL, groups = NULL,
                           positive = NULL, seed = NULL, threads = NULL) {
  check_dots_empty()
  check_level(level %||% NA)
  found <- if (is.data.frame(attr(models, "folds"))) {
    check_only_for_fitted(list(
      data = data, y = y, weights = rlang::enexpr(weights),
      groups = rlang::enexpr(groups), positive = positive
    ))
    paired_by_fold(models, metric)
  } else {
    paired_by_row(
      models, data, metric, y, enquo(weights), enquo(groups), positive,
      choose_seed(seed), threads
    )
  }
  tables <- Map(compared, found$metrics, names(found$metrics), level)
  higher <- vapply(found$metrics, `[[`, NA, "higher")
  new_result(
    do.call(Map, c(list(c), unname(tables))), "copse_comparison",
    measure = sprintf(
      "Differences from the %s, with %s%% limits", reference_name(higher),
      100 * level
    ),
    basis = found$basis
  )
}

check_only_for_fitted <- function(arguments) {
  for (name in names(Filter(Negate(is.null), arguments))) {
    stop_copse(
      "argument", sprintf("Cross-validated scores take no `%s`.", name),
      "Give it to `cross_validate()`."
    )
  }
}

# `paired` has each model's `scores`, whether `higher` is better, a matrix of
# `samples` of the scores, the `factor` that takes the variance of those to that
# of a score, and its degrees of `freedom`.
compared <- function(paired, metric, level) {
  scores <- paired$scores
  best <- best_of(scores, paired$higher)
  difference <- scores - scores[best]
  variances <-
    apply(paired$samples - paired$samples[, best], 2, stats::var, na.rm = TRUE)
  error <- sqrt(paired$factor * variances)
  reach <- stats::qt((1 + level) / 2, paired$freedom) * error
  p_value <- 2 * stats::pt(-abs(difference) / error, paired$freedom)
  p_value[which(difference == 0)] <- 1
  columns <- list(
    model = names(scores), metric = rep(metric, length(scores)), score = scores,
    difference = difference, lwr = difference - reach, upr = difference + reach,
    p_value = replace(p_value, best, NA)
  )
  ranks <-
    order(if (is.na(paired$higher)) seq_along(scores) else abs(difference))
  lapply(columns, function(column) unname(column[ranks]))
}

paired_by_fold <- function(result, metric) {
  folds <- attr(result, "folds")
  learners <- unique(result$learner)
  check_two_models(learners)
  count <- nrow(unique(folds[c("repetition", "fold")]))
  if (count < 2) stop_copse("argument", "One fold gives no limits. Use more.")
  metrics <- metric %||% unique(result$metric)
  for (name in as.list(metrics)) {
    check_choice(name, "metric", unique(result$metric))
  }
  paired <- lapply(stats::setNames(nm = metrics), function(name) {
    own <- folds[folds$metric == name, ]
    samples <- do.call(cbind, split(own$score, own$learner)[learners])
    scored <- sum(stats::complete.cases(samples))
    list(
      scores = colMeans(samples, na.rm = TRUE), samples = samples,
      higher = attr(result, "higher_is_better")[[name]],
      freedom = max(scored - 1, 1),
      factor = 1 / scored +
        (attr(result, "overlap") %||% (1 / (max(folds$fold) - 1)))
    )
  })
  list(metrics = paired, basis = paste("over", count_of(count, "fold")))
}

check_two_models <- function(models) {
  if (length(models) < 2) {
    stop_copse("argument", "A comparison needs at least two models.")
  }
}

paired_by_row <- function(models, data, metric, y, weights, groups, positive,
                          seed, threads) {
  if (!rlang::is_bare_list(models) || !all(vapply(models, is_model, NA))) {
    stop_argument(
      "models", "a list of fitted models, or the result of `cross_validate()`",
      models
    )
  }
  check_two_models(models)
  models <- lapply(as_named_learners(models, fitted = TRUE), read_model)
  response <- shared_response(models, "`models`")
  objective <- shared_objective(lapply(models, `[[`, "learner"))
  metrics <-
    as_metrics(metric %||% steady_metric(response, objective), response)
  positive <- positive %||% shared_positive(models)
  scored <- on_shared_rows(Map(function(model, name) {
    if (reads_probabilities(metrics)) warn_labels_only(model)
    if (is.null(data %||% model$held_out)) {
      stop_no_held_out(model, "data", who = quote_name(name))
    }
    rows <-
      scored_data(model, data, y, weights, positive, threads, groups, metrics)
    replace(rows, "objective", list(objective))
  }, models, names(models)))
  values <- do.call(cbind, lapply(scored, apply_metrics, metrics = metrics))
  samples <- bootstrap_metrics(metrics, scored, seed)
  paired <- lapply(seq_along(metrics), function(m) {
    list(
      scores = values[m, ], higher = metrics[[m]]$higher, factor = 1,
      freedom = Inf,
      samples = samples[, m + length(metrics) * (seq_along(models) - 1)]
    )
  })
  basis <- if (is.null(data) || isTRUE(scored[[1]]$notable)) {
    "held-out row"
  } else {
    "row"
  }
  list(
    metrics = stats::setNames(paired, names(metrics)),
    basis = paste("on", count_of(length(scored[[1]]$rows), basis))
  )
}

# Several models' scored rows, cut down to those that all of them have.
on_shared_rows <- function(scored) {
  for (name in names(Filter(function(one) isTRUE(one$in_sample), scored))) {
    stop_copse(
      "argument",
      sprintf(
        "%s learnt from `data`, which would flatter it.", quote_name(name)
      ),
      "Give new rows, or compare learners with `cross_validate()`."
    )
  }
  numbers <- lapply(scored, function(one) one$used[one$rows])
  shared <- Reduce(intersect, numbers)
  scored <-
    Map(\(one, own) scored_subset(one, match(shared, own)), scored, numbers)
  truths <-
    lapply(scored, \(one) as.character(c(decode_response(one$y, one$response))))
  if (length(shared) < 2 || length(unique(truths)) > 1) {
    stop_copse(
      "argument", "The models have no held-out predictions of the same rows.",
      "Give `data` that none of them learnt from."
    )
  }
  weights <- lapply(scored, \(one) one$weights / mean(one$weights))
  if (!all(vapply(weights, \(one) isTRUE(all.equal(one, weights[[1]])), NA))) {
    stop_models_differ("weigh the rows differently", "`data` and `weights`")
  }
  groups <- lapply(scored, \(one) known_groups(one[["groups"]]))
  groups <- unique(Filter(Negate(is.null), groups))
  if (length(groups) > 1) {
    stop_models_differ("group the rows differently", "`data` and `groups`")
  }
  lapply(scored, replace, "groups", list(unlist(groups)))
}

shared_positive <- function(models) {
  classes <- unique(unlist(lapply(models, function(model) {
    model$response$classes[positive_class(model$response)]
  })))
  if (length(classes) > 1) {
    stop_models_differ("have different positive classes", "`positive`")
  }
  if (length(classes) == 1) classes
}

stop_models_differ <- function(how, remedy) {
  stop_copse(
    "argument", sprintf("The models %s.", how),
    sprintf("Give %s, so that all are judged alike.", remedy)
  )
}
