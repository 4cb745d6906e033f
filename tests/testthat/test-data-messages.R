train <- contract_rows("binary")
model <- cart(y ~ ., train)

test_that("messages about training data read well", {
  expect_snapshot(error = TRUE, {
    cart(Y ~ ., train)
    cart(y ~ size * count, train)
    cart(y ~ rank(size), train)
    cart(y ~ ., train[train$y == "no", ])
    cart(y ~ ., train, weights = count - 1)
    cart(train[1:4], train$y)
    cart(x = train[1:4], y = 1:3)
  })
  train$y[1:2] <- NA
  train$count[5] <- "?"
  train$sex[5] <- "Male"
  expect_snapshot(model <- cart(y ~ ., train))
})

test_that("messages about new data read well", {
  new <- contract_new_rows()
  expect_snapshot(error = TRUE, {
    predict(model, stats::setNames(new, c("Size", "count", "sex", "port")))
    predict(model, transform(new, size = "1,5"))
    predict(model)
  })
  new$sex[1:3] <- c("other", "Male ", "Male ")
  new$size[1] <- NA
  expect_snapshot(found <- predict(model, new))
})

test_that("messages about arguments read well", {
  expect_snapshot(error = TRUE, {
    random_forest(n_estimators = 10)
    random_forest(trees = 1e9)
    cart(criterion = "ginni")
    fit(cart(), y ~ ., train, max_depth = 2)
  })
})

test_that("braces and percent signs in names and labels stay text", {
  odd <- "{stop()} %s %d"
  data <- stats::setNames(data.frame(c("a", "b"), 2:3), c(odd, "y"))
  model <- cart(y ~ ., data)
  expect_refusal(predict(model, train), "missing_column", odd)
  data[[1]] <- c("a", "{x} 5%")
  expect_one_warning(predict(model, data), "unseen_level", odd, "{x} 5%")
})
