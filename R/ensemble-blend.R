# The named weights of the blend that suits the `objective`, which may be NULL.
# Only a response of one column has blends for other objectives.
member_weights <- function(scores, y, weights, response, objective) {
  found <- if (is.null(objective) || is.matrix(y)) {
    blend_weights(scores, y, weights, response)
  } else {
    blends[[objective$metric]](scores, y, weights, response, objective)
  }
  stats::setNames(found, names(scores))
}

# The weights, non-negative and summing to 1, with which a mean of the members
# has the least squared error (for classes, Brier score). `scores` has a matrix
# for each member.
blend_weights <- function(scores, y, weights, response) {
  factors <- sqrt(error_weights(y, response) * (weights %||% 1))
  errors <- do.call(cbind, lapply(unname(scores), function(one) {
    c(score_errors(one, y, response) * factors)
  }))
  products <- crossprod(errors / max(abs(errors), .Machine$double.xmin))
  # Members may differ in error by many orders, so each is scaled to 1. A tiny
  # ridge makes duplicates share their weight.
  sizes <- sqrt(diag(products)) + 1e-100
  alike <- products / outer(sizes, sizes)
  diag(alike) <- 1 + 1e-9
  # With weights u / sum(u), the least error is where u'Pu / 2 - sum(u) is
  # least.
  unscaled <- least_non_negative(alike, min(sizes) / sizes) / sizes
  unscaled / sum(unscaled)
}

# A blend by iteratively reweighted least squares, given how to weigh the rows.
reweighted_blend <- function(row_weights) {
  function(scores, y, weights, response, objective) {
    factors <- 1
    for (step in 1:20) {
      shares <- blend_weights(scores, y, (weights %||% 1) * factors, response)
      factors <- row_weights(y, c(do.call(cbind, scores) %*% shares), objective)
    }
    shares
  }
}

# Absolute values over their mean, and not too near 0.
sizes_of <- function(x) pmax(abs(x) / max(mean(abs(x)), 1e-300), 1e-3)

# The same as blend_weights() for the metrics that have a blend of their own.
blends <- list(
  # The weights of a mixture, by expectation and maximization.
  log_loss = function(scores, y, weights, response, objective) {
    truth <- cbind(seq_along(y), y)
    chances <- pmax(do.call(cbind, lapply(scores, `[`, truth)), 1e-15)
    shares <- rep(1, length(scores))
    for (step in 1:200) {
      mixed <- c(chances %*% shares)
      shares <- shares * c(crossprod(chances, (weights %||% 1) / mixed))
    }
    shares[shares < 0.01 * max(shares)] <- 0
    shares / sum(shares)
  },
  mae = reweighted_blend(function(y, blend, objective) 1 / sizes_of(y - blend)),
  pinball = reweighted_blend(function(y, blend, objective) {
    abs(objective$quantiles - (y < blend)) / sizes_of(y - blend)
  }),
  deviance = reweighted_blend(function(y, blend, objective) {
    sizes_of(blend)^-objective$power
  })
)

# The x >= 0 that minimizes x'Ax / 2 - b'x, by Lawson and Hanson's active set.
least_non_negative <- function(a, b) {
  x <- numeric(length(b))
  for (step in seq_len(10 * length(b))) {
    slack <- replace(b - c(a %*% x), x > 0, 0)
    if (max(slack) <= 1e-12) break
    free <- replace(x > 0, which.max(slack), TRUE)
    repeat {
      best <- replace(0 * x, free, solve(a[free, free], b[free], tol = 0))
      blocked <- which(free & best <= 0)
      if (length(blocked) == 0) break
      reach <- x[blocked] / pmax(x[blocked] - best[blocked], 1e-300)
      x <- x + min(reach) * (best - x)
      free[blocked[which.min(reach)]] <- FALSE
    }
    x <- best
  }
  x
}
