# Plots of what calibrate_probabilities() and set_threshold() found.

#' @export
chart_of.copse_adjusted <- function(x, ...) {
  chart_of(x[["threshold_curve"]] %||% x[["reliability"]], ...)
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
