# The core reads a table that outgrows the processor's cache in other ways.

large_table <- function(rows, columns) {
  x <- data.frame(matrix(sample(50, rows * columns, TRUE), rows))
  last <- x[[columns]]
  cbind(x, y = x$X1 * (last > 20) + sqrt(x$X2 * last) + stats::rnorm(rows))
}

rpart_predictions <- function(data) {
  unname(predict(rpart::rpart(y ~ ., data,
    cp = 0, maxdepth = 5, minsplit = 40, minbucket = 20,
    xval = 0, maxcompete = 0, maxsurrogate = 0
  )))
}

test_that("trees of a long or a wide table are rpart's", {
  skip_if_not_installed("rpart")
  withr::local_seed(1)
  for (data in list(large_table(1.2e5, 10), large_table(8000, 140))) {
    expected <- rpart_predictions(data)
    tree <- cart(y ~ ., data, max_depth = 5, min_leaf = 20)
    expect_equal(predict(tree, data), expected)
    booster <- gradient_boost(y ~ ., data,
      rounds = 1, learning_rate = 1, max_depth = 5, min_leaf = 20, l2 = 0
    )
    expect_equal(predict(booster, data), expected, tolerance = 1e-6)
  }
})
