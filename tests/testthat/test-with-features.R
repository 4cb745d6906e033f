made_by <- function(model) overview_table(model)$feature

on_line <- function(...) {
  with_features(..., learner = linear_model(l2 = 0), seed = 1)
}

test_that("a line with the right ratio is the line that lm() fits", {
  set.seed(1)
  rows <- data.frame(a = runif(300, 1, 9), b = runif(300, 1, 9), c = rnorm(300))
  rows$y <- rows$a / rows$b + rnorm(300, sd = 0.05)
  model <- on_line(y ~ ., rows, features = "arithmetic", max_features = 1)
  expect_equal(made_by(model), "a / b")
  expect_output(print(model), "a / b +arithmetic")
  new <- rows[1:9, ] + 0.5
  expect_equal(
    predict(model, new), unname(predict(lm(y ~ . + I(a / b), rows), new)),
    tolerance = 1e-6
  )
  expect_true(is.finite(predict(model, data.frame(a = 1, b = 0, c = 0))))
})

test_that("a ratio is made the right way up, and never turns round", {
  for (seed in 1:4) {
    set.seed(seed)
    rows <- data.frame(debt = runif(400, 1, 10), pay = runif(400, 1, 10))
    rows$y <- rows$debt / rows$pay + rnorm(400, sd = 0.1)
    model <- on_line(y ~ ., rows)
    expect_equal(made_by(model)[1], "debt / pay")
    expect_lt(score(model, metric = "rmse")[[1]], 0.12)
  }
  poorer <- data.frame(debt = 5, pay = c(1, 0.5, 0.001, 0, -1))
  expect_false(is.unsorted(round(predict(model, poorer))))
  expect_silent(with_features(y ~ ., rows, learner = learner(lm), seed = 1))
})

test_that("the learner's own folds and loss are those of the score", {
  set.seed(1)
  rows <- data.frame(time = 1:300, x = rnorm(300), y = 1:300 + rnorm(300))
  ahead <- forward_folds(rows$time, 2)
  model <- with_features(y ~ ., rows, learner = gradient_boost(folds = ahead))
  expect_identical(which(is.na(predict(model))), 1:100)
  # A tree predicts at most the last value that it saw.
  expect_gt(score(model, metric = "rmse")[[1]], sqrt(mean((1:100)^2)) - 3)

  tails <- gradient_boost(quantiles = c(0.1, 0.9), rounds = 9)
  wrapped <- with_features(y ~ x, rows, learner = tails, max_features = 0)
  expect_output(print(wrapped), "none were tried")
  expect_equal(
    score(wrapped, rows + 0.5, "pinball"),
    score(fit(tails, y ~ x, rows), rows + 0.5, "pinball")
  )
})

test_that("each kind is made where it is the signal", {
  set.seed(2)
  n <- 1500
  rows <- data.frame(
    day = as.Date("2020-01-01") + sample(900, n, TRUE),
    shop = sample(letters[1:6], n, TRUE), item = sample(LETTERS[1:6], n, TRUE)
  )
  noise <- rnorm(n, sd = 0.2)
  rows$y <- (format(rows$day, "%u") > "5") + noise
  expect_true("day (weekday)" %in% made_by(on_line(y ~ ., rows)))

  cells <- matrix(rnorm(36), 6, dimnames = list(letters[1:6], LETTERS[1:6]))
  rows$y <- cells[cbind(rows$shop, rows$item)] + noise
  model <- on_line(y ~ shop + item, rows)
  expect_match(made_by(model), "(shop by item|item by shop) .mean of y.")
  grid <- expand.grid(shop = letters[1:6], item = LETTERS[1:6])
  expect_lt(max(abs(predict(model, grid) - c(cells))), 0.15)

  rows$price <- 3 * match(rows$shop, letters) + rnorm(n)
  rows$y <- sign(rows$price - ave(rows$price, rows$shop)) + noise
  model <- with_features(
    y ~ price + shop, rows,
    learner = cart(max_depth = 2), features = "group_means", seed = 1
  )
  expect_equal(made_by(model), "price less its mean by shop")
  expect_lt(score(model, metric = "rmse")[[1]], 0.5)

  rows$agent <- sample(sprintf("agent %d", 1:40), n, TRUE)
  rows$y <- rnorm(40)[factor(rows$agent)] + noise
  model <- with_features(
    y ~ agent + price, rows,
    learner = nearest_neighbors(k = 60), features = "target_means", seed = 1
  )
  expect_equal(made_by(model), "agent (mean of y)")
})

test_that("on pure noise its held-out score shows no skill", {
  set.seed(3)
  skill <- replicate(4, {
    rows <- data.frame(
      matrix(runif(1600), 200),
      f = sample(letters, 200, TRUE), g = sample(LETTERS, 200, TRUE),
      y = rnorm(200)
    )
    model <- with_features(y ~ ., rows, learner = linear_model(l2 = 20))
    1 - mean((predict(model) - rows$y)^2) / var(rows$y)
  })
  expect_lt(max(skill), 0.02)
})

test_that("a row's held-out prediction owes nothing to its own response", {
  set.seed(4)
  rows <- data.frame(
    a = sample(letters[1:5], 300, TRUE), b = rnorm(300), c = rnorm(300)
  )
  rows$y <- rows$b * rows$c + (rows$a == "a") * (rows$b > 0) +
    rnorm(300, sd = 0.1)
  before <- predict(on_line(y ~ ., rows))
  rows$y[7] <- 3
  after <- predict(on_line(y ~ ., rows))
  expect_identical(after[7], before[7])
  expect_false(identical(after, before))
})

test_that("explanations speak of the user's own columns", {
  set.seed(5)
  rows <- data.frame(a = rnorm(600), b = rnorm(600), idle = rnorm(600))
  rows$y <- rows$a * rows$b + rnorm(600, sd = 0.1)
  model <- with_features(
    y ~ ., rows, learner = random_forest(trees = 20), seed = 1
  )
  expect_true(any(c("a * b", "b * a") %in% made_by(model)))
  shares <- importance(model)
  expect_setequal(shares$variable, c("a", "b", "idle"))
  expect_equal(sum(shares$importance), 1)
  expect_equal(shares$variable[3], "idle")
  new <- rows[1:5, ]
  values <- shap(model, new, background = rows[1:50, ])
  expect_equal(colnames(values$values), c("a", "b", "idle"))
  expect_equal(
    unname(rowSums(values$values)) + values$baseline, predict(model, new)
  )
  expect_s3_class(partial_dependence(model, rows, "a"), "data.frame")
})

test_that("settings that cannot hold are refused", {
  expect_refusal(
    with_features(features = "crosses "), "argument", "\"crosses\""
  )
  expect_refusal(with_features(max_features = -1), "argument", "`max_features`")
  expect_refusal(with_features(mpg ~ wt + offset(hp), mtcars), "formula", "hp")
  rising <- bagging(learner = gradient_boost(monotone = c(a = 1)))
  expect_refusal(with_features(learner = rising), "argument", "`monotone`")
})
