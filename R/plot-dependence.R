# Plots of predictions over one or two variables.

#' @export
chart_of.copse_partial_dependence <- function(x, ..., response = NULL) {
  if (identical(attr(x, "lines"), "response") || !is.null(response)) {
    x <- dependence_of_response(x, response)
  }
  variables <- attr(x, "variables")
  lines <- attr(x, "lines") %||% "class"
  found <- distinct_from(c(lines, "prediction"), variables)
  check_plottable(x, c(variables, found[2]))
  options <- plot_options(
    list(...),
    main = "Partial dependence", sub = paste("The mean", attr(x, "basis"))
  )
  by <- intersect(attr(x, "by"), names(x))
  shown <- function(rows) {
    line <- rows[[found[1]]] %||% character(nrow(rows))
    if (lines == "time") line <- paste("At", format(line, trim = TRUE))
    list(
      at = lapply(rows[variables], labels_as_factor),
      prediction = rows[[found[2]]],
      class = factor_in_order(line), by = by,
      group = if (length(by) > 0) factor_in_order(rows[[by]])
    )
  }
  title <- axis_title(attr(x, "quantity"), x[[found[2]]])
  if (lines == "time" && length(unique(x[[found[1]]])) == 1) {
    title <- paste(title, "at", format(x[[found[1]]][1]))
  }
  observed <- attr(x, "observed")
  if (length(variables) == 2) {
    return(dependence_map(shown(x), observed, title, options))
  }
  curves <- attr(x, "individual")
  if (!is.null(curves)) {
    row <- curves[[distinct_from("row", variables)]]
    rows <- unique(row)
    drawn <- row %in% rows[sampled_rows(length(rows), NULL, 100)]
    curves <- c(shown(curves[drawn, ]), list(row = row[drawn]))
  }
  dependence_curves(shown(x), curves, observed[[1]], title, options)
}

# Responses may differ in their units, so a plot shows one.
dependence_of_response <- function(x, response) {
  column <- distinct_from("response", attr(x, "variables"))
  check_plottable(x, column)
  check_choice(response, "response", unique(x[[column]]), optional = TRUE)
  response <- response %||% x[[column]][1]
  own <- function(rows) if (!is.null(rows)) rows[rows[[column]] == response, ]
  structure(
    own(x), quantity = response, individual = own(attr(x, "individual"))
  )
}

dependence_curves <- function(means, curves, observed, title, options) {
  at <- means$at[[1]]
  if (is.factor(at)) at <- droplevels(at)
  classes <- levels(means$class)
  apart <- length(classes) > 1 && !is.null(curves %||% means$group)
  lines <- means$group %||% if (apart) {
    factor(character(length(at)))
  } else {
    means$class
  }
  key <- category_key(
    levels(lines), options[["col"]], if (length(means$by) > 0) means$by
  )
  panel <- function(rows) if (apart) match(rows$class, classes)
  # Labels go down the side, where long ones have room.
  sides <- if (is.factor(at)) 2:1 else 1:2
  place <- function(kind, rows, ...) {
    own <- rows$at[[1]]
    if (is.factor(at)) own <- match(own, levels(at))
    xy <- list(own, rows$prediction)[sides]
    new_layer(kind, x = xy[[1]], y = xy[[2]], panel = panel(rows), ...)
  }
  shade <- as.integer(lines)
  layers <- list(
    place("lines", curves, group = curves$row, col = greys$other, width = 0.6),
    if (is.factor(at)) {
      place("points", means, shade = shade, size = 1.3)
    } else {
      place("lines", means, shade = shade, group = shade, width = 2.5)
    },
    if (!is.factor(at)) {
      within <- which(observed >= min(at) & observed <= max(at))
      new_layer("rug", x = unique(observed[within]), col = greys$note)
    }
  )
  titles <- list(axis_title(names(means$at), at), title)[sides]
  axes <- list(axis_for(at), axis_for(means$prediction))[sides]
  new_chart(
    c(options, stats::setNames(titles, c("xlab", "ylab"))), layers,
    axes[[1]], axes[[2]], key,
    panels = if (apart) classes
  )
}

