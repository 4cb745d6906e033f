# Comparing models, and searching at random.

rows <- contract_rows("regression", 150)
pair <- list(line = linear_model(), tree = cart(max_depth = 2))

test_that("learners are compared by Nadeau and Bengio's corrected t-test", {
  scores <-
    cross_validate(pair, y ~ ., rows, repeats = 2, metric = "mae", seed = 1)
  by_fold <- split(attr(scores, "folds")$score, attr(scores, "folds")$learner)
  plain <- t.test(by_fold$tree - by_fold$line)
  error <- plain$stderr * sqrt(1 + 10 * 30 / 120)
  found <- compare_models(scores, level = 0.9)
  expect_identical(found$model, c("line", "tree"))
  expect_equal(found$difference, c(0, plain$estimate[[1]]))
  expect_equal(found$upr[2] - found$difference[2], qt(0.95, 9) * error)
  expect_equal(found$p_value, c(NA, 2 * pt(-plain$estimate[[1]] / error, 9)))
})

test_that("cross-validated scores refuse what is for fitted models", {
  scores <- cross_validate(pair, y ~ ., rows, seed = 1)
  expect_refusal(compare_models(scores, groups = port), "argument", "`groups`")
  expect_refusal(compare_models(scores, weights = w), "argument", "`weights`")
  expect_refusal(compare_models(scores, positive = 1), "argument", "`positive`")
})

test_that("differences in your own metric are said to be from the first", {
  own <- function(truth, estimate) mean(abs(truth - estimate))
  found <- compare_models(cross_validate(rev(pair), y ~ ., rows, metric = own))
  expect_identical(found$difference[found$model == "tree"], 0)
  expect_mentions(printed(found), "from the first")
})

test_that("fitted models are compared as by a paired t-test", {
  models <- lapply(pair, fit, y ~ ., rows)
  new <- contract_rows("regression", 550)[-(1:150), ]
  errors <- lapply(models, function(model) abs(predict(model, new) - new$y))
  paired <- t.test(errors$tree, errors$line, paired = TRUE)
  found <- compare_models(models, new, "mae", seed = 1)
  expect_equal(found$difference[2], paired$estimate[[1]])
  expect_equal(
    c(found$lwr[2], found$upr[2]), c(paired$conf.int), tolerance = 0.03
  )
  expect_refusal(compare_models(models, rows), "argument", "learnt from")
  forests <- lapply(list(a = 1:75, b = 76:150), function(i) {
    random_forest(y ~ ., rows[i, ], trees = 20)
  })
  expect_refusal(compare_models(forests), "argument", "same rows")
})

test_that("a random search scores its candidates as a grid search would", {
  found <- random_search(cart(), y ~ ., rows, candidates = 15, seed = 1)
  table <- found$candidates
  expect_identical(nrow(table), 15L)
  expect_true(anyNA(table$score))
  done <- table[!is.na(table$score) & !is.na(table$min_leaf), ]
  grid <- grid_search(
    cart(), y ~ ., rows, as.data.frame(done)[c("max_depth", "min_leaf")],
    metric = "rmse", seed = 1
  )
  expect_equal(done$score, grid$candidates$score)
  expect_identical(found$best_settings, grid$best_settings)
  expect_identical(predict(found, rows), predict(grid, rows))
  expect_identical(
    random_search(cart(), y ~ ., rows, candidates = 15, seed = 1, threads = 1),
    found
  )
})

test_that("ranges give whole numbers, fractions and choices as suits each", {
  found <- random_search(
    bagging(bags = 2), y ~ ., rows,
    ranges = list(
      "learner$max_depth" = c(1, 3), sample_fraction = c(0.5, 1),
      replace = c(TRUE, FALSE)
    ),
    candidates = 20, folds = 2, seed = 1
  )$candidates[-1, ]
  expect_setequal(found[["learner$max_depth"]], 1:3)
  expect_setequal(found$replace, c(TRUE, FALSE))
  expect_true(all(found$sample_fraction >= 0.5, found$sample_fraction <= 1))
  expect_gt(length(unique(found$sample_fraction)), 5)
  expect_refusal(
    random_search(cart(), y ~ ., rows, list(depth = 1:2)), "argument",
    "max_depth"
  )
  expect_refusal(
    random_search(learner(lm), y ~ ., rows), "argument", "`ranges`"
  )
})

