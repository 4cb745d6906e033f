# Estimates from censored times, which are encoded as in response-survival.R.

# The Kaplan-Meier `survival` and the Nelson-Aalen `hazard`, from each of the
# ascending `times` of the events on.
kaplan_meier <- function(y, weights = NULL) {
  weights <- weights %||% rep(1, nrow(y))
  ended <- y[, "event"] == 1
  times <- sort(unique(y[ended, "time"]))
  events <- c(rowsum(weights[ended], match(y[ended, "time"], times)))
  weight_from <- function(column) {
    later <- order(y[, column], decreasing = TRUE)
    c(0, cumsum(weights[later]))[findInterval(-times, -y[later, column]) + 1]
  }
  at_risk <- pmax(weight_from("time") - weight_from("entry"), events)
  list(
    times = times, survival = cumprod(1 - events / at_risk),
    hazard = cumsum(events / at_risk)
  )
}

# A step function that has the `values` from their `times` on, at each of `at`,
# or just `before` it.
step_at <- function(times, values, at, start = 1, before = FALSE) {
  c(start, values)[findInterval(at, times, left.open = before) + 1]
}

# How long each step of a curve lasts, from 0 up to the horizon.
step_lengths <- function(times, horizon) {
  diff(pmin(c(0, times, horizon), horizon))
}

# The chance that a row is being followed from each of some `times` on, if it
# has not had its event.
follow_up <- function(y) {
  if (any(y[, "entry"] > 0)) {
    times <- sort(unique(c(y[, c("entry", "time")])))
    passed <- function(column) findInterval(times, sort(y[, column]))
    alive <- kaplan_meier(y)
    shares <- (passed("entry") - passed("time")) / nrow(y) /
      pmax(step_at(alive$times, alive$survival, times), 1e-12)
  } else {
    y[, "event"] <- 1 - y[, "event"]
    censoring <- kaplan_meier(y)
    times <- censoring$times
    shares <- censoring$survival
  }
  kept <- evenly_among(length(times))
  list(times = times[kept], shares = shares[kept])
}

# The most steps that a curve is kept with.
most_steps <- 2000

evenly_among <- function(count, most = most_steps) {
  unique(round(seq(1, count, length.out = min(count, most))))
}

# For each row (row) and time (column): 0 if it is unknown whether the row had
# its event by then, and otherwise 1 over the chance of knowing it. The floor
# keeps a few rows from outweighing the rest.
censoring_weights <- function(y, times, followed) {
  weight_at <- function(at, before) {
    1 / pmax(step_at(followed$times, followed$shares, at, 1, before), 0.05)
  }
  alive <- outer(y[, "time"], times, ">")
  entered <- outer(y[, "entry"], times, "<=")
  (!alive) * y[, "event"] * weight_at(y[, "time"], TRUE) +
    (alive & entered) * rep(weight_at(times, FALSE), each = nrow(y))
}
