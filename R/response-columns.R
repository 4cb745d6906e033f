# Several responses at once, all numbers or all 0/1 labels. It has `each` one's
# own response, by name, and their `centres` and `scales`, by which the core
# sees them alike. They are encoded, and scored, as a matrix of numbers.

has_columns <- function(response) inherits(response, "copse_columns")

learn_columns <- function(values, source, task) {
  check_response_columns(values)
  are_labels <- all(vapply(values, function(x) all(x %in% 0:1), NA))
  has_status <- grepl("^(status|event|cens|dea[dt])", tolower(names(values)[2]))
  if (all(is.null(task), length(values) == 2, !are_labels, has_status)) {
    warn_copse(
      "suspect_response",
      sprintf("%s is fitted as two numbers.", quote_name(source$name)),
      "For a time to an event, write `Surv()`. If it is meant, set `task`."
    )
  }
  task <- task %||% if (are_labels) "classification" else "regression"
  if (task == "ranking" || task == "classification" && !are_labels) {
    stop_copse("response", sprintf(
      "The response %s has several columns of numbers, which %s cannot take.",
      quote_name(source$name), task
    ))
  }
  response <- new_response(task, source)
  class(response)[1] <- "copse_columns"
  learn_values(response, values)
}

check_response_columns <- function(values) {
  for (name in names(values)) {
    kind <- type_of(values[[name]])$kind
    if (!kind %in% c("number", "logical")) {
      stop_copse(
        "response",
        sprintf(
          "Several responses must be numbers or 0/1 labels, but %s has %s.",
          quote_name(name), kinds[[kind]]
        ),
        "Convert it, as in `cbind(a, b == \"yes\")`, or fit it by itself."
      )
    }
  }
}

#' @export
response_traits.copse_columns <- function(response) {
  traits <- response_traits(new_response(response$task))
  of_labels <- response$task == "classification"
  traits$error_name <- paste(
    if (of_labels) "mean" else "standardized", traits$error_name
  )
  traits$types <- if (of_labels) c("class", "prob") else character()
  traits$criteria <- c(squared_error = "variance")
  traits$link <- if (of_labels) "each_logit" else "scaled"
  traits$leaf_link <- "scaled"
  traits
}

#' @export
learn_values.copse_columns <- function(response, values) {
  response$each <- Map(values, names(values), f = function(x, name) {
    source <- response[["parts"]][[name]] %||% list(name = "y")
    learn_response(x, replace(source, "name", name), response$task)
  })
  y <- unname(encode_response(values, response))
  response$centres <- numeric(ncol(y))
  response$scales <- rep(1, ncol(y))
  if (response$task == "regression") {
    response$centres <- apply(y, 2, typical_value)
    spreads <- apply(y, 2, stats::sd)
    varied <- which(spreads > 0)
    response$scales[varied] <- spreads[varied]
  }
  response
}

#' @export
is_learnt.copse_columns <- function(response) {
  count <- length(response$each)
  all(
    count > 1, are_text(names(response$each)),
    vapply(response$each, is_response, NA),
    vapply(response$each, `[[`, "", "task") == response$task,
    are_finite(response$centres, count), are_finite(response$scales, count),
    response$scales > 0
  )
}

#' @export
encode_response.copse_columns <- function(y, response) {
  names <- names(response$each)
  given <- if (is.data.frame(y) && !are_times(y)) names(y)
  # Columns that had no names go by their places.
  unnamed <- paste0("y", seq_along(names))
  if (length(given) == length(names) &&
        all(given == names | given == unnamed | names == unnamed)) {
    names(y) <- given <- names
  }
  if (!all(names %in% given)) {
    stop_copse("response", sprintf(
      "The response must have the columns %s.", enumerate(quote_name(names))
    ))
  }
  encoded <- Map(encode_response, y[names], response$each)
  do.call(cbind, encoded) - (response$task == "classification")
}

