#' Metrics
#'
#' The metrics that [score()], [cross_validate()] and [grid_search()] know by
#' name. All honour case weights.
#'
#' | Name | Task | Better | Meaning |
#' |---|---|---|---|
#' | `"accuracy"` | classes | higher | The share of rows predicted right |
#' | `"balanced_accuracy"` | classes | higher | That share, averaged by class |
#' | `"log_loss"` | classes | lower | Mean of -log(probability of the truth) |
#' | `"brier"` | classes | lower | Squared error, summed over the classes |
#' | `"auc"` | classes | higher | The area under the ROC curve |
#' | `"f1"` | classes | higher | The harmonic mean of precision and recall |
#' | `"rmse"` | regression | lower | The root mean squared error |
#' | `"mae"` | regression | lower | The mean absolute error |
#' | `"r_squared"` | regression | higher | 1 minus squared error over variance |
#' | `"pinball"` | regression | lower | The loss of predicted quantiles |
#' | `"deviance"` | regression | lower | The mean deviance of the model's loss |
#' | `"concordance"` | [survival][copse-survival] | higher | Harrell's C |
#' | `"integrated_brier"` | survival | lower | The squared error of the curves |
#' | `"ndcg"` | [ranking][copse-responses] | higher | Gain over the best order's |
#'
#' Of two classes, the *positive* one is the model's: the second level, as in
#' [glm()], unless `positive` says otherwise. With more classes, `"auc"` and
#' `"f1"` take each class against the rest and average, or take only `positive`.
#' `"log_loss"` raises probabilities to at least 1e-15. `"brier"` runs from 0 to
#' 2, and for two classes is twice the score that counts one class only. A
#' metric that the rows leave undefined, such as `"auc"` on one class, is `NaN`.
#' So is one that goes class by class, if no row of some class was held out.
#'
#' `"pinball"` is the mean over the `quantiles` that a booster was fitted to,
#' and otherwise that of the median, which is half of `"mae"`. `"deviance"` is
#' the Poisson, gamma or Tweedie deviance if that is the model's `loss`, and
#' otherwise the squared error. An ensemble has the loss that its members share.
#' [cross_validate()] judges all its learners by the first one's that has such a
#' loss, and takes a single prediction for each quantile.
#'
#' @section Your own metric:
#' A metric can be a function that returns one number. It receives the true and
#' the predicted response, both in the response's own type. If it has an
#' argument called `prob`, that receives the matrix of probabilities. For
#' survival it gets a `Surv` object and the mean times, and an argument
#' `survival` gets the curves. If the rows have weights, it must have an argument
#' called `weights` for them.
#' @return Each metric is one number.
#' @examples
#' fit <- random_forest(mpg ~ ., mtcars, seed = 1)
#' worst <- function(truth, prediction) max(abs(truth - prediction))
#' score(fit, metric = list("rmse", worst = worst))
#' @name copse-metrics
NULL

# Each metric takes scored_rows(): the encoded response `y`, the `scores`, the
# response that they have `predicted`, positive `weights`, the `response`, and
# the number of the `positive` class, if there is one. It may have the classes
# that are `unscored`, the `objective` of the model, and its `quantiles`.
class_metrics <- list(
  accuracy = \(scored) weighted_mean(scored, scored$predicted == scored$y),
  balanced_accuracy = function(scored) {
    hits <- weight_by_class(scored, scored$y, scored$predicted == scored$y)
    over_classes(hits / weight_by_class(scored, scored$y), scored)
  },
  log_loss = mean_objective("log_loss"),
  brier = function(scored) mean_row_loss(scored),
  auc = function(scored) {
    classes <- scored$positive %||% unique(scored$y)
    over_classes(vapply(classes, function(k) {
      area_under(roc_curve(scored$scores[, k], scored$y == k, scored$weights))
    }, 0), scored)
  },
  f1 = function(scored) {
    hits <- weight_by_class(scored, scored$y, scored$predicted == scored$y)
    actual <- weight_by_class(scored, scored$y)
    guessed <- weight_by_class(scored, scored$predicted)
    f1 <- 2 * hits / (actual + guessed)
    over_classes(f1[scored$positive %||% TRUE], scored)
  }
)

number_metrics <- list(
  r_squared = function(scored) {
    centre <- weighted_mean(scored, scored$y)
    variance <- weighted_mean(scored, (scored$y - centre)^2)
    constant <- all(scored$y == scored$y[1])
    if (constant) NaN else 1 - mean_row_loss(scored) / variance
  },
  rmse = function(scored) sqrt(mean_row_loss(scored)),
  mae = mean_objective("mae")
)

own_number_metrics <- list(
  pinball = mean_objective("pinball"), deviance = mean_objective("deviance")
)

