# Plots of calibration, gains and thresholds.

#' @export
chart_of.copse_adjusted <- function(x, ...) {
  chart_of(x[["threshold_curve"]] %||% x[["reliability"]] %||% x$inner, ...)
}

#' @export
chart_of.copse_reliability <- function(x, ...) {
  check_plottable(x, c("stage", "predicted", "observed"))
  limits <- range(pretty(c(x$predicted, x$observed)))
  options <- plot_options(
    list(...),
    main = "Reliability", xlab = attr(x, "measure"), ylab = "Share observed",
    sub = capitalize(paste0(attr(x, "basis"), "; the diagonal is perfect")),
    col = category_colours[2:1]
  )
  stages <- unique(x$stage)
  lines <- line_layers(x$predicted, x$observed, match(x$stage, stages))
  new_chart(
    options, c(list(diagonal_layer(limits)), lines),
    key = category_key(paste(capitalize(stages), "calibration"), options$col)
  )
}

#' @export
chart_of.copse_threshold_curve <- function(x, ...) {
  measure <- c(setdiff(names(x), "threshold"), "cost")[1]
  check_plottable(x, c("threshold", measure))
  options <- plot_options(
    list(...),
    main = attr(x, "measure"), sub = capitalize(attr(x, "basis")),
    xlab = "Threshold",
    ylab = if (measure == "cost") "Mean cost of a row" else measure
  )
  chosen <- attr(x, "chosen")
  label <- paste("Chosen:", format(chosen, digits = 3))
  chart_of_lines(
    pmin(x$threshold, 1), list(x[[measure]]), options,
    stats::setNames(min(chosen, 1), label)
  )
}

#' @export
chart_of.copse_calibration <- function(x, ...) {
  check_plottable(x, c("predicted", "observed", "lwr", "upr"))
  limits <- range(as.double(c(x$predicted, x$lwr, x$upr)), finite = TRUE)
  options <- plot_options(
    list(...),
    main = attr(x, "measure"), xlab = "Predicted", ylab = "Observed",
    sub = capitalize(paste0(attr(x, "basis"), "; bars show 95% limits"))
  )
  whiskers <- new_layer(
    "segments",
    x = x$predicted, y = x$lwr, xend = x$predicted, yend = x$upr,
    col = greys$note
  )
  new_chart(
    options,
    c(
      list(diagonal_layer(limits), whiskers),
      line_layers(x$predicted, x$observed, 1)
    ),
    axis_for(x$predicted), axis_for(x$observed),
    category_key("", options[["col"]])
  )
}

#' @export
chart_of.copse_gains <- function(x, ..., type = "gain") {
  check_choice(type, "type", c("gain", "lift"))
  check_plottable(x, c("share", "gain", "lift", "band"))
  options <- plot_options(
    list(...),
    main = attr(x, "measure"), sub = capitalize(attr(x, "basis")),
    xlab = c(
      gain = "Share of the rows, highest first", lift = "Band, highest first"
    )[[type]],
    ylab = c(gain = "Share of the total found", lift = "Lift")[[type]]
  )
  chart <- if (type == "gain") {
    chart_of_lines(c(0, x$share), list(c(0, x$gain)), options)
  } else {
    chart_of_lines(x$band, list(x$lift), options)
  }
  by_chance <- new_layer(
    "lines",
    x = if (type == "gain") 0:1 else range(x$band),
    y = if (type == "gain") 0:1 else c(1, 1), col = greys$line, dashed = TRUE
  )
  chart$layers <- c(list(by_chance), chart$layers)
  chart
}
