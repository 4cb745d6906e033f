# Intervals and quantiles, for the metrics that want them. A wish is a list of
# its `kind` and the levels that it is `at`. The kinds are "interval",
# "quantiles", and "band": the outermost quantiles that a booster was fitted to,
# or else the 95% interval.

bounds_key <- function(kind, at = NULL) paste(c(kind, at), collapse = " ")

bound_settings <- c(interval = "level", quantiles = "probs")

# The wishes of a function whose arguments have these `defaults`.
wanted_by <- function(defaults, env) {
  # An argument that has a default is the function's own.
  required <- names(Filter(rlang::is_missing, as.list(defaults)))
  kinds <- intersect(names(bound_settings), required)
  lapply(stats::setNames(nm = kinds), function(kind) {
    at <- eval(defaults[[bound_settings[[kind]]]], env)
    if (kind == "interval") check_level(at) else check_quantiles(at)
    list(kind = kind, at = at)
  })
}

check_level <- function(level) {
  if (!is.null(level) && !(is_number(level) && level > 0 && level < 1)) {
    stop_argument("level", "a share between 0 and 1, such as 0.9", level)
  }
}

wishes_of <- function(metrics) {
  unique(do.call(c, lapply(unname(metrics), function(one) unname(one$wants))))
}

# A table's scores, with the `bounds` that these metrics want.
scores_for_metrics <- function(model, table, metrics, run) {
  scores <- predict_scores(model, table, run)
  for (wish in wishes_of(metrics)) {
    if (!"interval" %in% response_traits(model$response)$types) {
      stop_wrong_type(model$response, "interval")
    }
    fitted <- attr(scores, "quantiles")
    bounds <- if (wish$kind == "quantiles") {
      predict_quantiles(model, table, run, wish$at)
    } else if (wish$kind == "band" && !is.null(fitted)) {
      fitted[, c(1, ncol(fitted)), drop = FALSE]
    } else {
      if (is.null(model$held_out %||% model[["validated"]])) stop_no_errors()
      interval <- predict_interval(model, table, wish$at %||% 0.95, NULL, run)
      if (wish$kind == "band") interval[, -1, drop = FALSE] else interval
    }
    attr(scores, "bounds")[[do.call(bounds_key, wish)]] <- bounds
  }
  scores
}

stop_no_errors <- function() {
  stop_copse(
    "no_held_out", "This metric needs intervals, which the model cannot give.",
    "Forests, stacks, tuned models and others that leave rows out can."
  )
}

check_wants_no_bounds <- function(metrics) {
  if (length(wishes_of(metrics)) > 0) {
    stop_copse(
      "no_held_out",
      "Intervals and quantiles can be judged only on rows new to the model.",
      "Give new `data`, or use `cross_validate()`."
    )
  }
}
