#' Loss as members are added
#'
#' Shows whether an ensemble has members enough: the loss of its first member,
#' of its first two, and so on. Without `data` it is the loss that training saw:
#' out of bag, over the rows that have a prediction by then; on the rows that a
#' booster stopped on, also past its best round; or, for [adaboost()], on the
#' training rows (and `NA` in regression).
#'
#' @inheritSection score Training rows
#' @inheritParams score
#' @return A data frame of class `copse_learning_curve`, with a row for each
#'   `member` and the `loss` so far: the mean squared error or, for classes, the
#'   [Brier score][copse-metrics]. [gradient_boost()] gives its own loss, and
#'   [adaboost()] the share misclassified, with each member's `error` and
#'   `alpha`. It has `print()` and [`plot()`][plot.copse_model] methods.
#' @examples
#' fit <- random_forest(Species ~ ., iris, trees = 100, seed = 1)
#' curve <- learning_curve(fit)
#' tail(curve)
#' plot(curve)
#' @export
learning_curve <- function(object, data = NULL, ..., y = NULL, weights = NULL,
                           threads = NULL) {
  check_dots_empty()
  object <- read_model(object)
  if (is.null(data)) {
    if (is.null(object[["curve"]]) && !is.null(object$held_out)) {
      stop_copse("argument", "`data` is needed: the model keeps no curve.")
    }
    curve <- object[["curve"]] %||% stop_no_held_out(object, "data")
    check_nothing_describes_data(y, enquo(weights))
  } else {
    run <- new_run(threads)
    set <- evaluation_set(object, data, y, enquo(weights), run)
    losses <- loss_by_member(object, set, run)
    curve <- with_curve(object, losses, set$basis)$curve
  }
  columns <- list(member = seq_along(curve$loss), loss = curve$loss)
  if (!is.null(curve$best_epoch)) names(columns)[1] <- "epoch"
  new_result(
    c(columns, curve_columns(object)), "copse_learning_curve",
    measure = capitalize(curve$measure), basis = curve$basis,
    stopped_at =
      curve$best_epoch %||% if (stopped_early(object)) member_count(object)
  )
}

# Any further columns, with a value for each member.
curve_columns <- function(model) UseMethod("curve_columns")

#' @export
curve_columns.copse_model <- function(model) NULL
