# Whether importance_test() and confidence intervals hold their levels, in
# simulations where the truth is known.

packages <- character()

# `linear`, `curved` and `weak` matter, as do `a` and `b` through their product.
# `proxy` goes with `linear`. The rest are noise, of which `twin` and `triplet`
# go with `noise`.
simulated_rows <- function(n) {
  draw <- function(like = 0) {
    0.9 * like + stats::rnorm(n) * sqrt(1 - 0.81 * any(like != 0))
  }
  d <- data.frame(
    linear = draw(), curved = draw(), weak = draw(), a = draw(), b = draw(),
    noise = draw(), flag = stats::runif(n) < 0.1,
    levels_50 = factor(sample(50, n, replace = TRUE))
  )
  d[c("proxy", "twin", "triplet")] <-
    lapply(d[c("linear", "noise", "noise")], draw)
  d$mean <- d$linear + abs(d$curved) + 0.3 * d$weak + 0.7 * d$a * d$b
  d$y <- d$mean + stats::rnorm(n)
  d
}

rejections <- function(learner, rows, runs, conditional = FALSE) {
  rowMeans(replicate(runs, {
    d <- simulated_rows(rows)
    d$mean <- NULL
    model <- copse::fit(learner, y ~ ., d, threads = threads)
    found <- copse::importance_test(
      model, d, conditional = conditional, threads = threads
    )
    stats::setNames(
      found$p_value, found$variable
    )[setdiff(names(d), "y")] < 0.05
  }))
}

# The share of 90% intervals that cover the mean of all fits, and the true mean.
coverages <- function(learner, rows, runs = 60) {
  new <- simulated_rows(100)
  fits <- replicate(runs, predict(
    copse::fit(learner, y ~ . - mean, simulated_rows(rows), threads = threads),
    new, interval = "confidence", level = 0.9, threads = threads
  ))
  covers <- function(x) mean(fits[, "lwr", ] <= x & x <= fits[, "upr", ])
  c(mean_fit = covers(rowMeans(fits[, "fit", ])), true_mean = covers(new$mean))
}

run <- function(settings) {
  set.seed(1)
  forest <- copse::random_forest(trees = 100)
  found <- suppressWarnings(list(
    "test: forest of 100 rows" = rejections(forest, 100, 300),
    "test: forest of 500 rows" = rejections(forest, 500, 300),
    "test: booster of 500 rows" =
      rejections(copse::gradient_boost(rounds = 50, max_leaves = 8), 500, 300),
    "test: conditional forest of 500 rows" = rejections(forest, 500, 60, TRUE),
    "interval: forest of 200 rows" = coverages(copse::random_forest(), 200),
    "interval: forest of 2000 rows" = coverages(
      copse::random_forest(), 2000, 30
    ),
    "interval: extra trees of 500 rows" = coverages(copse::extra_trees(), 500),
    "interval: bagged lines of 500 rows" =
      coverages(copse::bagging(learner = copse::linear_model()), 500, 30)
  ), "copse_warning_unseen_level")
  data.frame(
    case = rep(names(found), lengths(found)),
    of = unlist(lapply(found, names), use.names = FALSE),
    share = unlist(found, use.names = FALSE)
  )
}
