test_that("weights follow SAMME's update, from the case weights", {
  start <- rep(1:2, 75)
  for (learner in list(cart(max_depth = 1), linear_model(l2 = 500))) {
    fit <- adaboost(
      Species ~ ., iris,
      learner = learner, rounds = 4, weights = start
    )
    found <- row_weights(fit, iris, weights = start)
    weights <- start
    for (round in seq_along(members(fit))) {
      weights <- weights / mean(weights)
      expect_equal(found$weight[found$round == round], weights)
      missed <- predict(members(fit)[[round]], iris) != iris$Species
      error <- mean(weights * missed)
      weights <- weights * (2 * (1 - error) / error)^missed
    }
  }
})

test_that("rows keep their numbers, and other data are refused", {
  fit <- suppressWarnings(adaboost(Ozone ~ Wind + Temp, airquality, rounds = 3))
  found <- suppressWarnings(row_weights(fit, airquality, 2, c("Wind", "Temp")))
  expect_equal(found$row, which(!is.na(airquality$Ozone)))
  expect_equal(found$Wind, airquality$Wind[found$row])
  expect_refusal(row_weights(fit, airquality[1:4, ]), "argument", "same rows")
  expect_refusal(row_weights(cart(mpg ~ ., mtcars)), "argument", "adaboost")
  expect_refusal(row_weights(fit), "argument", "`data` is needed")
})

test_that("AdaBoost's figure has each member's map, and then the vote", {
  fit <- adaboost(Species ~ Petal.Length + Sepal.Width, iris, rounds = 8)
  found <- row_weights(fit, iris, 2:3, c("Petal.Length", "Sepal.Width"))
  maps <- attr(found, "maps")
  grid <- list2DF(maps$points)
  expect_identical(
    maps$predictions, lapply(c(members(fit)[2:3], list(fit)), predict, grid)
  )
  missed <- found$weight * (found$truth != found$prediction)
  titles <-
    sprintf("Round %d, e = %.2f", 2:3, tapply(missed, found$round, mean))
  expect_identical(chart_of(found)$panels, c(titles, "Vote of all 8"))
})
