#' Score a model
#'
#' Without `data`, a model is scored on its held-out (out-of-bag or
#' out-of-fold) predictions.
#'
#' @section Training rows:
#' A model flatters itself on the rows that it learnt from. So when `data` holds
#' only training rows, or all of them, in any order, their held-out predictions
#' are used. Other data are taken as new, even if some of their rows equal
#' training rows, or if the predictors take so few values that all of them might
#' by chance. Rows count as equal if they agree to about ten digits, so they may
#' have been through a text file. A model without held-out predictions knows its
#' training rows only as a whole, and takes a part of them for new.
#'
#' `score()` gives a message when it finds training rows, and tables print
#' what they used. For a stack or a booster, [importance()] and
#' [learning_curve()] cannot hold rows out again, so give them new data.
#'
#' @param object A fitted model.
#' @param data A data frame, matrix or `dgCMatrix` with the predictors and the
#'   response.
#' @param metric A character vector of [metrics][copse-metrics], a function, or
#'   a list of both. The default is `"accuracy"`, `"r_squared"`,
#'   `"concordance"` or `"ndcg"`, as suits the response.
#' @param y A vector: the response, if it is not in `data`. For a formula like
#'   `log(price) ~ .`, give the logarithms.
#' @param weights Case weights for `data`: a numeric vector or a column. By
#'   default, the column that weighted the fit if `data` has it, and otherwise a
#'   training row's own weight.
#' @param groups A vector or a column: each row's query, for ranking. By
#'   default, the column that grouped the fit.
#' @param positive One value of the response: the positive class for `"auc"` and
#'   `"f1"`. Of two classes, the default is the model's.
#' @inheritParams cart
#' @return A named numeric vector, with one number for each metric. With
#'   [several responses][copse-responses] that is their mean, and each one's own
#'   follows, as `<metric>_<response>`.
#' @examples
#' odd <- seq(1, 150, by = 2)
#' fit <- random_forest(Species ~ ., iris[odd, ], seed = 1)
#' score(fit)
#' score(fit, iris[-odd, ], c("accuracy", "log_loss"))
#' @export
score <- function(object, data = NULL, metric = NULL, ..., y = NULL,
                  weights = NULL, groups = NULL, positive = NULL,
                  threads = NULL) {
  check_dots_empty()
  object <- read_model(object)
  if (is.character(data) && is.null(dim(data))) {
    stop_argument("data", "a data frame", data, "Name a metric as `metric = `.")
  }
  chosen <- as_metrics(metric, object$response)
  if (reads_probabilities(chosen)) warn_labels_only(object)
  scored <- scored_data(
    object, data, y, enquo(weights), positive, threads, enquo(groups)
  )
  scored$objective <- objective_of(object$learner)
  if (any(vapply(c(metric), identical, NA, "pinball"))) {
    check_has_quantiles(scored)
  }
  if (isTRUE(scored$notable)) {
    inform_copse("training_rows", sprintf("Scored %s.", scored$basis))
  }
  values <- apply_metrics(chosen, scored)
  if (has_columns(object$response) && NROW(scored$y) > 0) {
    return(with_column_scores(values, metric, scored))
  }
  values
}

check_has_quantiles <- function(scored) {
  if (length(scored$objective$quantiles) > 1 && is.null(scored$quantiles)) {
    stop_copse(
      "no_held_out", "Of held-out quantiles, a model keeps only the median.",
      "Give new `data`. `learning_curve()` has the held-out pinball loss."
    )
  }
}

# The rows of `data`, or else the held-out ones, as metrics take them, with
# their `basis` (see evaluation_set()).
scored_data <- function(model, data, y, weights, positive, threads,
                        groups = quo(NULL)) {
  if (is.null(data)) {
    if (is.null(model$held_out)) stop_no_held_out("data")
    check_nothing_describes_data(y, weights)
    basis <- sprintf("on %s predictions", model$held_out$kind)
    scored <- c(held_out_rows(model, positive), basis = basis)
  } else {
    run <- new_run(threads)
    set <- evaluation_set(
      model, data, y, weights, run,
      stored = TRUE, groups = groups
    )
    scores <- stored_or_new_scores(model, set, run)
    scored <- scored_rows(scores, set$y, set$weights, model$response, positive)
    scored <- c(scored, set[c("basis", "notable")])
  }
  warn_unscored_classes(scored$unscored, model$response)
  scored
}

stored_or_new_scores <- function(model, set, run) {
  if (is.null(set$training_rows)) {
    return(predict_scores(model, set$table, run))
  }
  scores <- model$held_out$scores[set$training_rows, , drop = FALSE]
  new <- which(is.na(set$training_rows))
  scores[new, ] <- predict_scores(model, table_rows(set$table, new), run)
  scores
}

check_nothing_describes_data <- function(y, weights) {
  if (!is.null(y) || !rlang::quo_is_null(weights)) {
    stop_copse(
      "argument", "`y` and `weights` describe `data`, which is not given."
    )
  }
}

held_out_rows <- function(model, positive = NULL) {
  held_out <- model$held_out
  scored_rows(
    held_out$scores, held_out$y, held_out$weights, model$response, positive
  )
}

# The same rows, predicted by their class shares or their mean.
baseline_rows <- function(scored) {
  constant <- constant_scores(scored$y, scored$weights, scored$response)
  scores <- matrix(constant, NROW(scored$y), length(constant), byrow = TRUE)
  scored$response$threshold <- NULL
  scored_rows(scores, scored$y, scored$weights, scored$response)
}
