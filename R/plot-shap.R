#' Plot SHAP values
#'
#' * A **beeswarm** has a point for each row and predictor, at its SHAP value.
#'   Its colour is the rank of the predictor's value among these rows, or grey
#'   for a missing value. Unordered labels have colours of their own, and are
#'   named above their points where there is room.
#' * A **waterfall** builds one row's prediction from the baseline, from the
#'   smallest value up to the largest.
#' * A **dependence** plot sets one predictor's SHAP values against its own
#'   values. Their spread at one value comes from interactions, so the points
#'   are coloured by the predictor that best explains it, if any does.
#'
#' @param x,object The result of [shap()].
#' @param ... Named options. Those of [plot.copse_model()], and:
#'   * `type`: a string, `"beeswarm"`, `"waterfall"` or `"dependence"`. It
#'     follows from `row` or `variable`, and is otherwise a beeswarm, or a
#'     waterfall if there is only one row.
#'   * `row`: a whole number, the row for a waterfall.
#'   * `variable`: a string, the predictor for a dependence plot. By default,
#'     the most important.
#'   * `by`: a string, a predictor by which to colour a dependence plot, or `NA`
#'     for none.
#'   * `class`: one of three or more classes. By default the first that had
#'     training rows or, in a waterfall, the one that scores highest.
#'   * `response`: a string, one of several responses. By default the first.
#'   * `top`: a whole number or `Inf`, how many predictors to show. A waterfall
#'     shows 10, and sums the others.
#' @return `plot()` returns `x`, invisibly, and `autoplot()` a ggplot.
#' @examples
#' fit <- gradient_boost(mpg ~ ., mtcars, rounds = 50)
#' explained <- shap(fit, mtcars)
#' plot(explained)
#' plot(explained, row = 18)
#' plot(explained, variable = "wt", by = "hp")
#' @export
plot.copse_shap <- function(x, ...) plot.copse_result(x, ...)

#' @export
chart_of.copse_shap <- function(x, ..., type = NULL, row = NULL,
                                variable = NULL, by = NULL, class = NULL,
                                response = NULL, top = NULL) {
  options <- plot_options(list(...))
  check_plottable(x$data, character())
  ranking <- new_ranking(top, "predictors")
  check_count(row, "row", max = nrow(x$data), optional = TRUE)
  check_choice(variable, "variable", names(x$data), optional = TRUE)
  check_choice(if (!identical(by, NA)) by, "by", names(x$data), optional = TRUE)
  type <- shap_plot_type(x, type, row, c(variable, by))
  row <- if (type == "waterfall") row %||% 1
  output <- named_output(x, class, response) %||% usual_output(x, row)
  x <- shap_of_output(x, output)
  if (!is.null(row)) {
    x[c("data", "values")] <- lapply(x[c("data", "values")], function(table) {
      table[row, , drop = FALSE]
    })
  }
  sizes <- shap_sizes(x)
  col <- options[["col"]]
  chart <- switch(type,
    beeswarm = beeswarm_chart(x, order(-sizes), ranking, col),
    waterfall = waterfall_chart(x, order(-sizes), top %||% 10, col),
    dependence = shap_dependence_chart(
      x, variable %||% names(which.max(sizes)), by, col
    )
  )
  about <- paste(if (x$exact) "On" else "Estimated on", x$scale)
  chart$options$sub <- paste(c(about, chart$options$sub), collapse = "; ")
  chart$options[names(options)] <- options
  chart
}

shap_plot_type <- function(x, type, row, variables) {
  types <- c("beeswarm", "waterfall", "dependence")
  check_choice(type, "type", types, optional = TRUE)
  asked <- union(type, types[-1][lengths(list(row, variables)) > 0])
  if (length(asked) > 1) {
    stop_copse(
      "argument",
      "`row` is for a waterfall, and `variable` and `by` are for dependence."
    )
  }
  c(asked, types[1 + (nrow(x$data) == 1)])[1]
}

beeswarm_chart <- function(x, ranks, ranking, col) {
  drawn <- utils::head(ranks, ranking$top %||% 30)
  values <- x$values[, drawn, drop = FALSE]
  shade <- unlist(lapply(x$data[drawn], rank_share), use.names = FALSE)
  y <- c(col(values) + apply(values, 2, swarm, diff(value_range(values))))
  y <- matrix(y, nrow(values))
  named <- vapply(x$data[drawn], is_unordered, NA)
  ranked <- !named[col(values)]
  span <- diff(value_range(values))
  key <- share_key(c("low", "middle", "high"), col, "The predictor's value")
  new_chart(
    list(
      main = "SHAP values", xlab = "SHAP value",
      sub = c(
        if (any(named)) "labels have their own colours",
        if (anyNA(x$data[drawn])) "grey is a missing value"
      )
    ),
    c(
      list(
        new_layer("upright", x = 0, col = greys$line),
        new_layer(
          "points",
          x = values[ranked], y = y[ranked], shade = shade[ranked], size = 0.55
        )
      ),
      do.call(c, lapply(unname(which(named)), function(j) {
        label_layers(x$data[[drawn[j]]], values[, j], y[, j], j, span)
      }))
    ),
    y = list(labels = names(x$data)[ranks]), key = if (!all(named)) key,
    ranking = ranking
  )
}

