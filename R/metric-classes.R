# How the metrics of classes are computed.

# Those of the predicted class are functions of `counts`. These are the weight
# of each class (column) that is `actual`, that is `guessed`, and that is both
# (`hits`), with a row for each way to predict, and the `positive` class if any.
count_metrics <- list(
  accuracy = function(counts) rowSums(counts$hits) / rowSums(counts$actual),
  balanced_accuracy = function(counts) {
    rowMeans(counts$hits / counts$actual, na.rm = TRUE)
  },
  f1 = function(counts) {
    for_positive(2 * counts$hits / (counts$actual + counts$guessed), counts)
  },
  precision = \(counts) for_positive(counts$hits / counts$guessed, counts),
  recall = \(counts) for_positive(counts$hits / counts$actual, counts),
  specificity = function(counts) {
    others <- rowSums(counts$actual) - counts$actual
    values <- 1 - (counts$guessed - counts$hits) / others
    unused <- is.null(counts$positive) & counts$actual + counts$guessed == 0
    for_positive(replace(values, unused, NaN), counts)
  },
  kappa = function(counts) {
    chance <- agreement(counts$actual, counts$guessed)
    (count_metrics$accuracy(counts) - chance) / (1 - chance)
  },
  mcc = function(counts) {
    spread <- function(x) pmax(1 - agreement(x, x), 0)
    scale <- sqrt(spread(counts$actual) * spread(counts$guessed))
    chance <- agreement(counts$actual, counts$guessed)
    ifelse(
      scale > 1e-12, (count_metrics$accuracy(counts) - chance) / scale, NaN
    )
  }
)

# That a class drawn by one set of weights is the one drawn by the other.
agreement <- function(a, b) rowSums(a * b) / rowSums(a) / rowSums(b)

for_positive <- function(values, counts) {
  rowMeans(values[, counts$positive %||% TRUE, drop = FALSE], na.rm = TRUE)
}

class_counts <- function(scored) {
  totals <- function(class, counted = TRUE) {
    rbind(class_totals(class, scored$weights * counted, ncol(scored$scores)))
  }
  list(
    hits = totals(scored$y, scored$predicted == scored$y),
    actual = totals(scored$y), guessed = totals(scored$predicted),
    positive = scored$positive
  )
}

# A metric of the ROC curve of the positive class, or its mean over the classes.
over_curves <- function(measure) {
  function(scored) {
    mean(na.rm = TRUE, vapply(scored$positive %||% unique(scored$y), \(k) {
      curve <- roc_curve(scored$scores[, k], scored$y == k, scored$weights)
      measure(curve, weighted_mean(scored, scored$y == k))
    }, 0))
  }
}

roc_curve <- function(chance, positive, weights) {
  thresholds <- sort(unique(chance), decreasing = TRUE)
  step <- match(chance, thresholds)
  rate <- function(counted) {
    reached <- cumsum(c(0, core_sum_by(weights * counted, step, max(step))))
    reached / reached[length(reached)]
  }
  list(
    threshold = c(Inf, thresholds),
    false_positive_rate = rate(!positive), true_positive_rate = rate(positive)
  )
}

# The chance that a positive row outranks a negative one, a tie counting half.
area_under <- function(curve, ...) {
  found <- curve$true_positive_rate
  sum(diff(curve$false_positive_rate) * (found[-1] - diff(found) / 2))
}

# In steps, since a straight line between two points of this curve would flatter
# a model with few distinct scores.
average_precision <- function(curve, share) {
  found <- share * curve$true_positive_rate
  precision <- found / (found + (1 - share) * curve$false_positive_rate)
  sum(diff(curve$true_positive_rate) * precision[-1])
}

largest_gap <- function(curve, ...) {
  max(abs(curve$true_positive_rate - curve$false_positive_rate))
}

warn_unscored_classes <- function(classes, response) {
  if (length(classes) > 0) {
    warn_copse(
      "undefined_metric", unscored_note(classes, response),
      "So metrics that go class by class are `NaN`, and others leave it out.",
      "Hold out some of its rows, or score new data."
    )
  }
}

unscored_note <- function(classes, response) {
  sprintf(
    "No row of class %s was held out.",
    enumerate(quote_text(response$classes[classes]), "or")
  )
}

# Whether always guessing one class is so often right that accuracy says little.
has_rare_class <- function(y, weights, response) {
  if (!is_classification(response)) {
    return(FALSE)
  }
  totals <- class_totals(y, weights, length(response$classes))
  max(totals) > 0.85 * sum(totals) && sum(totals > 0) > 1
}
