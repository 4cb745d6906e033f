#' Loss as members are added
#'
#' Shows whether an ensemble has members enough: the loss of its first member,
#' of its first two, and so on. Without `data` the loss is out of bag, over the
#' rows that have an out-of-bag prediction by then.
#'
#' @inheritSection score Training rows
#' @inheritParams score
#' @return A data frame of class `copse_learning_curve`, with a row for each
#'   `member` and the `loss` so far: the mean squared error or, for classes, the
#'   [Brier score][copse-metrics]. It has `print()` and
#'   [`plot()`][plot.copse_model] methods.
#' @examples
#' fit <- random_forest(Species ~ ., iris, trees = 100, seed = 1)
#' curve <- learning_curve(fit)
#' tail(curve)
#' plot(curve)
#' @export
learning_curve <- function(object, data = NULL, ..., y = NULL, weights = NULL,
                           threads = NULL) {
  check_dots_empty()
  check_model(object)
  if (is.null(data)) {
    check_needs_no_data(object, y, enquo(weights))
    loss <- object$held_out$curve
    basis <- sprintf("on %s predictions", object$held_out$kind)
  } else {
    run <- new_run(threads)
    set <- evaluation_set(object, data, y, enquo(weights), run)
    loss <- loss_by_member(object, set, run)
    basis <- set$basis
  }
  new_result(
    list(member = seq_along(loss), loss = loss), "copse_learning_curve",
    measure = capitalize(loss_name(object$response)), basis = basis
  )
}
