# The response of a regression: numbers, dates, times or durations. It has their
# `type` (see data-types.R), and encodes them as doubles.

# Squares of larger or smaller numbers leave the range of a double.
largest_response <- 1e100

# For numbers that copse itself makes up, such as a booster's steps.
number_response <- function(name = "step") {
  response <- new_response("regression", list(name = name))
  response$type <- number_type
  response
}

#' @export
response_traits.copse_regression <- function(response) {
  list(
    error_metric = "rmse",
    error_name = "mean squared error", types = c("quantile", "interval"),
    link = "identity", criteria = c(squared_error = "variance"),
    forest = \(columns, rows) list(mtry = ceiling(columns / 3), min_split = 6)
  )
}

#' @export
learn_values.copse_regression <- function(response, values) {
  type <- type_of(values)
  name <- quote_name(response$name)
  if (has_levels(type)) {
    stop_copse(
      "response",
      sprintf(
        "Regression needs numbers, but the response %s holds labels like %s.",
        name, quote_text(values[1])
      ),
      "Convert it to numbers, or drop the setting that asks for regression."
    )
  }
  size <- max(abs(range(as.double(values))))
  if (size > largest_response || (size > 0 && size < 1 / largest_response)) {
    stop_copse(
      "limit",
      sprintf(
        "The response %s reaches %g in size, and the limits are %g and %g.",
        name, size, 1 / largest_response, largest_response
      ),
      "Rescale it."
    )
  }
  response$type <- if (type$kind == "logical") number_type else type
  response
}

#' @export
is_learnt.copse_regression <- function(response) is_type(response$type)

#' @export
encode_response.copse_regression <- function(y, response) {
  numbers <- as.double(encode_column(y, response$type, response$name))
  check_finite_response(numbers, response$name)
  numbers
}

#' @export
decode_response.copse_regression <- function(y, response) {
  decode_column(y, response$type)
}

#' @export
decode_scores.copse_regression <- function(scores, response) {
  decode_column(scores, response$type)
}

#' @export
is_encoded.copse_regression <- function(y, response) are_finite(y)

#' @export
core_response.copse_regression <- function(y, weights, response,
                                           present = NULL) {
  list(task = response$task, values = y, weights = weights, classes = 0)
}

#' @export
predicted_y.copse_regression <- function(scores, response) scores[, 1]

#' @export
score_errors.copse_regression <- function(scores, y, response) scores - y

#' @export
constant_scores.copse_regression <- function(y, weights, response) {
  sum(weights * y) / sum(weights)
}

#' @export
response_bands.copse_regression <- function(y, response) {
  cuts <- stats::quantile(y, 1:7 / 8, names = FALSE, type = 1)
  findInterval(y, cuts, left.open = TRUE) + 1L
}

#' @export
stop_wrong_type.copse_regression <- function(response, type) {
  check_has_classes(response, sprintf("`type = \"%s\"`", type))
}

#' @export
score_scale.copse_regression <- function(response) response$name

#' @export
describe_quality.copse_regression <- function(response, scored) {
  rmse <- function(rows) format(metric_value("rmse", rows), digits = 3)
  sprintf(
    "R squared %.3f, RMSE %s (baseline %s: always the mean)",
    r_squared(scored), rmse(scored), rmse(baseline_rows(scored))
  )
}
