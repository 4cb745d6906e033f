forests <- list(
  random_forest(trees = 100), extra_trees(trees = 100), bagging(bags = 100)
)

test_that("deep trees follow case weights", {
  data <- data.frame(x = scatter(1:1000, 2), y = c(0, 10))
  data <- withr::with_seed(1, transform(data, x = sample(x)))
  weights <- 1 + 1.8 * data$y
  for (forest in forests) {
    model <- fit(forest, y ~ x, data, weights = weights, seed = 1)
    expect_equal(
      mean(predict(model, data)), weighted.mean(data$y, weights),
      tolerance = 0.02
    )
  }
})

test_that("deep trees follow class weights, and keep rows out of the bag", {
  data <- withr::with_seed(1, {
    data.frame(a = runif(2000), b = runif(2000), y = runif(2000) < 0.2)
  })
  new <- transform(data, a = rev(a))
  for (forest in forests) {
    for (weight in c(1, 4, 16)) {
      model <- fit(
        forest, y ~ ., data,
        class_weights = c("TRUE" = weight), seed = 1
      )
      expected <- weight * 0.2 / (weight * 0.2 + 0.8)
      expect_lt(abs(mean(scores_of(model, new)[, 2]) - expected), 0.1)
      if (has_held_out(model)) expect_false(anyNA(predict(model)))
    }
  }
})

test_that("one huge weight does not cost the trees their other rows", {
  rows <- contract_rows("regression", 500)
  weights <- c(1e4, rep(1, 499))
  model <- random_forest(y ~ ., rows, trees = 1, weights = weights)
  expect_equal(tree_table(model)$rows[1], 500)
})

test_that("rows of little weight teach deep trees little", {
  x <- data.frame(x = scatter(1:2000, 2))
  wrong <- scatter(1:2000, 3) < 0.4
  y <- xor(x$x > 0.5, wrong)
  for (forest in forests) {
    model <- fit(forest, x = x, y = y, weights = 1 - 0.99 * wrong, seed = 1)
    expect_gt(mean(predict(model, x) == (x$x > 0.5)), 0.99)
  }
})

test_that("a forest with weights and every row makes the best splits", {
  withr::local_seed(2)
  for (criterion in all_criteria) {
    problem <- random_problem(criterion, 60, weighted = TRUE, missing = 0.1)
    model <- fit_problem(problem,
      model = random_forest, trees = 1, mtry = 4, min_split = 8, replace = FALSE
    )
    problem$forest_rows <- 1:60
    expect_best_splits(tree_table(model), problem,
      min_split = 8, except = c("first_column", "lowest_threshold")
    )
  }
})
