# The formula of ?importance, for one tree.
impurity_credits <- function(nodes, variables) {
  share <- function(child) nodes$weight[child] / nodes$weight
  credit <- nodes$weight / nodes$weight[1] * (
    nodes$impurity - share(nodes$left) * nodes$impurity[nodes$left] -
      share(nodes$right) * nodes$impurity[nodes$right]
  )
  sums <- vapply(variables, function(v) sum(credit[nodes$variable %in% v]), 0)
  unname(sums / sum(sums))
}

test_that("impurity importance averages each tree's scaled credits", {
  withr::local_seed(1)
  for (criterion in all_criteria) {
    problem <- random_problem(criterion, 80, weighted = TRUE, missing = 0.1)
    variables <- names(problem$x)
    fits <- list(
      fit_problem(problem, prune = 0.01),
      fit_problem(problem, model = random_forest, trees = 7, max_depth = 3),
      fit_problem(problem, model = extra_trees, trees = 3)
    )
    for (fit in fits) {
      tables <- lapply(members(fit), tree_table)
      credits <- vapply(tables, impurity_credits, numeric(4), variables)
      found <- importance(fit)
      expect_equal(importance_of(found, variables), rowMeans(credits))
      expect_named(found, c("variable", "importance"))
      expect_false(is.unsorted(-found$importance))
    }
  }
})

test_that("trees that never split get no say, and alone give zeros", {
  data <- data.frame(a = 1:10, b = 1, y = c(9, rep(2, 9)))
  fit <- random_forest(y ~ ., data, trees = 70, seed = 2)
  expect_equal(importance(fit)$importance, c(1, 0))
  stump <- cart(y ~ ., data, max_depth = 0)
  expect_equal(importance(stump)$importance, c(0, 0))
  expect_equal(importance(stump, data = data)$importance, c(0, 0))
})

test_that("shuffling a column that decides the response has a known cost", {
  withr::local_seed(3)
  draw <- function(n) data.frame(a = rep(0:1, n / 2), b = runif(n))
  train <- draw(20)
  new <- draw(4000)
  # Half the rows get the other value of `a`, at a squared error of 9 each.
  fit <- cart(x = train, y = 3 * train$a)
  found <- importance(fit, data = new, y = 3 * new$a, repeats = 1)
  expect_equal(found$variable, c("a", "b"))
  expect_equal(found$std_error, c(4.5 / sqrt(4000), 0), tolerance = 0.01)
  expect_lt(abs(found$importance[1] - 4.5), 4 * found$std_error[1])
  expect_equal(found$importance[2], 0)

  # A sure and wrong class has a Brier score of 2.
  fit <- cart(x = train, y = letters[train$a + 1])
  found <- importance(fit, data = new, y = letters[new$a + 1], repeats = 20)
  expect_equal(found$importance, c(1, 0), tolerance = 0.02)
})

test_that("permutation importance weighs the rows", {
  withr::local_seed(4)
  data <- data.frame(a = rep(c(0, 0, 0, 1), 500))
  data$y <- 3 * data$a
  fit <- cart(y ~ a, data)
  # A 1 becomes a 0 three times in four, and a 0 becomes a 1 once in four.
  weights <- ifelse(data$a == 1, 27, 1)
  found <- importance(fit, data = data, weights = weights, repeats = 20)
  expect_equal(found$importance, 9 * (0.9 * 3 + 0.1) / 4, tolerance = 0.02)
})

noisy_data <- function(n) {
  data <- data.frame(signal = runif(n), noise = runif(n))
  data$y <- 4 * data$signal + rnorm(n)
  data
}

test_that("training rows are judged out of bag, so noise is near zero", {
  withr::local_seed(5)
  data <- noisy_data(400)
  fit <- random_forest(y ~ ., data, trees = 50, mtry = 2, min_split = 2)
  noise_in_errors <- function(rows) {
    found <- importance(fit, data = rows)
    expect_equal(found$variable, c("signal", "noise"))
    # Twice the variance that the signal explains.
    expect_lt(abs(found$importance[1] - 2 * 16 / 12), 3 * found$std_error[1])
    found$importance[2] / found$std_error[2]
  }
  expect_lt(abs(noise_in_errors(data)), 3)
  expect_lt(abs(noise_in_errors(data[sample(400), 3:1])), 3)
  expect_lt(abs(noise_in_errors(noisy_data(400))), 3)
  expect_output(print(importance(fit, data = data[400:1, ])), "out-of-bag")

  # Nudged rows count as new, and show what the trees memorized.
  nudged <- transform(data, y = y + 1e-6)
  found <- importance(fit, data = nudged)
  expect_gt(found$importance[2], 5 * found$std_error[2])
  expect_output(print(found), "400 rows given")
})

