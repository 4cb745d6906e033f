test_that("the class is the most probable one, and the first in a tie", {
  fit <- random_forest(Species ~ Sepal.Width, iris, trees = 2, seed = 1)
  prob <- predict(fit, iris, type = "prob")
  expect_equal(colnames(prob), levels(iris$Species))
  expect_equal(rowSums(prob), rep(1, 150))
  likeliest <- factor(max.col(prob, "first"), 1:3, levels(iris$Species))
  expect_identical(predict(fit, iris), likeliest)
  expect_identical(predict(fit, iris, type = "class"), likeliest)
  expect_identical(predict(fit, iris, type = "link"), prob)

  tied <- data.frame(x = 1, y = factor(c("a", "z"), c("z", "a")))
  expect_identical(predict(cart(y ~ x, tied), tied), tied$y[c(2, 2)])
})

test_that("predictions have the response's own type, for members too", {
  x <- data.frame(x = 1:4)
  responses <- list(
    c(TRUE, FALSE), 0:1, c(1, 0), c("b", "a"), factor(c("b", "a")),
    ordered(c("low", "high"), c("low", "high")), c(2.5, 7)
  )
  for (values in responses) {
    y <- rep(values, each = 2)
    fit <- extra_trees(x = x, y = y, trees = 2, min_split = 2, seed = 1)
    expect_identical(predict(fit, x), y)
    expect_identical(
      predict(fit, x, type = "members"), data.frame(member_1 = y, member_2 = y)
    )
  }
})

test_that("members = k uses the first k members", {
  fit <- random_forest(mpg ~ ., mtcars, trees = 6, seed = 2)
  each <- vapply(members(fit), predict, numeric(32), mtcars)
  for (k in c(1, 4, 6)) {
    first <- each[, seq_len(k), drop = FALSE]
    expect_equal(predict(fit, mtcars, members = k), rowMeans(first))
    columns <- predict(fit, mtcars, type = "members", members = k)
    expect_equal(unname(as.matrix(columns)), first)
  }
})

test_that("predict() refuses types and members that the model lacks", {
  fit <- random_forest(mpg ~ ., mtcars, trees = 3, seed = 1)
  refuses <- function(message, ...) {
    expect_error(predict(fit, ...), message, class = "copse_error_argument")
  }
  refuses("classification", mtcars, type = "prob")
  refuses("classification", mtcars, type = "class")
  refuses("type", mtcars, type = "probs")
  refuses("from 1 to 3", mtcars, members = 4)
  refuses("from 1 to 3", mtcars, members = 0)
  refuses("`newdata` is needed", members = 2)
  refuses("`newdata` is needed", type = "members")
  expect_error(predict(cart(), mtcars), "not been fitted")
})

test_that("a booster of no rounds predicts the constant of least loss", {
  start <- function(..., type = "response") {
    fit <- gradient_boost(..., data = mtcars, rounds = 2)
    unique(predict(fit, mtcars, type, members = 0))
  }
  expect_equal(start(hp ~ wt), mean(mtcars$hp))
  expect_equal(start(hp ~ wt, learner = linear_model()), mean(mtcars$hp))
  expect_equal(start(hp ~ wt, loss = "absolute"), median(mtcars$hp))
  expect_equal(start(am ~ wt, type = "link"), qlogis(mean(mtcars$am)))
  expect_equal(
    c(start(factor(cyl) ~ wt, type = "prob")), c(11, 7, 14) / 32
  )
  expect_refusal(start(hp ~ wt, type = "members"), "argument", "from 1 to 2")
  votes <- adaboost(am ~ wt, mtcars, rounds = 2)
  expect_refusal(predict(votes, mtcars, members = 0), "argument", "from 1 to 2")
})
