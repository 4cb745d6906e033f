#' Plot a model or one of its tables
#'
#' `plot()` draws in base graphics. `ggplot2::autoplot()` returns the same
#' picture as a ggplot, for all but the diagram of a tree.
#'
#' * A [cart()] model or a [tree_table()] plots as a diagram. In the `"full"`
#'   style, each box has the condition that leads to it, its prediction, its
#'   rows and its impurity. For classes, a bar shows their mix. In the
#'   `"compact"` style, a split shows its condition, and a leaf its prediction
#'   and rows. Rows that meet the condition go left. A purer class or a larger
#'   mean is darker.
#' * [importance()] plots as bars, with whiskers of one standard error each way
#'   if it has them.
#' * [learning_curve()] plots as a line, and marks where a booster stopped.
#'   AdaBoost's own curve also shows each member's weighted error in training.
#' * A [stacking()] or [voting()] model plots its members' weights and, for a
#'   stack, their held-out scores. A [linear_model()] plots its coefficients,
#'   and [select_variables()] its ranking.
#' * [cross_validate()] and [grid_search()] plot their scores, with whiskers of
#'   one standard error each way. The best comes first. But up to 15 values
#'   of one numeric setting are shown from the lowest value to the highest.
#' * After [calibrate_probabilities()] a model plots its reliability, and after
#'   [set_threshold()] its cost or metric at each threshold. With a fixed
#'   threshold there is no such curve, and the model plots as it did before.
#' * Any other model plots its learning curve or, if that needs data, its only
#'   tree or its impurity importance.
#' * [shap()][plot.copse_shap], [partial_dependence()], [decision_regions()],
#'   [confusion_table()], [roc_table()] and [row_weights()] describe their plots
#'   on their own pages.
#'
#' `plot()` wraps or shortens text to fit the device as it is at the time, so
#' plot again after resizing a window. Labels beyond Latin-1, such as Chinese,
#' need a device that can draw them: `png()` or `cairo_pdf()` rather than
#' `pdf()`.
#'
#' Categories have Okabe and Ito's colours, and numbers those of viridis, which
#' both suit colour-blind readers. More than seven categories need other
#' colours, which may not. Those beyond the 34th share a grey.
#'
#' @param x,object A fitted model, or a data frame from one of the functions
#'   above. Some of its rows will do, if those of a tree are connected.
#' @param ... Named options:
#'   * `main`, `sub` and, for a plot with axes, `xlab` and `ylab`: strings or
#'     expressions. `sub` goes under `main`.
#'   * `col`: a vector of colours, for the classes, the bars or the lines.
#'   * `xlim`, `ylim`: two numbers, for an axis that shows numbers.
#'   * `log`: a string, `"x"`, `"y"` or `"xy"`, for lines and points.
#'   * `top`, for a ranking: a whole number or `Inf`, how many to draw. By
#'     default, as many as can be read, up to 30.
#'   * `depth`, for a tree: a whole number or `Inf`, how many levels of splits
#'     to draw, in text as small as that takes. By default, as many as can be
#'     read. The plot says when it leaves nodes out.
#'   * `style`, for a tree: a string, `"full"` or `"compact"`. By default, the
#'     compact one if it shows more of the tree.
#'   * `digits`, for a tree: a whole number, the significant digits of
#'     thresholds.
#'   * `with`, for a learning curve: another one, or a list of them, to draw
#'     beside it. Names in the list label the curves, and the list may hold `x`.
#'   * `metric`, for compared learners, models or subgroups: a string. By
#'     default, the first.
#'   * For `plot()`, settings for [par()], such as `cex` and `family`, which
#'     hold for this plot only.
#' @return `plot()` returns `x`, invisibly, and `autoplot()` a ggplot.
#' @examples
#' tree <- cart(Species ~ ., iris)
#' plot(tree)
#' plot(tree, depth = 2, style = "full", main = "Three irises")
#'
#' forest <- random_forest(mpg ~ ., mtcars, trees = 100, seed = 1)
#' plot(forest)
#' plot(importance(forest, "permutation", mtcars, seed = 1), top = 5)
#' @examplesIf requireNamespace("ggplot2", quietly = TRUE)
#' ggplot2::autoplot(importance(forest)) + ggplot2::theme_classic()
#' @export
plot.copse_model <- function(x, ...) {
  plot.copse_result(read_model(x, "x"), ...)
  invisible(x)
}

#' @rdname plot.copse_model
#' @export
plot.copse_result <- function(x, ...) {
  chart <- chart_of(x, ...)
  if (is.null(chart$nodes)) {
    draw_chart(chart)
  } else {
    plot_tree(chart$nodes, chart$depth, chart$style, chart$options)
  }
  invisible(x)
}

#' @export
chart_of.copse_model <- function(x, ...) {
  shown <- if (is.null(x$curve)) impurity_importance(x) else learning_curve(x)
  if (is.null(shown)) {
    stop_copse(
      "argument", "This model has nothing to plot without data.",
      "Try `plot(importance(model, data = data))`."
    )
  }
  chart_of(shown, ...)
}

#' @export
chart_of.copse_trees <- function(x, ...) {
  alone <- is.null(x$curve) && tree_count(x$trees) == 1
  if (alone) chart_of(tree_table(x), ...) else NextMethod()
}

#' @export
chart_of.copse_result <- function(x, ...) {
  stop_copse("argument", "This table has no plot. Plot its model instead.")
}

#' @export
chart_of.copse_cart <- function(x, ..., depth = NULL, style = NULL,
                                digits = NULL) {
  title <- paste(x$learner$title, "for", printable(x$response$name))
  options <- plot_options(list(...), main = title)
  nodes <- round_conditions(tree_table(x), digits)
  list(nodes = nodes, depth = depth, style = style, options = options)
}

#' @export
chart_of.copse_tree_table <- function(x, ..., depth = NULL, style = NULL,
                                      digits = NULL) {
  options <- plot_options(list(...), main = attr(x, "title"))
  nodes <- round_conditions(x, digits)
  list(nodes = nodes, depth = depth, style = style, options = options)
}

#' @export
chart_of.copse_importance <- function(x, ..., top = NULL) {
  check_plottable(x, c("variable", "importance"))
  sorted <- x[order(-x$importance), ]
  errors <- sorted[["std_error"]]
  notes <- attr(x, "basis")
  if (!is.null(errors)) notes <- c(notes, "whiskers show one standard error")
  of_pairs <- "second" %in% names(x)
  passed <- sorted[["p_adjusted"]] <= 0.05
  if (length(passed) > 0) notes <- c(notes, "grey has an adjusted p above 0.05")
  options <- plot_options(
    list(...),
    col = if (length(passed) > 0) {
      ifelse(passed, tint(category_colours[1], 0.75), greys$other)
    },
    main = if (of_pairs) "Interactions" else "Variable importance",
    xlab = attr(x, "measure") %||% "Importance",
    sub = capitalize(paste(notes, collapse = "; "))
  )
  chart_by_label(
    sorted$variable, sorted$importance, errors, options,
    new_ranking(top, if (of_pairs) "pairs" else "variables")
  )
}