is_unordered <- function(x) is.character(x) || is.factor(x) && !is.ordered(x)

# A swarm in the colours of its commonest `labels`, with those names that fit.
label_layers <- function(labels, x, y, place, span) {
  labels <- as.character(labels)
  common <- utils::head(names(sort(table(labels), decreasing = TRUE)), 6)
  colours <- c("#D55E00", "#0072B2", "#882255", "#CC79A7", "#661100", "#E69F00")
  col <- colours[match(labels, common)]
  middles <- vapply(common, \(label) stats::median(x[labels %in% label]), 0)
  names <- shorten(printable(common), 14)
  reach <- span * 0.009 * (console_width(names) + 1)
  shown <- integer()
  for (i in seq_along(common)) {
    apart <- abs(middles[i] - middles[shown]) > reach[i] + reach[shown]
    if (all(apart)) shown <- c(shown, i)
  }
  list(
    new_layer(
      "points",
      x = x, y = place + 0.12 + (y - place) / 2, size = 0.55,
      col = replace(col, is.na(col), greys$other)
    ),
    new_layer(
      "text",
      x = middles[shown], y = place - 0.3, label = names[shown], side = 0.5,
      col = colours[shown]
    )
  )
}

# Each value's rank, from 0 for the lowest to 1 for the highest.
rank_share <- function(values) {
  if (is_unordered(values) || all(is.na(values))) {
    return(rep(NA_real_, length(values)))
  }
  ranks <- rank(as.double(values), "keep")
  ranks <- ranks - min(ranks, na.rm = TRUE)
  highest <- max(ranks, na.rm = TRUE)
  if (highest > 0) ranks / highest else ranks + 0.5
}

# Offsets that spread values the wider, the more of them lie close together on
# an axis of some `span`.
swarm <- function(values, span) {
  bin <- round(values / span * 100)
  crowd <- stats::ave(values, bin, FUN = length)
  offsets <- stats::ave(values, bin, FUN = function(x) even_jitter(length(x)))
  0.8 * offsets * sqrt((crowd - 1) / max(crowd, 12))
}

waterfall_chart <- function(x, ranks, top, col) {
  shown <- utils::head(ranks, top + (length(ranks) == top + 1))
  others <- setdiff(ranks, shown)
  steps <- c(x$values[shown], if (length(others) > 0) sum(x$values[others]))
  labels <- c(
    paste(names(x$data)[shown], "=", vapply(x$data[shown], format_value, "")),
    if (length(others) > 0) count_of(length(others), "other")
  )
  ends <- x$baseline + rev(cumsum(rev(steps)))
  starts <- ends - steps
  y <- seq_along(steps)
  limits <- value_range(c(starts, ends))
  pad <- 0.01 * diff(limits)
  digits <- max(0, 2 - floor(log10(max(abs(steps), 1e-12))))
  write <- function(x, flag = "") {
    # Adding 0 takes the sign from a negative zero.
    x <- round(x, digits) + 0
    formatC(x, digits = digits, format = "f", big.mark = ",", flag = flag)
  }
  new_chart(
    list(
      main = "How the prediction adds up",
      xlab = paste("From the baseline,", write(x$baseline)),
      xlim = limits + c(0, 14 * pad)
    ),
    list(
      new_layer("upright", x = x$baseline, col = greys$line),
      new_layer(
        "segments",
        x = starts, y = y, xend = starts, yend = y + 1, col = greys$line
      ),
      new_layer(
        "boxes",
        x = starts, y = y - 0.32, xend = ends, yend = y + 0.32,
        shade = 1 + (steps >= 0)
      ),
      new_layer(
        "text",
        x = pmax(starts, ends) + pad, y = y, side = 0, col = greys$ink,
        label = write(steps, "+")
      )
    ),
    y = list(labels = labels), key = category_key(c("Lowers", "Raises"), col),
    marks = stats::setNames(ends[1], paste("Prediction:", write(ends[1])))
  )
}

format_value <- function(value, digits = 4) {
  if (is.na(value)) {
    return("missing")
  }
  if (is_number(value)) format_ticks(value, digits) else format(value)
}
