# A classifier whose probabilities or threshold were set after the fit. It has
# the class `copse_adjusted` before its own, and one or both of:
#
#   calibration         the `method`, its `map` for the `classes` that occur,
#                       and the held-out scores `before`
#   response$threshold  the `positive` class and its `cut` (see best_guess()),
#                       which users read as the model's `threshold`

as_adjusted <- function(model) {
  class(model) <- union("copse_adjusted", class(model))
  model
}

# The model as it was fitted.
unadjusted <- function(model) {
  before <- model[["calibration"]]$before
  if (!is.null(before)) model$held_out$scores <- before
  model[c("calibration", "reliability", "threshold", "threshold_curve")] <- NULL
  model$response$threshold <- NULL
  class(model) <- setdiff(class(model), "copse_adjusted")
  model
}

# The rows to adjust a classifier on, as metrics take them, and their `basis`.
rows_to_adjust_on <- function(model, data, y, weights, threads, verb,
                              positive = NULL) {
  check_classification(model$response$task, verb)
  if (is.null(data)) check_nothing_describes_data(y, weights)
  given <- if (!is.null(data)) list(x = data, y = y)
  rows <- unlearnt_rows(model, given, "data", new_run(threads), weights)
  judged <- new_judged(
    rows$scores, rows$y, rows$weights, model$response, positive
  )
  if (length(unique(judged$y)) < 2) {
    stop_copse(
      "response", paste(verb, "needs held-out rows of at least two classes.")
    )
  }
  judged$training_rows <- rows$training_rows[judged$rows]
  judged$basis <- rows$basis %||% sprintf("on %s predictions", rows$kind)
  judged
}

#' @export
predict_scores.copse_adjusted <- function(model, table, run, members = NULL) {
  scores <- predict_scores(unadjusted(model), table, run, members)
  calibrated(scores, model[["calibration"]])
}

#' @export
predict_stages.copse_adjusted <- function(model, table, run, counts) {
  stages <- predict_stages(unadjusted(model), table, run, counts)
  lapply(stages, calibrated, model[["calibration"]])
}

#' @export
held_out_scorer.copse_adjusted <- function(model, training_rows, run) {
  scorer <- held_out_scorer(unadjusted(model), training_rows, run)
  function(table) calibrated(scorer(table), model[["calibration"]])
}

#' @export
predict_link.copse_adjusted <- function(model, table, run, members = NULL) {
  predict_link(unadjusted(model), table, run, members)
}

#' @export
loss_by_member.copse_adjusted <- function(model, set, run) {
  loss_by_member(unadjusted(model), set, run)
}

#' @export
member.copse_adjusted <- function(model, i) member(unadjusted(model), i)

describe_adjustments <- function(model) {
  calibration <- model[["calibration"]]
  threshold <- model$response$threshold
  c(
    Calibrated = if (!is.null(calibration)) {
      paste(
        "by", calibration_methods[[calibration$method]]$title, calibration$basis
      )
    },
    Threshold = if (!is.null(threshold)) {
      class <- quote_text(model$response$classes[threshold$positive])
      rule <- if (threshold$cut > 1) {
        paste("never", class)
      } else {
        cut <- format(threshold$cut, digits = 3)
        paste(class, "if its probability is at least", cut)
      }
      paste0(rule, ", ", threshold$basis)
    }
  )
}
