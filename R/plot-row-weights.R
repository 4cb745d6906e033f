# Plots of AdaBoost's row weights.

#' @export
chart_of.copse_row_weights <- function(x, ...) {
  variables <- attr(x, "variables")
  check_plottable(x, c("round", "row", "weight", "truth", variables))
  options <- plot_options(list(...), main = attr(x, "measure"))
  maps <- attr(x, "maps")
  if (is.null(maps)) {
    return(weight_lines(x, options))
  }
  rounds <- sort(unique(x$round))
  first <- x[!duplicated(x$row), ]
  last <- first
  last[c("round", "weight")] <- list(Inf, 1)
  last$prediction <- maps$final[match(first$row, maps$rows)]
  shown <- rbind(x[order(-x$weight), ], last)
  places <- match(rounds, maps$rounds)
  regions <- do.call(c, maps$predictions[c(places, length(maps$predictions))])
  classified <- !is.null(attr(x, "classes"))
  shading <- response_shading(
    x, c(regions, shown$truth), options[["col"]], if (classified) 0.25 else 0.5
  )
  plane <-
    plane_of(stats::setNames(maps$points, variables), options, tight = TRUE)
  tiles <- lapply(plane$place(maps$points), rep, length(rounds) + 1)
  rows <- plane$place(first[variables], scattered = TRUE)
  rows <- lapply(rows, `[`, match(shown$row, first$row))
  shade <- shading$shade[-seq_along(regions)]
  kind <- if (classified) (shade - 1) %% 3 + 1 else rep(1, nrow(shown))
  filled <- c(16, 17, 15)
  if (classified) {
    shading$key$shapes <- rep_len(filled, length(shading$key$labels))
  }
  largest <- min(max(8.5 / sqrt(nrow(first)), 0.3), 1.8)
  size <- sqrt(shown$weight) * min(largest, 3 / sqrt(max(shown$weight)))
  panel <- match(shown$round, c(rounds, Inf))
  points <- function(i, ...) {
    new_layer(
      "points",
      x = rows$x[i], y = rows$y[i], panel = panel[i], size = size[i], ...
    )
  }
  # An outline of the same size leaves equal weights looking equal.
  missed <- which(classified & shown$truth != shown$prediction)
  layers <- list(
    tile_layer(
      tiles$x, tiles$y, shading$shade[seq_along(regions)],
      rep(seq_len(length(rounds) + 1), each = length(maps$points[[1]]))
    ),
    points(TRUE, shade = shade, shape = filled[kind]),
    points(
      missed,
      col = greys$ink, shape = c(1, 2, 0)[kind[missed]], width = 0.8 * largest
    )
  )
  note <- c(
    "Area shows weight", if (classified) "an outline marks a miss",
    "e is the weighted error", maps$basis
  )
  titles <- sprintf("Round %d, e = %.2f", rounds, maps$errors[places])
  within_first_layer(further = 0.09, new_chart(
    c(plane$options, sub = paste(note, collapse = "; ")), layers, plane$x,
    plane$y, shading$key,
    panels = c(titles, paste("Vote of all", maps$count))
  ))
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
