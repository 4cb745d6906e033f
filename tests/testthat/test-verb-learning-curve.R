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
