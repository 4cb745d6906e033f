# The noise grows with `noisy`, which has no effect on the mean.
uneven_rows <- function(count) {
  rows <- data.frame(x = runif(count), noisy = runif(count))
  rows$idle <- runif(count)
  rows$y <- 4 * sin(4 * rows$x) + rnorm(count, sd = 0.1 + 2 * rows$noisy^2)
  rows
}

covers <- function(bounds, y) mean(bounds[, "lwr"] <= y & y <= bounds[, "upr"])

test_that("intervals cover, and are narrower than even ones on uneven noise", {
  set.seed(1)
  train <- uneven_rows(3000)
  new <- uneven_rows(4000)
  learners <- list(
    random_forest(trees = 100), gradient_boost(learning_rate = 0.2),
    bagging(learner = cart(min_leaf = 10), bags = 50),
    stacking(learners = list(cart(min_leaf = 40), linear_model()))
  )
  for (learner in learners) {
    model <- fit(learner, y ~ ., train, seed = 1)
    bounds <- predict(model, new, interval = "prediction", level = 0.9)
    expect_identical(bounds[, "fit"], predict(model, new))
    expect_gt(covers(bounds, new$y), 0.88)
    expect_lt(covers(bounds, new$y), 0.93)
    noisy <- new$noisy > 0.75
    expect_gt(covers(bounds[noisy, ], new$y[noisy]), 0.8)
    even <- 2 * quantile(abs(predict(model) - train$y), 0.9)
    expect_lt(mean(bounds[, "upr"] - bounds[, "lwr"]), even)
    expect_identical(
      predict(model, new[7, ], interval = "prediction", level = 0.9),
      bounds[7, , drop = FALSE]
    )
  }
})

test_that("on few rows the bounds are order statistics of the errors", {
  model <- random_forest(mpg ~ ., mtcars, seed = 1)
  errors <- mtcars$mpg - predict(model)
  centre <- predict(model, mtcars)
  reach <- sort(abs(errors))[ceiling(0.8 * 33)]
  expect_equal(
    predict(model, mtcars, interval = "prediction", level = 0.8),
    cbind(fit = centre, lwr = centre - reach, upr = centre + reach)
  )
  expect_refusal(
    predict(model, mtcars, interval = "prediction", level = 0.99),
    "argument", "at least 99 held-out rows, and there are 32"
  )

  line <- linear_model(mpg ~ wt, mtcars[1:13, ])
  aside <- mtcars[14:32, ]
  errors <- sort(aside$mpg - predict(line, aside))
  expect_equal(
    predict(line, mtcars, "quantile", calibration = aside),
    outer(
      predict(line, mtcars),
      c("10%" = errors[2], "50%" = errors[10], "90%" = errors[18]), `+`
    )
  )
})

test_that("calibration rows serve a model that holds nothing out", {
  set.seed(2)
  train <- uneven_rows(500)
  aside <- uneven_rows(2000)
  new <- uneven_rows(4000)
  model <- gradient_boost(y ~ ., train, rounds = 200)
  bounds <- function(...) {
    predict(model, new, interval = "prediction", level = 0.8, ...)
  }
  covered <- covers(bounds(calibration = aside), new$y)
  expect_equal(covered, 0.8, tolerance = 0.04)
  expect_identical(
    bounds(calibration = list(x = aside[1:3], y = aside$y)),
    bounds(calibration = aside)
  )
  expect_refusal(bounds(), "no_held_out", "`calibration`")
  expect_refusal(bounds(calibration = train), "argument", "training rows")
  expect_refusal(bounds(calibration = aside[1:3]), "missing_column", "`y`")
  expect_refusal(bounds(calibration = 0.2), "argument", "data frame")
  expect_one_warning(
    predict(cart(y ~ ., train), new, "quantile", calibration = train[1:99, ]),
    "training_rows"
  )
})

test_that("errors count by their case weights", {
  rows <- data.frame(x = 1:30, y = scatter(1:30, 3), w = rep(c(1, 9), 15))
  rows$y <- rows$y + 100 * (rows$w == 1)
  zeros <- data.frame(x = 1:2, y = 0, w = 1)
  model <- cart(y ~ x, zeros, weights = w, task = "regression")
  bounds <- predict(
    model, rows,
    interval = "prediction", level = 0.8, calibration = rows
  )
  expect_true(all(bounds[, "upr"] <= 1))
  rows$w[1] <- 1000
  expect_refusal(
    predict(model, rows, interval = "prediction", calibration = rows),
    "argument", "by weight they count as 1"
  )
})

