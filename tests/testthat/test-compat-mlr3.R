skip_if_not_installed("mlr3", "1.0.0")

test_that("a learner predicts as the copse model does", {
  task <- mlr3::as_task_classif(iris, "Species")
  learner <- mlr3::lrn(
    "classif.copse_random_forest",
    trees = 20, max_depth = Inf, seed = 1, predict_type = "prob"
  )
  expect_refusal(learner$importance(), "argument", "not trained")
  learner$train(task)
  ours <- random_forest(
    x = iris[task$feature_names], y = iris$Species, trees = 20, seed = 1
  )
  expect_equal(learner$predict(task)$prob, predict(ours, iris, type = "prob"))
  expect_equal(learner$oob_error(), mean(predict(ours) != iris$Species))
})

test_that("every learner passes mlr3's autotest", {
  # covr makes its many fits slow.
  skip_on_covr()
  skip_on_cran()
  # Its helpers expect these to be attached.
  outcomes <- callr::r(args = list(mlr3_models), function(models) {
    for (name in c("testthat", "checkmate", "data.table", "mlr3", "copse")) {
      library(name, character.only = TRUE)
    }
    lgr <- asNamespace("lgr")
    lgr$get_logger("mlr3")$set_threshold("warn")
    # Otherwise each encapsulated fit would start a process of its own.
    mirai::daemons(1, .compute = "mlr3_encapsulation")
    folder <- system.file("testthat", package = "mlr3")
    helpers <- new.env(parent = globalenv())
    for (file in list.files(folder, "^helper", full.names = TRUE)) {
      sys.source(file, helpers)
    }
    keys <- c(outer(c("classif", "regr"), models, paste, sep = ".copse_"))
    sapply(keys, function(key) {
      learner <- mlr3::lrn(key)
      helpers$expect_learner(learner)
      result <- helpers$run_autotest(learner)
      if (isTRUE(result)) "passed" else result$error
    })
  })
  expect_equal(unname(outcomes), rep("passed", 8))
})

test_that("resampling keeps the out-of-bag error and the task's class", {
  data <- contract_rows("binary")
  task <- mlr3::as_task_classif(data, "y", positive = "no")
  forest <- mlr3::lrn("classif.copse_random_forest", trees = 20, seed = 1)
  utils::capture.output(
    done <- mlr3::resample(task, forest, mlr3::rsmp("holdout"))
  )
  expect_equal(
    done$aggregate(mlr3::msr("oob_error"))[[1]],
    forest$train(task, done$resampling$train_set(1))$oob_error(),
    tolerance = 0.2
  )
  expect_mentions(printed(forest$model), "positive: \"no\"")
})
