test_that("a confusion matrix counts held-out rows, by weight", {
  weights <- rep(1:3, 50)
  fit <- random_forest(
    Species ~ Sepal.Width, iris,
    trees = 40, weights = weights, seed = 1
  )
  expected <- xtabs(weights / 2 ~ iris$Species + predict(fit))
  expect_equal(confusion_table(fit)$count, c(expected))
  expect_equal(confusion_table(fit, iris)$count, c(expected))
  expect_equal(c(summary(fit)$confusion), c(expected))
  expect_output(print(confusion_table(fit)), "out-of-bag.*truth +setosa")
  expect_refusal(confusion_table(cart(mpg ~ ., mtcars)), "argument", "regress")
  expect_refusal(confusion_table(cart(am ~ ., mtcars)), "no_held_out", "data")
})

test_that("a ROC curve has the rates at every threshold", {
  odd <- seq(1, 150, 2)
  fit <- cart(Species ~ Sepal.Width, iris[odd, ], max_depth = 3)
  test <- iris[-odd, ]
  found <- roc_table(fit, test, positive = "virginica")
  chance <- predict(fit, test, type = "prob")[, 3]
  rate <- function(rows) colMeans(outer(chance[rows], found$threshold, `>=`))
  expect_equal(found$threshold, c(Inf, rev(sort(unique(chance)))))
  expect_equal(found$true_positive_rate, rate(test$Species == "virginica"))
  expect_equal(found$false_positive_rate, rate(test$Species != "virginica"))
  expect_equal(unique(roc_table(fit, test)$class), unique(iris$Species))
  expect_refusal(roc_table(fit, test[1:5, ]), "response", "outside")
})

test_that("`held_out = FALSE` counts the full model's predictions", {
  fit <- random_forest(am ~ qsec, mtcars, trees = 30, seed = 1)
  counts <- confusion_table(fit, mtcars, held_out = FALSE)
  expect_equal(counts$count, c(table(mtcars$am, predict(fit, mtcars))))
  expect_setequal(
    setdiff(roc_table(fit, mtcars, held_out = FALSE)$threshold, Inf),
    predict(fit, mtcars, "prob")[, "1"]
  )
})
