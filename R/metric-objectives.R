# An objective is a loss that a learner minimizes in place of its task's usual
# one. It has the `metric` that measures it, and any `quantiles` or `power`.

# NULL for the usual loss.
objective_of <- function(learner) UseMethod("objective_of")

# An ensemble has that of its members, of whose quantiles it keeps the middle.
#' @export
objective_of.copse_learner <- function(learner) {
  settings <- learner$settings
  members <- settings[["learners"]] %||% list(settings[["learner"]])
  if (!is.null(settings[["final"]])) members <- list(settings$final)
  objective <- shared_objective(Filter(is_learner, members))
  if (length(objective$quantiles) > 1) objective$quantiles <- 0.5
  objective
}

shared_objective <- function(learners) {
  agreed(lapply(learners, function(one) objective_of(one)))
}

# Each row's loss, for scored_rows() with an `objective`, and its name in words.
objective_losses <- list(
  mae = list(
    name = "mean absolute error",
    by_row = function(scored) abs(scored$predicted - scored$y)
  ),
  log_loss = list(name = "log loss", by_row = function(scored) {
    -log(pmax(scored$scores[cbind(seq_along(scored$y), scored$y)], 1e-15))
  }),
  pinball = list(name = "pinball loss", by_row = function(scored) {
    levels <- scored$objective$quantiles %||% 0.5
    fitted <- scored$quantiles
    predicted <- if (all(quantile_names(levels) %in% colnames(fitted))) {
      fitted[, quantile_names(levels), drop = FALSE]
    } else {
      matrix(scored$predicted, length(scored$y), length(levels))
    }
    errors <- scored$y - predicted
    rowMeans(errors * (levels[col(errors)] - (errors < 0)))
  }),
  deviance = list(name = "deviance", by_row = function(scored) {
    tweedie_deviance(scored$y, scored$predicted, scored$objective$power %||% 0)
  })
)

# A metric that is the mean of one of those.
mean_objective <- function(name) {
  function(scored) {
    weighted_mean(scored, objective_losses[[name]]$by_row(scored))
  }
}

tweedie_deviance <- function(y, mean, power) {
  if (power == 0) {
    return((y - mean)^2)
  }
  y[y < 0] <- NaN
  # Another kind of model may predict 0 or less.
  mean <- pmax(mean, 1e-15 * max(y, 0, na.rm = TRUE), .Machine$double.xmin)
  # The integral of t^(exponent - 1) from the mean to y.
  integral <- function(exponent) {
    if (exponent == 0) {
      return(log(y / mean))
    }
    (y^exponent - mean^exponent) / exponent
  }
  2 * (ifelse(y == 0, 0, y * integral(1 - power)) - integral(2 - power))
}

# The `name` and the `by_row()` of the loss by which to explain a model.
explaining_loss <- function(model) {
  objective <- objective_of(model$learner)
  if (!is.null(objective) && !has_columns(model$response)) {
    return(c(objective_losses[[objective$metric]], list(objective = objective)))
  }
  list(
    name = response_traits(model$response)$error_name,
    by_row = \(scored) row_losses(scored$scores, scored$y, scored$response)
  )
}
