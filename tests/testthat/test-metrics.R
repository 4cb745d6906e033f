# A shallow tree, for tied probabilities, and new rows to judge it on.
judged_case <- function(criterion, classes, weighted) {
  problem <- random_problem(criterion, 240,
    classes = classes, weighted = weighted
  )
  fit <- fit_problem(problem_rows(problem, 1:120), max_depth = 3)
  case <- problem_rows(problem, 121:240)
  case$guess <- predict(fit, case$x)
  case$prob <- predict(fit, case$x, type = "link")
  case$score <- function(...) {
    score(fit, case$x, ..., y = case$y, weights = if (weighted) case$w)
  }
  case
}

pairwise_auc <- function(class, case) {
  is <- case$y == class
  chance <- case$prob[, class]
  wins <- (sign(outer(chance[is], chance[!is], "-")) + 1) / 2
  weighted.mean(wins, outer(case$w[is], case$w[!is]))
}

recall_of <- function(class, case) {
  weighted.mean(case$guess == class, case$w * (case$y == class))
}

f1_of <- function(class, case) {
  precision <- weighted.mean(case$y == class, case$w * (case$guess == class))
  recall <- recall_of(class, case)
  if (recall == 0) 0 else 2 / (1 / precision + 1 / recall)
}

test_that("class metrics follow their formulas", {
  withr::local_seed(1)
  for (classes in 2:3) {
    for (weighted in c(FALSE, TRUE)) {
      case <- judged_case("gini", classes, weighted)
      over <- function(labels, metric) mean(vapply(labels, metric, 0, case))
      truth <- outer(case$y, levels(case$y), "==")
      chance <- pmax(rowSums(case$prob * truth), 1e-15)
      positive <- if (classes == 2) "B" else levels(case$y)
      expected <- c(
        accuracy = weighted.mean(case$guess == case$y, case$w),
        balanced_accuracy = over(levels(case$y), recall_of),
        log_loss = weighted.mean(-log(chance), case$w),
        brier = weighted.mean(rowSums((case$prob - truth)^2), case$w),
        auc = over(positive, pairwise_auc),
        f1 = over(positive, f1_of)
      )
      expect_equal(case$score(names(expected)), expected)
      expect_equal(case$score(), expected["accuracy"])
      expect_equal(
        case$score(c("auc", "f1"), positive = "A"),
        c(auc = pairwise_auc("A", case), f1 = f1_of("A", case))
      )
    }
  }
})

test_that("regression metrics follow their formulas", {
  withr::local_seed(2)
  for (weighted in c(FALSE, TRUE)) {
    case <- judged_case("squared_error", NULL, weighted)
    error <- case$guess - case$y
    spread <- deviance(lm(case$y ~ 1, weights = case$w))
    expected <- c(
      rmse = sqrt(weighted.mean(error^2, case$w)),
      mae = weighted.mean(abs(error), case$w),
      r_squared = 1 - sum(case$w * error^2) / spread
    )
    expect_equal(case$score(names(expected)), expected)
    expect_equal(case$score(), expected["r_squared"])
  }
})

test_that("a metric that the rows leave undefined is NaN", {
  fit <- cart(Species ~ ., iris, max_depth = 2)
  setosa <- iris[1:5, ]
  expect_identical(score(fit, setosa, "auc"), c(auc = NaN))
  expect_identical(
    score(fit, setosa, "f1", positive = "virginica"), c(f1 = NaN)
  )
  fit <- cart(mpg ~ ., mtcars, max_depth = 1)
  expect_identical(score(fit, mtcars[1:2, ]), c(r_squared = NaN))
})

test_that("classes that the rows lack are left out of averages", {
  fit <- cart(Species ~ ., iris)
  expect_equal(
    score(fit, iris[46:55, ], c("balanced_accuracy", "auc", "f1")),
    c(balanced_accuracy = 1, auc = 1, f1 = 1)
  )
})

test_that("a sure mistake has a finite log loss, and an F1 of 0", {
  fit <- cart(x = data.frame(x = 1:2), y = c("a", "b"))
  expect_equal(
    score(fit, data.frame(x = c(3, 0)), c("log_loss", "brier", "f1", "auc"),
      y = c("a", "b")
    ),
    c(log_loss = -log(1e-15), brier = 2, f1 = 0, auc = 0)
  )
})

test_that("a metric function gets the response's type, prob and weights", {
  withr::local_seed(3)
  case <- judged_case("gini", 3, weighted = TRUE)
  seen <- NULL
  spy <- function(truth, prediction, prob, weights) {
    seen <<- list(truth, prediction, prob, weights)
    7L
  }
  expect_identical(case$score(spy), c(metric = 7))
  expect_equal(seen, list(case$y, case$guess, case$prob, case$w / mean(case$w)))
  expect_named(
    case$score(list("auc", mine = spy, spy, spy, right = "accuracy")),
    c("auc", "mine", "metric", "metric.1", "right")
  )
  expect_error(case$score(function(truth, prediction) 1), "`weights`")
})

test_that("bad metrics and positive classes are refused", {
  refuses <- function(message, fit, ...) {
    expect_error(score(fit, ...), message, class = "copse_error_argument")
  }
  cars <- random_forest(mpg ~ ., mtcars, trees = 5, seed = 1)
  refuses("rmse", cars, metric = "accuracy")
  refuses("metric", cars, metric = character())
  refuses("metric", cars, metric = 1)
  refuses("one number", cars, metric = function(truth, prediction) truth)
  refuses("classification", cars, positive = 21)
  flowers <- random_forest(Species ~ ., iris, trees = 5, seed = 1)
  refuses("not a class", flowers, positive = "rosa")
  refuses("one class", flowers, positive = c("setosa", "virginica"))
})
