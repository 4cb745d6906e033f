rows <- contract_rows("binary", 300)
reversed <- transform(rows, y = factor(y, c("yes", "no")))

test_that("the first class as `positive` gives the model of reversed levels", {
  learners <- list(
    gradient_boost(rounds = 5, monotone = c(size = -1)),
    gradient_boost(rounds = 5, loss = function(y, score) {
      list(gradient = (plogis(score) - y) * (1 + 3 * y), hessian = 0.25)
    }),
    bagging(learner = gradient_boost(rounds = 2, monotone = c(size = -1))),
    linear_model()
  )
  for (learner in learners) {
    found <- fit(learner, y ~ ., rows, positive = "no", seed = 1)
    expected <- fit(learner, y ~ ., reversed, seed = 1)
    expect_equal(scores_of(found, rows), scores_of(expected, rows)[, 2:1])
  }
  plain <- glm(y ~ ., binomial, reversed)
  line <- linear_model(y ~ ., rows, l2 = 0, positive = "no")
  expect_equal(coef(line), coef(plain), tolerance = 1e-6)
  expect_equal(
    predict(line, rows, "link"), unname(predict(plain)),
    tolerance = 1e-6
  )
})

test_that("an offset adds to the log odds of the positive class", {
  model <- gradient_boost(
    y ~ sex + offset(size / 9), rows,
    rounds = 2, positive = "no"
  )
  odds <- function(data) qlogis(scores_of(model, data)[, "no"])
  expect_equal(odds(transform(rows, size = size + 9)), odds(rows) + 1)
})

test_that("a threshold's class becomes that of every verb", {
  learners <- list(
    gradient_boost(rounds = 5), linear_model(), adaboost(rounds = 3),
    voting(learners = list(cart(max_depth = 2), cart(max_depth = 3)))
  )
  for (learner in learners) {
    model <- fit(learner, y ~ ., rows[1:200, ])
    turned <- set_threshold(model, data = rows[201:300, ], positive = "no")
    expect_identical(scores_of(turned, rows), scores_of(model, rows))
    expect_equal(
      partial_dependence(turned, rows, "size")$prediction,
      1 - partial_dependence(model, rows, "size")$prediction
    )
    if (learner$name == "linear_model") {
      expect_equal(coef(turned), -coef(model))
      expect_equal(predict(turned, rows, "link"), -predict(model, rows, "link"))
    } else {
      expect_equal(shap(turned, rows)$values, -shap(model, rows)$values)
    }
  }
})

test_that("resampling passes it on, and a member's own is not its sibling's", {
  rising <- gradient_boost(rounds = 5, monotone = c(size = 1))
  falling <- update(rising, monotone = c(size = -1))
  brier <- function(learners, ...) {
    cross_validate(learners, y ~ ., rows, metric = "brier", seed = 1, ...)$score
  }
  expect_equal(brier(falling, positive = "no"), brier(rising))
  both <- list(rising, update(falling, positive = "no"))
  expect_equal(brier(both), rep(brier(rising), 2))
  tuned <- grid_search(falling, y ~ ., rows, list(l2 = 1), positive = "no")
  expect_equal(
    scores_of(tuned, rows), scores_of(fit(rising, y ~ ., rows), rows)
  )
  expect_mentions(printed(tuned), "positive: \"no\"")
  bagged <- bagging(y ~ ., rows, learner = both[[2]], bags = 2)
  expect_mentions(printed(bagged), "positive: \"no\"")
})

test_that("it is for one of two classes", {
  expect_refusal(
    cart(Species ~ ., iris, positive = "setosa"), "argument", "two"
  )
  expect_refusal(cart(mpg ~ ., mtcars, positive = 1), "argument", "regression")
  expect_refusal(cart(positive = 0:1), "argument", "one class")
})

test_that("a changed threshold is used and printed", {
  model <- set_threshold(random_forest(y ~ ., rows, trees = 20, seed = 1))
  model$threshold <- 0.9
  expect_identical(
    predict(model, rows) == "yes", scores_of(model, rows)[, "yes"] >= 0.9
  )
  expect_mentions(printed(model), "at least 0.9, as you set it")
  model$threshold <- 90
  expect_refusal(predict(model, rows), "argument", "`threshold`", "90")
})
