#' Test which predictors matter
#'
#' Gives each predictor a p-value, by how much a model's loss rises on held-out
#' rows when that predictor is shuffled.
#'
#' @section What is tested:
#' By default the null hypothesis is that a predictor is **unrelated** to the
#' response and to the predictors that matter. So a small p-value says that it
#' carries information, though others may carry the same: a mere proxy of a real
#' cause can pass. That is what Boruta calls *all relevant*.
#'
#' With `conditional = TRUE` the null hypothesis is that it **adds nothing** to
#' the other predictors. Its values are then swapped only among rows for which
#' the others predict much the same value of it. That takes further fits for
#' each predictor, and holds its level only as far as they predict well: a close
#' proxy still passes too often. Two near copies of a cause may both fail.
#'
#' A large p-value is no proof that a predictor is useless, and a small one is
#' no proof of a cause. `vignette("benchmarks")` has the level and the power in
#' simulations.
#'
#' @section Which rows:
#' New rows are scored by the model as it is. Out-of-bag rows will not do, since
#' each has helped to predict the others. So given its training rows, it cuts
#' them into five parts at random, keeping `groups` whole, and scores each of
#' the last four by the model's learner fitted to the parts before. Each test
#' then rests only on what came earlier, which keeps its level. The p-values
#' come from a normal approximation, and need about 50 rows or groups that are
#' independent. Rows of a time series are not: give long stretches of it as
#' `groups`.
#'
#' @inheritParams importance
#' @inheritParams score
#' @inheritParams cart
#' @param data A data frame, matrix or `dgCMatrix` with the predictors and the
#'   response: all the training data, or new data. Do not give a part of the
#'   training data, which a model without held-out predictions takes for new.
#' @param conditional `TRUE` or `FALSE`: which hypothesis to test.
#' @param adjust A string: the method of [p.adjust()] for `p_adjusted`. With
#'   `"holm"`, the chance of any false finding is at most the level. `"BH"`
#'   limits their expected share instead, and finds more.
#' @param groups A vector or a column: rows that are not independent of each
#'   other. By default, the column that grouped the fit.
#' @return A data frame of class `copse_importance`, most significant first,
#'   with the `variable`, its `importance` (the rise in squared error, Brier
#'   score or the model's own loss), a one-sided `p_value`, and `p_adjusted`.
#' @seealso [select_variables()] with `method = "test"`.
#' @examples
#' set.seed(1)
#' flowers <-
#'   transform(iris, noise = rnorm(150), shelf = sample(letters, 150, TRUE))
#' fit <- random_forest(Species ~ ., flowers, trees = 100)
#' importance_test(fit, flowers)
#' plot(importance_test(fit, flowers))
#' @export
importance_test <- function(object, data, ..., variables = NULL,
                            conditional = FALSE, adjust = "holm", y = NULL,
                            weights = NULL, groups = NULL, seed = NULL,
                            threads = NULL, progress = NULL) {
  check_dots_empty()
  object <- read_model(object)
  if (missing(data)) stop_needs_data("data")
  check_flag(conditional, "conditional")
  check_choice(adjust, "adjust", stats::p.adjust.methods)
  sets <- column_sets(variables, object)
  if (conditional && any(lengths(sets) > 1)) {
    stop_copse(
      "argument", "A `conditional` test takes one predictor at a time."
    )
  }
  run <- new_run(threads)
  rows <- evaluation_set(
    object, data, y, enquo(weights), run,
    stored = TRUE, groups = enquo(groups)
  )
  refits <- isTRUE(rows$notable)
  set <- set_of_rows(object, rows, choose_seed(seed), run)
  if (is.null(set$groups) && follows_time(object)) {
    warn_copse(
      "time_order", "The model was fitted in time order, but the test is not.",
      "It takes the rows as independent, so its p-values may be far too small.",
      "Give long stretches of time as `groups`."
    )
  }
  if (refits) {
    check_can_be_refitted(object$learner)
    set$fold_labels <-
      read_fold_columns(folds_within(object$learner), as_table(data, "data"))
  }
  run <- with_progress(run, progress, "Importance test")
  found <- once_each(
    test_columns(
      object$learner, if (!refits) object, set, sets, conditional, run
    )
  )
  p_value <- stats::pnorm(found$z, lower.tail = FALSE)
  columns <- list(
    variable = names(sets), importance = found$importance, p_value = p_value,
    p_adjusted = stats::p.adjust(p_value, adjust)
  )
  new_result(
    lapply(columns, `[`, order(-found$z)), "copse_importance",
    measure = paste0(
      "Rise in ", explaining_loss(object)$name, " when shuffled",
      if (conditional) " among like rows"
    ),
    basis = if (refits) "on rows that each refit left out" else rows$basis
  )
}

# An evaluation set as a training set.
set_of_rows <- function(model, rows, seed, run) {
  known <- !is.null(rows$training_rows) && !anyNA(rows$training_rows)
  groups <- rows$groups %||% if (known) {
    model$held_out$groups[rows$training_rows]
  }
  kept <- which(rep_len(rows$weights %||% 1, rows$table$rows) > 0)
  set <- new_training_set(
    table_rows(rows$table, kept), take_rows(rows$y, kept), model$schema,
    model$response, normalize_weights(rows$weights[kept]),
    known_groups(groups[kept])
  )
  set <- as_user_set(set, NULL, seed, run)
  set$row_numbers <- rows$used[kept]
  set
}

follows_time <- function(model) {
  isTRUE(model$origin$timed) ||
    any(vapply(folds_within(model$learner), is_timed, NA))
}
