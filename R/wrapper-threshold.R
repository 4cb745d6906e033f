#' Choose the threshold between two classes
#'
#' By default a model of two classes predicts the more probable class, which is
#' a threshold of 0.5. When one class is rare, or one kind of error costs more
#' than the other, another threshold does better. `set_threshold(fit)` tries
#' every threshold on held-out predictions, and keeps the best.
#'
#' The resulting model predicts the positive class when its probability is at
#' least the threshold, and prints the threshold. The probabilities do not
#' change. The held-out score is slightly optimistic, because the same rows
#' chose the threshold.
#'
#' @inheritParams calibrate_probabilities
#' @param object A fitted classifier of two classes.
#' @param metric A string: the [metric][copse-metrics] to maximize. One of
#'   `"balanced_accuracy"` (the default), `"f1"`, `"accuracy"`, `"mcc"` and
#'   `"kappa"`.
#' @param threshold A number from 0 to 1: a fixed threshold, in place of
#'   `metric` or `costs`.
#' @param costs In place of `metric`, a numeric vector with the costs of the two
#'   errors, such as `c(false_positive = 1, false_negative = 5)`. The threshold
#'   minimizes the mean cost.
#' @param positive One value of the response: the positive class. The default is
#'   the model's. Your choice becomes the model's positive class in all other
#'   functions too.
#' @return The model, with the chosen threshold as its element `threshold`,
#'   which you may change. Unless the threshold was fixed, the element
#'   `threshold_curve` is a data frame of the metric or the mean cost at up to
#'   200 of the thresholds tried, which `plot()` draws.
#' @seealso [calibrate_probabilities()], which must come first if you use both.
#' @examples
#' path <- system.file("extdata", "titanic_train.csv", package = "copse")
#' titanic <- read.csv(path)
#' fit <- random_forest(Survived ~ Sex + Age + Fare, titanic, seed = 1)
#' wary <- set_threshold(fit, costs = c(false_positive = 1, false_negative = 4))
#' wary
#' table(predicted = predict(wary), truth = titanic$Survived)
#' plot(wary)
#'
#' score(set_threshold(fit, threshold = 0.3), metric = c("recall", "precision"))
#' @export
set_threshold <- function(object, metric = NULL, costs = NULL, ...,
                          threshold = NULL, data = NULL, y = NULL,
                          weights = NULL, positive = NULL, threads = NULL) {
  check_dots_empty()
  object <- read_model(object)
  check_has_classes(object$response, "`set_threshold()`")
  goal <- threshold_goal(metric, costs)
  classes <- length(object$response$classes)
  if (classes > 2) {
    stop_copse(
      "argument", sprintf("A threshold is for two classes, not %d.", classes),
      "If some are unused levels, fit again after `droplevels()`.",
      "To favour one of many classes, fit with `class_weights`."
    )
  }
  warn_labels_only(object)
  curve <- NULL
  if (is.null(threshold)) {
    curve <- threshold_curve(goal, rows_to_adjust_on(
      object, data, y, enquo(weights), threads, "`set_threshold()`", positive
    ))
  } else if (!is.null(metric %||% costs %||% data %||% y)) {
    stop_copse(
      "argument", "A fixed `threshold` takes no `metric`, `costs` or `data`."
    )
  } else if (!is_number(threshold) || threshold < 0 || threshold > 1) {
    stop_argument("threshold", "a probability", threshold)
  }
  decorate(
    about_class(without_wrapper(object, "copse_thresholded"), positive),
    c("copse_thresholded", "copse_adjusted"),
    list(
      threshold = threshold %||% attr(curve, "chosen"),
      threshold_class = positive_class(object$response, positive),
      threshold_curve = curve
    )
  )
}

# The goal's value at some thresholds, among them the one that is `chosen`.
threshold_curve <- function(goal, scored) {
  counts <- counts_by_threshold(scored)
  values <- goal$value(counts)
  objective <- if (goal$higher) values else -values
  objective[is.na(objective)] <- -1
  ties <- which(objective >= max(objective) - 1e-12 * abs(max(objective)))
  best <- ties[ceiling(length(ties) / 2)]
  shown <- sort(union(best, round(seq(1, length(values), length.out = 199))))
  new_result(
    stats::setNames(
      list(counts$threshold[shown], values[shown]), c("threshold", goal$name)
    ),
    "copse_threshold_curve",
    measure = paste(
      "Threshold for", quote_text(scored$response$classes[scored$positive])
    ),
    basis = paste("chosen for", goal$title, scored$basis),
    chosen = counts$threshold[best]
  )
}

