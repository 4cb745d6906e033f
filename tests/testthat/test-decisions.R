# Metrics for decisions, and the tables that are made of them.

train <- contract_rows("binary", 200)
test <- contract_rows("binary", 500)[201:500, ]
model <- linear_model(y ~ ., train)
chance <- predict(model, test, "prob")[, "yes"]
is_yes <- test$y == "yes"

test_that("metrics of two classes follow from the four counts", {
  said <- chance > 0.5
  tp <- sum(said & is_yes)
  fp <- sum(said & !is_yes)
  fn <- sum(!said & is_yes)
  tn <- sum(!said & !is_yes)
  by_chance <- mean(said) * mean(is_yes) + mean(!said) * mean(!is_yes)
  ranked <- is_yes[order(-chance)]
  expected <- c(
    precision = tp / (tp + fp), recall = tp / (tp + fn),
    specificity = tn / (tn + fp), mcc = cor(said, is_yes),
    kappa = (mean(said == is_yes) - by_chance) / (1 - by_chance),
    pr_auc = mean((cumsum(ranked) / seq_along(ranked))[ranked]),
    ks = ks.test(chance[is_yes], chance[!is_yes])$statistic[[1]]
  )
  expect_equal(score(model, test, names(expected)), expected)
  expect_equal(
    score(model, test, "recall", positive = "no")[[1]],
    expected[["specificity"]]
  )
})

test_that("weighted metrics are yardstick's, for any number of classes", {
  skip_if_not_installed("yardstick")
  for (task in class_tasks) {
    rows <- contract_rows(task, 300)
    fitted <- cart(y ~ ., rows[1:100, ], min_leaf = 8)
    rows <- rows[-(1:100), ]
    w <- 1 + rows$count
    theirs <- function(fn, estimate = predict(fitted, rows), ...) {
      fn(rows$y, estimate, case_weights = w, event_level = "second", ...)
    }
    chances <- predict(fitted, rows, "prob")
    expected <- c(
      precision = theirs(yardstick::precision_vec),
      recall = theirs(yardstick::recall_vec),
      specificity = theirs(yardstick::spec_vec),
      mcc = theirs(yardstick::mcc_vec), kappa = theirs(yardstick::kap_vec),
      pr_auc = theirs(
        yardstick::average_precision_vec,
        if (task == "binary") chances[, 2] else chances
      )
    )
    expect_equal(score(fitted, rows, names(expected), weights = w), expected)
  }
  line <- linear_model(mpg ~ wt, mtcars[1:16, ])
  cars <- mtcars[17:32, ]
  expect_equal(
    score(line, cars, "mape")[[1]],
    yardstick::mape_vec(cars$mpg, predict(line, cars))
  )
})

test_that("metrics see intervals and quantiles", {
  rows <- contract_rows("regression", 400)
  new <- rows[201:400, ]
  forest <- random_forest(y ~ ., rows[1:200, ], trees = 50, seed = 1)
  within <- function(bounds) mean(bounds[, 1] <= new$y & new$y <= bounds[, 2])
  own <- list(
    "coverage",
    width = function(truth, interval, level = 0.5) {
      mean(interval[, "upr"] - interval[, "lwr"])
    },
    below = function(truth, quantiles, probs = 0.2) mean(truth < quantiles)
  )
  half <- predict(forest, new, interval = "prediction", level = 0.5)
  expect_equal(score(forest, new, own), c(
    coverage = within(predict(forest, new, interval = "prediction")[, -1]),
    width = mean(half[, "upr"] - half[, "lwr"]),
    below = mean(new$y < predict(forest, new, "quantile", quantiles = 0.2))
  ))
  band <-
    gradient_boost(y ~ ., rows[1:200, ], rounds = 9, quantiles = c(0.1, 0.9))
  expect_equal(
    score(band, new, "coverage")[[1]], within(predict(band, new, "quantile"))
  )
  folds <- cross_validate(
    random_forest(trees = 50), y ~ ., rows,
    metric = "coverage", seed = 1
  )
  expect_equal(folds$score, 0.95, tolerance = 0.04)
  expect_refusal(score(forest, metric = "coverage"), "no_held_out", "new")
})

test_that("a subgroup's score is that of its rows, within its limits", {
  test$port[1:9] <- NA
  found <- knowingly(
    suppressWarnings(score(model, test, by = port, level = 0.9, seed = 1))
  )
  expect_identical(as.character(found$port), c("S", "C", "Q", NA))
  own <- test[which(test$port == "C"), ]
  accuracy <- score(model, own)[[1]]
  expect_equal(found$score[2], accuracy)
  expect_identical(found$rows[2], nrow(own))
  error <- sqrt(accuracy * (1 - accuracy) / nrow(own))
  expect_equal(
    (found$upr - found$lwr)[2], 2 * qnorm(0.95) * error, tolerance = 0.15
  )
})

