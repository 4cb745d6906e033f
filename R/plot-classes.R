# Plots of how well a classifier tells its classes apart.

#' @export
chart_of.copse_confusion <- function(x, ...) {
  check_plottable(x, c("truth", "prediction", "count"))
  options <- plot_options(
    list(...),
    main = attr(x, "measure"), sub = capitalize(attr(x, "basis")),
    xlab = "Prediction", ylab = "Truth", col = category_colours[1]
  )
  truth <- factor_in_order(x$truth)
  prediction <- factor_in_order(x$prediction)
  share <- x$count / stats::ave(x$count, truth, FUN = sum)
  share[is.nan(share)] <- 0
  counted <- max(nlevels(truth), nlevels(prediction)) <= 20
  layers <- list(
    tile_layer(prediction, truth, share),
    if (counted) {
      new_layer(
        "text",
        x = prediction, y = truth, side = 0.5, label = format_count(x$count),
        col = ifelse(share > 0.7, "white", greys$ink)
      )
    }
  )
  key <- share_key(c("0%", "50%", "100%"), options$col, "Share of its row")
  new_chart(options, layers, axis_for(prediction), axis_for(truth), key)
}

#' @export
chart_of.copse_roc <- function(x, ...) {
  check_plottable(x, c("class", "false_positive_rate", "true_positive_rate"))
  class <- factor_in_order(x$class)
  areas <- sprintf("%.3f", vapply(split(x, class), area_under, 0))
  options <- plot_options(
    list(...),
    main = attr(x, "measure"), sub = capitalize(attr(x, "basis")),
    xlab = "False positive rate", ylab = "True positive rate"
  )
  if (nlevels(class) == 1 && is.null(list(...)[["main"]])) {
    options$main <- sprintf(
      "%s for %s, area %s", options$main, quote_text(levels(class)), areas
    )
  }
  shade <- as.integer(class)
  curves <- new_layer(
    "lines",
    x = x$false_positive_rate, y = x$true_positive_rate,
    shade = shade, group = shade, width = 2
  )
  key <- category_key(
    sprintf("%s (area %s)", levels(class), areas), options[["col"]]
  )
  new_chart(options, list(diagonal_layer(0:1), curves), key = key)
}
