test_that("a curve follows a metric, on held-out or training rows", {
  fit <- random_forest(mpg ~ ., mtcars, trees = 12, seed = 1)
  rmse <- function(predicted) {
    sqrt(mean((mtcars$mpg - predicted)^2, na.rm = TRUE))
  }
  expect_equal(
    learning_curve(fit, mtcars, metric = "rmse", held_out = FALSE)$loss,
    vapply(1:12, \(k) rmse(predict(fit, mtcars, members = k)), 0)
  )
  expect_equal(
    learning_curve(fit, mtcars, metric = "rmse")$loss[12], rmse(predict(fit))
  )
  expect_refusal(learning_curve(fit, metric = "rmse"), "argument", "`data`")
  expect_refusal(
    learning_curve(fit, mtcars, metric = c("rmse", "mae")), "argument"
  )
})

test_that("the error rate can be followed, and calibration leaves a curve be", {
  fit <- random_forest(Species ~ ., iris, trees = 30, seed = 1)
  expect_equal(
    learning_curve(fit, iris, metric = "error_rate")$loss[30],
    mean(predict(fit) != iris$Species)
  )
  expect_equal(
    learning_curve(calibrate_probabilities(fit), iris, metric = "brier")$loss,
    learning_curve(fit, iris)$loss
  )
})

test_that("candidates that differ in one number are plotted in its order", {
  grid <- list(max_depth = c(3, 0, 1))
  tuned <- grid_search(cart(), Species ~ ., iris, grid, seed = 1)
  expect_identical(chart_of(tuned)$y$labels, paste("max_depth =", c(0, 1, 3)))
})

test_that("a search's first candidate is labelled as the defaults", {
  tuned <- random_search(cart(), mpg ~ ., mtcars, candidates = 3, seed = 1)
  expect_equal(sum(chart_of(tuned)$y$labels == "all defaults"), 1)
})

test_that("a booster's leaf is its Newton step, from the start", {
  fit <- gradient_boost(
    Species ~ Petal.Length, iris,
    rounds = 1, max_depth = 1, learning_rate = 0.1, l2 = 1
  )
  # The 50 setosas have p = 1/3 for their own class.
  step <- 0.1 * (50 * 2 / 3) / (50 * 2 / 9 * 3 / 2 + 1)
  expect_equal(tree_table(fit)$prediction[2], step, tolerance = 1e-6)
  expect_equal(
    predict(fit, iris[1, ], "link")[1], fit$start[1] + step,
    tolerance = 1e-6
  )
})

test_that("curves are plotted together only if they measure the same", {
  fit <- gradient_boost(mpg ~ ., mtcars, rounds = 5)
  rmse <- learning_curve(fit, mtcars, metric = "rmse")
  chart <- chart_of(rmse, with = list(a = rmse, b = rmse[1:2, ]))
  expect_identical(chart$key$labels, c("a", "b"))
  expect_refusal(chart_of(rmse, with = learning_curve(fit, mtcars)), "argument")
  boost <- adaboost(Species ~ ., iris[c(TRUE, FALSE), ], rounds = 5)
  expect_length(chart_of(learning_curve(boost))$key$labels, 2)
  expect_length(
    chart_of(learning_curve(boost, iris[c(FALSE, TRUE), ]))$key$labels, 1
  )
})

test_that("a forest's hard vote counts its trees", {
  fit <-
    random_forest(Species ~ ., iris, trees = 9, max_depth = 2, vote = "hard")
  votes <- sapply(members(fit), \(tree) predict(tree, iris) == "virginica")
  expect_equal(
    unname(predict(fit, iris, "prob")[, "virginica"]), rowMeans(votes)
  )
  expect_refusal(
    merge_forests(fit, random_forest(Species ~ ., iris, trees = 2)), "argument",
    "`vote`"
  )
})

test_that("importance is the decrease in impurity before it is scaled", {
  gini <- function(...) sum(c(...)) * (1 - sum((c(...) / sum(c(...)))^2))
  found <- importance(cart(Species ~ ., iris, max_depth = 2), normalize = FALSE)
  expect_equal(found$importance[1:2], c(
    gini(50, 50, 50) - gini(50, 50), gini(50, 50) - gini(49, 5) - gini(1, 45)
  ) / 150)
  forest <- random_forest(mpg ~ wt, mtcars, trees = 5)
  each <- sapply(
    members(forest), \(tree) importance(tree, normalize = FALSE)$importance
  )
  expect_equal(importance(forest, normalize = FALSE)$importance, mean(each))
})

test_that("permutation importance takes a metric", {
  fit <- cart(mpg ~ wt + hp, mtcars, max_depth = 2)
  by <- function(...) importance(fit, data = mtcars, seed = 1, ...)$importance
  squared <- function(truth, estimate) mean((truth - estimate)^2)
  expect_equal(by(metric = squared, maximize = FALSE), by())
  expect_equal(by(metric = \(a, b) -squared(a, b), maximize = TRUE), by())
  expect_refusal(by(metric = squared), "argument", "`maximize`")
  expect_refusal(by(metric = "mae", maximize = TRUE), "argument", "lower is")
  spread <- mean((mtcars$mpg - mean(mtcars$mpg))^2)
  expect_equal(by(metric = "r_squared"), by() / spread)
  expect_refusal(importance(fit, metric = "rmse"), "argument", "permutation")
})

