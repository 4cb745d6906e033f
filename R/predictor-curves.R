# Survival curves from a predictor. A mean of trees has them in its leaves. Any
# other model has one raw score, and a `baseline` (see src/loss/baseline.h).

curve_link <- function(as_odds, words) {
  list(
    fit = function(raw, y, weights, response) {
      call_core(core_fit_baseline(
        core_response(y, weights, response), as.double(raw), as_odds
      ))
    },
    scores = function(link, raw) {
      response <- link$response
      call_core(core_curves(
        link$baseline, as_odds, step_lengths(response$knots, response$horizon),
        findInterval(response$times, response$knots), raw[, 1], new_run(1)
      ))
    },
    shown = function(link, raw) raw[, 1],
    explained = function(link, outputs) list(mix = diag(1), scale = words)
  )
}

# Adds the baseline that suits the `raw` scores of a set's rows, of which some
# may be NA. By default they are the model's own.
with_baseline <- function(model, set, run, raw = NULL) {
  if (!is_survival(set$response)) {
    return(model)
  }
  model$baseline <- list(logs = numeric(length(set$response$knots)), factor = 1)
  predictor <- predictor_of(model)
  raw <- raw %||% raw_scores(predictor, set$table, run["threads"])
  rows <- which(!is.na(raw))
  model$baseline <- links[[predictor$link$name]]$fit(
    raw[rows], take_rows(set$y, rows), set$fit_weights[rows], set$response
  )
  model
}

baseline_of <- function(model) {
  baseline <- model[["baseline"]]
  if (is_survival(model$response)) {
    check_parts(baseline = are_finite(baseline$factor, 1) &&
                  are_finite(baseline$logs, length(model$response$knots)) &&
                  !is.unsorted(baseline$logs))
  }
  baseline
}

# The predictor of the mean time, and of survival at these ascending times.
with_times <- function(predictor, times) {
  if (!is_survival(predictor$response)) {
    return(predictor)
  }
  predictor$response$times <- predictor$link$response$times <- times
  if (predictor$link$name == "none") predictor$outputs <- length(times) + 1L
  for (name in intersect(c("inner", "mean", "final"), names(predictor))) {
    predictor[name] <- list(with_times(predictor[[name]], times))
  }
  if (!is.null(predictor[["members"]])) {
    predictor$members <- lapply(predictor$members, with_times, times)
  }
  predictor
}

# For the core: the first output, from 0, that a drop at each knot lowers.
outputs_of_knots <- function(response) {
  if (is_survival(response)) {
    findInterval(response$knots, response$times, left.open = TRUE) + 1L
  }
}

# The user's `times` as numbers, or by default the response's own.
read_times <- function(times, response) {
  if (is.null(times)) {
    return(response$times)
  }
  check_is_survival(response, "`times`")
  with_units <- inherits(times, "difftime") && !is.null(response$type$units)
  if (with_units) times <- as.double(times, units = response$type$units)
  if (!are_finite(times) || length(times) == 0 || any(times < 0)) {
    stop_argument(
      "times", "numbers of at least 0, in the response's units", times
    )
  }
  if (max(times) > response$horizon) {
    warn_copse(
      "beyond_follow_up",
      sprintf(
        "No training row was followed beyond %s, so curves stay level there.",
        format_times(response$horizon, response)
      ),
      "Give `times` in the response's units."
    )
  }
  as.double(times)
}

check_is_survival <- function(response, what) {
  if (!is_survival(response)) {
    stop_copse("argument", sprintf(
      "%s is for a `Surv()` response, but this model is for %s.",
      what, describe_task(response)
    ))
  }
}

# A matrix with a row for each row, and a column for each of the `times`.
predict_curves <- function(predictor, table, times, run, members = NULL) {
  check_limit(table$rows * as.double(length(times)), "prediction")
  sorted <- sort(unique(times))
  scores <- predict_scores(with_times(predictor, sorted), table, run, members)
  curves_in(scores, sorted, times)
}

# Those `times` of the scores for some `known` ones.
curves_in <- function(scores, known, times) {
  # A mean's rounding may pass 1.
  curves <- pmin(scores[, match(times, known) + 1, drop = FALSE], 1)
  # The names give back the very times.
  names <- format_each(times, 15)
  rounded <- as.double(names) != times
  `colnames<-`(curves, replace(names, rounded, format_each(times[rounded], 17)))
}

# The first time by which each share has had its event, or NA if none is seen.
predict_times <- function(predictor, table, quantiles, run, members = NULL) {
  knots <- predictor$response$knots
  predictor <- with_times(predictor, knots)
  times <- matrix(NA_real_, table$rows, length(quantiles))
  for (rows in in_batches(table$rows, length(knots))) {
    scores <- predict_scores(predictor, table_rows(table, rows), run, members)
    curves <- scores[, -1, drop = FALSE]
    for (k in seq_along(quantiles)) {
      times[rows, k] <- knots[rowSums(curves > 1 - quantiles[k] + 1e-10) + 1]
    }
  }
  name_quantiles(times, quantiles)
}
