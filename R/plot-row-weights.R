# Plots of AdaBoost's row weights.

#' @export
chart_of.copse_row_weights <- function(x, ...) {
  variables <- attr(x, "variables")
  check_plottable(x, c("round", "row", "weight", "truth", variables))
  options <- plot_options(list(...), main = attr(x, "measure"))
  if (length(variables) == 0) {
    return(weight_lines(x, options))
  }
  x <- x[order(-x$weight), ]
  shading <- response_shading(x, x$truth, options[["col"]])
  plane <- plane_of(x[variables], options)
  first <- which(!duplicated(x$row))
  rows <- plane$place(x[first, variables], scattered = TRUE)
  rows <- lapply(rows, `[`, match(x$row, x$row[first]))
  panel <- match(x$round, sort(unique(x$round)))
  size <- sqrt(x$weight) * min(0.7, 3 / sqrt(max(x$weight)))
  classified <- !is.null(attr(x, "classes"))
  missed <- which(classified & x$truth != x[["prediction"]])
  layers <- list(
    new_layer(
      "points",
      x = rows$x[missed], y = rows$y[missed], panel = panel[missed],
      size = size[missed] + 0.35, col = greys$ink
    ),
    new_layer(
      "points",
      x = rows$x, y = rows$y, panel = panel, size = size, shade = shading$shade
    )
  )
  note <- c("Area shows weight", if (classified) "a ring marks a miss")
  new_chart(
    c(plane$options, sub = paste(note, collapse = "; ")), layers,
    plane$x, plane$y, shading$key,
    panels = paste("Round", sort(unique(x$round)))
  )
}

weight_lines <- function(x, options) {
  rows <- unique(x$row[order(-x$weight)])
  heaviest <- utils::head(rows, 200)
  x <- x[x$row %in% heaviest, ]
  shading <- response_shading(x, x$truth, options[["col"]])
  layer <- new_layer(
    "lines",
    x = x$round, y = x$weight, group = x$row, shade = shading$shade
  )
  shown <- some_of(length(heaviest), length(rows), "row")
  defaults <- list(
    sub = paste("A line for each of", shown), xlab = "Round",
    ylab = "Weight, with mean 1"
  )
  new_chart(
    c(options, defaults), list(layer), list(whole = TRUE),
    key = shading$key
  )
}
