# The definition: set the columns, predict, and average.
plain_dependence <- function(fit, data, values, weights = NULL, ...) {
  data[names(values)] <- values
  found <- as.matrix(predict(fit, data, ...))
  unname(apply(found, 2, weighted.mean, weights %||% rep(1, nrow(data))))
}

test_that("it is the mean prediction with the variables set", {
  data <- transform(iris, kind = as.character(Species), Species = NULL)
  learners <- list(
    random_forest(trees = 5), gradient_boost(rounds = 5), nearest_neighbors(),
    learner(lm)
  )
  for (learner in learners) {
    fit <- fit(learner, Sepal.Length ~ ., data, seed = 1)
    found <- partial_dependence(
      fit, data, c("kind", "Petal.Length"),
      grid = 4, weights = Sepal.Width
    )
    expect_equal(nrow(unique(found[1:2])), 12)
    expected <- vapply(1:12, function(i) {
      plain_dependence(fit, data, as.list(found[i, 1:2]), data$Sepal.Width)
    }, 0)
    expect_equal(found$prediction, expected)
  }
})

test_that("a column reaches every term and offset that reads it", {
  fit <- linear_model(mpg ~ log(wt) + I(wt^2) + hp, mtcars, l2 = 0)
  found <- partial_dependence(fit, mtcars, "wt", grid = list(wt = c(9, 2)))
  slopes <- coef(lm(mpg ~ log(wt) + I(wt^2) + hp, mtcars))
  expect_equal(diff(found$prediction), sum(slopes[2:3] * c(log(4.5), 77)))
  fit <- gradient_boost(mpg ~ hp + offset(wt), mtcars, rounds = 2)
  found <- partial_dependence(fit, mtcars, "wt")
  expect_equal(diff(found$prediction), diff(found$wt))
})

test_that("classes have probabilities, and rows their own curves", {
  fit <- random_forest(Species ~ ., iris, trees = 5, seed = 1)
  found <- partial_dependence(
    fit, iris, "Petal.Width",
    grid = list(Petal.Width = 1:2), individual = TRUE
  )
  expect_equal(
    found$prediction[found$Petal.Width == 2],
    plain_dependence(fit, iris, list(Petal.Width = 2), type = "prob")
  )
  curves <- subset(attr(found, "individual"), row == 77 & Petal.Width == 2)
  expect_equal(curves$class, unique(iris$Species))
  expect_equal(
    curves$prediction,
    c(predict(fit, transform(iris[77, ], Petal.Width = 2), type = "prob"))
  )
})

test_that("the grid has a column's own type, and long data are sampled", {
  data <- data.frame(
    day = as.Date("2024-01-01") + 0:99, flag = c(TRUE, FALSE),
    prediction = rep(c("b", "a", "c", "c"), 25), y = 1:100
  )
  fit <- cart(y ~ ., data)
  grid_of <- function(name, ...) partial_dependence(fit, data, name, ...)[[1]]
  expect_equal(grid_of("day", grid = 2), range(data$day))
  expect_equal(grid_of("flag"), c(FALSE, TRUE))
  expect_equal(as.character(grid_of("prediction", grid = 2)), c("b", "c"))
  withr::local_seed(1)
  before <- .Random.seed
  found <- partial_dependence(fit, data, "prediction", max_rows = 10)
  expect_identical(.Random.seed, before)
  expect_output(print(found), "over 10 of 100 rows")
  expect_named(found, c("prediction", "prediction_1"))
})

test_that("matrices give what data frames do, and warnings come once", {
  skip_if_not_installed("Matrix")
  x <- as.matrix(mtcars[-1])
  fit <- cart(x = x, y = mtcars$mpg)
  expected <- partial_dependence(fit, mtcars, "wt")
  expect_equal(partial_dependence(fit, x, "wt"), expected)
  sparse <- Matrix::Matrix(x, sparse = TRUE)
  expect_equal(partial_dependence(fit, sparse, "wt"), expected)
  x[1, "hp"] <- NA
  expect_length(capture_warnings(partial_dependence(fit, x, "wt")), 1)
})

test_that("a grid never quietly makes a term missing", {
  fit <- cart(len ~ factor(dose) + supp, ToothGrowth)
  expect_silent(found <- decision_regions(fit, ToothGrowth))
  expect_equal(unique(found$dose), c(0.5, 1, 2))
  expect_warning(
    partial_dependence(fit, ToothGrowth, "dose", grid = list(dose = 1:3)),
    "factor(dose)",
    fixed = TRUE
  )
  expect_equal(
    importance(fit, variables = "dose")$importance,
    importance(fit)$importance[1]
  )
})

test_that("bad variables and grids are named", {
  fit <- cart(Sepal.Length ~ log(Petal.Width) + Species, iris)
  refused <- function(words, ...) {
    expect_refusal(partial_dependence(fit, iris, ...), "argument", words)
  }
  refused("Petal.Width", "log(Petal.Width)")
  refused("one or two", character())
  refused("then the `variables`")
  refused("one variable", c("Species", "Petal.Width"), individual = TRUE)
  refused("\"rose\"", "Species", grid = list(Species = "rose"))
  refused("named by", "Species", grid = list(1))
  expect_refusal(
    partial_dependence(fit, iris[0, ], "Species"), "argument", "no rows"
  )
})

test_that("regions are predictions on a grid, with the rest held typical", {
  fit <- adaboost(Species ~ ., iris, rounds = 6)
  variables <- c("Petal.Length", "Sepal.Width")
  found <- decision_regions(fit, iris, variables, members = c(6, 2), grid = 7)
  expect_equal(unique(found$Petal.Length), seq(1, 6.9, length.out = 7))
  rows <- cbind(found[1:49, variables], Sepal.Length = 5.8, Petal.Width = 1.3)
  expect_equal(
    found$prediction, c(predict(fit, rows, members = 2), predict(fit, rows))
  )
  expect_output(print(found), "median")
  expect_refusal(decision_regions(fit, iris), "argument", "two names")
  expect_refusal(
    decision_regions(fit, iris, variables, members = 7), "argument", "to 6"
  )
})

test_that("regions on whole numbers show a sloping boundary", {
  data <- expand.grid(a = 1:5, b = 0:2)
  data$y <- data$a + 2 * data$b > 5
  regions <- decision_regions(linear_model(y ~ ., data), data)
  edges <- tapply(regions$prediction, regions$a, sum)
  expect_gt(length(unique(edges)), 20)
})
