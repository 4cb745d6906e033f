rows <- contract_rows("binary", 120)
pair <- list(tree = cart(max_depth = 2), line = linear_model())
tuned <- grid_search(
  stacking(learners = pair), y ~ ., rows,
  grid = list(folds = 2:3), folds = 2, seed = 1
)
calibrated <- calibrate_probabilities(tuned)
decided <- set_threshold(calibrated, "f1")

test_that("wrappers keep the model that they wrap, whole", {
  expect_identical(decided$inner, calibrated)
  expect_identical(calibrated$inner, tuned)
  best <- stacking(learners = pair, folds = tuned$best_settings$folds)
  expect_identical(
    predict(tuned$inner, rows, "prob"),
    predict(fit(best, y ~ ., rows, seed = 1), rows, "prob")
  )
})

test_that("a wrapped model keeps its classes and its documented elements", {
  for (class in c("copse_grid_search", "copse_stacking", "copse_model")) {
    expect_s3_class(decided, class)
  }
  for (name in c("learner", "member_weights", "best_settings", "candidates")) {
    expect_false(is.null(tuned[[name]]))
    expect_identical(decided[name], setNames(list(tuned[[name]]), name))
  }
  expect_identical(decided$reliability, calibrated$reliability)
})

test_that("adjusting again replaces the adjustment", {
  expect_identical(set_threshold(decided, "f1"), decided)
  expect_identical(calibrate_probabilities(calibrated), calibrated)
})

test_that("an element that is edited through a wrapper takes effect", {
  tuned$member_weights <- c(1, 0)
  expect_equal(
    predict(tuned, rows, "prob"), predict(members(tuned)$tree, rows, "prob")
  )
  decided$threshold <- 0.9
  expect_identical(
    predict(decided, rows) == "yes", predict(decided, rows, "prob")[, 2] >= 0.9
  )
})