# The model and all within it, with this `positive` class, which may be NULL.
about_class <- function(model, positive) {
  if (is.null(positive) || !is_classification(model$response)) {
    return(model)
  }
  model$response <- with_positive(undecorated(model)$response, positive)
  parts <- unclass(model)
  for (name in c("inner", "final")) {
    if (!is.null(parts[[name]])) {
      model[[name]] <- about_class(parts[[name]], positive)
    }
  }
  if (!is.null(parts[["members"]])) {
    model$members <- lapply(parts$members, about_class, positive)
  }
  model
}

#' @export
`[[.copse_thresholded` <- function(x, i, ...) {
  part <- NextMethod()
  if (identical(i, "response")) {
    part$threshold <- list(positive = x$threshold_class, cut = x$threshold)
  }
  part
}

#' @export
predictor_of.copse_thresholded <- function(model) {
  class <- model$threshold_class
  cut <- model$threshold
  if (is_number(cut) && (cut < 0 || cut > 1 && cut < Inf)) {
    stop_argument("threshold", "a probability", cut)
  }
  check_parts(
    threshold = is_number(cut),
    threshold_class = identical(class, 1L) || identical(class, 2L)
  )
  replace(NextMethod(), "response", list(model$response))
}

#' @export
validate_model.copse_thresholded <- function(model) {
  NextMethod()
  curve <- model$threshold_curve
  check_parts(threshold_curve = is.null(curve) || is_table_of(curve, 1:2))
}

#' @export
describe_structure.copse_thresholded <- function(model) {
  class <- quote_text(model$response$classes[model$threshold_class])
  rule <- if (model$threshold > 1) {
    paste("never", class)
  } else {
    cut <- format(model$threshold, digits = 3)
    paste(class, "if its probability is at least", cut)
  }
  basis <- attr(model$threshold_curve, "basis")
  if (!identical(model$threshold, attr(model$threshold_curve, "chosen"))) {
    basis <- "as you set it"
  }
  c(describe_structure(model$inner), Threshold = toString(c(rule, basis)))
}

# Recall and its like are highest if one class is always predicted.
threshold_metrics <- c("balanced_accuracy", "f1", "accuracy", "mcc", "kappa")

threshold_goal <- function(metric, costs) {
  if (is.null(costs)) {
    if (length(dim(metric)) == 2) {
      stop_argument("metric", "a string", metric, "Give rows as `data = `.")
    }
    if (is.numeric(metric)) {
      stop_argument("metric", "a string", metric, "Fix it as `threshold = `.")
    }
    check_choice(metric, "metric", threshold_metrics, optional = TRUE)
    name <- metric %||% "balanced_accuracy"
    return(list(
      name = name, title = name, higher = TRUE,
      value = count_metrics[[name]]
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
    value = function(counts) c((counts$actual - counts$hits) %*% costs)
  )
}

# For each `threshold` that parts the rows differently, their counts (see
# metric-classes.R) as shares, with the positive class second.
counts_by_threshold <- function(scored) {
  p <- scored$scores[, scored$positive]
  distinct <- sort(unique(p))
  hit <- scored$y == scored$positive
  shares <- scored$weights / sum(scored$weights)
  sums <- unname(rowsum(shares * cbind(hit, !hit), match(p, distinct)))
  fn <- cumsum(c(0, sums[, 1]))
  tn <- cumsum(c(0, sums[, 2]))
  tp <- max(fn) - fn
  fp <- max(tn) - tn
  below <- distinct[-length(distinct)]
  middles <- below / 2 + distinct[-1] / 2
  list(
    # Two probabilities may have no number between them.
    threshold = c(0, ifelse(middles > below, middles, distinct[-1]), Inf),
    hits = unname(cbind(tn, tp)), actual = cbind(tn + fp, tp + fn),
    guessed = cbind(tn + fn, tp + fp), positive = 2L
  )
}