test_that("every learner has ranges, and keeps the settings it was given", {
  skip_on_cran()
  learners <- list(
    random_forest(trees = 5, mtry = 2), extra_trees(trees = 5), adaboost(),
    gradient_boost(effort = "quick"), gradient_boost(rounds = 5),
    linear_model(),
    nearest_neighbors(), neural_net(epochs = 2), bagging(bags = 2),
    stacking(learners = pair, folds = 2),
    select_variables(learner = cart(), ranker = cart())
  )
  for (learner in learners) {
    found <-
      random_search(learner, y ~ ., rows, candidates = 3, folds = 3, seed = 1)
    expect_s3_class(found, "copse_random_search")
    expect_false(
      any(names(changed_settings(learner)) %in% names(found$candidates))
    )
    expect_identical(
      dim(predict(found, rows, interval = "prediction")), c(150L, 3L)
    )
  }
})

test_that("a time limit ends the search, but the first candidate finishes", {
  found <-
    random_search(gradient_boost(), y ~ ., rows, time_limit = 1e-3, seed = 1)
  expect_identical(nrow(found$candidates), 1L)
  expect_false(found$stopping$out_of_time)
  expect_identical(verb_failures(found, rows), character())
})

test_that("a tuned model keeps the out-of-fold predictions of its settings", {
  tuned <-
    grid_search(linear_model(), y ~ ., rows, list(l2 = c(1, 1e4)), seed = 1)
  folds <- cross_validate(linear_model(l2 = 1), y ~ ., rows, seed = 1)
  expected <- attr(folds, "predictions")
  expect_equal(predict(tuned)[expected$row], expected$prediction)
  new <- contract_rows("regression", 2000)[-(1:150), ]
  bounds <- predict(tuned, new, interval = "prediction", level = 0.8)
  expect_equal(
    mean(new$y > bounds[, 2] & new$y < bounds[, 3]), 0.8, tolerance = 0.1
  )
})

test_that("folds in time keep a gap, and test on a horizon", {
  days <- as.Date("2024-01-01") + rep(0:19, 2)
  spans <- function(folds) {
    unlist(
      lapply(folds, lapply, \(i) range(days[i] - days[1])), use.names = FALSE
    )
  }
  expect_equal(
    spans(
      forward_folds(days, 2, gap = 2, horizon = as.difftime(1, units = "weeks"))
    ),
    c(0, 3, 6, 12, 0, 10, 13, 19)
  )
  expect_equal(spans(forward_folds(days, 1, gap = 3)), c(0, 6, 10, 19))
  expect_refusal(
    forward_folds(days, 3, horizon = 7), "argument", "Fold 1", "train"
  )
  expect_refusal(forward_folds(days, gap = -1), "argument", "`gap`")
})

test_that("compared models are judged alike, whatever their order", {
  cars <- transform(mtcars, w = rep(1:2, 16), g = rep(1:16, 2))
  plain <- random_forest(mpg ~ wt, cars, seed = 1)
  weighted <- random_forest(mpg ~ wt, cars, weights = w, seed = 1)
  expect_error(compare_models(list(a = plain, b = weighted)), "weigh the rows")
  grouped <- random_forest(mpg ~ hp, cars, groups = g, seed = 1)
  expect_equal(
    compare_models(list(a = plain, b = grouped), seed = 1)$upr,
    compare_models(list(b = grouped, a = plain), seed = 1)$upr
  )
  expect_error(
    compare_models(list(a = plain, tree = cart(mpg ~ wt, cars))),
    "`tree` has no held-out"
  )
  manual <- random_forest(factor(am) ~ wt, cars, seed = 1)
  other <- set_threshold(manual, threshold = 0.5, positive = 0)
  expect_error(compare_models(list(a = manual, b = other)), "positive classes")
})
