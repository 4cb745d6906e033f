# Draws a chart in base graphics.

axis_cex <- 0.85

draw_chart <- function(chart) {
  with_page(chart$options, function(width, height) {
    legible <- floor((height - 8 * line_height()) / line_height(axis_cex))
    chart <- top_of_chart(chart, legible)
    upper <- draw_heading(chart$options, width, height)
    key <- layout_key(key_entries(chart$key), width - 2 * page_margin)
    draw_key(key, width / 2, upper + page_margin / 2)
    frame <- layout_frame(chart, width, upper - key$height)
    for (panel in seq_len(max(length(chart$panels), 1))) {
      open_panel(frame, panel, chart$panels)
      for (layer in chart$layers) draw_layer(layer, panel, chart)
      draw_marks(chart$marks)
    }
  })
}

# Draws the axes' titles, and returns the axes with the sizes, in inches, of the
# grid of panels that has room below `upper`.
layout_frame <- function(chart, width, upper) {
  count <- max(length(chart$panels), 1)
  columns <- ceiling(count / floor(sqrt(count)))
  rows <- ceiling(count / columns)
  strip <- line_height(axis_cex) *
    (1.5 * (length(chart$panels) > 0) + 0.7 * (length(chart$marks) > 0))
  x <- settle_axis(chart, "x")
  y <- fit_labels(
    settle_axis(chart, "y"), (upper - 5 * line_height()) / rows, 0.42 * width
  )
  ylab <- text_block(chart$options[["ylab"]], upper - 4 * line_height(), 0.95)
  left <- 2 * page_margin + 1.4 * ylab$height + y$depth
  widest <- max(text_measure(axis_cex)(x$labels), 0)
  right <- page_margin + if (x$named) 0 else widest / 2
  gap <- 1.5 * page_margin
  across <- (width - left - right + gap) / columns - gap
  x$turned <- x$named && widest > 0.9 * across / length(x$at)
  if (x$turned) x <- fit_labels(x, across, 0.3 * upper)
  xlab <- text_block(chart$options[["xlab"]], width - left - right, 0.95)
  bottom <- page_margin + xlab$height + line_height() +
    if (x$turned) x$depth else 0.9 * line_height()
  up <- (upper - bottom) / rows - strip
  if (across <= 0 || up <= 0) stop_no_room("Enlarge it.")

  draw_block(xlab, (left + width - right) / 2, page_margin + xlab$height)
  draw_block(ylab, (bottom + upper) / 2, page_margin, turned = TRUE)
  place <- seq_len(count) - 1
  list(
    x = x, y = y, columns = columns, across = across, up = up,
    left = left + place %% columns * (across + gap),
    bottom = upper - (place %/% columns + 1) * (up + strip)
  )
}

# Sizes labels that lie side by side along an axis of some `length`, and
# shortens them to `most`. Their `depth` is the room that they then take.
fit_labels <- function(axis, length, most) {
  axis$cex <- axis_cex
  if (axis$named) {
    axis$cex <- min(0.9, max(length, 0) / length(axis$at) / line_height())
    if (axis$cex * font_points() < 2) stop_no_room("Enlarge it, or show less.")
    axis$labels <- shorten(axis$labels, most, text_measure(axis$cex))
  }
  axis$depth <- max(text_measure(axis$cex)(axis$labels), 0)
  axis
}

