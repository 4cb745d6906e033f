# An axis is a list. It has the `labels` of the places 1, 2 and so on, or the
# `type` of its numbers (see data-types.R). It may be `whole`, with no ticks at
# fractions, or `tight`, with no room beyond its layers.

axis_for <- function(values, ...) {
  if (is.factor(values)) {
    list(labels = levels(values), ...)
  } else {
    list(type = type_of(values), ...)
  }
}

# The chart's axis "x" or "y", with its `limits`, whether it is `logged`, and
# its ticks: the `labels` and where they are `at`.
settle_axis <- function(chart, side) {
  axis <- chart[[side]]
  axis$tight <- isTRUE(axis$tight)
  axis$named <- !is.null(axis$labels)
  if (axis$named) {
    axis$at <- seq_along(axis$labels)
    axis$labels <- printable(axis$labels)
    axis$limits <- c(0.5, length(axis$at) + 0.5)
    # Lists are read from the top.
    if (side == "y") axis$limits <- rev(axis$limits)
    axis[c("logged", "tight")] <- list(FALSE, TRUE)
    return(axis)
  }
  axis$logged <- grepl(side, chart$options[["log"]] %||% "", fixed = TRUE)
  axis$limits <- as.double(
    chart$options[[paste0(side, "lim")]] %||% layer_range(chart, side, axis)
  )
  c(axis, axis_ticks(axis))
}

layer_range <- function(chart, side, axis) {
  values <- unlist(lapply(chart$layers, function(layer) {
    as.list(layer$data)[c(side, paste0(side, "end"))]
  }), use.names = FALSE)
  limits <- value_range(if (axis$logged) values[values > 0] else values)
  rounded <- side == "y" && !axis$logged && !axis$tight && !is_calendar(axis)
  if (rounded) range(pretty(limits)) else limits
}

is_calendar <- function(axis) any(axis$type$kind %in% c("date", "time"))

value_range <- function(values) {
  values <- values[is.finite(values)]
  if (all(values == 0)) {
    return(c(0, 1))
  }
  limits <- range(values)
  if (limits[1] < limits[2]) limits else limits + c(-0.1, 0.1) * abs(limits)
}

axis_ticks <- function(axis) {
  span <- if (axis$logged) log10(axis$limits) else axis$limits
  if (!axis$tight) span <- span + c(-0.04, 0.04) * diff(span)
  if (is_calendar(axis)) {
    at <- pretty(decode_column(span, axis$type), n = 4)
    within <- at >= min(span) & at <= max(span)
    labels <- attr(at, "labels")
    return(list(at = as.double(at)[within], labels = labels[within]))
  }
  at <- grDevices::axisTicks(span, axis$logged)
  if (isTRUE(axis$whole)) at <- at[at == round(at)]
  list(at = at, labels = format_ticks(at))
}

format_ticks <- function(ticks, digits = 12) {
  # Four digits may be a year.
  mark <- if (any(abs(ticks) >= 1e4)) "," else ""
  format(ticks, big.mark = mark, scientific = 3, trim = TRUE, digits = digits)
}

# An axis title: a name, with the units of a duration.
axis_title <- function(name, values) {
  if (!inherits(values, "difftime")) {
    return(name)
  }
  sprintf("%s (%s)", name, units(values))
}