test_that("limits resample whole groups", {
  width <- function(...) {
    found <- score(model, ..., metric = "brier", level = 0.9, seed = 1)
    found$upr - found$lwr
  }
  copies <- rep(1:300, 4)
  expect_equal(width(test[copies, ], groups = copies), width(test))
  expect_equal(width(test[copies, ]) / width(test), 0.5, tolerance = 0.15)
})

test_that("`held_out = FALSE` gives the training error", {
  forest <- random_forest(y ~ ., train, trees = 20, seed = 1)
  expect_equal(
    expect_silent(score(forest, train, held_out = FALSE))[[1]],
    mean(predict(forest, train) == train$y)
  )
})

test_that("a fixed threshold needs no held-out rows", {
  wary <- set_threshold(model, threshold = 0.08)
  expect_identical(predict(wary, test) == "yes", unname(chance >= 0.08))
  expect_identical(verb_failures(wary, train), character())
  expect_refusal(set_threshold(model, threshold = 8), "argument", "probability")
  expect_refusal(
    set_threshold(model, "f1", threshold = 0.1), "argument", "fixed"
  )
})

test_that("gains and calibration are those of each tenth of the rows", {
  tenth <- ceiling(rank(-chance) / 30)
  gains <- gains_table(model, test)
  expect_equal(
    gains$gain, unname(cumsum(tapply(is_yes, tenth, sum))) / sum(is_yes)
  )
  expect_equal(gains$lift[1], mean(is_yes[tenth == 1]) / mean(is_yes))
  bands <- calibration_table(model, test)
  expect_equal(bands$predicted, rev(c(unname(tapply(chance, tenth, mean)))))
  wilson <- prop.test(sum(is_yes[tenth == 5]), 30, correct = FALSE)$conf.int
  expect_equal(c(bands$lwr[6], bands$upr[6]), c(wilson))

  line <- linear_model(mpg ~ wt, mtcars[1:16, ])
  whole <- calibration_table(line, mtcars[17:32, ], bands = 1)
  expect_equal(c(whole$lwr, whole$upr), c(t.test(mtcars$mpg[17:32])$conf.int))
  stump <- cart(y ~ ., train, max_depth = 1)
  expect_identical(nrow(gains_table(stump, test)), 2L)
})

test_that("reasons are a row's largest SHAP values", {
  explained <-
    shap(random_forest(y ~ ., train, trees = 9, seed = 1), test[1:20, ])
  found <- reasons(explained, top = 2)
  values <- explained$values[7, ]
  own <- found[found$row == 7, ]
  expect_identical(own$variable, names(sort(-abs(values)))[1:2])
  expect_identical(own$shap, unname(values[own$variable]))
  expect_identical(own$value, unname(vapply(test[7, own$variable], format, "")))
  raising <- reasons(explained, Inf, direction = "raises")
  expect_identical(nrow(raising), sum(explained$values > 0))
  flowers <- shap(cart(Species ~ ., iris), iris[c(1, 101), ])
  expect_identical(unique(reasons(flowers)$class), c("setosa", "virginica"))
})

rare <- function(n) {
  x <- stats::rnorm(n)
  data.frame(x, y = factor(stats::runif(n) < stats::plogis(x - 3.5)))
}

test_that("sets by class cover a rare class", {
  set.seed(1)
  fitted <- linear_model(y ~ x, rare(2000))
  aside <- rare(20000)
  new <- rare(20000)
  covered <- function(by_class) {
    sets <- predict(
      fitted, new, "set",
      level = 0.9, calibration = aside, by_class = by_class
    )
    c(
      tapply(sets[cbind(seq_len(20000), new$y)], new$y, mean), use.names = FALSE
    )
  }
  expect_lt(covered(FALSE)[2], 0.1)
  expect_equal(covered(TRUE)[2], 0.9, tolerance = 0.04)
  expect_gte(covered(TRUE)[1], 0.89)
  few <- expect_one_warning(
    predict(fitted, new, "set", calibration = aside[1:200, ], by_class = TRUE),
    "small_class", "TRUE"
  )
  expect_true(all(few[, "TRUE"]))
})

test_that("with a rare class, printing and searches leave accuracy aside", {
  set.seed(1)
  rows <- rare(600)
  tuned <- grid_search(cart(), y ~ x, rows, list(max_depth = 0:1), seed = 1)
  expect_identical(unique(tuned$candidates$metric), "auc")
  expect_identical(tuned$best_settings$max_depth, 1L)
  expect_mentions(printed(tuned), c("AUC", "accuracy says little"))
})

test_that("one row or group gives no limits", {
  fit <- random_forest(mpg ~ wt, mtcars, seed = 1)
  found <- score(fit, mtcars, "rmse", by = cyl, groups = cyl, level = 0.9)
  expect_identical(found$lwr, rep(NA_real_, 3))
})

test_that("a metric's argument with a default is its own", {
  spread <- function(truth, estimate, quantiles = c(0.1, 0.9)) sum(quantiles)
  fit <- random_forest(mpg ~ wt, mtcars, seed = 1)
  expect_equal(unname(score(fit, metric = spread)), 1)
})
