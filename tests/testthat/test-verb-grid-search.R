test_that("every candidate scores as it does alone, and the best is refitted", {
  searches <- list(
    list(random_forest(), list(trees = c(8, 2, 4), max_depth = c(1, 3))),
    list(bagging(learner = learner(lm)), list(bags = 3:2, feature_count = 2:3))
  )
  for (search in searches) {
    tuned <- grid_search(
      search[[1]], mpg ~ ., mtcars, search[[2]],
      metric = "rmse", seed = 1
    )
    grid <- expand.grid(search[[2]])
    learners <- lapply(seq_len(nrow(grid)), function(i) {
      do.call(update, c(search[1], grid[i, ]))
    })
    alone <- cross_validate(learners, mpg ~ ., mtcars, 5, 1, "rmse", seed = 1)
    expect_equal(tuned$candidates$score, alone$score)
    best <- which.min(alone$score)
    expect_equal(tuned$best_settings, c(grid[best, ]))
    refitted <- fit(learners[[best]], mpg ~ ., mtcars, seed = 1)
    expect_same_scores(tuned, mtcars, refitted)
    expect_mentions(printed(tuned), "optimistic")
  }
})

test_that("a grid over sizes fits only the largest", {
  fits <- 0
  counting <- learner(
    function(x, y) fits <<- fits + 1, function(model, x) x$wt
  )
  tuned <- grid_search(
    bagging(learner = counting), mpg ~ wt, mtcars, list(bags = 1:4),
    folds = 3
  )
  expect_equal(fits, 3 * 4 + tuned$best_settings$bags)
})

test_that("a grid reaches nested learners", {
  stack <- stacking(learners = list(tree = cart()), final = cart(), folds = 2)
  tuned <- grid_search(
    stack, Species ~ ., iris,
    list("final$criterion" = "entropy", "learners$tree$max_depth" = c(0, 2)),
    folds = 2, seed = 1
  )
  expect_identical(tuned$final$learner$settings$criterion, "entropy")
  expect_identical(max(tree_table(members(tuned)$tree)$depth), 2L)
  expect_refusal(
    grid_search(stack, Species ~ ., iris, list("tree$max_depth" = 1)),
    "argument", "`learners$tree$max_depth`"
  )
})

test_that("a metric of one's own needs a direction", {
  worst <- function(truth, prediction) max(abs(truth - prediction))
  search <- function(...) {
    grid_search(
      cart(), Petal.Length ~ ., iris, data.frame(max_depth = c(0, 2)),
      metric = worst, seed = 1, ...
    )
  }
  expect_refusal(search(), "argument", "`maximize`")
  expect_equal(search(maximize = FALSE)$best_settings$max_depth, 2)
  expect_equal(search(maximize = TRUE)$best_settings$max_depth, 0)
})

test_that("a bad grid is refused before anything is fitted", {
  refuses <- function(grid, kind, ...) {
    expect_refusal(grid_search(cart(), mpg ~ ., mtcars, grid), kind, ...)
  }
  refuses(1:3, "argument", "named list")
  refuses(list(depth = 1:2), "argument", "`max_depth`")
  refuses(list(max_depth = c(1, -1)), "argument", "-1")
  refuses(list(max_depth = 1:1000, min_leaf = 1:1000), "limit", "100,000")
})

test_that("a grid on Titanic finds an accuracy of about 0.83", {
  path <- system.file("extdata", "titanic_train.csv", package = "copse")
  grid <- list(
    trees = seq(10, 90, 10), criterion = c("gini", "entropy"),
    max_depth = c(5, 10, 15)
  )
  tuned <- grid_search(
    random_forest(), Survived ~ . - PassengerId, utils::read.csv(path), grid,
    folds = 3, seed = 1
  )
  expect_lt(abs(max(tuned$candidates$score) - 0.83), 0.015)
})