test_that("intervals keep the response's type and range", {
  set.seed(3)
  rows <- data.frame(x = runif(200))
  rows$day <- as.Date("2020-01-01") + round(100 * rows$x + rnorm(200))
  rows$count <- rpois(200, 2 * rows$x)
  days <- random_forest(day ~ x, rows, trees = 50)
  bounds <- predict(days, rows, interval = "prediction")
  expect_identical(bounds$fit, predict(days, rows))
  expect_s3_class(bounds$upr, "Date")
  expect_s3_class(predict(days, rows, "quantile")[["90%"]], "Date")
  counts <- gradient_boost(count ~ x, rows, loss = "poisson")
  expect_identical(min(predict(counts, rows, interval = "prediction")), 0)
  expect_identical(
    dim(predict(counts, rows[0, ], interval = "prediction")), c(0L, 3L)
  )
})

test_that("a set has the classes that reach the held-out cut-off", {
  rows <- contract_rows("multiclass", 400)
  model <- random_forest(y ~ ., rows[1:300, ], trees = 100, seed = 1)
  of_truth <- scores_of(model)[cbind(1:300, as.integer(factor(rows$y[1:300])))]
  p <- predict(model, rows[301:400, ], "prob")
  for (level in c(0.3, 0.95)) {
    least <- sort(of_truth, decreasing = TRUE)[ceiling(level * 301)]
    expect_identical(
      predict(model, rows[301:400, ], "set", level = level),
      p >= least | col(p) == max.col(p, "first")
    )
  }
})

test_that("a forest's quantiles are those of the responses in its leaves", {
  set.seed(4)
  rows <- data.frame(side = rep(c("a", "b"), each = 500), w = rexp(1000))
  rows$y <- ifelse(rows$side == "a", rexp(1000) * rows$w, rnorm(1000, 9))
  shares <- c(0.9, 0.1, 0.5)
  for (forest in list(random_forest, extra_trees)) {
    model <- forest(y ~ side, rows, trees = 4000, weights = w, seed = 1)
    found <- predict(model, rows[c(1, 501), ], "quantile", quantiles = shares)
    expect_identical(colnames(found), c("90%", "10%", "50%"))
    for (i in 1:2) {
      own <- rows[rows$side == c("a", "b")[i], ]
      expect_true(all(found[i, ] %in% own$y))
      below <- colSums(own$w * outer(own$y, found[i, ], `<=`)) / sum(own$w)
      expect_lt(max(abs(below - shares)), 0.03)
    }
  }
})

test_that("a forest's quantiles agree with ranger's", {
  skip_if_not_installed("ranger")
  set.seed(5)
  train <- uneven_rows(1500)
  new <- uneven_rows(1500)
  pinball <- function(q) mean((new$y - q) * (0.9 - (new$y < q)))
  peer <- ranger::ranger(y ~ ., train, quantreg = TRUE, num.threads = 2)
  theirs <- predict(peer, new, type = "quantiles", quantiles = 0.9)$predictions
  ours <- predict(random_forest(y ~ ., train), new, "quantile", quantiles = 0.9)
  expect_lt(pinball(ours), 1.05 * pinball(theirs))
})

test_that("requests that do not go together are refused", {
  numbers <- random_forest(mpg ~ ., mtcars, trees = 30)
  classes <- random_forest(Species ~ ., iris, trees = 30)
  refuses <- function(words, ...) {
    expect_refusal(predict(...), "argument", words)
  }
  refuses("classification", numbers, mtcars, "set")
  refuses("\"set\"", classes, iris, interval = "prediction")
  refuses("\"set\"", classes, iris, "quantile")
  refuses("\"prediction\"", numbers, mtcars, interval = "tolerance")
  refuses("`level` needs", numbers, mtcars, level = 0.9)
  refuses("`calibration` needs", numbers, mtcars, calibration = mtcars)
  refuses("0.9", numbers, mtcars, interval = "prediction", level = 90)
  refuses("`members`", numbers, mtcars, interval = "prediction", members = 3)
  refuses("`newdata`", numbers, interval = "prediction")
})
