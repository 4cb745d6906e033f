#' The main reasons for each prediction
#'
#' Lists, for each row, the predictors that moved its prediction furthest from
#' the baseline, by their [shap()] values. They are the model's reasons, and not
#' causes.
#'
#' @param x The result of [shap()].
#' @param top A whole number: the most reasons to give for a row.
#' @param direction A string: `"both"`, or only the reasons that `"raises"` or
#'   `"lowers"` the prediction. For a refused loan, those that raise its risk.
#' @param class One value of the response, if it has more than two classes: the
#'   class to explain. The default is each row's highest.
#' @param response A string: which of several responses to explain. The default
#'   is the first.
#' @inheritParams cart
#' @return A data frame of class `copse_reasons`, with a row for each reason:
#'   the `row` explained, the reason's `rank`, its `variable`, that row's
#'   `value` as text, its `shap` value and its `direction`. A predictor with no
#'   effect is never a reason. `plot()` shows how often each predictor is one.
#' @examples
#' fit <- gradient_boost(mpg ~ ., mtcars, seed = 1)
#' reasons(shap(fit, mtcars[1:3, ]), top = 2)
#' plot(reasons(shap(fit, mtcars)))
#' @export
reasons <- function(x, top = 3, ..., direction = "both", class = NULL,
                    response = NULL) {
  check_dots_empty()
  if (!inherits(x, "copse_shap")) {
    stop_argument("x", "the result of `shap()`", x, "Give `shap(fit, data)`.")
  }
  check_count(top, "top", infinite = TRUE)
  check_choice(direction, "direction", c("both", "raises", "lowers"))
  chosen <- reasoned_values(x, named_output(x, class, response))
  values <- chosen$values
  size <-
    switch(direction, both = abs(values), raises = values, lowers = -values)
  cells <- order(row(size), -size)
  cells <- cells[size[cells] > 0]
  rank <- sequence(rle(row(size)[cells])$lengths)
  cells <- cells[rank <= top]
  rows <- row(size)[cells]
  columns <- col(size)[cells]
  text <- character(length(cells))
  for (j in unique(columns)) {
    own <- x$data[[j]][rows[columns == j]]
    distinct <- own[!duplicated(own)]
    labels <- vapply(seq_along(distinct), \(i) format_value(distinct[i], 7), "")
    text[columns == j] <- labels[match(own, distinct)]
  }
  found <- list(
    row = rows, class = chosen$classes[rows], rank = rank[rank <= top],
    variable = names(x$data)[columns], value = text, shap = values[cells],
    direction = c("lowers", "raises")[1 + (values[cells] > 0)]
  )
  new_result(
    Filter(Negate(is.null), found), "copse_reasons",
    measure = "Main reasons", basis = paste("on", chosen$scale)
  )
}

# A matrix of `values` by row and predictor, their `scale`, and the `classes`
# that they are for if those differ by row.
reasoned_values <- function(x, output) {
  classes <- names(x$baseline)
  if (is.null(classes) || !is.null(output) || output_kind(x) == "response") {
    return(shap_of_output(x, output %||% usual_output(x))[c("values", "scale")])
  }
  totals <- t(t(apply(x$values, c(1, 3), sum)) + x$baseline)
  top <- max.col(totals, "first")
  cells <- as.matrix(expand.grid(seq_along(top), seq_along(x$data)))
  list(
    values = matrix(x$values[cbind(cells, top)], length(top)),
    classes = classes[top], scale = sub("each class's", "its class's", x$scale)
  )
}

#' @export
chart_of.copse_reasons <- function(x, ..., top = NULL) {
  check_plottable(x, c("row", "variable"))
  counts <- sort(table(x$variable), decreasing = TRUE)
  options <- plot_options(
    list(...),
    main = attr(x, "measure"), sub = capitalize(attr(x, "basis")),
    xlab = "Share of the rows that have it among their reasons"
  )
  chart_by_label(
    names(counts), c(counts) / length(unique(x$row)), NULL, options,
    new_ranking(top, "variables")
  )
}
