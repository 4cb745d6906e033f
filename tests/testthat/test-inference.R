# Tests of importance, confidence intervals, interactions and subgroups.

draw_rows <- function(n) {
  x <- stats::rnorm(n)
  data.frame(
    x,
    proxy = x + stats::rnorm(n) / 2, noise = stats::rnorm(n),
    label = factor(sample(20, n, replace = TRUE)), y = x + stats::rnorm(n)
  )
}

p_values <- function(...) {
  found <- importance_test(...)
  stats::setNames(found$p_value, found$variable)[c(
    "x", "proxy", "noise", "label"
  )]
}

test_that("the test holds its level and finds a signal", {
  skip_on_cran()
  set.seed(1)
  found <- replicate(100, {
    rows <- draw_rows(150)
    p_values(
      random_forest(y ~ ., rows, trees = 20, threads = 1), rows, threads = 1
    )
  })
  expect_gt(mean(found["x", ] < 0.05), 0.95)
  expect_lte(sum(found[c("noise", "label"), ] < 0.05), qbinom(0.99, 200, 0.05))
})

test_that("only the conditional test clears a proxy", {
  skip_on_cran()
  set.seed(1)
  rows <- draw_rows(1000)
  forest <- random_forest(y ~ ., rows, trees = 50, min_leaf = 5)
  expect_lt(p_values(forest, rows)[["proxy"]], 1e-3)
  conditional <- p_values(forest, rows, conditional = TRUE)
  expect_gt(conditional[["proxy"]], 0.01)
  expect_lt(conditional[["x"]], 1e-3)
})

test_that("a column that only names groups does not pass", {
  set.seed(1)
  rows <- data.frame(
    id = rep(1:40, 10), tag = rnorm(40), y = rnorm(40), x = rnorm(400)
  )
  rows$y <- rows$y + rnorm(400) / 5
  grouped <- random_forest(y ~ ., rows, groups = id, trees = 30)
  found <- importance_test(grouped, rows)
  expect_gt(min(found$p_value), 0.01)
  expect_equal(found$p_adjusted, p.adjust(found$p_value))
})

test_that("selection by the test keeps what matters, and asks for no more", {
  set.seed(2)
  rows <- draw_rows(500)
  small <- random_forest(trees = 50)
  model <- select_variables(y ~ ., rows, ranker = small, method = "test")
  expect_setequal(model$kept, c("x", "proxy"))
  new <- draw_rows(50)
  expect_identical(predict(model, new[1:2]), predict(model, new))
  expect_identical(score(model, new[-(3:4)]), score(model, new))
  expect_identical(
    partial_dependence(model, new[1:2], "x"),
    partial_dependence(model, new, "x")
  )
  expect_refusal(predict(model, new[-1]), "missing_column", "`x`")
  expect_one_warning(
    select_variables(y ~ noise, rows, ranker = small, method = "test"),
    "none_selected"
  )
})

test_that("a confidence interval is the usual one where that is known", {
  set.seed(1)
  rows <- data.frame(arm = gl(2, 200), x = rnorm(400), y = rexp(400))
  half_width <- function(model) {
    bounds <- predict(model, rows[1, ], interval = "confidence", level = 0.9)
    bounds[[1, "upr"]] - bounds[[1, "fit"]]
  }
  forest <- random_forest(y ~ arm, rows, trees = 3000)
  expect_equal(
    half_width(forest), qnorm(0.95) * sd(rows$y[1:200]) / sqrt(200),
    tolerance = 0.15
  )
  copies <- rep(1:400, 3)
  grouped <-
    random_forest(y ~ arm, rows[copies, ], trees = 3000, groups = copies)
  expect_equal(half_width(grouped), half_width(forest), tolerance = 0.2)
  lines <- bagging(y ~ arm, rows, learner = linear_model(l2 = 0), bags = 200)
  expect_equal(half_width(lines), half_width(forest), tolerance = 0.2)
  expect_refusal(half_width(linear_model(y ~ x, rows)), "argument", "forests")
})

test_that("an interaction's importance is its standard deviation", {
  set.seed(1)
  rows <- data.frame(a = c(-1, 1), b = c(-1, -1, 1, 1), c = rnorm(2000))
  rows$y <- rows$c + 3 * rows$a * rows$b + rnorm(2000)
  exact <- learner(function(formula, data) lm(y ~ a * b + c, data))
  found <- importance(fit(exact, y ~ ., rows), "interaction", rows, seed = 1)
  expect_identical(c(found$first[1], found$second[1]), c("a", "b"))
  expect_equal(found$importance, c(3, 0, 0), tolerance = 0.1)
  additive <- gradient_boost(y > 0 ~ ., rows, rounds = 20, max_depth = 1)
  expect_identical(
    importance(additive, "interaction", rows)$importance, c(0, 0, 0)
  )
})

test_that("a subgroup's dependence is that over its own rows", {
  forest <- random_forest(mpg ~ ., mtcars, trees = 20, seed = 1)
  grid <- list(wt = c(2, 4))
  found <- partial_dependence(forest, mtcars, "wt", grid = grid, by = cyl)
  own <-
    partial_dependence(forest, mtcars[mtcars$cyl == 6, ], "wt", grid = grid)
  expect_equal(found$prediction[found$cyl == 6], own$prediction)
  expect_true(all(c("cyl:", "4", "6", "8") %in% record(plot(found))$text$label))
})

test_that("doubtful tests and intervals say so", {
  walk <- with_seed(1, data.frame(x = cumsum(rnorm(80)), y = cumsum(rnorm(80))))
  tuned <- grid_search(cart(), y ~ x, walk, list(max_depth = 1:2),
    folds = forward_folds(1:80, 3)
  )
  expect_warning(importance_test(tuned, walk), "time order")
  step <- data.frame(x = 1:100, y = rep(0:1, each = 50) * 100)
  fits <- lapply(1:2, \(i) random_forest(y ~ x, step, trees = 30, seed = i))
  expect_warning(predict(fits[[1]], step, interval = "confidence"), "no width")
  expect_error(
    predict(merge_forests(fits), step, interval = "confidence"), "merged"
  )
})