test_that("M1 can go on past weak members, by its own formula", {
  data <- withr::with_seed(1, data.frame(x = runif(90), y = factor(1:5)))
  fit <- adaboost(y ~ x, data, rounds = 4, algorithm = "m1", stop_weak = FALSE)
  weights <- rep(1 / 90, 90)
  alphas <- numeric()
  for (tree in members(fit)) {
    missed <- predict(tree, data) != data$y
    alphas <- c(alphas, stats::qlogis(sum(weights[!missed])))
    weights <- proportions(weights * exp(alphas[length(alphas)] * missed))
  }
  expect_length(alphas, 4)
  expect_lt(alphas[1], 0)
  expect_equal(learning_curve(fit)$alpha, alphas)
  expect_mentions(printed(fit), "Too weak")
})

test_that("AdaBoost for regression learns, and has a curve", {
  fit <- adaboost(mpg ~ ., mtcars, rounds = 10)
  errors <- vapply(
    1:10, \(k) mean((mtcars$mpg - predict(fit, mtcars, members = k))^2), 0
  )
  expect_equal(learning_curve(fit)$loss, errors)
  expect_lt(errors[10], errors[1])
  depth_after <- function(formula, grid) {
    tuned <- grid_search(adaboost(rounds = 2), formula, mtcars, grid)
    max(tree_table(tuned)$depth)
  }
  expect_equal(depth_after(mpg ~ ., list("learner$max_depth" = 1)), 1)
  expect_equal(depth_after(mpg ~ ., list("learner$min_leaf" = 1)), 4)
  expect_equal(depth_after(factor(cyl) ~ wt, list("learner$min_leaf" = 1)), 1)
})

test_that("regions on whole numbers show a sloping boundary", {
  data <- expand.grid(a = 1:5, b = 0:2)
  data$y <- data$a + 2 * data$b > 5
  regions <- decision_regions(linear_model(y ~ ., data), data)
  edges <- tapply(regions$prediction, regions$a, sum)
  expect_gt(length(unique(edges)), 20)
})

test_that("AdaBoost's figure has each member's map, and then the vote", {
  fit <- adaboost(Species ~ Petal.Length + Sepal.Width, iris, rounds = 8)
  found <- row_weights(fit, iris, 2:3, c("Petal.Length", "Sepal.Width"))
  maps <- attr(found, "maps")
  grid <- list2DF(maps$points)
  expect_identical(
    maps$predictions, lapply(c(members(fit)[2:3], list(fit)), predict, grid)
  )
  expect_identical(
    chart_of(found)$panels, c("Round 2", "Round 3", "Vote of all 8")
  )
})

test_that("thresholds take digits, but dates and labels stay", {
  data <- data.frame(
    x = c(1.23456, 1.23458, 2, 2), day = .Date(c(1, 1, 1, 9)), y = 1:4 * 1.5
  )
  nodes <- round_conditions(tree_table(cart(y ~ ., data)), 2)
  expect_true(
    all(c("x <= 1.2", "x > 1.6", "day <= 1970-01-06") %in% nodes$condition)
  )
})

test_that("a dependence plot finds the interaction, and only a real one", {
  data <- withr::with_seed(
    1, data.frame(a = runif(300), b = runif(300), c = runif(300))
  )
  partner <- function(effect) strongest_partner(effect, data$a, data[-1])
  expect_identical(partner(data$a * data$c), "c")
  expect_identical(partner(data$a^2), NA)
})

test_that("models and tables knit as tables, and their text stays text", {
  skip_if_not_installed("rmarkdown")
  skip_if_not(rmarkdown::pandoc_available())
  label <- "*a*|<b>$x$ [c](d) --e\\f ...1 x://y `q`"
  data <- data.frame(x = 1:40, y = rep(c(label, "z"), each = 20))
  fit <- random_forest(y ~ x, data, trees = 20, seed = 1)
  path <- withr::local_tempfile(fileext = ".md")
  chunk <- c(
    "```{r, echo = FALSE}", "fit", "confusion_table(fit)", "tree_table(fit)",
    "```"
  )
  writeLines(
    knitr::knit(text = chunk, quiet = TRUE, envir = environment()), path
  )
  rmarkdown::pandoc_convert(
    path, "html", "markdown+autolink_bare_uris", path, options = "--wrap=none"
  )
  html <- paste(readLines(path), collapse = "\n")
  expect_length(gregexpr("<table", html)[[1]], 3)
  expect_mentions(html, c(
    "<caption>Confusion matrix, on out-of-bag predictions</caption>",
    ">predicted *a*|&lt;b&gt;$x$ [c](d) --e\\f ...1 x://y `q`<"
  ))
  # The model's own table, which comes first, has no caption to take.
  expect_no_match(sub("</table>.*", "", html), "<caption>")
  expect_no_match(html, "NULL")
})
