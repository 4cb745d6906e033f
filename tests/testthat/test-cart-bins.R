# A tree whose response follows the column uses every cut that there is.
cuts_of <- function(x, max_bins) {
  fit <- cart(x = data.frame(x), y = -x, max_bins = max_bins, threads = 2)
  sort(tree_table(fit)$threshold)
}

bin_sizes <- function(x, cuts) tabulate(findInterval(x, cuts) + 1)

midpoints <- function(x) {
  values <- sort(unique(x))
  (values[-1] + values[-length(values)]) / 2
}

test_that("a column with no more values than bins is untouched", {
  withr::local_seed(1)
  for (distinct in c(3, 16, 255, 256, 300)) {
    values <- rexp(distinct)
    x <- c(values, sample(values, 1000, replace = TRUE, prob = values^4))
    expect_equal(cuts_of(x, distinct), midpoints(x))
  }
})

test_that("binned trees on few values still make the best splits", {
  withr::local_seed(2)
  for (criterion in all_criteria) {
    problem <- random_problem(criterion, 50, weighted = TRUE, missing = 0.1)
    expect_best_splits(tree_table(fit_problem(problem, max_bins = 50)), problem)
  }
})

test_that("rare values keep their own bins in a long column", {
  withr::local_seed(3)
  for (n in c(100001, 450000)) {
    x <- sample(c(10, 20, 30), n, replace = TRUE)
    x[c(1, sample(2:(n - 1), 38), n)] <- seq(0.5, 39.5)
    expect_equal(cuts_of(x, 255), midpoints(x))
  }
})

test_that("a few bins are of about equal size", {
  withr::local_seed(4)
  x <- rlnorm(3000, sdlog = 2)
  for (max_bins in c(2, 10, 63)) {
    cuts <- cuts_of(x, max_bins)
    expect_length(cuts, max_bins - 1)
    # A few large bins are cut from a sample, of 128 rows or more for each.
    size <- 3000 / max_bins
    slack <- if (size < 256) 1 else 2 * size / sqrt(128)
    expect_lte(max(abs(bin_sizes(x, cuts) - size)), slack)
    expect_equal(cuts, midpoints(x)[cumsum(bin_sizes(x, cuts))[-max_bins]])
  }
})

test_that("many bins are none of them large, and lose less of the values", {
  withr::local_seed(8)
  x <- rlnorm(3000, sdlog = 2)
  lost <- function(bin) sum((x - ave(x, bin))^2)
  for (max_bins in c(64, 255, 256, 1000)) {
    cuts <- cuts_of(x, max_bins)
    expect_length(cuts, max_bins - 1)
    expect_lte(max(bin_sizes(x, cuts)), 1.5 * 3000 / max_bins + 1)
    by_count <- ceiling(rank(x) * max_bins / 3000)
    expect_lt(lost(findInterval(x, cuts)), lost(by_count) / 100)
  }
})

test_that("a rare code keeps to itself, wherever it lies", {
  withr::local_seed(9)
  cases <- list(
    c(code = -9999, times = 40, rows = 2e4), c(999, 1, 2e4), c(Inf, 3, 2e4),
    c(1e300, 3, 2e4), c(50, 40, 2e4), c(-9999, 2, 4e5)
  )
  for (case in cases) {
    x <- sample(c(rep(case[[1]], case[[2]]), runif(case[[3]], 1, 100)))
    y <- 100 * (x == case[[1]])
    fit <- cart(x = data.frame(x), y = y, max_bins = 255)
    expect_identical(predict(fit, data.frame(x)), y)
  }
})

test_that("a gap between two clusters of values has a cut", {
  withr::local_seed(10)
  x <- c(runif(7013), runif(12987, 1.2, 3))
  expect_equal(sum(findInterval(cuts_of(x, 255), c(1, 1.2)) == 1), 1)
})

test_that("forests and boosters follow a long tail", {
  withr::local_seed(1)
  data <- data.frame(x = rlnorm(20000, 0, 2))
  tail <- c(250, 500, 1000)
  booster <- gradient_boost(rounds = 100, min_leaf = 1)
  for (learner in list(random_forest(trees = 20), booster)) {
    model <- fit(learner, x = data, y = data$x + 0.5, seed = 1)
    expect_lt(max(abs(predict(model, data.frame(x = tail)) / tail - 1)), 0.15)
  }
})

test_that("a long column's bins are of about equal size, even when sorted", {
  withr::local_seed(5)
  x <- sort(rnorm(250000))
  sizes <- bin_sizes(x, cuts_of(x, 20))
  expect_length(sizes, 20)
  expect_lt(max(abs(sizes / 12500 - 1)), 0.05)
})

test_that("a column of mostly zeros keeps its bins", {
  withr::local_seed(6)
  for (others in list(runif(500), -runif(500), rnorm(500))) {
    x <- sample(c(numeric(9500), others))
    sizes <- bin_sizes(x, cuts_of(x, 51))
    expect_length(sizes, 51)
    expect_equal(max(sizes), 9500)
    expect_lte(max(sizes[sizes < 9500]), 20)
  }
})

test_that("a long column of mostly zeros keeps its bins", {
  withr::local_seed(7)
  x <- sample(c(numeric(200000), runif(600)))
  expect_length(cuts_of(x, 255), 254)
})

test_that("max_bins limits neither levels nor the split of missing values", {
  data <- data.frame(x = rep(letters, 3), y = rep(1:26 + 0.5, 3))
  expect_equal(predict(cart(y ~ x, data, max_bins = 2), data), data$y)
  data <- data.frame(x = c(1:4, NA), y = c(2, 2, 4, 4, 9))
  expect_equal(predict(cart(y ~ x, data, max_bins = 2), data), data$y)
})
