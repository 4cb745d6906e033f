# Plots of what calibrate_probabilities() and set_threshold() found.

#' @rdname plot.copse_model
#' @export
plot.copse_adjusted <- function(x, ...) {
  check_model(x, "x")
  plot(x[["threshold_curve"]] %||% x[["reliability"]], ...)
  invisible(x)
}

#' @rdname plot.copse_model
#' @export
plot.copse_reliability <- function(x, ...) {
  check_plottable(x, c("stage", "predicted", "observed"))
  limits <- range(pretty(c(x$predicted, x$observed)))
  options <- plot_options(
    list(...),
    main = "Reliability", xlab = attr(x, "measure"), ylab = "Share observed",
    sub = capitalize(paste0(attr(x, "basis"), "; the diagonal is perfect")),
    xlim = limits, ylim = limits, lwd = 1.5
  )
  stages <- split(x, factor(x$stage, unique(x$stage)))
  colours <- rep_len(options[["col"]] %||% category_colours[2:1], 2)
  key <- list(
    labels = paste(capitalize(names(stages)), "calibration"),
    colours = colours[seq_along(stages)]
  )
  with_axes(limits, limits, options, key, function() {
    graphics::abline(0, 1, col = greys$line, lty = 2, lwd = 1)
    for (i in seq_along(stages)) {
      graphics::lines(
        stages[[i]]$predicted, stages[[i]]$observed,
        type = "o", pch = 19, col = colours[i]
      )
    }
  })
  invisible(x)
}

#' @rdname plot.copse_model
#' @export
plot.copse_threshold_curve <- function(x, ...) {
  measure <- c(setdiff(names(x), "threshold"), "cost")[1]
  check_plottable(x, c("threshold", measure))
  options <- plot_options(
    list(...),
    main = attr(x, "measure"), sub = capitalize(attr(x, "basis")),
    xlab = "Threshold", lwd = 1.5,
    ylab = if (measure == "cost") "Mean cost of a row" else measure
  )
  chosen <- attr(x, "chosen")
  label <- paste("Chosen:", format(chosen, digits = 3))
  plot_lines(
    pmin(x$threshold, 1), list(x[[measure]]), options,
    stats::setNames(min(chosen, 1), label)
  )
  invisible(x)
}