dependence_map <- function(means, observed, title, options) {
  shading <- shading_by(means$prediction, title, options[["col"]])
  several <- nlevels(means$class) > 1
  plane <- plane_of(means$at, options, tight = TRUE)
  tiles <- plane$place(means$at)
  rows <- plane$place(observed, scattered = TRUE)
  layers <- list(
    tile_layer(tiles$x, tiles$y, shading$shade, as.integer(means$class)),
    new_layer("points", x = rows$x, y = rows$y, size = 0.3, col = "white")
  )
  chart <- new_chart(
    plane$options, layers, plane$x, plane$y, shading$key,
    panels = if (several) levels(means$class)
  )
  within_first_layer(chart)
}

# The axes `x` and `y` for two named columns, the `options` with their titles,
# and a function to `place` such columns on them.
plane_of <- function(columns, options, tight = FALSE) {
  columns <- lapply(columns, function(x) {
    if (is.factor(x <- labels_as_factor(x))) droplevels(x) else x
  })
  titles <- Map(axis_title, names(columns), columns)
  place <- function(values, scattered = FALSE) {
    found <- Map(function(x, like, turn) {
      if (!is.factor(like)) {
        return(replace(as.double(x), !is.finite(x), NA))
      }
      match(x, levels(like)) + 0.7 * scattered * even_jitter(length(x), turn)
    }, values, columns, c(0.7548777, 0.5698403))
    stats::setNames(found, c("x", "y"))
  }
  list(
    x = axis_for(columns[[1]], tight = tight),
    y = axis_for(columns[[2]], tight = tight), place = place,
    options = c(options, stats::setNames(titles, c("xlab", "ylab")))
  )
}

# Rows beyond a grid are left out. The outer tiles reach a little further, so
# that the rows on its edge are drawn whole.
within_first_layer <- function(chart, further = 0.03) {
  tiles <- chart$layers[[1]]$data
  for (side in c("x", "y")) {
    ends <- paste0(side, c("", "end"))
    limits <- range(tiles[ends])
    margin <- if (is.null(chart[[side]]$labels)) further * diff(limits) else 0
    tiles[tiles[[ends[1]]] == limits[1], ends[1]] <- limits[1] - margin
    tiles[tiles[[ends[2]]] == limits[2], ends[2]] <- limits[2] + margin
    chart$layers[-1] <- lapply(chart$layers[-1], function(layer) {
      at <- layer$data[[side]]
      layer$data[[side]][which(at < limits[1] | at > limits[2])] <- NA
      layer
    })
    limits <-
      stats::setNames(list(limits + c(-margin, margin)), paste0(side, "lim"))
    chart$options <- c(chart$options, limits)
  }
  chart$layers[[1]]$data <- tiles
  chart
}

# As shading_by(), for values of the response that the table `x` is about.
response_shading <- function(x, values, col, wash = 1) {
  classes <- attr(x, "classes")
  if (!is.null(classes)) values <- factor(as.character(values), classes)
  shading_by(values, attr(x, "response"), col, wash)
}

#' @export
chart_of.copse_decision_regions <- function(x, ...) {
  observed <- attr(x, "observed")
  found <- distinct_from(c("members", "prediction"), names(observed))
  check_plottable(x, c(names(observed), found))
  options <- plot_options(
    list(...),
    main = attr(x, "measure"), sub = capitalize(attr(x, "basis"))
  )
  truth <- attr(x, "truth")
  predictions <- x[[found[2]]]
  wash <- 0.35
  if (is.null(attr(x, "classes"))) {
    predictions <- c(predictions, decode_column(truth, type_of(predictions)))
    wash <- 1
  }
  shading <- response_shading(x, predictions, options[["col"]], wash)
  counts <- unique(x[[found[1]]])
  plane <- plane_of(x[names(observed)], options, tight = TRUE)
  tiles <- plane$place(x[names(observed)])
  rows <- plane$place(observed, scattered = TRUE)
  size <- if (length(counts) > 1 || length(truth) > 500) 0.55 else 0.8
  halo <- size + 0.2
  layers <- list(
    tile_layer(
      tiles$x, tiles$y, shading$shade[seq_len(nrow(x))],
      match(x[[found[1]]], counts)
    ),
    new_layer("points", x = rows$x, y = rows$y, col = "white", size = halo),
    new_layer("points", x = rows$x, y = rows$y, shade = truth, size = size)
  )
  within_first_layer(new_chart(
    plane$options, layers, plane$x, plane$y, shading$key,
    panels = if (attr(x, "staged")) count_of(counts, "member")
  ))
}
