rows <- withr::with_seed(1, {
  data.frame(a = runif(90), b = runif(90), y = rnorm(90), w = runif(90, 1, 5))
})
seen <- rows[1:60, ]
unseen <- rows[61:90, ]
forest <- random_forest(y ~ a + b, seen, trees = 40, seed = 1)

mae_of <- function(prediction, truth, weights = rep(1, length(truth))) {
  c(mae = weighted.mean(abs(prediction - truth), weights))
}

expect_announced_score <- function(fit, data, expected, message, ...) {
  expect_message(
    expect_equal(score(fit, data, "mae", ...), expected), message,
    class = "copse_message_training_rows"
  )
}

test_that("without data, the score is out of bag", {
  expect_equal(score(forest, metric = "mae"), mae_of(predict(forest), seen$y))
})

test_that("new rows are scored as given, in silence", {
  found <- expect_silent(score(forest, unseen, "mae"))
  expect_equal(found, mae_of(predict(forest, unseen), unseen$y))
})

test_that("training rows are recognized in any order, and in part", {
  for (chosen in list(1:60, 60:1, c(17, 3, 40), 9)) {
    expected <- mae_of(predict(forest)[chosen], seen$y[chosen])
    expect_announced_score(forest, seen[chosen, 4:1], expected, "out-of-bag")
    expect_announced_score(forest, seen[chosen, 1:2], expected, "out-of-bag")
  }
})

test_that("all the training rows are held out even among new ones", {
  expected <- mae_of(c(predict(forest), predict(forest, unseen)), rows$y)
  expect_announced_score(forest, rows[90:1, ], expected, "60 .* among 90")
})

test_that("a few training rows among new ones are reported, not held out", {
  mixed <- rows[56:90, ]
  expected <- mae_of(predict(forest, mixed), mixed$y)
  expect_announced_score(forest, mixed, expected, "5 of them equal training")
})

test_that("each copy of a duplicated row keeps its own prediction", {
  twice <- rbind(seen, seen)
  fit <- knowingly(random_forest(y ~ a + b, twice, trees = 40, seed = 2))
  expected <- mae_of(predict(fit), twice$y)
  expect_announced_score(fit, twice[120:1, ], expected, "120 training rows")
})

test_that("a model with nothing held out says that it is flattered", {
  tree <- cart(y ~ a + b, seen)
  expect_announced_score(tree, seen[60:1, ], c(mae = 0), "flatters")
})

test_that("scores use the fit's weights unless others are given", {
  fit <- random_forest(y ~ a + b, seen, weights = w, trees = 40, seed = 3)
  held_out <- mae_of(predict(fit), seen$y, seen$w)
  expect_equal(score(fit, metric = "mae"), held_out)
  expect_announced_score(fit, seen[60:1, 1:3], held_out, "out-of-bag")

  on_unseen <- function(...) mae_of(predict(fit, unseen), unseen$y, ...)
  expect_equal(score(fit, unseen, "mae"), on_unseen(unseen$w))
  expect_equal(score(fit, unseen[1:3], "mae"), on_unseen())
  expect_equal(score(fit, unseen, "mae", weights = a), on_unseen(unseen$a))
})

test_that("a column of weights covers training rows and new rows alike", {
  fit <- random_forest(y ~ a + b, seen, weights = w, trees = 40, seed = 3)
  expected <- mae_of(c(predict(fit), predict(fit, unseen)), rows$y, rows$w)
  expect_announced_score(fit, rows, expected, "among 90")
})

test_that("score() refuses what it cannot judge", {
  expect_error(score(forest, unseen[1:2]), "lacks the response")
  expect_error(score(forest, y = seen$y), "describe `data`")
  expect_error(score(forest, weights = seen$w), "describe `data`")
  expect_error(score(random_forest()), "not been fitted")
})

test_that("new rows beside weighted training rows need weights of their own", {
  fit <- random_forest(mpg ~ ., mtcars[1:20, ], weights = 1:20, seed = 1)
  expect_error(score(fit, mtcars), "weights", class = "copse_error_argument")
})

test_that("new rows that equal training rows by chance are scored as new", {
  rows <- contract_rows("binary", 400)
  fit <- random_forest(y ~ sex + port, rows[1:300, ], trees = 20, seed = 1)
  new <- rows[301:400, ]
  expected <- c(accuracy = mean(predict(fit, new) == new$y))
  expect_equal(expect_silent(score(fit, new)), expected)
  expect_message(score(fit, rows[300:1, ]), "300 training rows")
})

test_that("new rows are not taken for training rows of weight 0", {
  train <- transform(mtcars, mpg = replace(mpg, 1:5, NA))
  fit <- suppressWarnings(random_forest(mpg ~ ., train, weights = 1:32))
  expect_refusal(score(fit, mtcars), "argument", "`weights`")
})

test_that("a metric may take the probabilities alone", {
  fit <- random_forest(am ~ wt, mtcars, trees = 50, seed = 1)
  mean_chance <- function(truth, prob) mean(prob[, "1"])
  expected <- mean(predict(fit, type = "prob")[, "1"])
  expect_equal(score(fit, metric = mean_chance), c(metric = expected))
})

test_that("the verbs of stats that do not apply say what does", {
  fit <- cart(mpg ~ wt, mtcars)
  expect_refusal(coef(fit), "argument", "importance()")
  expect_refusal(fitted(fit), "argument", "predict(")
  expect_refusal(residuals(fit), "argument", "predict(")
  expect_refusal(update(fit, max_depth = 1), "argument", "$learner")
})
