test_that("scores, errors and differences match a plain loop", {
  learners <- list(tree = cart(max_depth = 2), linear = linear_model())
  labels <- rep(1:4, 8)
  w <- 0.2 + scatter(1:32, 13)
  by_fold <- vapply(learners, function(one) {
    vapply(split(1:32, labels), function(test) {
      model <- fit(one, mpg ~ ., mtcars[-test, ], weights = w[-test])
      errors <- predict(model, mtcars[test, ]) - mtcars$mpg[test]
      stats::weighted.mean(abs(errors), w[test])
    }, 0)
  }, numeric(4))
  found <- cross_validate(
    learners, mpg ~ ., mtcars, labels,
    metric = "mae", weights = w
  )
  expect_identical(found$learner, names(learners))
  expect_equal(attr(found, "folds")$score, c(by_fold))
  expect_equal(found$score, unname(colMeans(by_fold)))
  expect_equal(found$std_error, unname(apply(by_fold, 2, sd)) / 2)
  paired <- unname(by_fold - by_fold[, which.min(colMeans(by_fold))])
  expect_equal(found$difference, colMeans(paired))
  expect_equal(found$difference_error, apply(paired, 2, sd) / 2)
})

test_that("learners share folds, and each repeat predicts every row once", {
  found <- cross_validate(
    list(a = random_forest(trees = 3), b = random_forest(trees = 3)),
    Species ~ ., iris,
    folds = 3, repeats = 2, seed = 1
  )
  expect_identical(found$difference_error, c(0, 0))
  predictions <- attr(found, "predictions")
  expect_true(all(with(predictions, table(learner, repetition, row)) == 1))
  expect_identical(predictions$truth, iris$Species[predictions$row])
  right <- with(predictions, tapply(truth == prediction, learner, mean))
  expect_equal(found$score, unname(c(right)))
  expect_false(identical(predictions$row[1:150], predictions$row[151:300]))
})

test_that("threads do not change a comparison", {
  learners <- list(random_forest(trees = 5), linear_model(), learner(lm))
  compare <- function(threads) {
    cross_validate(learners, mpg ~ ., mtcars, seed = 1, threads = threads)
  }
  expect_identical(compare(1), compare(2))
})

test_that("a metric that some folds leave undefined gives a warning", {
  data <- data.frame(x = 1:20, y = 1:20 %in% c(3, 9))
  expect_one_warning(
    cross_validate(cart(), y ~ x, data, metric = "auc", seed = 1),
    "undefined_metric", "`auc`", "3 of 5 folds"
  )
})

test_that("folds too small for a metric give a warning", {
  leave_one_out <- function(metric) {
    cross_validate(cart(), mpg ~ wt, mtcars, folds = 32, metric = metric)
  }
  expect_one_warning(leave_one_out("rmse"), "small_folds", "`rmse`", "1 row")
  expect_silent(leave_one_out("mae"))
})

test_that("the call's class weights replace the learner's, within each fold", {
  root <- cart(max_depth = 0, class_weights = c("1" = 20))
  found <- cross_validate(root, am ~ wt, mtcars, class_weights = "balanced")
  expect_equal(attr(found, "predictions")$prob_1, rep(0.5, 32))
})

test_that("progress rises through the folds", {
  none <- rlang::quo(NULL)
  given <- list(formula = mpg ~ ., data = mtcars, weights = none, groups = none)
  set <- training_set(given, NULL, new_run(1))
  set <- as_user_set(set, NULL, 1, new_run(1))
  seen <- numeric()
  run <- list(threads = 1, report = function(done) seen <<- c(seen, done))
  train_on_folds(
    list(cart(), learner(lm)), c("a", "b"), make_folds(8, set, 1), set, run,
    function(...) TRUE
  )
  expect_false(is.unsorted(seen))
  expect_equal(max(seen), 1)
})

test_that("small ensembles cross-validate above 0.92 on iris", {
  near <- nearest_neighbors(k = 3)
  learners <- list(
    bagged = bagging(
      learner = near, bags = 5, sample_fraction = 0.8, feature_count = 3
    ),
    stacked = stacking(learners = list(linear_model(), near), final = cart())
  )
  accuracies <- vapply(1:5, function(seed) {
    cross_validate(learners, Species ~ ., iris, seed = seed)$score
  }, numeric(2))
  expect_gt(min(rowMeans(accuracies)), 0.92)
})