test_that("permutation importance equals a plain recomputation", {
  withr::local_seed(6)
  data <- noisy_data(50)
  order <- sample(50)
  left_out <- drawn_counts(50, trees = 4, seed = 6)[order, ] == 0
  fit <- random_forest(y ~ ., data, trees = 4, seed = 6)
  data <- data[order, ]
  loss <- function(x) (mean_of_members(fit, x, left_out)[, 1] - data$y)^2
  found <- importance(fit, data = data, repeats = 2, seed = 7)
  for (variable in c("signal", "noise")) {
    rises <- vapply(1:2, function(stream) {
      shuffled <- data
      shuffled[[variable]] <- data[[variable]][core_shuffle(50, 7L, stream)]
      loss(shuffled) - loss(data)
    }, numeric(50))
    rise <- na.omit(rowMeans(rises))
    row <- found$variable == variable
    expect_equal(found$importance[row], mean(rise))
    expect_equal(found$std_error[row], sd(rise) / sqrt(length(rise)))
  }
})

test_that("a seed fixes the shuffles, whatever the threads", {
  fit <- random_forest(mpg ~ ., mtcars, trees = 10, seed = 1)
  shuffled <- function(...) importance(fit, data = mtcars, ...)
  expect_identical(shuffled(seed = 1, threads = 1), shuffled(seed = 1))
  expect_false(identical(shuffled(seed = 1), shuffled(seed = 2)))
})

test_that("importance is undefined, not zero, if no row can be judged", {
  fit <- random_forest(mpg ~ wt, mtcars, trees = 1, seed = 1)
  drawn <- mtcars[is.na(predict(fit)), ]
  expect_identical(importance(fit, data = drawn)$importance, NaN)
})

test_that("importance() refuses a method that does not suit its arguments", {
  fit <- cart(mpg ~ ., mtcars)
  expect_error(importance(fit, "permutation"), "needs `data`")
  expect_error(importance(fit, "impurity", mtcars), "takes no")
  expect_error(importance(fit, weights = mtcars$wt), "describe `data`")
  expect_error(importance(fit, y = mtcars$mpg), "describe `data`")
  expect_error(importance(fit, "permute"), "permutation")
  expect_error(importance(fit, data = mtcars, repeats = 0), "repeats")
})

test_that("a set of predictors is shuffled by the same rows", {
  withr::local_seed(1)
  data <- data.frame(a = rnorm(3000), c = rnorm(3000))
  data$b <- data$a + rnorm(3000, sd = 0.5)
  data$y <- data$b - data$a + data$c
  fit <- linear_model(y ~ ., data[1:100, ], l2 = 0)
  sets <- list(pair = c("a", "b"), "a")
  new <- data[-(1:100), ]
  found <- importance(fit, data = new, variables = sets, repeats = 50)
  # Shuffling a term of a linear model adds twice its variance.
  expect_equal(found$variable, c("a", "pair"))
  expected <- 2 * c(var(new$a), var(new$b - new$a))
  expect_equal(found$importance, expected, tolerance = 0.02)
})

test_that("a set's impurity shares, or SHAP values, are added up", {
  fit <- random_forest(Species ~ ., iris, trees = 5, seed = 1)
  petal <- list(c("Petal.Length", "Petal.Width"))
  alone <- importance(fit)
  found <- importance(fit, variables = petal)
  expect_equal(found$variable, "Petal.Length + Petal.Width")
  expect_equal(
    found$importance, sum(alone$importance[alone$variable %in% petal[[1]]])
  )
  values <- shap(fit, iris)$values
  expect_equal(
    importance(fit, "shap", iris, variables = petal)$importance,
    sum(abs(values[, 3, ] + values[, 4, ])) / 150
  )
  expect_refusal(importance(fit, variables = "Petal.width"), "argument", "mean")
  expect_refusal(importance(fit, variables = 1), "argument", "names of")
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
