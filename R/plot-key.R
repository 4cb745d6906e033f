# A key to colours, in centred rows. Unlike legend(), it wraps and shortens to
# fit, and its height is known before anything is drawn.

key_cex <- 0.8

# Adds to a key's `labels` and `colours` their places, and its `height`.
layout_key <- function(key, width) {
  count <- length(key$labels)
  if (count == 0) {
    return(list(height = 0))
  }
  line <- line_height(key_cex)
  measure <- text_measure(key_cex)
  labels <- printable(key$labels)
  rows <- if (sum(measure(labels) + 2 * line) > width) {
    max(2, ceiling(count / 7))
  } else {
    1
  }
  if (rows > 1) {
    room <- width / max(2, ceiling(count / rows)) - 2 * line
    labels <- shorten(labels, room, measure)
  }
  widths <- measure(labels) + 2 * line
  if (sum(widths) <= width) rows <- 1
  row <- ceiling(seq_len(count) / ceiling(count / rows))
  starts <- stats::ave(widths, row, FUN = function(x) {
    cumsum(x) - x - (sum(x) - line) / 2
  })
  list(
    labels = labels, colours = key$colours, shapes = key$shapes,
    x = starts, y = (0.5 - row) * line, height = rows * line
  )
}

draw_key <- function(key, middle, top) {
  if (key$height == 0) {
    return(invisible())
  }
  side <- 0.65 * line_height(key_cex)
  x <- middle + key$x
  y <- top + key$y
  if (is.null(key$shapes)) {
    graphics::rect(
      x, y - side / 2, x + side, y + side / 2,
      col = key$colours, border = NA
    )
  } else {
    graphics::points(
      x + side / 2, y, pch = key$shapes, col = key$colours, cex = 1.2
    )
  }
  graphics::text(x + 1.4 * side, y, key$labels, adj = c(0, 0.5), cex = key_cex)
}
