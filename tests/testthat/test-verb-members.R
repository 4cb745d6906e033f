test_that("members are trees that stand on their own", {
  fit <- random_forest(Species ~ ., iris, trees = 3, sample_size = 40, seed = 1)
  trees <- members(fit)
  expect_length(trees, 3)
  for (i in 1:3) {
    expect_s3_class(trees[[i]], "copse_cart")
    expect_identical(tree_table(trees[[i]]), tree_table(fit, i))
    expect_equal(nobs(trees[[i]]), 40)
    expect_output(print(trees[[i]]), "Decision tree")
    expect_error(predict(trees[[i]]), class = "copse_error_no_held_out")
  }
  expect_identical(members(fit, c(3, 1, 3)), trees[c(3, 1, 3)])
  expect_identical(members(fit, integer()), list())
})

test_that("a single tree is its own only member", {
  tree <- cart(mpg ~ ., mtcars, prune = 1)
  expect_identical(lapply(members(tree), tree_table), list(tree_table(tree)))
})

test_that("members that do not exist are refused", {
  fit <- random_forest(mpg ~ ., mtcars, trees = 3, seed = 1)
  for (which in list(0, 4, -1, 1.5, NA, "1", TRUE, c(1, 9), factor(3), mean)) {
    expect_error(members(fit, which), "which", class = "copse_error_argument")
  }
})
