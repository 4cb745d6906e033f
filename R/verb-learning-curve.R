#' Loss as members are added
#'
#' Shows the loss of an ensemble's first member, of its first two, and so on.
#' Use it to see whether a forest has enough trees, and when a booster starts to
#' overfit.
#'
#' With `data`, the curve is for those rows, and covers the members that the
#' model kept. Without `data`, it is the curve that was recorded in training:
#'
#' * For forests and bags, on the out-of-bag rows that have a prediction so far.
#' * For [gradient_boost()], on the rows that it held out to stop early. A
#'   booster of one shape of tree shows some rounds past its best. One that
#'   blends several shapes, as the default does, ends at its last round. Given
#'   `rounds` alone, it holds no rows out, and has no curve.
#' * For [adaboost()], on the training rows. In regression it takes up to 2,000
#'   rows, and is `NA` beyond 1,000 rounds.
#'
#' To plot several curves together, give the others to `plot()` as `with`.
#'
#' @inheritSection score Training rows
#' @inheritParams score
#' @param metric One [metric][copse-metrics], as a string or a function, to
#'   follow in place of the loss. It needs `data`. For a forest's or a bag's
#'   out-of-bag error rate, give the training data and `"error_rate"`.
#' @return A data frame of class `copse_learning_curve`, with `print()` and
#'   [`plot()`][plot.copse_model] methods. It has a row for each `member`, and
#'   the `loss` or metric so far. The loss is the mean squared error or, for
#'   classes, the [Brier score][copse-metrics]. [gradient_boost()] gives its own
#'   loss. [adaboost()] gives the share misclassified, and also each member's
#'   `alpha` and its weighted `error` in training.
#' @examples
#' fit <- random_forest(Species ~ ., iris, trees = 100, seed = 1)
#' plot(learning_curve(fit))
#' plot(learning_curve(fit, iris, metric = "error_rate"))
#'
#' # The training error goes on falling, but the test error does not.
#' train <- quakes[1:500, ]
#' boost <- gradient_boost(mag ~ ., train, rounds = 200, learning_rate = 0.1)
#' plot(
#'   learning_curve(boost, quakes[501:1000, ], metric = "rmse"),
#'   with = learning_curve(boost, train, metric = "rmse", held_out = FALSE)
#' )
#' @export
learning_curve <- function(object, data = NULL, ..., metric = NULL,
                           held_out = TRUE, y = NULL, weights = NULL,
                           threads = NULL) {
  check_dots_empty()
  object <- read_model(object)
  check_flag(held_out, "held_out")
  if (is.null(data)) {
    if (!is.null(metric) || !held_out) {
      stop_needs_data("data", "Give new rows, or the model's training data.")
    }
    curve <- object[["curve"]] %||% stop_copse(
      c("no_held_out", "argument"),
      "`data` is needed: the model keeps no curve."
    )
    check_nothing_describes_data(y, enquo(weights))
  } else {
    run <- new_run(threads)
    set <- evaluation_set(object, data, y, enquo(weights), run)
    curve <-
      curve_on(object, if (held_out) set else in_sample(set), metric, run)
  }
  columns <- list(member = seq_along(curve$loss), loss = curve$loss)
  if (!is.null(curve$best_epoch)) names(columns)[1] <- "epoch"
  further <- curve_columns(object)
  new_result(
    c(columns, further), "copse_learning_curve",
    note = if (!is.null(further)) {
      sprintf(
        "`loss` is the ensemble's %s. %s are each member's own, from training.",
        curve$measure, enumerate(quote_name(names(further)))
      )
    },
    measure = if (is.null(metric)) capitalize(curve$measure) else curve$measure,
    basis = curve$basis, recorded = is.null(data),
    counted = if (is.null(curve$best_epoch)) abilities(object$learner)$size,
    stopped_at =
      curve$best_epoch %||% if (stopped_early(object)) member_count(object)
  )
}

curve_on <- function(model, set, metric, run) {
  if (is.null(metric)) {
    return(with_curve(model, loss_by_member(model, set, run), set$basis)$curve)
  }
  model <- undecorated(model)
  metric <- one_metric(metric, model)
  predictor <- predictor_for(model, set, run)
  # A forest gives all of a batch's stages at once.
  batches <-
    in_batches(predictor$count, set$table$rows * predictor$outputs / 10)
  values <- lapply(batches, function(counts) {
    raw_stages(predictor, set$table, run, counts, function(raw) {
      score_on(metric, as_scores(raw, predictor), set, model)
    })
  })
  values <- unlist(values, use.names = FALSE)
  with_curve(model, values, set$basis, names(metric))$curve
}

# Any further columns, with a value for each member.
curve_columns <- function(model) UseMethod("curve_columns")

#' @export
curve_columns.copse_model <- function(model) NULL
