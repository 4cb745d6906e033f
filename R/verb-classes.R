#' Confusion matrix and ROC curve
#'
#' Without `data`, both use the model's held-out (out-of-bag or out-of-fold)
#' predictions. Rows count by their case weights.
#'
#' `confusion_table()` counts the rows of each true class by the class predicted
#' for them. It plots as a grid, shaded by the share of each true class.
#'
#' `roc_table()` lowers the threshold for a class's probability step by step,
#' and follows how many of its rows are found, and how many others are mistaken
#' for it. It plots as a curve, with the area under it: the metric `"auc"`.
#'
#' @inheritSection score Training rows
#' @inheritParams score
#' @param object A fitted model for classes.
#' @param positive One value of the response: the class to set against the rest.
#'   By default the positive one of two, or each of more in turn.
#' @return A data frame with `print()` and [`plot()`][plot.copse_model] methods.
#'   * `copse_confusion` has a row for each `truth` and `prediction`, with the
#'     `count` of rows, in which weights have mean 1.
#'   * `copse_roc` has a row for each `class` and `threshold`, with the
#'     `false_positive_rate` and `true_positive_rate` of predicting that class
#'     from that probability upwards.
#' @examples
#' fit <- random_forest(Species ~ Sepal.Length + Sepal.Width, iris, seed = 1)
#' confusion_table(fit)
#' plot(confusion_table(fit))
#' plot(roc_table(fit))
#' @export
confusion_table <- function(object, data = NULL, ..., held_out = TRUE,
                            y = NULL, weights = NULL, threads = NULL) {
  check_dots_empty()
  object <- read_model(object)
  check_has_classes(object$response, "A confusion matrix")
  scored <- scored_data(
    object, data, y, enquo(weights), NULL, threads, held_out = held_out
  )
  classes <- object$response$values
  cells <- combinations(list(truth = classes, prediction = classes))
  cells$count <- c(confusion_counts(scored))
  new_result(
    cells, "copse_confusion",
    measure = "Confusion matrix", basis = scored$basis
  )
}

# A table of the weight of rows, by truth and prediction.
confusion_counts <- function(scored) {
  classes <- scored$response$classes
  check_limit(length(classes)^2, "cell", 1e7, "Merge the rare classes.")
  cell <- scored$y + length(classes) * (scored$predicted - 1L)
  as.table(matrix(
    class_totals(cell, scored$weights, length(classes)^2), length(classes),
    dimnames = list(truth = classes, prediction = classes)
  ))
}

#' @export
print.copse_confusion <- function(x, digits = 3, ...) {
  if (!all(c("truth", "prediction", "count") %in% names(x)) || nrow(x) == 0) {
    return(NextMethod())
  }
  write_result_heading(x)
  sides <- lapply(x[c("truth", "prediction")], factor_in_order)
  print_counts(as.table(tapply(x$count, sides, sum, default = 0)))
  invisible(x)
}

factor_in_order <- function(x) factor(as.character(x), unique(as.character(x)))

#' @rdname confusion_table
#' @export
roc_table <- function(object, data = NULL, ..., held_out = TRUE, y = NULL,
                      weights = NULL, positive = NULL, threads = NULL) {
  check_dots_empty()
  object <- read_model(object)
  check_has_classes(object$response, "A ROC curve")
  warn_labels_only(object)
  scored <- scored_data(
    object, data, y, enquo(weights), positive, threads, held_out = held_out
  )
  classes <- scored$positive %||% sort(unique(scored$y))
  if (length(unique(scored$y)) < 2 || !all(classes %in% scored$y)) {
    stop_copse(
      "response", "A ROC curve needs rows both in its class and outside it."
    )
  }
  curves <- lapply(classes, function(k) {
    curve <- roc_curve(scored$scores[, k], scored$y == k, scored$weights)
    c(list(class = rep(k, length(curve$threshold))), curve)
  })
  columns <- do.call(Map, c(list(c), curves))
  columns$class <- decode_response(columns$class, object$response)
  new_result(columns, "copse_roc", measure = "ROC curve", basis = scored$basis)
}
