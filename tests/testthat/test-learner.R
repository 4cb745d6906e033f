test_that("other packages' arguments are met with ours", {
  ours <- c(
    n_estimators = "trees", ntree = "trees", num.trees = "trees",
    n.trees = "trees", nrounds = "trees", max_features = "mtry",
    min_samples_leaf = "min_leaf", nodesize = "min_split",
    min.node.size = "min_split", max.depth = "max_depth", n_jobs = "threads",
    num_leaves = "max_leaves", random_state = "seed", case.weights = "weights",
    sample.fraction = "sample_fraction", tres = "trees", tree = "trees"
  )
  for (theirs in names(ours)) {
    expect_refusal(
      do.call(random_forest, stats::setNames(list(1), theirs)),
      "argument", theirs, sprintf("Did you mean `%s`?", ours[[theirs]])
    )
  }
  expect_refusal(cart(eta = 0.1), "argument", "`eta`", "`max_depth`")
  expect_refusal(cart(importance = TRUE), "argument", "importance()")
  expect_refusal(cart(mpg ~ ., mtcars, 3), "argument", "no name")
})

test_that("the verbs suggest their arguments, and evaluate no unknown one", {
  model <- cart(mpg ~ ., mtcars)
  expect_refusal(predict(model, data = stop()), "argument", "`newdata`")
  expect_refusal(score(model, newdata = stop()), "argument", "`data`")
  expect_refusal(importance(model, type = stop()), "argument", "`method`")
})

test_that("a learner's settings are checked before there are data", {
  bad <- list(
    trees = 0, trees = 2.5, trees = NA, trees = 1:2, trees = Inf, seed = 2^31,
    threads = 0, task = "clustering", progress = "yes", class_weights = c(1, 2),
    max_depth = -1, replace = NA
  )
  for (i in seq_along(bad)) {
    expect_refusal(do.call(random_forest, bad[i]), "argument", names(bad)[i])
  }
})

test_that("update() gives the learner that the settings would", {
  learner <- random_forest(trees = 5, mtry = 2)
  expect_identical(
    update(learner, trees = 7, mtry = NULL), random_forest(trees = 7)
  )
  expect_identical(update(learner), learner)
  expect_refusal(update(learner, 7), "argument", "no name")
  expect_refusal(update(learner, trees = 1, trees = 2), "argument", "once")
})

test_that("data go to fit(), and settings to update()", {
  expect_refusal(cart(weights = w), "argument", "`weights`", "fit()")
  expect_refusal(update(cart(), groups = id), "argument", "`groups`", "fit()")
  expect_refusal(
    fit(cart(), mpg ~ ., mtcars, prune = 1), "argument", "`prune`", "update("
  )
})

test_that("fit() is the generic of generics, and overrides shared options", {
  expect_identical(fit, generics::fit)
  call <- quote(generics::fit(copse::cart(seed = 1), mpg ~ ., cars, seed = 2))
  expect_identical(
    eval(call, list(cars = mtcars), baseenv()), cart(mpg ~ ., mtcars, seed = 2)
  )
})

test_that("incomplete or mixed data arguments are refused", {
  expect_refusal(cart(mpg ~ .), "argument", "`data`")
  expect_refusal(cart(x = mtcars), "argument", "y = response")
  expect_refusal(cart(mpg ~ ., mtcars, y = 1), "argument", "`y`")
  expect_refusal(cart("mpg ~ .", mtcars), "argument", "`formula`")
  expect_refusal(cart(mpg ~ ., as.list(mtcars)), "argument", "`data`")
  expect_refusal(cart(mpg ~ ., mtcars[0, ]), "response", "no rows")
  expect_refusal(fit(cart()), "argument", "no data")
  expect_one_warning(
    cart(x = mtcars, y = mtcars$mpg), "response_in_predictors", "`mpg`"
  )
})

test_that("weights and groups pass through a user's function", {
  fit_with <- function(...) random_forest(mpg ~ ., mtcars, ..., seed = 1)
  expect_same_scores(
    fit_with(weights = wt, groups = carb), mtcars,
    random_forest(
      mpg ~ . - wt - carb, mtcars,
      weights = mtcars$wt, groups = mtcars$carb, seed = 1
    )
  )
  expect_refusal(fit_with(weights = absent), "argument", "`weights`", "absent")
})

test_that("the default seed is one draw from R's generator", {
  forest <- function(...) predict(random_forest(mpg ~ ., mtcars, ...))
  withr::local_seed(1)
  seeds <- replicate(2, sample.int(.Machine$integer.max, 1))
  set.seed(1)
  expect_identical(forest(), forest(seed = seeds[1]))
  expect_identical(forest(), forest(seed = seeds[2]))
  expect_false(identical(forest(seed = 1), forest(seed = -1)))
})

test_that("a given seed does not start R's generator", {
  withr::local_seed(1)
  rm(".Random.seed", envir = globalenv())
  predict(random_forest(mpg ~ ., mtcars, seed = 1), mtcars)
  expect_false(exists(".Random.seed", globalenv()))
})

test_that("threads come from the argument, the option or the machine", {
  withr::local_options(copse.threads = 1)
  expect_equal(new_run()$threads, 1)
  expect_equal(new_run(2)$threads, 2)
  withr::local_options(copse.threads = "all")
  expect_refusal(cart(mpg ~ ., mtcars), "argument", "copse.threads")
  withr::local_options(copse.threads = NULL)
  expect_equal(new_run()$threads, parallelly::availableCores()[[1]])
})

test_that("a hint tells a count from a share, and lists no long arguments", {
  hints <- function(code, ...) expect_refusal(code, "argument", ...)
  hints(gradient_boost(max_features = 3), "mean `mtry`?")
  hints(gradient_boost(max_features = 0.5), "mean `feature_fraction`?")
  hints(bagging(max_features = 3), "mean `feature_count`?")
  hints(random_forest(max_features = 0.5), "`mtry` is a count")
  share <- 0.8
  hints(random_forest(max_samples = share), "mean `sample_fraction`?")
  hints(update(bagging(), max_samples = 80), "mean `sample_size`?")
  hints(gradient_boost(eval_metric = "auc"), "its own loss", "`score()`")
  hints(gradient_boost(interaction.depth = 3), "`max_leaves`")
  hints(gradient_boost(zzz = 1), "help page")
})
