skip_on_cran()

expect_no_failures <- function(seeds, fuzz, ...) {
  found <- lapply(seeds, function(i) sprintf("%d, %s", i, fuzz(i, ...)))
  testthat::expect_identical(unlist(found), character())
}

test_that("any learner on any table keeps its promises, or refuses clearly", {
  expect_no_failures(1:40, fuzz_fit)
})

test_that("every verb on a damaged model answers, or says that it is damaged", {
  expect_no_failures(1:120, fuzz_damage, model_kinds())
})

test_that("damage that chance seldom finds is named too", {
  kinds <- model_kinds()
  expect_named_damage <- function(kind, path, value) {
    model <- kinds[[kind]]$model
    model[[path]] <- value
    expect_identical(verb_failures(model, kinds[[kind]]$data), character())
    expect_refusal(summary(model), "damaged_model")
  }
  expect_named_damage("boost_chosen", c("config", "max_bins"), 0)
  expect_named_damage("boost_counts", "loss", "poisson")
  expect_named_damage("boost_counts", c("response", "offset", "label"), letters)
  expect_named_damage("cart", "trees", rep(kinds$cart$model$trees, 2))
  expect_named_damage("adaboost", "present", 4L)
  expect_named_damage("adaboost", c("curve", "loss"), 1:100 / 100)
  expect_named_damage("selection", "kept", character())
  expect_named_damage("voting", "member_weights", c(0, 0))
  expect_named_damage("voting", "member_weights", NULL)
  twice <- rep(kinds$bagged_lines$model$member_columns, 2)
  expect_named_damage("bagged_lines", "member_columns", twice)
  expect_named_damage("stack_final", "final", NULL)
  expect_named_damage("neighbors", c("learner", "settings", "k"), NULL)
  expect_named_damage("adaboost", c("learner", "settings", "learner"), list())
  expect_named_damage("adjusted", c("calibration", "map"), list(c(0, 1, 2)))
  expect_named_damage("adjusted", c("calibration", "classes"), 2L)
  expect_named_damage("net", "shape", 1)
  expect_named_damage("columns_forest", c("response", "task"), NULL)
  weightless <- kinds$forest_numbers$model
  weightless$trees$weights[] <- 0
  expect_refusal(tree_table(weightless), "damaged_model")
})
