# What metrics are computed from.

# The `rows` that have a prediction and a weight. They have the encoded response
# `y`, the `scores`, the response that those have `predicted`, positive
# `weights`, the `response`, and the number of the `positive` class, if there is
# one. They may have the classes that are `unscored`, the `objective` of the
# model, its `quantiles`, and some `bounds` (see metric-bounds.R).
scored_rows <- function(scores, y, weights, response, positive = NULL) {
  rows <- which(!is.na(scores[, 1]) & (weights %||% 1) > 0)
  quantiles <- take_rows(attr(scores, "quantiles"), rows)
  bounds <- lapply(attr(scores, "bounds"), take_rows, rows)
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
    rows = rows, unscored = unscored, quantiles = quantiles, bounds = bounds
  )
}

# Some of them, which may repeat.
scored_subset <- function(scored, i) {
  by_row <- names(scored) %in%
    c("y", "scores", "predicted", "weights", "rows", "quantiles", "groups")
  scored[by_row] <- lapply(scored[by_row], take_rows, i)
  scored$bounds <- lapply(scored$bounds, take_rows, i)
  scored
}

weighted_mean <- function(rows, x) sum(rows$weights * x) / sum(rows$weights)

# The usual loss of those of a set's rows that have scores.
mean_loss <- function(scores, set, response) {
  mean_row_loss(scored_rows(scores, set$y, set$weights, response))
}

# The same rows, predicted without the predictors.
baseline_rows <- function(scored) {
  constant <- constant_scores(scored$y, scored$weights, scored$response)
  scores <- matrix(constant, NROW(scored$y), length(constant), byrow = TRUE)
  scored$response$threshold <- NULL
  scored_rows(scores, scored$y, scored$weights, scored$response)
}

# A matrix with a row for each bootstrap sample of the rows or their `groups`,
# and the metrics of each of several models' `scored` rows side by side.
bootstrap_metrics <- function(metrics, scored, seed) {
  first <- scored[[1]]
  count <- length(first$rows)
  ranks <- first$response$task == "ranking"
  units <-
    known_groups(if (ranks) first$y[, "query"] else first[["groups"]]) %||%
    seq_len(count)
  samples <- min(max(5e6 %/% max(count, 1), 200), 1000)
  if (max(units, 0) < 2) {
    return(matrix(NA_real_, 2, length(metrics) * length(scored)))
  }
  with_seed(seed, do.call(rbind, lapply(seq_len(samples), function(sample) {
    heartbeat()
    size <- max(units, 0)
    times <- tabulate(sample.int(size, size, replace = TRUE), size)[units]
    unlist(lapply(scored, function(own) {
      # Copies of a query would be ranked as one, so it weighs more instead.
      if (ranks) own$weights <- own$weights * times
      drawn <- if (ranks) which(times > 0) else rep(seq_len(count), times)
      apply_metrics(metrics, scored_subset(own, drawn))
    }))
  })))
}
