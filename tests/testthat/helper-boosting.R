# Newton boosting in plain doubles, for numeric predictors without missing
# values. `derivatives(score)` returns a matrix of weighted gradients and
# hessians. Returns the training rows' scores.
plain_boost <- function(x, derivatives, start, rounds, rate, depth,
                        min_leaf = 1, l1 = 0, l2 = 1, min_gain = 0) {
  shrink <- function(g) sign(g) * pmax(abs(g) - l1, 0)
  worth <- function(g, h) shrink(g)^2 / (h + l2) / 2
  grow <- function(rows, d, depth) {
    total <- colSums(d[rows, , drop = FALSE])
    best <- list(gain = min_gain)
    for (column in if (depth > 0) x) {
      left <- apply(
        rbind(rowsum(cbind(d[rows, , drop = FALSE], 1), column[rows]), 0), 2,
        cumsum
      )
      gains <- worth(left[, 1], left[, 2]) - worth(total[1], total[2]) +
        worth(total[1] - left[, 1], total[2] - left[, 2])
      gains[pmin(left[, 3], length(rows) - left[, 3]) < min_leaf] <- -Inf
      if (max(gains) > best$gain * (1 + 1e-7)) {
        cut <- sort(unique(column[rows]))[which.max(gains)]
        best <- list(gain = max(gains), left = column[rows] <= cut)
      }
    }
    step <- rep(-shrink(total[1]) / (total[2] + l2), length(rows))
    for (side in if (!is.null(best$left)) list(best$left, !best$left)) {
      step[side] <- grow(rows[side], d, depth - 1)
    }
    step
  }
  score <- rep(start, nrow(x))
  for (round in seq_len(rounds)) {
    score <- score + rate * grow(seq_len(nrow(x)), derivatives(score), depth)
  }
  unname(score)
}

# The largest gap between copse's raw scores and plain_boost()'s, over the
# typical size of the latter, for a numeric or a logical `y`.
gap_to_plain_boost <- function(x, y, w = rep(1, length(y)), rounds = 5,
                               depth = 3, min_leaf = 5, ...) {
  w <- w / mean(w)
  start <- sum(w * y) / sum(w)
  derivatives <- function(score) {
    if (!is.logical(y)) {
      return(cbind(w * (score - y), w))
    }
    cbind(w * (stats::plogis(score) - y), w * stats::dlogis(score))
  }
  if (is.logical(y)) start <- stats::qlogis(start)
  expected <- plain_boost(
    x, derivatives, start, rounds, 0.3, depth, min_leaf, ...
  )
  model <- copse::gradient_boost(
    x = x, y = y, weights = w, rounds = rounds, learning_rate = 0.3,
    max_depth = depth, min_leaf = min_leaf, ...
  )
  found <- stats::predict(model, x, type = "link")
  max(abs(found - expected)) / stats::median(abs(expected))
}

# Columns with fewer distinct values than bins, and a noisy `signal` of them.
boosting_rows <- function(n) {
  x <- as.data.frame(matrix(sample(200, 4 * n, TRUE) / 100 - 1, n))
  list(x = x, signal = 3 * x$V1 * x$V2 + 2 * x$V3 + stats::rlogis(n))
}
