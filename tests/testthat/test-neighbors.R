# Measures every pair, with factors as indicator columns.
plain_neighbors <- function(train, new, k, standardize, kernel, weights) {
  predictors <- setdiff(names(train), "y")
  points <- function(data) {
    do.call(cbind, lapply(predictors, function(name) {
      known <- train[[name]]
      x <- data[[name]]
      if (is.factor(known)) {
        x[is.na(x)] <- names(which.max(table(known)))
        return(outer(x, levels(known), `==`))
      }
      centre <- mean(known, na.rm = TRUE)
      spread <- sqrt(mean((known - centre)^2, na.rm = TRUE))
      replace(x, is.na(x), centre) / if (standardize) spread else 1
    }))
  }
  known <- t(points(train))
  outcomes <- if (is.factor(train$y)) {
    outer(train$y, levels(train$y), `==`)
  } else {
    cbind(train$y)
  }
  found <- apply(points(new), 1, function(point) {
    distances <- sqrt(colSums((known - point)^2))
    nearest <- order(signif(distances, 10))[seq_len(k)]
    votes <- weights[nearest]
    if (kernel == "distance") {
      exact <- distances[nearest] == 0
      votes <- votes * if (any(exact)) exact else 1 / distances[nearest]
    }
    colSums(votes * outcomes[nearest, , drop = FALSE]) / sum(votes)
  })
  c(if (is.matrix(found)) t(found) else found)
}

test_that("neighbours match a plain search", {
  withr::local_seed(1)
  rows <- function(n) {
    data <- data.frame(
      real = rnorm(n, 1e4, 30), step = sample(0:3, n, TRUE),
      kind = factor(sample(letters[1:3], n, TRUE, 3:1), letters[1:3])
    )
    data[cbind(1:6, 1:3)] <- NA
    data
  }
  cases <- expand.grid(
    k = c(1, 7), standardize = c(TRUE, FALSE), classes = c(TRUE, FALSE),
    kernel = c("uniform", "distance"), stringsAsFactors = FALSE
  )
  for (case in split(cases, seq_len(nrow(cases)))) {
    # More than one block of training rows, and of queries.
    train <- rows(600)
    train$y <- if (case$classes) gl(3, 200)[sample(600)] else rnorm(600)
    new <- rbind(rows(100), train[7:9, 1:3])
    w <- runif(600)
    model <- nearest_neighbors(
      y ~ ., train,
      k = case$k, standardize = case$standardize, kernel = case$kernel,
      weights = w
    )
    expect_equal(
      c(scores_of(model, new)),
      plain_neighbors(train, new, case$k, case$standardize, case$kernel, w)
    )
  }
})

test_that("of rows that are equally near, the earlier are taken", {
  train <- data.frame(x = rep(c(0.1, 0.3), 400), y = 1:800)
  model <- nearest_neighbors(y ~ x, train, k = 3)
  expect_equal(predict(model, data.frame(x = c(0, 1))), c(3, 4))
})

test_that("rows too close for single precision are told apart", {
  train <- data.frame(x = c(0, 1e9 + 1:200), y = 0:200)
  model <- nearest_neighbors(y ~ x, train, k = 1)
  expect_equal(predict(model, train + 0.4), train$y)
})

test_that("with fewer rows than k, all are used", {
  model <- nearest_neighbors(mpg ~ wt, mtcars, k = 100)
  expect_equal(predict(model, mtcars[1, ]), mean(mtcars$mpg))
  expect_refusal(nearest_neighbors(n_neighbors = 3), "argument", "`k`")
})
