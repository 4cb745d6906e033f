test_that("multinomial regression matches scikit-learn", {
  model <- linear_model(
    reference_formula("three"), reference_data(),
    l2 = 1, standardize = FALSE
  )
  found <- predict(model, reference_rows(), type = "prob")
  expect_reference_shares(found, "logistic_three", 1e-5)
})

test_that("without a penalty, coefficients are those of lm() and glm()", {
  train <- contract_rows("regression")
  train$flag <- train$count > 2
  train$w <- 0.2 + scatter(1:120, 13)
  expect_equal(
    coef(linear_model(y ~ ., train, l2 = 0, weights = w)),
    coef(lm(y ~ . - w, train, weights = w)),
    tolerance = 1e-7
  )
  train <- contract_rows("binary")
  model <- linear_model(y ~ ., train, l2 = 0)
  peer <- glm(y ~ ., binomial, train)
  expect_equal(coef(model), coef(peer), tolerance = 1e-6)
  expect_equal(
    predict(model, train, type = "link"), unname(predict(peer, train)),
    tolerance = 1e-6
  )
})

test_that("ridge regression solves its normal equations", {
  ridge <- function(x, y, l2, standardize) {
    centred <- scale(x, scale = FALSE)
    units <- if (standardize) colMeans(centred^2) else rep(1, ncol(x))
    slopes <- solve(
      crossprod(centred) + diag(l2 * units), crossprod(centred, y)
    )
    c(mean(y) - colMeans(x) %*% slopes, slopes)
  }
  withr::local_seed(1)
  # The second shape has more columns than rows, too many to factor.
  for (shape in list(c(60, 5), c(20, 300))) {
    x <- matrix(rnorm(prod(shape)), shape[1]) %*% diag(runif(shape[2], 1, 9))
    y <- x[, 1] + rnorm(shape[1])
    for (standardize in c(TRUE, FALSE)) {
      model <- linear_model(x = x, y = y, l2 = 3, standardize = standardize)
      expect_equal(
        unname(coef(model)), ridge(x, y, 3, standardize),
        tolerance = 1e-6
      )
    }
  }
})

test_that("each class's coefficients give its probability", {
  model <- linear_model(Species ~ ., iris)
  odds <- exp(cbind(1, as.matrix(iris[1:4])) %*% coef(model))
  expect_equal(predict(model, iris, type = "prob"), odds / rowSums(odds))
  expect_equal(unname(rowSums(coef(model))), numeric(5))
})

test_that("collinear columns share a slope and keep lm()'s fit", {
  twins <- transform(mtcars, twin = wt, sum = wt + hp)
  model <- expect_silent(
    linear_model(mpg ~ wt + twin + hp + sum, twins, l2 = 0)
  )
  expected <- unname(fitted(lm(mpg ~ wt + hp, mtcars)))
  expect_equal(predict(model, twins), expected, tolerance = 1e-6)
  expect_equal(coef(model)[["wt"]], coef(model)[["twin"]], tolerance = 1e-3)
})

test_that("separable classes give finite coefficients", {
  for (classes in 2:3) {
    data <- data.frame(x = 1:60, y = cut(1:60, classes))
    model <- expect_silent(linear_model(y ~ x, data, l2 = 0))
    expect_true(all(is.finite(coef(model))))
    expect_identical(predict(model, data), data$y)
  }
})

test_that("missing values count as the training mean or commonest level", {
  train <- contract_rows("regression")
  train$port[1:50] <- "Q"
  filled <- train
  train$size[1:9] <- train$port[1:9] <- NA
  filled$size[1:9] <- mean(train$size, na.rm = TRUE)
  expect_equal(
    predict(linear_model(y ~ ., train, l2 = 0), train),
    unname(fitted(lm(y ~ ., filled))),
    tolerance = 1e-7
  )
})

test_that("what a linear model cannot honour is refused", {
  expect_refusal(linear_model(mpg ~ wt - 1, mtcars), "formula", "intercept")
  expect_refusal(linear_model(l2 = -1), "argument", "`l2`")
  expect_refusal(linear_model(lambda = 1), "argument", "`l2`")
  model <- linear_model(mpg ~ wt, mtcars)
  expect_refusal(importance(model), "argument", "data = data")
})
