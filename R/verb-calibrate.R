#' Calibrate a classifier's probabilities
#'
#' Of the rows that get a probability of 0.2, a fifth should be of that class.
#' Forests are often too timid for that, AdaBoost too bold, and `class_weights`
#' shift every probability. This corrects them, by what the model predicted for
#' rows that it did not learn from.
#'
#' The result is the same model with one more step, which [predict()], [score()]
#' and [importance()] all use. Its class is the most probable one after that
#' step. Its [members()], its [learning_curve()] and `type = "link"` stay as
#' they were. Its held-out predictions are each calibrated on the other four
#' fifths of the rows, so `score()` remains fair. Calibrating again replaces the
#' step.
#'
#' @inheritParams score
#' @param object A fitted classifier.
#' @param method A string:
#'   * `"platt"`: a logistic regression on the log odds.
#'   * `"isotonic"`: the best rising curve. It can take any shape, but needs
#'     about a thousand rows.
#'   * `"temperature"`: one power of all probabilities. It never changes the
#'     predicted class, and so cannot undo `class_weights`.
#'
#'   The first two take each of three or more classes against the rest, and then
#'   make the probabilities sum to 1.
#' @param data A data frame, matrix or `dgCMatrix` of rows that were left out of
#'   the fit, with their response. By default, the model's own held-out
#'   predictions are used.
#' @return The calibrated model. Its element `reliability` is a data frame that
#'   sets the mean `predicted` probability beside the `observed` share, in bins
#'   of equal size, for each `stage`: before and after. `plot()` draws it. With
#'   two classes it is for the second, and with more for the predicted one.
#' @references Platt (1999). Probabilistic outputs for support vector machines.
#'   In *Advances in Large Margin Classifiers*.
#'
#'   Zadrozny and Elkan (2002). Transforming classifier scores into accurate
#'   multiclass probability estimates. \doi{10.1145/775047.775151}
#' @seealso [set_threshold()], [copse-uncertainty]
#' @examples
#' path <- system.file("extdata", "titanic_train.csv", package = "copse")
#' fit <- random_forest(Survived ~ Sex + Age + Pclass, read.csv(path),
#'   class_weights = c("1" = 5), seed = 1
#' )
#' better <- calibrate_probabilities(fit)
#' c(score(fit, metric = "brier"), score(better, metric = "brier"))
#' plot(better)
#' @export
calibrate_probabilities <- function(object, method = "platt", ..., data = NULL,
                                    y = NULL, weights = NULL, threads = NULL) {
  check_dots_empty()
  check_model(object)
  if (length(dim(method)) == 2) {
    stop_argument("method", "a string", method, "Give rows as `data = `.")
  }
  check_choice(method, "method", names(calibration_methods))
  if (!is.null(object$response$threshold)) {
    stop_copse(
      "argument", "The model's threshold is for the probabilities as they are.",
      "Calibrate first, and then call `set_threshold()`."
    )
  }
  model <- unadjusted(object)
  judged <- rows_to_adjust_on(
    model, data, y, enquo(weights), threads, "`calibrate_probabilities()`"
  )
  before <- model$held_out$scores
  model$calibration <- c(
    fit_calibration(method, judged), list(basis = judged$basis, before = before)
  )
  after <- cross_calibrated(method, judged)
  model$reliability <- reliability_table(judged, after)
  if (!is.null(before)) {
    rows <- !is.na(before[, 1])
    model$held_out$scores[rows, ] <-
      calibrated(before[rows, , drop = FALSE], model$calibration)
    used <- which(!is.na(judged$training_rows))
    model$held_out$scores[judged$training_rows[used], ] <- after[used, ]
  }
  as_adjusted(model)
}

# Each row's scores under a map that was fitted without it.
cross_calibrated <- function(method, judged) {
  scores <- judged$scores
  fold <- integer(length(judged$y))
  fold[order(judged$y)] <- rep_len(1:5, length(fold))
  for (k in unique(fold)) {
    others <- fit_calibration(method, judged, fold != k)
    scores[fold == k, ] <- calibrated(scores[fold == k, , drop = FALSE], others)
  }
  scores
}

reliability_table <- function(judged, after) {
  stages <- list(before = judged$scores, after = after)
  bins <- min(ceiling(length(judged$y) / 30), 10)
  parts <- Map(function(scores, stage) {
    class <- judged$positive %||% max.col(scores, "first")
    p <- scores[cbind(seq_along(judged$y), class)]
    bin <- ceiling(rank(p, ties.method = "min") * bins / length(p))
    sums <- unname(rowsum(judged$weights * cbind(1, p, judged$y == class), bin))
    list(
      stage = rep(stage, nrow(sums)), rows = c(table(bin), use.names = FALSE),
      predicted = sums[, 2] / sums[, 1], observed = sums[, 3] / sums[, 1]
    )
  }, stages, names(stages))
  class <- quote_text(judged$response$classes[judged$positive])
  new_result(
    Map(c, parts$before, parts$after), "copse_reliability",
    measure = paste("Probability of", c(class, "the predicted class")[1]),
    basis = judged$basis
  )
}
