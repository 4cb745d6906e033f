#' Plot a model or one of its tables
#'
#' * A [cart()] model or a [tree_table()] plots as a diagram. Each box has the
#'   condition that leads to it, its prediction, its rows and its impurity. For
#'   classes, a bar shows their mix; in regression, a larger mean is darker.
#'   Leaves have a heavier outline.
#' * [importance()] plots as bars, with whiskers of one standard error each way
#'   if it has them.
#' * [learning_curve()] plots as a line, to which [lines()] can add others. It
#'   marks where a booster stopped, and shows AdaBoost's members' errors.
#' * A [stacking()] or [voting()] model plots its members' weights and, for a
#'   stack, their held-out scores. A [linear_model()] plots its coefficients.
#' * [cross_validate()] and [grid_search()] plot their scores, best first, with
#'   whiskers of one standard error each way.
#' * After [calibrate_probabilities()] a model plots its reliability, and after
#'   [set_threshold()] its cost or metric at each threshold.
#' * Any other model plots its learning curve or, if that needs data, its only
#'   tree or its impurity importance.
#'
#' Text is wrapped or shortened to fit the device as it is when the plot is
#' drawn, so plot again after resizing a window. Labels beyond Latin-1, such as
#' Chinese, need a device that can draw them: `png()` or `cairo_pdf()` rather
#' than `pdf()`.
#'
#' The colours are Okabe and Ito's, which suit colour-blind readers. There are
#' seven. Of more classes, those that stand out most in the nodes shown get
#' them, and the others share a grey.
#'
#' @param x A fitted model, or a data frame from [tree_table()], [importance()]
#'   or [learning_curve()]. Some of its rows will do, if those of a tree are
#'   connected.
#' @param depth A whole number or `Inf`: how many levels of splits to draw, in
#'   text as small as that takes. By default, as many as can be read on the
#'   device. The plot says when it leaves nodes out.
#' @param top A whole number or `Inf`: how many variables to draw, largest
#'   first. By default, as many as can be read on the device, up to 30.
#' @param ... Named options:
#'   * `main`, `sub` and, for a plot with axes, `xlab` and `ylab`: strings or
#'     expressions. `sub` goes under `main`.
#'   * `col`: a vector of colours, for the classes, the bars or the line.
#'   * `xlim`, `ylim`: two numbers, for an axis that shows numbers.
#'   * `log`: a string, `"x"`, `"y"` or `"xy"`, for a learning curve.
#'   * Settings for [par()], such as `cex` and `family`, for this plot only.
#' @return `x`, invisibly.
#' @examples
#' tree <- cart(Species ~ ., iris)
#' plot(tree)
#' plot(tree, depth = 2, main = "Three irises")
#'
#' forest <- random_forest(mpg ~ ., mtcars, trees = 100, seed = 1)
#' plot(forest)
#' plot(importance(forest, "permutation", mtcars, seed = 1), top = 5)
#' @export
plot.copse_model <- function(x, ...) {
  check_model(x, "x")
  shown <- if (!is.null(x[["curve"]])) {
    learning_curve(x)
  } else if (inherits(x, "copse_trees") && tree_count(x) == 1) {
    tree_table(x)
  } else if (has_impurity(x)) {
    importance(x)
  } else {
    stop_copse(
      "argument", "This model has nothing to plot without data.",
      "Try `plot(importance(model, data = data))`."
    )
  }
  plot(shown, ...)
  invisible(x)
}

#' @rdname plot.copse_model
#' @export
plot.copse_cart <- function(x, ..., depth = NULL) {
  check_model(x, "x")
  title <- paste(x$learner$title, "for", printable(x$response$name))
  options <- plot_options(list(...), main = title)
  plot_tree(tree_table(x), depth, options)
  invisible(x)
}

#' @rdname plot.copse_model
#' @export
plot.copse_tree_table <- function(x, ..., depth = NULL) {
  options <- plot_options(list(...))
  plot_tree(x, depth, options)
  invisible(x)
}

#' @rdname plot.copse_model
#' @export
plot.copse_importance <- function(x, ..., top = NULL) {
  check_count(top, "top", infinite = TRUE, optional = TRUE)
  check_plottable(x, c("variable", "importance"))
  sorted <- x[order(-x$importance), ]
  errors <- sorted[["std_error"]]
  notes <- attr(x, "basis")
  if (!is.null(errors)) notes <- c(notes, "whiskers show one standard error")
  options <- plot_options(
    list(...),
    main = "Variable importance", xlab = attr(x, "measure") %||% "Importance",
    sub = capitalize(paste(notes, collapse = "; "))
  )
  plot_by_label(
    sorted$variable, sorted$importance, errors, options, top, "variables"
  )
  invisible(x)
}

#' @rdname plot.copse_model
#' @export
plot.copse_learning_curve <- function(x, ...) {
  check_plottable(x, c("member", "loss"))
  options <- plot_options(
    list(...),
    main = "Learning curve", sub = capitalize(attr(x, "basis")),
    xlab = "Members", ylab = attr(x, "measure") %||% "Loss", lwd = 1.5
  )
  lines <- list("The ensemble" = x$loss, "Each member, weighted" = x[["error"]])
  lines <- Filter(function(y) !is.null(y), lines)
  if (length(lines) > 1 && all(is.na(x$loss))) {
    lines <- lines[2]
    options$ylab <- list(...)[["ylab"]] %||% "Each member's weighted error"
  }
  stopped_at <- attr(x, "stopped_at")
  marks <- if (!is.null(stopped_at)) {
    stats::setNames(stopped_at, paste("Stopped at", format_count(stopped_at)))
  }
  plot_lines(x$member, lines, options, marks)
  invisible(x)
}
