# Colours, and the keys that give a layer's `shade` its meaning.

# Okabe and Ito's colours, which stay distinct with every common kind of colour
# blindness. No longer set does.
category_colours <- c(
  "#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#F0E442"
)

# Colours for up to `count` categories. Five of Paul Tol's follow those, and a
# longer list takes Polychrome's, less its black and its white.
palette_for <- function(count) {
  if (count > 12) {
    return(unname(grDevices::palette.colors(36, "Polychrome 36"))[-(1:2)])
  }
  c(category_colours, "#882255", "#332288", "#999933", "#661100", "#99DDCC")
}

greys <- list(
  ink = "black", note = "grey35", line = "grey50", other = "grey75",
  grid = "grey90", panel = "grey96"
)

# Mixes colours with white. Not every device can draw transparency.
tint <- function(colours, strength) {
  channels <- t(grDevices::col2rgb(colours)) / 255
  grDevices::rgb(1 - (1 - channels) * strength)
}

# A shade is then a place among the `labels`. Boxes are tinted to `wash`.
category_key <- function(labels, col = NULL, title = NULL, wash = 1) {
  count <- length(labels)
  palette <- col %||% palette_for(count)
  colours <- rep_len(palette, count)
  others <- if (is.null(col)) count - length(palette) else 0
  if (others > 0) {
    labels <- c(labels[seq_along(palette)], count_of(others, "other"))
    colours <- c(palette, greys$other)
  }
  list(title = title, labels = labels, colours = colours, wash = wash)
}

# A shade is then a number among `values`. The colours are by default viridis's,
# which differ in lightness and so need no colour vision.
ramp_key <- function(values, col = NULL, title = NULL, wash = 1) {
  axis <- axis_for(values, tight = TRUE, logged = FALSE)
  axis$limits <- value_range(as.double(values))
  colours <- col %||% grDevices::hcl.colors(10)[-10]
  if (length(colours) == 1) colours <- c("white", colours)
  c(
    list(title = title, limits = axis$limits, colours = colours, wash = wash),
    ticks_with_ends(axis)
  )
}

# A key must name its extremes.
ticks_with_ends <- function(axis) {
  ticks <- axis_ticks(axis)
  ends <- axis$limits
  inner <- abs((ticks$at - ends[1]) / diff(ends) - 0.5) < 0.39
  labels <- if (is_calendar(axis)) {
    format(decode_column(ends, axis$type))
  } else {
    vapply(ends, format_ticks, "", 3 + shared_digits(ends))
  }
  list(
    at = c(ends[1], ticks$at[inner], ends[2]),
    labels = c(labels[1], ticks$labels[inner], labels[2])
  )
}

# For shades from 0 to 1, with words at equal steps.
share_key <- function(words, col, title) {
  at <- seq(0, 1, length.out = length(words))
  replace(ramp_key(0:1, col, title), c("at", "labels"), list(at, words))
}

is_ramp <- function(key) !is.null(key$limits)

key_colours <- function(key, kind) {
  tint(key$colours, if (kind == "boxes") key$wash else 1)
}

shade_colours <- function(key, shade, kind = "points") {
  colours <- key_colours(key, kind)
  if (is_ramp(key)) {
    colours <- grDevices::colorRampPalette(colours, space = "Lab")(101)
    shade <- 1 + round(100 * (shade - key$limits[1]) / diff(key$limits))
  }
  replace(colours[pmin(shade, length(colours))], is.na(shade), greys$other)
}

# The `labels` and `colours` to list, with any title as an entry of no colour.
key_entries <- function(key) {
  if (length(key$labels) < 2) {
    return(NULL)
  }
  colours <- if (is_ramp(key)) shade_colours(key, key$at) else key$colours
  list(
    labels = c(sprintf("%s:", key$title), key$labels),
    colours = c(rep(NA, length(key$title)), colours),
    shapes = if (!is.null(key$shapes)) c(rep(NA, length(key$title)), key$shapes)
  )
}

# The `key` for a column of any type, and each value's `shade`.
shading_by <- function(values, title, col = NULL, wash = 1) {
  values <- labels_as_factor(values)
  shade <- as.double(values)
  key <- if (is.factor(values)) {
    category_key(levels(values), col, title, wash)
  } else {
    ramp_key(values, col, axis_title(title, values), wash)
  }
  list(key = key, shade = replace(shade, !is.finite(shade), NA))
}
