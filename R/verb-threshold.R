#' Choose the threshold between two classes
#'
#' A model predicts the more probable class. When one class is rare, or one
#' mistake costs more than the other, another threshold does better. This tries
#' every threshold on rows that the model did not learn from, and keeps the
#' best.
#'
#' The result predicts the positive class wherever its probability is at least
#' the threshold, and prints that. Its probabilities do not change. Its held-out
#' score is slightly optimistic, since it chose the threshold.
#'
#' @inheritParams calibrate_probabilities
#' @param object A fitted classifier of two classes.
#' @param metric A string: the [metric][copse-metrics] to make highest, of
#'   `"balanced_accuracy"` (the default), `"f1"` and `"accuracy"`.
#' @param costs In place of `metric`, a numeric vector with the costs of the two
#'   mistakes, such as `c(false_positive = 1, false_negative = 5)`. The mean
#'   cost is made lowest.
#' @param positive One value of the response: the positive class. The default is
#'   the second. It becomes the model's positive class.
#' @return The model, with the number that was chosen as its element
#'   `threshold`. Its element `threshold_curve` is a data frame of the metric or
#'   the mean cost at up to 200 of the thresholds tried, which `plot()` draws.
#' @seealso [calibrate_probabilities()], which must come first if you use both.
#' @examples
#' path <- system.file("extdata", "titanic_train.csv", package = "copse")
#' titanic <- read.csv(path)
#' fit <- random_forest(Survived ~ Sex + Age + Fare, titanic, seed = 1)
#' wary <- set_threshold(fit, costs = c(false_positive = 1, false_negative = 4))
#' wary
#' table(predicted = predict(wary), truth = titanic$Survived)
#' plot(wary)
#' @export
set_threshold <- function(object, metric = NULL, costs = NULL, ..., data = NULL,
                          y = NULL, weights = NULL, positive = NULL,
                          threads = NULL) {
  check_dots_empty()
  check_model(object)
  goal <- threshold_goal(metric, costs)
  classes <- length(object$response$classes)
  if (classes > 2) {
    stop_copse(
      "argument", sprintf("A threshold is for two classes, not %d.", classes),
      "If some are unused levels, fit again after `droplevels()`.",
      "To favour one of many classes, fit with `class_weights`."
    )
  }
  judged <- rows_to_adjust_on(
    object, data, y, enquo(weights), threads, "`set_threshold()`", positive
  )
  counts <- outcomes_by_threshold(judged)
  values <- goal$value(counts)
  merit <- if (goal$higher) values else -values
  ties <- which(merit >= max(merit) - 1e-12 * abs(max(merit)))
  best <- ties[ceiling(length(ties) / 2)]
  basis <- paste("chosen for", goal$title, judged$basis)
  cut <- counts$threshold[best]
  object$response$threshold <- list(
    positive = judged$positive, cut = cut, basis = basis
  )
  object$threshold <- cut
  shown <- sort(union(best, round(seq(1, length(values), length.out = 199))))
  object$threshold_curve <- new_result(
    stats::setNames(
      list(counts$threshold[shown], values[shown]), c("threshold", goal$name)
    ),
    "copse_threshold_curve",
    measure = paste(
      "Threshold for", quote_text(object$response$classes[judged$positive])
    ),
    basis = basis, chosen = cut
  )
  as_adjusted(object)
}

# The metrics that a threshold changes, for all thresholds at once.
threshold_metrics <- list(
  balanced_accuracy = function(n) {
    (n$caught / (n$caught + n$missed) + n$cleared / (n$cleared + n$alarms)) / 2
  },
  f1 = function(n) 2 * n$caught / (2 * n$caught + n$missed + n$alarms),
  accuracy = function(n) n$caught + n$cleared
)

threshold_goal <- function(metric, costs) {
  if (is.null(costs)) {
    if (length(dim(metric)) == 2) {
      stop_argument("metric", "a string", metric, "Give rows as `data = `.")
    }
    check_choice(metric, "metric", names(threshold_metrics), optional = TRUE)
    name <- metric %||% "balanced_accuracy"
    return(list(
      name = name, title = name, higher = TRUE,
      value = threshold_metrics[[name]]
    ))
  }
  if (!is.null(metric)) {
    stop_copse("argument", "Give `metric` or `costs`, not both.")
  }
  mistakes <- c("false_positive", "false_negative")
  if (!is.numeric(costs) || length(costs) != 2 ||
        !isTRUE(all(costs[mistakes] > 0 & costs[mistakes] < Inf))) {
    stop_argument(
      "costs", "two positive costs, named by their mistakes", costs,
      "For example: `c(false_positive = 1, false_negative = 5)`."
    )
  }
  costs <- as.double(costs[mistakes])
  list(
    name = "cost", higher = FALSE,
    title = sprintf(
      "costs of %s for a false positive and %s for a false negative",
      format(costs[1]), format(costs[2])
    ),
    value = function(n) costs[1] * n$alarms + costs[2] * n$missed
  )
}

# For each `threshold` that parts the rows differently, the shares of them that
# are positive (`caught`, `missed`) and negative (`alarms`, `cleared`).
outcomes_by_threshold <- function(judged) {
  p <- judged$scores[, judged$positive]
  distinct <- sort(unique(p))
  hit <- judged$y == judged$positive
  shares <- judged$weights / sum(judged$weights)
  sums <- unname(rowsum(shares * cbind(hit, !hit), match(p, distinct)))
  missed <- cumsum(c(0, sums[, 1]))
  cleared <- cumsum(c(0, sums[, 2]))
  below <- distinct[-length(distinct)]
  middles <- below / 2 + distinct[-1] / 2
  list(
    # Two probabilities may have no number between them.
    threshold = c(0, ifelse(middles > below, middles, distinct[-1]), Inf),
    missed = missed, caught = max(missed) - missed,
    cleared = cleared, alarms = max(cleared) - cleared
  )
}

is_sound_threshold <- function(threshold) {
  is.null(threshold) ||
    has_fields(threshold, positive = "integer", basis = "character") &&
      is_number(threshold$cut) && isTRUE(threshold$positive %in% 1:2)
}
