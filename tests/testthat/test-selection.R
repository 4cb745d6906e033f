test_that("the learner is fitted to the ranker's most important columns", {
  ranker <- random_forest(trees = 20, seed = 1)
  fit <- select_variables(
    mpg ~ ., mtcars,
    learner = linear_model(l2 = 0), ranker = ranker, feature_count = 3
  )
  best <- importance(fit(ranker, mpg ~ ., mtcars))$variable[1:3]
  expect_equal(fit$kept, best)
  expected <- unname(fitted(lm(mtcars$mpg ~ ., mtcars[best])))
  expect_equal(predict(fit, mtcars), expected)
  expect_equal(predict(members(fit)[[1]], mtcars[best]), expected)
  expect_output(print(fit), best[1])
})

test_that("cross-validation of noise is not flattered by the selection", {
  withr::local_seed(1)
  x <- matrix(rnorm(80 * 600), 80, dimnames = list(NULL, paste0("v", 1:600)))
  y <- rep(0:1, 40)
  selecting <- select_variables(
    learner = linear_model(), ranker = random_forest(trees = 300),
    feature_count = 12
  )
  kept <- fit(selecting, x = x, y = y)$kept
  expect_gt(cross_validate(linear_model(), x = x[, kept], y = y)$score, 0.7)
  expect_lt(cross_validate(selecting, x = x, y = y)$score, 0.6)
})

test_that("permutation prefers a useful flag to noise with many values", {
  withr::local_seed(1)
  data <- data.frame(noise = rnorm(400), flag = rep(0:1, 200))
  data$y <- data$flag + rnorm(400)
  kept <- function(...) select_variables(y ~ ., data, ...)$kept
  expect_equal(kept(ranker = random_forest(mtry = 2)), "noise")
  expect_equal(kept(method = "permutation"), "flag")
  expect_refusal(kept(ranker = linear_model()), "argument", "made of trees")
  expect_refusal(
    kept(ranker = cart(), method = "permutation"), "argument", "leave rows out"
  )
  expect_refusal(
    kept(feature_count = 1, feature_fraction = 0.5), "argument", "not both"
  )
})

test_that("a selection knows its training rows by the kept columns", {
  fit <- select_variables(mpg ~ ., mtcars, feature_count = 2, seed = 1)
  expect_message(score(fit, mtcars[c("mpg", fit$kept)]), "flatters")
  expect_message(score(fit, mtcars), "flatters")
})
