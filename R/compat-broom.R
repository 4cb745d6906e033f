#' A model as tidy tables
#'
#' The generics of the broom package, which work without it.
#'
#' @param x A fitted model.
#' @param data,newdata A data frame with the predictors. Give either: a model
#'   keeps no data of its own.
#' @param conf.int,conf.level `TRUE` or `FALSE`, and a share, as in broom. No
#'   model has confidence intervals, so asking for them gives a warning.
#' @param exponentiate `TRUE` or `FALSE`: whether to give the exponential of any
#'   `estimate`, which for classes is an odds ratio.
#' @inheritParams cart
#' @return A data frame.
#'   * `tidy()` has a row for each part of the model: a [grid_search()]'s
#'     candidates, a [linear_model()]'s `term` and `estimate` (by `class`, if
#'     there are several), the members of a vote or a stack, or the ranking of
#'     [select_variables()]. For any other model it has each predictor's `term`,
#'     its count of `missing` values in training and its impurity
#'     [importance()], or `NA` if it has none.
#'   * `glance()` has one row: the `model`, the `task`, the counts `nobs`,
#'     `predictors` and `members`, the kind of predictions `held_out`, and each
#'     [metric][copse-metrics] on those, or `NA` if there are none.
#'   * `augment()` has the data with `.fitted`, as [predict()] gives it for
#'     those rows. Classes add a `.prob_<class>` for each. Numbers add `.resid`,
#'     if the data have the response. A name that is taken gets a number. On
#'     training rows these flatter the model; `predict(x)` has the held-out
#'     predictions.
#' @examples
#' fit <- random_forest(mpg ~ wt + hp, mtcars, trees = 100, seed = 1)
#' tidy(fit)
#' glance(fit)
#' augment(fit, head(mtcars, 3))
#' @name copse-tidiers
NULL

#' @importFrom generics tidy
#' @export
generics::tidy

#' @importFrom generics glance
#' @export
generics::glance

#' @importFrom generics augment
#' @export
generics::augment

#' @rdname copse-tidiers
#' @export
# nolint start: object_name_linter.
tidy.copse_model <- function(x, ..., conf.int = FALSE, conf.level = 0.95,
                             exponentiate = FALSE) {
  # nolint end
  check_dots_empty()
  check_flag(conf.int, "conf.int")
  check_share(conf.level, "conf.level")
  check_flag(exponentiate, "exponentiate")
  x <- read_model(x, "x")
  if (conf.int) {
    warn_copse(
      "no_intervals", "This model's table has no confidence intervals."
    )
  }
  columns <- rlang::duplicate(c(tidy_columns(x)))
  if (exponentiate && !is.null(columns[["estimate"]])) {
    columns$estimate <- exp(columns$estimate)
  }
  list2DF(columns)
}

tidy_columns <- function(model) UseMethod("tidy_columns")

#' @export
tidy_columns.copse_model <- function(model) {
  first <- !duplicated(model$schema$names)
  terms <- model$schema$names[first]
  found <- impurity_importance(model)
  list(
    term = terms, missing = model$schema$missing[first],
    importance = c(found$importance, NA_real_)[match(terms, found$variable)]
  )
}

#' @rdname copse-tidiers
#' @export
glance.copse_model <- function(x, ...) {
  check_dots_empty()
  x <- read_model(x, "x")
  known <- if (!lacks_response(x$response)) metrics_of(x$response)
  scores <- if (is.null(x$held_out)) {
    lapply(known, function(metric) NA_real_)
  } else {
    apply_metrics(known, held_out_rows(x))
  }
  facts <- list(
    model = x$learner$name, task = x$response$task, nobs = x$rows,
    predictors = length(unique(x$schema$names)), members = member_count(x),
    held_out = x$held_out$kind %||% NA_character_
  )
  list2DF(c(facts, scores))
}

#' @rdname copse-tidiers
#' @export
augment.copse_model <- function(x, data = NULL, newdata = NULL, ...,
                                threads = NULL) {
  check_dots_empty()
  x <- read_model(x, "x")
  if (is.null(data) == is.null(newdata)) {
    stop_copse(
      "argument", "Give one of `data` and `newdata`: a model keeps no rows."
    )
  }
  argument <- if (is.null(data)) "newdata" else "data"
  rows <- data %||% newdata
  if (!is.data.frame(rows)) stop_argument(argument, "a data frame", rows)
  warn_labels_only(x)
  run <- new_run(threads)
  table <- as_table(rows, argument)
  scores <- predict_scores(x, encode_new_data(table, x, argument, run), run)
  response <- x$response
  added <- c(
    spread_columns("fitted", present_scores(scores, x, "response")),
    probability_columns(scores, response)
  )
  if (response$task == "regression") {
    truth <- known_response(table, response)
    if (!all(is.na(truth))) {
      resid <- truth - predicted_y(scores, response)
      added <- c(added, spread_columns("resid", resid))
    }
  }
  rows[distinct_from(paste0(".", names(added)), names(rows))] <- added
  unshared(rows)
}
