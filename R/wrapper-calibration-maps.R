# Maps from a model's class probabilities to better ones. Each method has a
# `title`, `fit(scores, y, weights)` that returns a list of `size(classes)`
# numeric vectors, `is_valid(vector)` for one of those, and `apply(map,
# scores)`.

# A forest gives exact zeros, whose logarithms would outweigh all other rows.
least_probability <- function(scores) {
  max(min(scores[scores > 0], 1 - scores[scores < 1], 0.02) / 2, 1e-15)
}

# Platt's smoothed targets, which keep a fit from reaching 0 or 1.
platt_targets <- function(hit, weights) {
  hits <- sum(weights[hit])
  c(1 / (sum(weights) - hits + 2), (hits + 1) / (hits + 2))[hit + 1L]
}

# A method that maps each class against the rest, given the same functions
# for one column of probabilities. Of two classes, the first follows.
class_by_class <- function(title, fit, is_valid, apply) {
  list(
    title = title, is_valid = is_valid,
    size = function(classes) length(kept_outputs(length(classes))),
    fit = function(scores, y, weights) {
      lapply(kept_outputs(ncol(scores)), function(k) {
        fit(scores[, k], platt_targets(y == k, weights), weights)
      })
    },
    apply = function(map, scores) {
      kept <- kept_outputs(ncol(scores))
      for (i in seq_along(kept)) {
        scores[, kept[i]] <- apply(map[[i]], scores[, kept[i]])
      }
      if (length(kept) == 1) scores[, 1] <- 1 - scores[, 2]
      scores / rowSums(scores)
    }
  )
}

bounded_logit <- function(p, least) {
  stats::qlogis(pmin(pmax(p, least), 1 - least))
}

# Many rows are pooled in steps of log odds that are too fine to move the line.
pool_logits <- function(logits, targets, weights) {
  span <- max(logits) - min(logits)
  if (length(logits) > 4000 && span > 0) {
    pools <- as.integer((logits - min(logits)) / min(span / 1024, 1 / 32)) + 1L
    totals <- core_sum_by(weights, pools, max(pools))
    used <- totals > 0
    mean_of <- \(x) (core_sum_by(weights * x, pools, max(pools)) / totals)[used]
    logits <- mean_of(logits)
    targets <- mean_of(targets)
    weights <- totals[used]
  }
  list(logits = logits, targets = targets, weights = weights)
}

fit_sigmoid <- function(p, targets, weights) {
  least <- least_probability(p)
  points <- pool_logits(bounded_logit(p, least), targets, weights)
  line <- stats::glm.fit(
    cbind(1, points$logits), points$targets, points$weights,
    family = stats::quasibinomial(), control = list(maxit = 100)
  )$coefficients
  # A falling line would turn the model's ranking upside down, on noise.
  if (!isTRUE(line[2] > 0)) {
    line <- c(stats::qlogis(stats::weighted.mean(targets, weights)), 0)
  }
  c(line, least)
}

is_sigmoid <- function(map) length(map) == 3 && map[3] > 0 && map[3] < 0.5

apply_sigmoid <- function(map, p) {
  stats::plogis(map[1] + map[2] * bounded_logit(p, map[3]))
}

# Pools neighbours that are out of order, all at once, until none are. Returns a
# matrix of the probabilities at each pool's ends, and the pool's mean.
fit_isotonic <- function(p, targets, weights) {
  knots <- sort(unique(p))
  sums <- rowsum(cbind(weights * targets, weights), match(p, knots))
  firsts <- seq_along(knots)
  repeat {
    rises <- c(TRUE, diff(sums[, 1] / sums[, 2]) > 0)
    if (all(rises)) break
    sums <- rowsum(sums, cumsum(rises))
    firsts <- firsts[rises]
  }
  ends <- unique(c(rbind(firsts, c(firsts[-1] - 1, length(knots)))))
  means <- sums[, 1] / sums[, 2]
  unname(cbind(knots[ends], means[findInterval(ends, firsts)]))
}

is_isotonic <- function(map) {
  identical(ncol(map), 2L) && all(map >= 0) && !anyDuplicated(map[, 1])
}

apply_isotonic <- function(map, p) {
  if (nrow(map) == 1) {
    return(0 * p + map[1, 2])
  }
  stats::approx(map[, 1], map[, 2], p, rule = 2)$y
}

fit_temperature <- function(scores, y, weights) {
  least <- least_probability(scores)
  logs <- log(pmax(scores, least))
  logs <- logs - logs[cbind(seq_along(y), core_top_columns(logs))]
  # One made-up row of every class keeps it above 0, as Platt's targets do.
  observed <- sum(weights * logs[cbind(seq_along(y), y)]) + mean(logs)
  weights <- weights + 1 / length(y)
  # The log loss is least where the model expects what was observed.
  excess <- function(log_temperature) {
    odds <- exp(logs / exp(log_temperature))
    ones <- rep(1, ncol(odds))
    observed - sum(weights * ((odds * logs) %*% ones) / (odds %*% ones))
  }
  ends <- log(c(0.1, 100))
  at_ends <- vapply(ends, excess, 0)
  best <- if (at_ends[1] < 0 && at_ends[2] > 0) {
    stats::uniroot(
      excess, ends, f.lower = at_ends[1], f.upper = at_ends[2], tol = 1e-7
    )$root
  }
  list(exp(best %||% ends[1 + (at_ends[1] < 0)]), least)
}

apply_temperature <- function(map, scores) {
  core_softmax(log(pmax(scores, map[[2]])) / map[[1]])
}

calibration_methods <- list(
  platt =
    class_by_class("Platt scaling", fit_sigmoid, is_sigmoid, apply_sigmoid),
  isotonic = class_by_class(
    "isotonic regression", fit_isotonic, is_isotonic, apply_isotonic
  ),
  temperature = list(
    title = "temperature scaling", fit = fit_temperature, size = \(classes) 2,
    is_valid = function(x) is_number(x) && x > 0, apply = apply_temperature
  )
)

# From some of scored_rows(). An unused level keeps its probability of 0.
fit_calibration <- function(method, scored, rows = TRUE) {
  classes <- sort(union(scored$y, which(colSums(scored$scores) > 0)))
  map <- calibration_methods[[method]]$fit(
    scored$scores[rows, classes, drop = FALSE], match(scored$y[rows], classes),
    scored$weights[rows]
  )
  list(method = method, classes = classes, map = map)
}

# `calibration` may be NULL.
calibrated <- function(scores, calibration) {
  if (is.null(calibration)) {
    return(scores)
  }
  classes <- calibration$classes
  scores[, -classes] <- 0
  scores[, classes] <- calibration_methods[[calibration$method]]$apply(
    calibration$map, scores[, classes, drop = FALSE]
  )
  scores
}

is_calibration <- function(calibration, response) {
  classes <- calibration$classes
  method <- calibration_methods[[calibration$method]]
  all(
    is_text(calibration$method), is_text(calibration$basis),
    are_indices(classes, length(response$classes)), length(classes) > 1,
    is.list(calibration$map), length(calibration$map) == method$size(classes),
    vapply(calibration$map, \(x) are_finite(x) && method$is_valid(x), NA)
  )
}
