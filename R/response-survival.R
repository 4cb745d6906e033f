# The response of survival: a right-censored time to an event. It is encoded as
# a matrix of the `entry` (-1 for none), the `time` and the `event`, and has:
#
#   type        that of the times: numbers or durations
#   event_code  the number that stood for an event: 1, or else 2
#   knots       the times at which a curve may step down
#   horizon     the last time seen, to which means are restricted
#   times       the deciles of the events' times
#   followed    what follow_up() returns, or NULL after slim()
#
# Its scores are the restricted mean time, and then the survival at the `times`.

is_survival <- function(response) inherits(response, "copse_survival")

concordance_of <- function(scored) {
  core_concordance(
    core_response(scored$y, scored$weights, scored$response),
    rank(-scored$predicted, ties.method = "min")
  )
}

#' @export
response_traits.copse_survival <- function(response) {
  list(
    error_metric = "integrated_brier", error_name = "integrated Brier score",
    types = c("survival", "risk", "quantile"), link = "hazard",
    criteria = c(log_rank = "variance", fast_log_rank = "variance"),
    # A curve takes more rows than a mean does.
    forest = function(columns, rows) {
      list(
        criterion = "fast_log_rank",
        mtry = ceiling(max(sqrt(columns), columns / 3)),
        min_leaf = min(round(rows^0.4), 50)
      )
    }
  )
}

#' @export
learn_values.copse_survival <- function(response, values) {
  check_are_times(values, response)
  response$type <- type_of(values$time)
  is_coded_from_1 <- is.numeric(values[["event"]]) && min(values$event) == 1
  response$event_code <- if (is_coded_from_1 && any(values$event == 2)) 2 else 1
  y <- encode_response(values, response)
  events <- y[y[, "event"] == 1, "time"]
  if (length(events) == 0 || max(y[, "time"]) == 0) {
    stop_copse(
      "response",
      sprintf(
        "The response %s has no %s.", quote_name(response$name),
        if (length(events) == 0) "event" else "time above 0"
      ),
      "An event is `TRUE` or 1, and a censored row `FALSE` or 0."
    )
  }
  times <- unique(stats::quantile(events, 1:9 / 10, names = FALSE, type = 1))
  distinct <- sort(unique(events))
  response$knots <- sort(union(distinct[evenly_among(length(distinct))], times))
  response$horizon <- max(y[, "time"])
  response$times <- times
  response$followed <- follow_up(y)
  response
}

check_are_times <- function(values, response) {
  name <- quote_name(response$name)
  if (!are_times(values)) {
    stop_copse(
      "response", sprintf("Survival needs `Surv(time, event)`, not %s.", name)
    )
  }
  for (time in values[names(values) != "event"]) {
    kind <- type_of(time)$kind
    if (!kind %in% c("number", "duration")) {
      stop_copse(
        "response",
        sprintf("The times in %s are %s.", name, kinds[[kind]]),
        "Give the time since the start, as numbers or as `end - start`."
      )
    }
  }
}

#' @export
is_learnt.copse_survival <- function(response) {
  ascend <- function(x) is.double(x) && are_finite(x) && !is.unsorted(x)
  followed <- response$followed %||% list(times = 0, shares = 1)
  all(
    is_type(response$type), response$event_code %in% 1:2,
    is_number(response$horizon), response$horizon >= response$knots,
    ascend(response$knots), ascend(response$times),
    lengths(response[c("event_code", "knots", "times")]) > 0,
    ascend(followed$times), are_finite(followed$shares, length(followed$times))
  )
}

#' @export
encode_response.copse_survival <- function(y, response) {
  check_are_times(y, response)
  name <- response$name
  times <- lapply(y[names(y) != "event"], encode_times, response)
  entry <- times[["entry"]] %||% -1
  late <- sum(entry >= times$time)
  if (late > 0) {
    stop_copse(
      "response",
      sprintf(
        "In %s, the entry is not before the time in %s.",
        quote_name(name), count_of(late, "row")
      ),
      "Remove those rows. Write delayed entry as `Surv(entry, time, event)`."
    )
  }
  event <- encode_events(y[["event"]] %||% TRUE, response)
  cbind(entry = entry, time = times$time, event = event)
}

# Plain numbers are taken to be in the units of the training times.
encode_times <- function(x, response, name = response$name) {
  type <- if (is.object(x)) response$type else number_type
  times <- as.double(encode_column(x, type, name))
  bad <- sum(!is.finite(times) | times < 0)
  if (bad > 0) {
    stop_copse("response", sprintf(
      "%s has %s.", quote_name(name),
      count_of(bad, "negative or infinite time")
    ))
  }
  times
}