# Makes a panel the plot region, and draws its title, grid and outer axes.
open_panel <- function(frame, panel, titles) {
  x <- frame$x
  y <- frame$y
  near <- c(frame$bottom[panel], frame$left[panel])
  far <- rev(graphics::par("fin")) - near - c(frame$up, frame$across)
  graphics::par(mai = c(near, pmax(far, 0)), xpd = NA)
  graphics::plot.window(
    x$limits, y$limits, paste0(strrep("x", x$logged), strrep("y", y$logged)),
    xaxs = if (x$tight) "i" else "r", yaxs = if (y$tight) "i" else "r"
  )
  if (!is.null(titles)) {
    graphics::text(
      graphics::grconvertX(0.5, "npc"), beyond_edge(graphics::grconvertY, 1),
      shorten(printable(titles[panel]), frame$across, text_measure(axis_cex)),
      adj = c(0.5, 0), cex = axis_cex
    )
  }
  if ((panel - 1) %% frame$columns == 0 && length(y$at) > 0) {
    graphics::text(
      rep(beyond_edge(graphics::grconvertX, 0), length(y$at)), y$at, y$labels,
      adj = c(1, 0.5), cex = y$cex
    )
  }
  if (panel + frame$columns > length(titles)) draw_x_axis(x)
  graphics::par(xpd = FALSE)
  graphics::abline(
    v = if (y$named && !x$named) x$at, h = if (!y$named) y$at,
    col = greys$grid, lwd = 1, lty = 1
  )
}

# The coordinate just outside the plot region's `edge`, 0 or 1.
beyond_edge <- function(convert, edge) {
  convert(convert(edge, "npc", "inches") + 0.16 * (edge - 0.5), "inches")
}

draw_x_axis <- function(x) {
  if (!x$named) {
    # The line would otherwise end at the outer ticks, short of some points.
    ends <- graphics::grconvertX(c(1e-9, 1 - 1e-9), "npc")
    graphics::axis(1, ends, FALSE, lty = 1, col = greys$line, lwd.ticks = 0)
    return(graphics::axis(
      1, x$at, x$labels,
      lty = 1, col = greys$line, cex.axis = axis_cex,
      mgp = c(0, 0.4, 0), tcl = -0.3
    ))
  }
  graphics::text(
    x$at, rep(beyond_edge(graphics::grconvertY, 0), length(x$at)), x$labels,
    adj = if (x$turned) c(1, 0.5) else c(0.5, 1), srt = 90 * x$turned,
    cex = x$cex %||% axis_cex
  )
}

draw_layer <- function(layer, panel, chart) {
  data <- layer$data
  if (!is.null(data$panel)) data <- data[data$panel == panel, ]
  if (nrow(data) == 0) {
    return(invisible())
  }
  col <- data$col %||% shade_colours(chart$key, data$shade, layer$kind)
  lwd <- layer$width * graphics::par("lwd")
  lty <- if (layer$dashed) 2 else graphics::par("lty")
  switch(layer$kind,
    points = graphics::points(
      data$x, data$y,
      pch = data$shape %||% 16, col = col, cex = 1.15 * (data$size %||% 1),
      lwd = lwd
    ),
    lines = for (i in split(seq_along(col), data$group %||% 1)) {
      graphics::lines(data$x[i], data$y[i], col = col[i], lwd = lwd, lty = lty)
    },
    # Without borders, smoothing would leave seams between tiles.
    boxes = graphics::rect(
      data$x, data$y, data$xend, data$yend,
      col = col, border = col, lwd = 0.75, lty = 1
    ),
    segments = graphics::segments(
      data$x, data$y, data$xend, data$yend,
      col = col, lwd = lwd, lty = lty
    ),
    text = for (i in split(seq_along(col), data$side)) {
      graphics::text(
        data$x[i], data$y[i], data$label[i],
        adj = c(data$side[i[1]], 0.5), col = col[i], cex = 0.8
      )
    },
    rug = graphics::rug(data$x, 0.025, col = col[1], lwd = 0.7, quiet = TRUE),
    upright = graphics::abline(v = data$x, col = col, lwd = lwd, lty = lty)
  )
}

# Their names go above the plot region, where no line can cross them.
draw_marks <- function(marks) {
  for (i in seq_along(marks)) {
    graphics::abline(v = marks[i], col = greys$line, lty = 2, lwd = 1)
    graphics::text(
      marks[i], graphics::grconvertY(1, "npc"), names(marks)[i],
      adj = c(graphics::grconvertX(marks[i], "user", "npc"), -0.2),
      cex = 0.8, col = greys$note, xpd = NA
    )
  }
}
