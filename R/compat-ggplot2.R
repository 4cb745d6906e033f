# Makes a ggplot of a chart (see plot-chart.R).

#' @rdname plot.copse_model
#' @exportS3Method ggplot2::autoplot
autoplot.copse_model <- function(object, ...) {
  autoplot.copse_result(read_model(object), ...)
}

#' @rdname plot.copse_model
#' @exportS3Method ggplot2::autoplot
autoplot.copse_result <- function(object, ...) {
  chart <- chart_of(object, ...)
  if (!is.null(chart$nodes)) {
    stop_copse("argument", "A tree has no ggplot. Draw it with `plot()`.")
  }
  for (name in setdiff(names(chart$options), own_options)) {
    stop_copse(
      "argument", sprintf("%s is a setting for `plot()`.", quote_name(name)),
      "Add a `ggplot2::theme()` to the result instead."
    )
  }
  as_ggplot(top_of_chart(chart, Inf))
}

#' @rdname plot.copse_shap
#' @exportS3Method ggplot2::autoplot
autoplot.copse_shap <- function(object, ...) autoplot.copse_result(object, ...)

as_ggplot <- function(chart) {
  x <- settle_axis(chart, "x")
  y <- settle_axis(chart, "y")
  titles <- lapply(
    Map(wrap_title, chart$options[c("main", "sub", "xlab", "ylab")], c(55, 80)),
    function(title) if (length(title) > 0) title
  )
  names(titles) <- c("title", "subtitle", "x", "y")
  panels <- shorten(printable(chart$panels), 30)
  ggplot2::ggplot() +
    lapply(c(chart$layers, mark_layers(chart)), as_geom, chart$key) +
    position_scale(x, ggplot2::scale_x_continuous, chart$marks) +
    position_scale(y, ggplot2::scale_y_continuous) +
    ggplot2::coord_cartesian(x$limits, y$limits) +
    key_scales(chart) +
    ggplot2::labs(!!!titles) +
    list(if (length(panels) > 0) {
      ggplot2::facet_wrap("panel", labeller = function(found) {
        list(panels[as.integer(found[[1]])])
      })
    }) +
    chart_theme(x, y, chart$marks)
}

# A ggplot cannot measure text before it is drawn, so this counts characters.
wrap_title <- function(text, width) {
  if (length(text) == 0 || is.language(text)) {
    return(text)
  }
  lines <- lapply(title_lines(text), wrap_text, width, most = 3)
  if (any(nzchar(text))) paste(unlist(lines), collapse = "\n")
}

mark_layers <- function(chart) {
  lapply(chart$marks, function(x) {
    new_layer("upright", x = x, col = greys$line, dashed = TRUE)
  })
}

as_geom <- function(layer, key) {
  data <- layer$data
  shaded <- !is.null(data$shade)
  if (shaded && !is_ramp(key)) {
    places <- seq_along(key$colours)
    data$shade <- factor(pmin(data$shade, length(places)), places)
  }
  paints <- c(colour = "colour", fill = "fill")
  paint <- paints[[1 + (layer$kind == "boxes")]]
  mapped <- switch(layer$kind,
    boxes = c(xmin = "x", xmax = "xend", ymin = "y", ymax = "yend"),
    upright = c(xintercept = "x"),
    c(
      x = "x", y = "y", xend = "xend", yend = "yend", group = "group",
      label = "label", hjust = "side"
    )
  )
  mapped[paint] <- "shade"
  mapped <- lapply(mapped[mapped %in% names(data)], as.symbol)
  # Without borders, smoothing would leave seams between tiles.
  if (shaded && paint == "fill") {
    mapped$colour <- quote(ggplot2::after_scale(fill))
  }
  if (!is.null(data$size)) mapped$size <- quote(I(2 * size))
  if (!is.null(data$shape)) mapped$shape <- quote(I(shape))
  col <- if (length(unique(data$col)) == 1) data$col[1] else data$col
  fixed <- if (!shaded) list(colour = col, fill = col)[union("colour", paint)]
  stroke <- list(linewidth = 0.45 * layer$width, linetype = 1 + layer$dashed)
  geom <- switch(layer$kind,
    points = c(
      ggplot2::geom_point,
      shape = if (is.null(data$shape)) 16, stroke = 0.5 * layer$width
    ),
    lines = c(ggplot2::geom_path, stroke),
    boxes = list(ggplot2::geom_rect, linewidth = 0.3),
    segments = c(ggplot2::geom_segment, stroke),
    text = list(ggplot2::geom_text, size = 3.2),
    rug = list(ggplot2::geom_rug, linewidth = 0.25),
    upright = c(ggplot2::geom_vline, stroke)
  )
  rlang::exec(
    geom[[1]], ggplot2::aes(!!!mapped), data, !!!geom[-1], !!!fixed,
    na.rm = TRUE, show.legend = shaded & paints == paint
  )
}

position_scale <- function(axis, scale, marks = NULL) {
  order <- if (axis$limits[1] > axis$limits[2]) "reverse" else "identity"
  scale(
    breaks = axis$at, labels = shorten(axis$labels, 36),
    guide = ggplot2::guide_axis(check.overlap = !axis$named),
    expand = ggplot2::expansion(if (axis$tight) 0 else 0.04),
    trans = if (axis$logged) "log10" else order,
    sec.axis = if (is.null(marks)) {
      ggplot2::waiver()
    } else {
      ggplot2::dup_axis(name = NULL, breaks = marks, labels = names(marks))
    }
  )
}

# A scale for each of `colour` and `fill` that is shaded. The first has the key.
key_scales <- function(chart) {
  key <- chart$key
  shaded <- Filter(function(layer) !is.null(layer$data$shade), chart$layers)
  boxes <- vapply(shaded, function(layer) layer$kind == "boxes", NA)
  kinds <- c(colour = "points", fill = "boxes")[c(any(!boxes), any(boxes))]
  Map(function(aesthetic, kind, first) {
    shared <- list(
      aesthetics = aesthetic, name = wrap_title(key$title, 20),
      labels = shorten(printable(key$labels), 28), na.value = greys$other
    )
    shared$guide <- if (!first || length(key$labels) < 2) {
      "none"
    } else if (!is_ramp(key)) {
      ggplot2::guide_legend(override.aes = c(
        size = 3, list(shape = key$shapes)[!is.null(key$shapes)]
      ))
    }
    colours <- key_colours(key, kind)
    if (is_ramp(key)) {
      rlang::exec(
        ggplot2::scale_colour_gradientn, !!!shared,
        colours = colours, limits = key$limits, breaks = key$at
      )
    } else {
      rlang::exec(
        ggplot2::scale_discrete_manual, !!!shared,
        values = colours, limits = as.character(seq_along(colours))
      )
    }
  }, names(kinds), kinds, seq_along(kinds) == 1)
}

chart_theme <- function(x, y, marks) {
  none <- ggplot2::element_blank()
  crowded <- x$named && max(console_width(x$labels)) * length(x$at) > 45
  ggplot2::theme_minimal() + do.call(ggplot2::theme, c(
    list(
      panel.grid.minor = none, plot.title.position = "plot",
      panel.spacing = ggplot2::unit(1, "lines")
    ),
    if (!is.null(marks)) {
      along <- (marks[[1]] - x$limits[1]) / diff(x$limits)
      list(axis.text.x.top = ggplot2::element_text(hjust = along))
    },
    if (x$named) list(panel.grid.major.x = none),
    if (y$named) list(panel.grid.major.y = none),
    if (crowded) {
      list(axis.text.x = ggplot2::element_text(angle = 45, hjust = 1))
    }
  ))
}
