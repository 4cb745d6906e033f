test_that("tidy() has a row for each part of a model", {
  expected <- coef(lm(mpg ~ wt + hp, mtcars))
  expect_equal(
    tidy(linear_model(mpg ~ wt + hp, mtcars, l2 = 0)),
    data.frame(term = names(expected), estimate = unname(expected))
  )
  by_class <- tidy(linear_model(Species ~ Petal.Width, iris))
  expect_equal(by_class$class, rep(levels(iris$Species), each = 2))
  expect_equal(
    tidy(cart(Temp ~ Day + Ozone, airquality, max_depth = 1)),
    data.frame(term = c("Day", "Ozone"), missing = c(0, 37), importance = 0:1)
  )
  expect_equal(tidy(nearest_neighbors(mpg ~ wt, mtcars))$importance, NA_real_)
  vote <- voting(mpg ~ ., mtcars, learners = list(a = cart(), b = cart()))
  expect_equal(tidy(vote)$member, c("a", "b"))
  tuned <- grid_search(cart(), mpg ~ ., mtcars, list(max_depth = 1:2))
  expect_equal(tidy(tuned)$max_depth, 1:2)
})

test_that("glance() has the same columns with and without held-out rows", {
  forest <- random_forest(mpg ~ ., mtcars, trees = 30, seed = 1)
  both <- rbind(glance(forest), glance(cart(mpg ~ wt, mtcars)))
  expect_equal(both$rmse, c(sqrt(mean((predict(forest) - mtcars$mpg)^2)), NA))
  expect_equal(both$members, c(30, 1))
  expect_equal(both$predictors, c(10, 1))
})

test_that("augment() adds predictions, and overwrites nothing", {
  fit <- linear_model(log(mpg) ~ wt, mtcars, l2 = 0)
  data <- transform(mtcars, .fitted = 0, mpg = replace(mpg, 2, NA))
  found <- augment(fit, data)
  expect_equal(found[names(data)], data)
  expected <- unname(residuals(lm(log(mpg) ~ wt, mtcars)))
  expect_equal(found$.resid, replace(expected, 2, NA))
  expect_named(augment(fit, newdata = mtcars["wt"]), c("wt", ".fitted"))

  fit <- cart(Species ~ ., iris, max_depth = 2)
  expect_equal(
    augment(fit, iris)$.prob_virginica, predict(fit, iris, type = "prob")[, 3]
  )
  expect_refusal(augment(fit), "argument", "one of")
  expect_refusal(augment(fit, as.matrix(iris)), "argument", "a data frame")
})

test_that("tidy() takes broom's usual arguments", {
  line <- linear_model(am ~ wt, mtcars)
  expect_identical(tidy(line, conf.int = FALSE, conf.level = 0.9), tidy(line))
  expect_equal(
    tidy(line, exponentiate = TRUE)$estimate, unname(exp(coef(line)))
  )
  expect_one_warning(tidy(line, conf.int = TRUE), "no_intervals")
})
