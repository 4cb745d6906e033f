mean_loss <- function(scores, problem) {
  losses <- rowSums((scores - outcome_matrix(problem$y))^2)
  weighted.mean(losses, problem$w, na.rm = TRUE)
}

test_that("on new rows, the loss is that of the first k members", {
  withr::local_seed(1)
  for (criterion in c("gini", "squared_error")) {
    problem <- random_problem(criterion, 700, weighted = TRUE, missing = 0.1)
    new <- problem_rows(problem, 101:700)
    fit <- fit_problem(
      problem_rows(problem, 1:100),
      model = random_forest, trees = 12
    )
    expected <- vapply(1:12, function(k) {
      mean_loss(predict(fit, new$x, type = "link", members = k), new)
    }, 0)
    curve <- learning_curve(fit, new$x, y = new$y, weights = new$w)
    expect_s3_class(curve, c("copse_learning_curve", "data.frame"))
    expect_equal(curve$member, 1:12)
    expect_equal(curve$loss, expected)
  }
})

test_that("on training rows, the loss is out of bag so far", {
  withr::local_seed(2)
  left_out <- drawn_counts(50, trees = 6, seed = 2) == 0
  for (criterion in c("gini", "squared_error")) {
    problem <- random_problem(criterion, 50, weighted = TRUE)
    fit <- fit_problem(problem, model = random_forest, trees = 6, seed = 2)
    expected <- vapply(1:6, function(k) {
      used <- left_out[, seq_len(k), drop = FALSE]
      mean_loss(mean_of_members(fit, problem$x, used), problem)
    }, 0)
    expect_equal(learning_curve(fit)$loss, expected)
    reversed <- problem_rows(problem, 50:1)
    expect_equal(learning_curve(fit, reversed$x, y = reversed$y)$loss, expected)
  }
})

test_that("a single tree has a curve of one point", {
  fit <- cart(mpg ~ ., mtcars, max_depth = 1)
  expect_equal(
    learning_curve(fit, mtcars)$loss,
    mean((predict(fit, mtcars) - mtcars$mpg)^2)
  )
})

test_that("a curve follows a metric, on held-out or training rows", {
  fit <- random_forest(mpg ~ ., mtcars, trees = 12, seed = 1)
  rmse <- function(predicted) {
    sqrt(mean((mtcars$mpg - predicted)^2, na.rm = TRUE))
  }
  expect_equal(
    learning_curve(fit, mtcars, metric = "rmse", held_out = FALSE)$loss,
    vapply(1:12, \(k) rmse(predict(fit, mtcars, members = k)), 0)
  )
  expect_equal(
    learning_curve(fit, mtcars, metric = "rmse")$loss[12], rmse(predict(fit))
  )
  expect_refusal(learning_curve(fit, metric = "rmse"), "argument", "`data`")
  expect_refusal(
    learning_curve(fit, mtcars, metric = c("rmse", "mae")), "argument"
  )
})

test_that("the error rate can be followed, and calibration leaves a curve be", {
  fit <- random_forest(Species ~ ., iris, trees = 30, seed = 1)
  expect_equal(
    learning_curve(fit, iris, metric = "error_rate")$loss[30],
    mean(predict(fit) != iris$Species)
  )
  expect_equal(
    learning_curve(calibrate_probabilities(fit), iris, metric = "brier")$loss,
    learning_curve(fit, iris)$loss
  )
})

test_that("curves are plotted together only if they measure the same", {
  fit <- gradient_boost(mpg ~ ., mtcars, rounds = 5)
  rmse <- learning_curve(fit, mtcars, metric = "rmse")
  chart <- chart_of(rmse, with = list(a = rmse, b = rmse[1:2, ]))
  expect_identical(chart$key$labels, c("a", "b"))
  expect_refusal(chart_of(rmse, with = learning_curve(fit, mtcars)), "argument")
  boost <- adaboost(Species ~ ., iris[c(TRUE, FALSE), ], rounds = 5)
  expect_length(chart_of(learning_curve(boost))$key$labels, 2)
  expect_length(
    chart_of(learning_curve(boost, iris[c(FALSE, TRUE), ]))$key$labels, 1
  )
})

test_that("a key counts a curve's rows in full, and a mark names the best", {
  fit <- bagging(mag ~ ., quakes[1:50, ], bags = 3, seed = 1)
  new <- learning_curve(fit, quakes[rep(51:100, 24), ])
  expect_identical(
    chart_of(learning_curve(fit), with = new)$key$labels[2],
    "On the 1,200 rows given"
  )
  boost <- gradient_boost(mpg ~ ., mtcars, rounds = 500, folds = 3, seed = 1)
  best <- which.min(learning_curve(boost)$loss)
  expect_named(chart_of(boost)$marks, paste("Best at", best))
})
