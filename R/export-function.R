#' A function that predicts one row quickly
#'
#' Checks a model once, and returns a function for a service to call. On one row
#' it is many times as quick as [predict()][predict.copse_model], and gives the
#' same result to within rounding. It can be saved with [saveRDS()], and needs
#' copse to run.
#'
#' Columns are matched by name, and levels by label. Whatever is out of the
#' ordinary goes through `predict()`, with its warnings and errors: several
#' rows, a new label, a value of another type, or a model that [as_sql()] could
#' not write.
#'
#' @inheritParams as_sql
#' @inheritParams cart
#' @param type A string, as in `predict()`. The quick ones are `"response"`,
#'   `"class"` and `"prob"`.
#' @return A function of one argument: a data frame, or a named list in which
#'   `NULL` is a missing value. It returns what `predict()` would, on one
#'   thread. It holds the model, so give it a [slim()] one to keep the training
#'   rows out.
#' @examples
#' fit <- gradient_boost(Species ~ ., iris, rounds = 20)
#' species <- as_predictor(fit, "prob")
#' species(list(
#'   Sepal.Length = 6, Sepal.Width = 3, Petal.Length = 4.8, Petal.Width = 1.8
#' ))
#' @export
as_predictor <- function(object, type = "response", ...) {
  check_dots_empty()
  prediction_type(type, "none", read_model(object)$response)
  state <- list2env(list(model = object, type = type), parent = emptyenv())
  prepare_rows(state)
  rlang::new_function(
    formals(function(newdata) NULL),
    quote(predict_prepared(state, newdata)),
    rlang::env(environment(as_predictor), state = state)
  )
}

# Adds the core's `pointer`, unless only predict() will do, and how to show its
# numbers: by the `labels` that they pick, or with some `attributes`.
prepare_rows <- function(state) {
  model <- read_model(state$model)
  response <- model$response
  state$pointer <- NULL
  if (!state$type %in% c("response", "class", "prob")) {
    return(invisible())
  }
  type <- exported_type(state$type, response)
  program <- tryCatch(
    as_program(model, type),
    copse_error_export = function(e) NULL, copse_error_limit = function(e) NULL
  )
  are_logicals <- has_columns(response) && response$task == "classification" &&
    type != "prob"
  if (is.null(program) || are_logicals) {
    return(invisible())
  }
  program$results <- program$results[[type]]
  state$pointer <- call_core(core_row_predictor(program))
  state$labels <- if (type == "response") as.list(program$labels)
  scores <- matrix(0, 1, output_count(response))
  state$attributes <- attributes(present_scores(scores, model, type))
}

# Saved functions call this, so it must keep its name and its arguments.
predict_prepared <- function(state, newdata) {
  found <- if (!is.null(state$pointer)) core_predict_row(state$pointer, newdata)
  if (is.double(found)) {
    if (length(state$labels) > 0) {
      return(state$labels[[found]])
    }
    attributes(found) <- state$attributes
    return(found)
  }
  if (isFALSE(found)) {
    prepare_rows(state)
    return(predict_prepared(state, newdata))
  }
  predict(state$model, as_rows(newdata), state$type, threads = 1)
}

as_rows <- function(x) {
  if (!rlang::is_bare_list(x)) {
    return(x)
  }
  rows <- max(lengths(x), 1)
  x[vapply(x, is.null, NA)] <- list(rep(NA, rows))
  if (!rlang::is_named(x) || any(vapply(x, NROW, 0) != rows)) {
    stop_copse(
      "argument",
      "`newdata` must have named elements that are all of one length."
    )
  }
  structure(x, class = "data.frame", row.names = .set_row_names(rows))
}
