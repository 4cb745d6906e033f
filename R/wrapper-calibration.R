#' Calibrate a classifier's probabilities
#'
#' A classifier is *calibrated* if its probabilities match observed frequencies:
#' of the rows given a probability of 0.2 for a class, 20% are in that class.
#' Forests are often underconfident, AdaBoost is overconfident, and
#' `class_weights` shift every probability. `calibrate_probabilities(fit)`
#' learns a correction from the model's held-out predictions.
#'
#' The result is the same model with a calibration step, which [predict()],
#' [score()] and [importance()] all use. The predicted class is the most
#' probable one after calibration. [members()], [learning_curve()] and
#' `type = "link"` are unchanged. The held-out predictions are calibrated by
#' 5-fold cross-validation over the rows or `groups`, so `score()` remains fair.
#' Calibrating again replaces the step.
#'
#' @inheritParams score
#' @param object A fitted classifier.
#' @param method A string:
#'   * `"platt"`: Platt scaling, a logistic regression on the log odds.
#'   * `"isotonic"`: isotonic regression, the best non-decreasing curve. It is
#'     the most flexible, but needs about a thousand rows.
#'   * `"temperature"`: temperature scaling, which raises all probabilities to
#'     one power and rescales them to sum to 1. It never changes the most
#'     probable class, and so cannot undo `class_weights`.
#'
#'   With three or more classes, `"platt"` and `"isotonic"` calibrate each class
#'   against the rest, and then rescale the probabilities to sum to 1.
#' @param data A data frame, matrix or `dgCMatrix` of rows that were not used in
#'   training, with their response. By default, the model's own held-out
#'   predictions are used.
#' @param groups For `data`: a vector or a column. The default is the column of
#'   groups used in the fit, if `data` has it.
#' @return The calibrated model. Its element `reliability` is a data frame that
#'   compares the mean `predicted` probability with the `observed` share, in
#'   bins of equal size, for each `stage`: before and after calibration.
#'   `plot()` draws this reliability diagram. It refers to the positive class if
#'   there are two classes, and otherwise to the predicted class.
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
                                    y = NULL, weights = NULL, groups = NULL,
                                    threads = NULL) {
  check_dots_empty()
  model <- without_wrapper(read_model(object), "copse_calibrated")
  if (length(dim(method)) == 2) {
    stop_argument("method", "a string", method, "Give rows as `data = `.")
  }
  check_choice(method, "method", names(calibration_methods))
  if (!is.null(model$response$threshold)) {
    stop_copse(
      "argument", "The model's threshold is for the probabilities as they are.",
      "Calibrate first, and then call `set_threshold()`."
    )
  }
  if (is.null(data) && !rlang::quo_is_null(enquo(groups))) {
    stop_copse("argument", "`groups` describe `data`, which is not given.")
  }
  scored <- rows_to_adjust_on(
    model, data, y, enquo(weights), threads, "`calibrate_probabilities()`",
    groups = enquo(groups)
  )
  calibration <- c(fit_calibration(method, scored), basis = scored$basis)
  after <- cross_calibrated(method, scored)
  scores <- model$held_out$scores
  if (!is.null(scores)) {
    rows <- !is.na(scores[, 1])
    scores[rows, ] <- calibrated(take_rows(scores, rows), calibration)
    used <- which(!is.na(scored$training_rows))
    scores[scored$training_rows[used], ] <- after[used, ]
  }
  decorate(model, c("copse_calibrated", "copse_adjusted"), list(
    calibration = calibration, reliability = reliability_table(scored, after),
    held_out_scores = scores
  ))
}

#' @export
`[[.copse_calibrated` <- function(x, i, ...) {
  part <- NextMethod()
  if (identical(i, "held_out") && !is.null(part)) {
    part$scores <- x$held_out_scores
  }
  if (identical(i, "validated") && !is.null(part)) {
    part$scores <- calibrated(part$scores, x$calibration)
  }
  part
}

#' @export
predictor_of.copse_calibrated <- function(model) {
  predictor <- NextMethod()
  calibration <- model$calibration
  check_parts(
    calibration = is_calibration(calibration, predictor$response),
    held_out_scores = identical(
      dim(model$held_out_scores), dim(model$inner$held_out$scores)
    )
  )
  replace(predictor, "calibration", list(calibration))
}

#' @export
validate_model.copse_calibrated <- function(model) {
  NextMethod()
  check_parts(
    held_out_scores = is.double(model$held_out_scores %||% 0) &&
      !any(is.infinite(model$held_out_scores)),
    reliability =
      is_table_of(model$reliability, c("predicted", "observed"), "stage")
  )
}

#' @export
describe_structure.copse_calibrated <- function(model) {
  calibration <- model$calibration
  title <- calibration_methods[[calibration$method]]$title
  c(
    describe_structure(model$inner),
    Calibrated = paste("by", title, calibration$basis)
  )
}

# Each row's scores under a map that was fitted without it or its group.
cross_calibrated <- function(method, scored) {
  scores <- scored$scores
  units <- known_groups(scored$groups)
  if (max(units, 0) < 2) units <- seq_along(scored$y)
  fold <- integer(max(units))
  fold[order(rowsum(scored$y, units) / tabulate(units))] <-
    rep_len(1:5, length(fold))
  fold <- fold[units]
  for (k in unique(fold)) {
    others <- fit_calibration(method, scored, fold != k)
    scores[fold == k, ] <- calibrated(scores[fold == k, , drop = FALSE], others)
  }
  scores
}

reliability_table <- function(scored, after) {
  stages <- list(before = scored$scores, after = after)
  bins <- min(ceiling(length(scored$y) / 30), 10)
  parts <- Map(function(scores, stage) {
    class <- scored$positive %||% max.col(scores, "first")
    found <- band_means(list(
      predicted = scores[cbind(seq_along(scored$y), class)],
      observed = scored$y == class, weights = scored$weights
    ), bins)
    c(
      list(stage = rep(stage, length(found$band))),
      found[c("rows", "predicted", "observed")]
    )
  }, stages, names(stages))
  class <- quote_text(scored$response$classes[scored$positive])
  new_result(
    Map(c, parts$before, parts$after), "copse_reliability",
    measure = paste("Probability of", c(class, "the predicted class")[1]),
    basis = scored$basis
  )
}