# The mean of a value for each class, unless one's rows could not be scored.
over_classes <- function(values, scored) {
  if (length(scored$unscored) > 0) NaN else mean(values, na.rm = TRUE)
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

# Whether any of as_metrics() needs more than the predicted class.
reads_probabilities <- function(metrics) {
  any(unlist(lapply(metrics, attr, "reads_probabilities")))
}

metrics_of <- function(response) response_traits(response)$metrics

weighted_mean <- function(rows, x) sum(rows$weights * x) / sum(rows$weights)

weight_by_class <- function(scored, class, counted = TRUE) {
  class_totals(class, scored$weights * counted, ncol(scored$scores))
}

mean_row_loss <- function(scored) {
  weighted_mean(scored, row_losses(scored$scores, scored$y, scored$response))
}

# The mean squared error, or Brier score, of those of a set's rows that have
# scores.
mean_loss <- function(scores, set, response) {
  mean_row_loss(scored_rows(scores, set$y, set$weights, response))
}

roc_curve <- function(chance, positive, weights) {
  thresholds <- sort(unique(chance), decreasing = TRUE)
  step <- match(chance, thresholds)
  rate <- function(counted) {
    reached <- cumsum(c(0, rowsum(weights * counted, step)))
    reached / reached[length(reached)]
  }
  list(
    threshold = c(Inf, thresholds),
    false_positive_rate = rate(!positive), true_positive_rate = rate(positive)
  )
}

# The chance that a positive row outranks a negative one, a tie counting half.
area_under <- function(curve) {
  found <- curve$true_positive_rate
  sum(diff(curve$false_positive_rate) * (found[-1] - diff(found) / 2))
}

# Keeps only the `rows` that have a prediction and a weight.
scored_rows <- function(scores, y, weights, response, positive = NULL) {
  rows <- which(!is.na(scores[, 1]) & (weights %||% 1) > 0)
  quantiles <- take_rows(attr(scores, "quantiles"), rows)
  unscored <- if (anyNA(scores[, 1])) {
    weighed <- take_rows(y, (weights %||% 1) > 0)
    setdiff(present_classes(weighed, response), take_rows(y, rows))
  }
  scores <- scores[rows, , drop = FALSE]
  relative <- normalize_weights(weights[rows])
  list(
    y = take_rows(y, rows), scores = scores,
    predicted = predicted_y(scores, response),
    weights = relative %||% rep(1, length(rows)), weighted = !is.null(relative),
    response = response, positive = positive_class(response, positive),
    rows = rows, unscored = unscored, quantiles = quantiles
  )
}

lower_is_better <- c(
  "log_loss", "brier", "rmse", "mae", "pinball", "deviance", "integrated_brier"
)

# For each of as_metrics(metric): whether higher is better, or NA for a
# function.
higher_is_better <- function(metric) {
  wanted <- if (is.function(metric)) list(metric) else as.list(metric %||% "")
  unname(vapply(wanted, function(one) {
    if (is.function(one)) NA else !one %in% lower_is_better
  }, NA))
}

# The user's `metric` as a named list of metrics.
as_metrics <- function(metric, response) {
  known <- c(metrics_of(response), response_traits(response)$own_metrics)
  if (is.null(metric)) {
    return(known[1])
  }
  wanted <- if (is.function(metric)) list(metric) else as.list(metric)
  if (length(wanted) == 0) check_choice(metric, "metric", names(known))
  chosen <- lapply(wanted, function(one) {
    if (is.function(one)) {
      chances <- "prob" %in% names(formals(args(one)))
      own <- own_metric(one)
      if (has_columns(response)) own <- mean_over_columns(own)
      return(structure(own, reads_probabilities = chances))
    }
    check_choice(one, "metric", names(known))
    chances <- one %in% c("log_loss", "brier", "auc")
    structure(known[[one]], reads_probabilities = chances)
  })
  fallback <- vapply(wanted, function(one) {
    if (is.function(one)) "metric" else one
  }, "")
  given <- rlang::names2(wanted)
  stats::setNames(chosen, make.unique(ifelse(nzchar(given), given, fallback)))
}

own_metric <- function(fn) {
  takes <- names(formals(args(fn)))
  function(scored) {
    if (scored$weighted && !"weights" %in% takes) {
      stop_copse(
        "argument",
        "The rows have weights, but the `metric` function cannot take them.",
        "Give it an argument called `weights`."
      )
    }
    response <- scored$response
    extras <- list(weights = scored$weights)
    if ("prob" %in% response_traits(response)$types) {
      extras$prob <- name_outputs(scored$scores, response)
    }
    if (is_survival(response)) {
      extras$survival <-
        curves_in(scored$scores, response$times, response$times)
    }
    # A metric of probabilities may have no use for the predicted class.
    wanted <- if ("..." %in% takes) 2 else sum(!takes %in% names(extras))
    given <- utils::head(unname(scored[c("y", "predicted")]), wanted)
    value <- with_error_context("The `metric` function", do.call(fn, c(
      lapply(given, decode_response, response),
      extras[names(extras) %in% takes]
    )))
    if (!is.numeric(value) || length(value) != 1) {
      stop_copse("argument", sprintf(
        "The `metric` function must return one number, not %s.",
        describe_value(value)
      ))
    }
    as.double(value)
  }
}

apply_metrics <- function(metrics, scored) {
  vapply(metrics, function(metric) {
    if (length(scored$y) == 0) NaN else metric(scored)
  }, 0)
}