#' @export
decode_response.copse_columns <- function(y, response) {
  y <- name_outputs(matrix(y, ncol = length(response$each)), response)
  are_logical <- vapply(response$each, \(one) is.logical(one$values), NA)
  if (all(are_logical)) y == 1 else y
}

#' @export
is_encoded.copse_columns <- function(y, response) {
  are_finite(y) && identical(ncol(y), length(response$each))
}

#' @export
core_response.copse_columns <- function(y, weights, response, present = NULL) {
  values <- t((t(y) - response$centres) / response$scales)
  core_response(values, weights, number_response())
}

#' @export
core_targets.copse_columns <- function(y, weights, response) {
  c(NextMethod(), list(error_weights = array(error_share(response), dim(y))))
}

# The Brier score of a label counts both of its classes.
error_share <- function(response) {
  (1 + (response$task == "classification")) / length(response$each)
}

#' @export
error_weights.copse_columns <- function(y, response) {
  rep(error_share(response) / response$scales^2, each = nrow(y))
}

#' @export
predicted_y.copse_columns <- function(scores, response) {
  if (response$task == "classification") (scores > 0.5) + 0 else scores
}

#' @export
score_errors.copse_columns <- function(scores, y, response) scores - unname(y)

#' @export
constant_scores.copse_columns <- function(y, weights, response) {
  unname(colSums(weights * y)) / sum(weights)
}

#' @export
stop_wrong_type.copse_columns <- function(response, type) {
  stop_copse(
    "argument",
    sprintf(
      "A model for %s has no %s.", describe_task(response), describe_type(type)
    ),
    if (!type %in% c("class", "prob")) "Fit one response at a time."
  )
}

#' @export
score_scale.copse_columns <- function(response) {
  of_labels <- response$task == "classification"
  paste("each response's", if (of_labels) "probability" else "value")
}

#' @export
describe_task.copse_columns <- function(response) {
  paste(response$task, "of several responses")
}

#' @export
describe_response.copse_columns <- function(response) {
  enumerate(names(response$each), most = 8)
}

#' @export
describe_quality.copse_columns <- function(response, scored) {
  metric <- metrics_of(response$each[[1]])[1]
  values <- by_column(metric[[1]]$value, scored)
  sprintf(
    "%s %.3f on average (from %.3f to %.3f)",
    if (names(metric) == "r_squared") "R squared" else names(metric),
    mean(values), min(values), max(values)
  )
}

#' @export
output_names.copse_columns <- function(response) names(response$each)

# One column at a time ---------------------------------------------------------

# Column k of `y`, as its own response encodes it.
column_y <- function(y, k, response) {
  y <- unname(y[, k])
  if (response$task == "classification") as.integer(y) + 1L else y
}

# A metric of one response, for `columns` of some scored_rows().
by_column <- function(metric, scored, columns = seq_len(ncol(scored$y))) {
  response <- scored$response
  vapply(columns, function(k) {
    own <- response$each[[k]]
    scores <- scored$scores[, k, drop = FALSE]
    if (is_classification(own)) scores <- cbind(1 - scores, scores)
    rows <- scored_rows(
      scores, column_y(scored$y, k, response), scored$weights, own
    )
    metric(c(rows, scored["objective"]))
  }, 0)
}

mean_over_columns <- function(metric) {
  force(metric)
  function(scored) mean(by_column(metric, scored))
}

# After each of the user's metrics, that for each column.
with_column_metrics <- function(metrics, metric, response) {
  names <- output_names(response)
  own <- as_metrics(metric, response$each[[1]])
  do.call(c, lapply(seq_along(metrics), function(m) {
    each <- lapply(seq_along(names), function(k) {
      value <- function(scored) by_column(own[[m]]$value, scored, k)
      replace(own[[m]], "value", list(value))
    })
    names(each) <- paste(names(metrics)[m], names, sep = "_")
    c(metrics[m], each)
  }))
}
