# Plots of learning curves.

#' @export
chart_of.copse_learning_curve <- function(x, ..., with = NULL) {
  step <- if ("epoch" %in% names(x)) "epoch" else "member"
  check_plottable(x, c(step, "loss"))
  options <- plot_options(
    list(...),
    main = "Learning curve",
    sub = if (is.null(with)) capitalize(attr(x, "basis")),
    xlab = capitalize(attr(x, "counted") %||% paste0(step, "s")),
    ylab = attr(x, "measure") %||% "Loss"
  )
  if (!is.null(with)) {
    return(chart_of_curves(x, with, step, options))
  }
  lines <- list("The ensemble" = x$loss)
  # The members' errors are shares of the training rows, so they belong only
  # beside the same of the ensemble.
  if (all(is.na(x$loss)) && "error" %in% names(x)) {
    lines <- list("Each member" = x$error)
    options$ylab <- list(...)[["ylab"]] %||% "Each member's weighted error"
  } else if (isTRUE(attr(x, "recorded")) &&
               identical(attr(x, "measure"), "Share misclassified")) {
    lines[["Each member, on its weighted rows"]] <- x[["error"]]
  }
  stopped_at <- attr(x, "stopped_at")
  marks <- if (!is.null(stopped_at)) {
    label <- if (stopped_at < max(x[[step]])) "Best at" else "Stopped at"
    stats::setNames(stopped_at, paste(label, format_count(stopped_at)))
  }
  chart_of_lines(x[[step]], lines, options, marks)
}

chart_of_curves <- function(x, with, step, options) {
  curves <- if (is.data.frame(with)) list(with) else with
  is_alike <- function(curve) {
    inherits(curve, "copse_learning_curve") &&
      all(c(step, "loss") %in% names(curve)) &&
      identical(attr(curve, "measure"), attr(x, "measure"))
  }
  if (!all(vapply(curves, is_alike, NA))) {
    stop_argument("with", "learning curves of the same loss or metric", with)
  }
  # A curve that is among the named ones is drawn once, by that name.
  if (!any(vapply(curves, identical, NA, x))) curves <- c(list(x), curves)
  labels <- rlang::names2(curves)
  # A basis can go on to count its rows or to warn, which is too long for a key.
  bases <- sub("(, | for ).*", "", vapply(curves, attr, "", "basis"))
  labels[!nzchar(labels)] <- capitalize(bases[!nzchar(labels)])
  column <- function(name) unlist(lapply(curves, `[[`, name), use.names = FALSE)
  line <- rep(seq_along(curves), vapply(curves, nrow, 0L))
  new_chart(
    options, line_layers(column(step), column("loss"), line),
    list(whole = TRUE),
    key = category_key(make.unique(labels, " "), options[["col"]])
  )
}
