# Charts with axes, for any table: values by label, and a line.

axis_cex <- 0.85

# Horizontal bars, the first on top, with whiskers of one `error` each way.
# Values that have no meaningful zero, such as scores, are better as `dots`.
# It shows the first `top`, by default as many as can be read, and calls them
# `noun` if it has to say so.
plot_by_label <- function(labels, values, errors, options, top = NULL,
                          noun = "rows", dots = FALSE) {
  with_page(options, function(width, height) {
    legible <- floor((height - 8 * line_height()) / line_height(0.85))
    shown <- seq_len(min(length(values), top %||% max(1, min(legible, 30))))
    if (length(shown) < length(values)) {
      options$sub <- c(options[["sub"]], sprintf(
        "The top %s of %s %s",
        format_count(length(shown)), format_count(length(values)), noun
      ))
    }
    upper <- draw_heading(options, width, height)
    values <- values[shown]
    reach <- cbind(values - errors[shown], values + errors[shown])
    options$xlim <- options[["xlim"]] %||%
      value_range(c(if (!dots) 0, values, reach))

    pitch <- max(upper - 5 * line_height(), 0) / length(shown)
    cex <- min(0.9, pitch / line_height())
    if (cex * font_points() < 2) stop_no_room("Enlarge it, or lower `top`.")
    labels <- shorten(printable(labels[shown]), 0.42 * width, text_measure(cex))
    options$ylim <- c(length(shown) + 0.6, 0.4)
    open_axes(options, width, upper, max(text_measure(cex)(labels)))
    graphics::text(
      rep(left_of_axes(), length(shown)), shown, labels,
      adj = c(1, 0.5), cex = cex
    )
    graphics::par(xpd = FALSE)
    draw_values(values, reach, options[["col"]], min(0.35, 0.16 / pitch), dots)
  })
}

draw_values <- function(values, reach, col, half_height, dots) {
  y <- seq_along(values)
  col <- col %||% tint(category_colours[1], if (dots) 1 else 0.75)
  graphics::abline(v = graphics::axTicks(1), col = greys$grid)
  if (dots) {
    graphics::points(values, y, pch = 19, col = col)
  } else {
    graphics::rect(
      0, y - half_height, values, y + half_height,
      col = col, border = NA
    )
    graphics::abline(v = 0, col = greys$line)
  }
  if (length(reach) > 0) {
    cap <- half_height / 2.5
    graphics::segments(reach[, 1], y, reach[, 2], y)
    graphics::segments(c(reach), y - cap, c(reach), y + cap)
  }
}

# Each of the named `lines` against `x`, with a key if there are several.
# `marks` are named places on the x axis.
plot_lines <- function(x, lines, options, marks = NULL) {
  colours <- rep_len(options[["col"]] %||% category_colours, length(lines))
  key <- if (length(lines) > 1) list(labels = names(lines), colours = colours)
  whole <- all(x == round(x))
  with_axes(x, unlist(lines), options, key, whole = whole, function() {
    draw_marks(marks)
    for (i in rev(seq_along(lines))) {
      type <- if (sum(is.finite(lines[[i]])) <= 30) "o" else "l"
      graphics::lines(x, lines[[i]], type = type, pch = 20, col = colours[i])
    }
  })
}

draw_marks <- function(marks) {
  for (i in seq_along(marks)) {
    graphics::abline(v = marks[i], col = greys$line, lty = 2, lwd = 1)
    on_right <- graphics::grconvertX(marks[i], "user", "npc") > 0.5
    graphics::text(
      marks[i], graphics::grconvertY(0.97, "npc"), names(marks)[i],
      adj = c(if (on_right) 1.05 else -0.05, 1), cex = 0.8, col = greys$note
    )
  }
}

# Starts a page with two numeric axes that span `x` and `y`, and a `key` (see
# plot-key.R) above them, and calls `draw`.
with_axes <- function(x, y, options, key, draw, whole = FALSE) {
  with_page(options, function(width, height) {
    upper <- draw_heading(options, width, height)
    key <- layout_key(key, width - 2 * page_margin)
    draw_key(key, width / 2, upper + page_margin / 2)
    logged <- grepl("y", options[["log"]] %||% "", fixed = TRUE)
    options$xlim <- options[["xlim"]] %||% value_range(x)
    options$ylim <- options[["ylim"]] %||%
      if (logged) value_range(y) else range(pretty(value_range(y)))
    ticks <- axis_ticks(options$ylim, logged)
    labels <- format_ticks(ticks)
    label_width <- max(text_measure(axis_cex)(labels))
    open_axes(options, width, upper - key$height, label_width, whole)
    graphics::text(
      rep(left_of_axes(), length(ticks)), ticks, labels,
      adj = c(1, 0.5), cex = axis_cex
    )
    graphics::par(xpd = FALSE)
    graphics::abline(h = ticks, col = greys$grid, lwd = 1, lty = 1)
    draw()
  })
}

value_range <- function(values) {
  values <- values[is.finite(values)]
  if (all(values == 0)) {
    return(c(0, 1))
  }
  limits <- range(values)
  if (limits[1] < limits[2]) limits else limits + c(-0.1, 0.1) * abs(limits)
}

axis_ticks <- function(limits, logged = FALSE) {
  if (logged) limits <- log10(limits)
  grDevices::axisTicks(limits + c(-0.04, 0.04) * diff(limits), logged)
}

format_ticks <- function(ticks) {
  format(ticks, big.mark = ",", scientific = 3, trim = TRUE, digits = 12)
}

left_of_axes <- function() {
  edge <- graphics::grconvertX(0, "npc", "inches")
  graphics::grconvertX(edge - 0.08, "inches")
}

# Turns the page below `upper` into a plot region with its titles and x axis,
# leaving `label_width` on the left. A `whole` axis has no fractional ticks.
open_axes <- function(options, width, upper, label_width, whole = FALSE) {
  log <- options[["log"]] %||% ""
  ticks <- axis_ticks(options$xlim, grepl("x", log, fixed = TRUE))
  if (whole) ticks <- ticks[ticks == round(ticks)]
  labels <- format_ticks(ticks)
  ylab <- text_block(options[["ylab"]], upper - 4 * line_height(), 0.95)
  left <- 2 * page_margin + 1.4 * ylab$height + label_width
  right <- page_margin + max(text_measure(axis_cex)(labels), 0) / 2
  xlab <- text_block(options[["xlab"]], width - left - right, 0.95)
  bottom <- page_margin + xlab$height + 1.9 * line_height()
  if (left + right >= width || bottom >= upper) stop_no_room("Enlarge it.")

  draw_block(xlab, (left + width - right) / 2, page_margin + xlab$height)
  draw_block(ylab, (bottom + upper) / 2, page_margin, turned = TRUE)
  graphics::par(mai = c(bottom, left, graphics::par("fin")[2] - upper, right))
  graphics::plot.window(options$xlim, options$ylim, log)
  graphics::axis(
    1, ticks, labels,
    lty = 1, col = greys$line, cex.axis = axis_cex,
    mgp = c(0, 0.4, 0), tcl = -0.3
  )
}