encode_events <- function(event, response) {
  codes <- if (is.logical(event)) 0:1 else response$event_code - 1:0
  if (has_levels(type_of(event)) || !all(event %in% codes)) {
    values <- sort(unique(event))
    problem <- sprintf(
      "The event in %s has the %s %s.", quote_name(response$name),
      if (length(values) > 1) "values" else "value",
      enumerate(if (is.numeric(values)) values else quote_text(values))
    )
    if (length(values) > 10) {
      stop_copse(
        "response", problem, "The time comes first: `Surv(time, event)`."
      )
    }
    if (length(values) > 2) stop_competing_risks(problem)
    if (is.numeric(values) && !is.null(response$horizon)) {
      problem <-
        sprintf("%s Training had %d and %d.", problem, codes[1], codes[2])
    }
    stop_copse(
      "response", problem,
      "Say which is the event, as in `Surv(time, status == \"dead\")`."
    )
  }
  as.double(event == codes[2])
}

stop_competing_risks <- function(problem) {
  stop_copse(
    "response", paste(problem, "Competing risks are not supported."),
    "For the hazard of one cause, censor the others: `Surv(time, status == 2)`."
  )
}

# The truth is as `survival::Surv()` makes it, and a prediction is a mean time.
#' @export
decode_response.copse_survival <- function(y, response) {
  if (!is.matrix(y)) {
    return(decode_column(y, response$type))
  }
  if (any(y[, "entry"] >= 0, na.rm = TRUE)) {
    colnames(y) <- c("start", "stop", "status")
    return(structure(y, type = "counting", class = "Surv"))
  }
  y <- cbind(time = y[, "time"], status = y[, "event"])
  structure(y, type = "right", class = "Surv")
}

#' @export
decode_scores.copse_survival <- function(scores, response) {
  decode_column(scores, response$type)
}

#' @export
is_encoded.copse_survival <- function(y, response) {
  are_finite(y) && identical(colnames(y), c("entry", "time", "event")) &&
    all(y[, "entry"] < y[, "time"], y[, "event"] %in% 0:1)
}

#' @export
core_response.copse_survival <- function(y, weights, response, present = NULL) {
  c(
    list(values = y, weights = weights, classes = 0),
    response[c("task", "knots", "horizon")]
  )
}

#' @export
predicted_y.copse_survival <- function(scores, response) scores[, 1]

ideal_curves <- function(y, response) {
  time <- unname(y[, "time"])
  cbind(pmin(time, response$horizon), outer(time, response$times, ">"))
}

#' @export
score_errors.copse_survival <- function(scores, y, response) {
  scores - ideal_curves(y, response)
}

# The mean time is not judged, as it rests most on the tail that few rows reach.
#' @export
error_weights.copse_survival <- function(y, response) {
  times <- response$times
  followed <- response$followed %||% stop_slim("the Brier score")
  weights <- censoring_weights(y, times, followed) / length(times)
  cbind(numeric(nrow(y)), unname(weights))
}

#' @export
core_targets.copse_survival <- function(y, weights, response) {
  c(
    core_response(ideal_curves(y, response), weights, number_response()),
    list(error_weights = error_weights(y, response))
  )
}

#' @export
constant_scores.copse_survival <- function(y, weights, response) {
  curve <- kaplan_meier(y, weights)
  c(
    sum(step_lengths(curve$times, response$horizon) * c(1, curve$survival)),
    step_at(curve$times, curve$survival, response$times)
  )
}

# The martingale residuals: each row's event, less those to expect of it.
#' @export
averaged_response.copse_survival <- function(y, response) {
  curve <- kaplan_meier(y)
  hazard_at <- function(part) step_at(curve$times, curve$hazard, y[, part], 0)
  list(
    y = y[, "event"] - hazard_at("time") + hazard_at("entry"),
    response = number_response("excess events")
  )
}

#' @export
stop_wrong_type.copse_survival <- function(response, type) {
  stop_copse(
    "argument", sprintf("A time to event has no %s.", describe_type(type)),
    "Use `type = \"survival\"` with `times`, `\"quantile\"` or `\"risk\"`."
  )
}

#' @export
score_scale.copse_survival <- function(response) {
  paste("the mean time up to", format_times(response$horizon, response))
}

format_times <- function(times, response) {
  trimws(paste(format_each(times, 7), response$type$units))
}

#' @export
describe_response.copse_survival <- function(response) {
  paste0(
    response$name, ", followed up to ",
    format_times(response$horizon, response)
  )
}

#' @export
describe_quality.copse_survival <- function(response, scored) {
  sprintf(
    "concordance %.3f, integrated Brier score %.3f (baseline %.3f: %s)",
    concordance_of(scored), mean_row_loss(scored),
    mean_row_loss(baseline_rows(scored)), "the Kaplan-Meier curve"
  )
}

#' @export
output_names.copse_survival <- function(response) c("mean", response$times)

#' @export
main_outputs.copse_survival <- function(response) 1L

#' @export
strata_of.copse_survival <- function(y, response) as.integer(y[, "event"]) + 1L
