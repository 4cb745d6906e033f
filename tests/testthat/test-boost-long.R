# What changes in long tables and large factors.

long_rows <- function(n = 20000) {
  rows <- boosting_rows(n)$x
  rows$few <- sample(c(1:3, NA), n, TRUE)
  rows$flag <- rbinom(n, 1, 0.1)
  rows$level <- factor(sample(c(letters[1:9], NA), n, TRUE))
  rows$y <- 3 * rows$V1 * rows$V2 + rows$few %in% 2 + rows$flag +
    rows$level %in% c("a", "c") + stats::rlogis(n)
  rows
}

test_that("rounded gradients choose splits as good as exact ones", {
  withr::local_seed(1)
  rows <- boosting_rows(20000)
  for (y in list(rows$signal, 1e-12 * rows$signal, rows$signal > 2)) {
    model <- gradient_boost(
      x = rows$x, y = y, rounds = 12, learning_rate = 0.3, max_depth = 1,
      min_leaf = 5
    )
    scale <- if (is.logical(y)) plogis else identity
    plain <- plain_boost(
      rows$x, function(score) {
        cbind(scale(score) - y, if (is.logical(y)) dlogis(score) else 1)
      },
      if (is.logical(y)) qlogis(mean(y)) else mean(y), 12, 0.3, 1, 5
    )
    found <- scale(predict(model, rows$x, type = "link"))
    ratio <- mean((found - y)^2) / mean((scale(plain) - y)^2)
    expect_equal(ratio, 1, tolerance = 1e-5)
  }
})

test_that("leaves take exact sums of all their rows, however those are drawn", {
  withr::local_seed(1)
  rows <- long_rows()
  plain <- gradient_boost(y ~ ., rows, rounds = 3, l2 = 3)
  drawn <- knowingly(gradient_boost(
    y ~ ., rows,
    validation = rows, learning_rate = 0.1, effort = "quick", patience = 1
  ))
  expect_lt(drawn$config$gradient_share, 1)
  for (model in list(plain, drawn)) {
    before <- predict(model, rows, members = 2)
    step <- predict(model, rows, members = 3) - before
    leaf <- signif(step, 8)
    sums <- ave(rows$y - before, leaf, FUN = \(x) sum(x) / (length(x) + 3))
    expect_equal(step, 0.1 * sums, tolerance = 1e-10)
  }
})

test_that("long tables give one result by any threads, storage or seed", {
  skip_if_not_installed("Matrix")
  withr::local_seed(1)
  rows <- long_rows()
  x <- data.matrix(rows[names(rows) != "y"])
  boost <- function(x, ...) {
    y <- rows$y > 0
    gradient_boost(x = x, y = y, rounds = 4, max_leaves = 70, ...)$trees
  }
  trees <- boost(x, threads = 1, seed = 1)
  expect_identical(boost(x, threads = 2, seed = 2), trees)
  expect_identical(boost(Matrix::Matrix(x, sparse = TRUE), threads = 2), trees)
})

test_that("rows that are not drawn go the same way with any kernels", {
  withr::local_seed(1)
  rows <- long_rows(12000)
  rows$class <- cut(rows$y, 4)
  for (formula in c(y ~ . - class, class ~ . - y)) {
    boost <- function(threads) {
      model <- gradient_boost(
        formula, rows,
        learning_rate = 0.5, seed = 1, threads = threads
      )
      model[c("trees", "curve", "shapes")]
    }
    expected <- withr::with_options(list(copse.portable = TRUE), boost(1))
    expect_identical(boost(2), expected)
  }
})

test_that("columns that share a byte keep their own histograms", {
  withr::local_seed(1)
  x <- as.data.frame(sapply(c(2, 2, 3, 5, 7, 16, 16), sample, 6000, TRUE))
  y <- c(as.matrix(x) %*% (1 / lengths(lapply(x, unique)))) + rnorm(6000) / 4
  expect_lt(gap_to_plain_boost(x, y, depth = 4), 1e-8)
})

test_that("a factor of thousands of levels costs a plain booster little", {
  withr::local_seed(1)
  rows <- data.frame(x = rnorm(16000), id = factor(sample(2000, 16000, TRUE)))
  effects <- rnorm(2000, sd = 0.3)
  rows$y <- rows$x + effects[rows$id] + rnorm(16000)
  train <- rows[1:12000, ]
  test <- rows[-(1:12000), ]
  test <- test[test$id %in% train$id, ]
  # The best that can be done, knowing the slope and the variances.
  shrunk <- tapply(train$y - train$x, train$id, \(x) sum(x) / (length(x) + 11))
  least <- mean((test$y - test$x - shrunk[test$id])^2)
  model <- gradient_boost(y ~ ., train, rounds = 100)
  expect_lt(mean((predict(model, test) - test$y)^2) / least, 1.06)
})

test_that("drawing by gradient does not fall in step with alternating rows", {
  rows <- data.frame(y = rep(c(TRUE, FALSE), 500))
  rows$x <- rows$y + scatter(1:1000, 2) / 2
  model <-
    knowingly(gradient_boost(y ~ x, rows, validation = rows, effort = "quick"))
  expect_identical(predict(model, rows), rows$y)
})
