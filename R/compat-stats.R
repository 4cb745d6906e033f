# The default methods of these generics would return NULL, or fail obscurely.

stop_no_such_verb <- function(verb, ...) {
  stop_copse("argument", sprintf("This model has no `%s()`.", verb), ...)
}

#' @export
coef.copse_model <- function(object, ...) {
  stop_no_such_verb("coef", if (inherits(object, "copse_wrapped")) {
    "What the wrapped function fitted is in `$model`."
  } else {
    "`linear_model()` has coefficients; for others, see `importance()`."
  })
}

#' @export
fitted.copse_model <- function(object, ...) {
  stop_no_such_verb(
    "fitted",
    "Use `predict(model, data)`, or `predict(model)` for held-out rows."
  )
}

#' @export
residuals.copse_model <- function(object, ...) {
  stop_no_such_verb("residuals", "Subtract `predict(model, data)` yourself.")
}

#' @export
update.copse_model <- function(object, ...) {
  stop_no_such_verb(
    "update",
    "Update its learner, as `update(model$learner)`, and `fit()` that."
  )
}
