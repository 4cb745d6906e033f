# A chart says what a picture shows, and nothing of how. plot-draw.R draws it in
# base graphics, and compat-ggplot2.R makes a ggplot of it. It has:
#
#   options  its titles and limits (see plot_options()); of two with the same
#            name, the first counts
#   layers   what to draw, from the bottom up
#   x, y     its axes (see plot-axes.R)
#   key      NULL, or what the layers' `shade` means (see plot-colours.R)
#   marks    NULL, or named places on the x axis
#   panels   NULL, or a title for each of several plots on the same axes
#   ranking  NULL if every label of `y` must be shown, or else a `noun` for
#            them and the `top` that the user asked for

chart_of <- function(x, ...) UseMethod("chart_of")

new_chart <- function(options, layers, x = list(), y = list(), key = NULL,
                      marks = NULL, panels = NULL, ranking = NULL) {
  list(
    options = options, layers = Filter(Negate(is.null), layers), x = x, y = y,
    key = key, marks = marks, panels = panels, ranking = ranking
  )
}

# The `kind`s of layer, with the columns that they take in `...`:
#
#   points           x, y, and perhaps a `size` and a `shape`, as in `pch`
#   lines            x, y, and perhaps a `group` for each line
#   boxes, segments  x, y, xend, yend
#   text             x, y, `label`, and `side`: 0 starts at x, and 1 ends there
#   rug              x
#   upright          x, for a line from top to bottom
#
# Any may have a `panel` number, and a `shade` or else a colour `col`.
new_layer <- function(kind, ..., col = category_colours[1], width = 1,
                      dashed = FALSE) {
  columns <- Filter(Negate(is.null), list(...))
  if (length(columns$x) == 0) {
    return(NULL)
  }
  # Lines of one point each would show nothing.
  if (kind == "lines" && !anyDuplicated(columns$group %||% c(1, 1))) {
    kind <- "points"
  }
  if (is.null(columns$shade)) columns$col <- col
  places <- intersect(names(columns), c("x", "y", "xend", "yend"))
  columns[places] <- lapply(columns[places], as.double)
  rows <- max(lengths(columns[places]))
  list(
    kind = kind, data = list2DF(lapply(columns, rep_len, rows)), width = width,
    dashed = dashed
  )
}

# Only the first rows of a ranked chart: those asked for, or else the `legible`.
top_of_chart <- function(chart, legible) {
  labels <- chart$y$labels
  top <- chart$ranking$top %||% max(1, min(legible, 30))
  if (is.null(chart$ranking) || length(labels) <= top) {
    return(chart)
  }
  chart$options$sub <- c(chart$options[["sub"]], sprintf(
    "The %s %s of %s %s", if (chart$ranking$sorted) "top" else "first",
    format_count(top), format_count(length(labels)), chart$ranking$noun
  ))
  chart$y$labels <- labels[seq_len(top)]
  chart$layers <- lapply(chart$layers, function(layer) {
    rows <- layer$data[["y"]]
    if (!is.null(rows)) layer$data <- layer$data[rows < top + 0.5, ]
    layer
  })
  chart
}

new_ranking <- function(top, noun, sorted = TRUE) {
  check_count(top, "top", infinite = TRUE, optional = TRUE)
  list(top = top, noun = noun, sorted = sorted)
}

# Horizontal bars, the first on top, with whiskers of one `error` each way, or
# between the two columns of a matrix of limits.
# Values that have no meaningful zero, such as scores, are better as `dots`.
chart_by_label <- function(labels, values, errors, options, ranking,
                           dots = FALSE) {
  y <- seq_along(values)
  col <- options[["col"]] %||% tint(category_colours[1], if (dots) 1 else 0.75)
  half <- min(0.35, 0.045 * length(y))
  limits <- errors
  if (!is.matrix(errors)) limits <- cbind(values - errors, values + errors)
  ends <- c(limits)
  layers <- list(
    if (dots) {
      new_layer("points", x = values, y = y, col = col)
    } else {
      new_layer(
        "boxes",
        x = 0, y = y - half, xend = values, yend = y + half, col = col
      )
    },
    if (!dots) new_layer("upright", x = 0, col = greys$line),
    new_layer(
      "segments",
      x = limits[, 1], y = y, xend = limits[, 2], yend = y,
      col = greys$ink
    ),
    new_layer(
      "segments",
      x = ends, y = y - half / 2.5, xend = ends, yend = y + half / 2.5,
      col = greys$ink
    )
  )
  new_chart(options, layers, y = list(labels = labels), ranking = ranking)
}

# Each of the named `lines` against `x`, with a key if there are several.
chart_of_lines <- function(x, lines, options, marks = NULL) {
  line <- rep(seq_along(lines), each = length(x))
  key <- category_key(names(lines) %||% "", options[["col"]])
  new_chart(
    options, line_layers(rep(x, length(lines)), unlist(lines), line),
    x = list(whole = all(x == round(x))), key = key, marks = marks
  )
}

# A line for each `shade`, with its points if they are few.
line_layers <- function(x, y, shade) {
  few <- sum(is.finite(y)) <= 30 * length(unique(shade))
  list(
    new_layer("lines", x = x, y = y, shade = shade, group = shade, width = 1.5),
    if (few) new_layer("points", x = x, y = y, shade = shade, size = 0.6)
  )
}

diagonal_layer <- function(limits) {
  new_layer("lines", x = limits, y = limits, col = greys$line, dashed = TRUE)
}

# Boxes that fill the plane between the points of a grid.
tile_layer <- function(x, y, shade, panel = NULL) {
  edges <- function(values) {
    at <- sort(unique(as.double(values)))
    gaps <- if (length(at) > 1) diff(at) / 2 else 0.5
    cuts <- c(at[1] - min(gaps), at + c(gaps, min(gaps))[seq_along(at)])
    place <- match(as.double(values), at)
    list(from = cuts[place], to = cuts[place + 1])
  }
  across <- edges(x)
  up <- edges(y)
  new_layer(
    "boxes",
    x = across$from, xend = across$to, y = up$from, yend = up$to,
    shade = shade, panel = panel
  )
}

# An even spread from -1/2 to 1/2 that leaves R's generator alone. Any
# irrational `turn` will do.
even_jitter <- function(count, turn = 0.618034) {
  (seq_len(count) * turn) %% 1 - 0.5
}
