# A user's loss as the core calls it: on the scores of a fold's training or
# validation rows, for the gradients and then the hessians.
own_derivatives <- function(fn, training, validation) {
  function(scores, held_out) {
    y <- (if (held_out) validation else training)$response$values
    found <- with_error_context("The `loss` function", fn(y, scores))
    c(
      own_derivative(found, "gradient", length(y), length(y)),
      own_derivative(found, "hessian", length(y), c(1, length(y)), least = 0)
    )
  }
}

own_derivative <- function(found, name, rows, lengths, least = -Inf) {
  values <- if (is.list(found)) found[[name]]
  problem <- if (!is.numeric(values) || !length(values) %in% lengths) {
    sprintf("is %s for %s", describe_value(values), count_of(rows, "row"))
  } else if (!all(is.finite(values) & abs(values) < 1e150)) {
    "has missing or infinite values"
  } else if (any(values < least) || all(values == least)) {
    "is negative, or 0 throughout"
  }
  if (!is.null(problem)) {
    stop_copse(
      "argument", sprintf("The `%s` from `loss` %s.", name, problem),
      "Return `list(gradient = , hessian = )`, with a number for each row.",
      if (name == "hessian") "If the loss has no curvature, give 1."
    )
  }
  rep_len(as.double(values), rows)
}
