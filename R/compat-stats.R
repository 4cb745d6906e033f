# The default methods of these generics would return NULL, or fail obscurely.

stop_no_such_verb <- function(verb, ...) {
  stop_copse("argument", sprintf("This model has no `%s()`.", verb), ...)
}

#' @export
coef.copse_model <- function(object, ...) {
  stop_no_such_verb("coef", if (inherits(object, "copse_wrapped")) {
    "What the wrapped function fitted is in `$model`."
  } else if (inherits(object, passing_on)) {
    "The model that it fitted is `members(fit)[[1]]`."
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
  stop_no_such_verb(
    "residuals", "In regression, subtract `predict(model, data)`."
  )
}

#' @export
update.copse_model <- function(object, ...) {
  stop_no_such_verb(
    "update",
    "Update its learner, as `update(model$learner)`, and `fit()` that."
  )
}

#' @export
deviance.copse_model <- function(object, ...) {
  stop_no_such_verb("deviance", "`score()` has the mean deviance or log loss.")
}

#' @export
model.frame.copse_model <- function(formula, ...) {
  stop_no_such_verb("model.frame", "It keeps no rows.")
}

#' @export
model.matrix.copse_model <- function(object, ...) {
  stop_no_such_verb("model.matrix", "It keeps no rows.")
}

#' @rdname print.copse_model
#' @export
formula.copse_model <- function(x, ...) {
  x <- read_model(x, "x")
  schema <- x$schema
  # Longer sums overflow the stack in R's own functions.
  check_limit(
    length(schema$names), "term", 5000, "`tidy()` lists the predictors."
  )
  response <- x$response
  labels <- c(response$name, schema$names, response$offset$label)
  computed <- c(
    is.null(response$column), lengths(schema$terms) > 0,
    if (!is.null(response$offset)) TRUE
  )
  parts <- lapply(labels, as.name)
  parts[computed] <- lapply(labels[computed], str2lang)
  sum <- Reduce(function(a, b) call("+", a, b), unique(parts[-1]))
  rlang::new_formula(
    if (!lacks_response(response)) parts[[1]], sum, globalenv()
  )
}

#' @rdname print.copse_model
#' @export
terms.copse_model <- function(x, ...) stats::terms(stats::formula(x), ...)

#' @export
formula.copse_learner <- function(x, ...) read_model(x)
