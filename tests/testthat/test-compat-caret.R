skip_if_not_installed("caret")

quietly_trained <- function(...) suppressMessages(caret::train(...))

test_that("caret's search scores candidates as copse's does", {
  train <- list(one = seq(1L, 150L, 2L), two = seq(2L, 150L, 2L))
  grid <- expand.grid(max_depth = 1:2, criterion = c("gini", "entropy"))
  tuned <- quietly_trained(
    iris[-5], iris$Species,
    method = caret_model(cart(), names(grid)), tuneGrid = grid,
    trControl = caret::trainControl("cv", index = train, classProbs = TRUE)
  )
  ours <- grid_search(cart(), Species ~ ., iris, grid, folds = rep(1:2, 75))
  both <- merge(tuned$results, as.data.frame(ours$candidates))
  expect_equal(both$Accuracy, both$score)
  expect_equal(nrow(both), 4)
  expect_identical(predict(tuned, iris), predict(tuned$finalModel, iris))
  expect_named(predict(tuned, iris, "prob"), levels(iris$Species))
  expect_setequal(rownames(caret::varImp(tuned)$importance), names(iris)[-5])
})

test_that("weights and settings reach an untuned learner", {
  weights <- mtcars$carb
  trained <- quietly_trained(
    mtcars["wt"], mtcars$mpg,
    method = caret_model(linear_model()), weights = weights, l2 = 0,
    trControl = caret::trainControl("none")
  )
  expected <- fitted(lm(mpg ~ wt, mtcars, weights = weights))
  expect_equal(predict(trained, mtcars), unname(expected))
})

test_that("the default grid has values that the learner takes", {
  model <- caret_model(gradient_boost(rounds = 3), c("mtry", "learning_rate"))
  for (search in c("grid", "random")) {
    tuned <- quietly_trained(
      mag ~ ., quakes,
      method = model, tuneLength = 2,
      trControl = caret::trainControl("cv", 2, search = search)
    )
    expect_true(all(is.finite(tuned$results$RMSE)))
  }
  expect_equal(unique(model$grid(quakes, NULL, 2)$mtry), c(1, 5))
  near <- caret_model(nearest_neighbors(), "k")
  expect_equal(near$sort(data.frame(k = c(3, 15, 9)))$k, c(15, 9, 3))
  expect_refusal(caret_model(cart(), "maxdepth"), "argument", "max_depth")
  expect_refusal(caret_model(cart(), 1), "argument", "`tune`")
  expect_refusal(
    caret_model(cart(), "prune")$grid(quakes), "argument", "tuneGrid"
  )
})

test_that("mtry suits the columns left, and every model has importance", {
  none <- caret::trainControl("none")
  reduced <- quietly_trained(
    iris[-5], iris$Species,
    method = caret_model(random_forest(trees = 5), "mtry"), preProcess = "pca",
    tuneGrid = data.frame(mtry = 4), trControl = none
  )
  expect_equal(reduced$finalModel$learner$settings$mtry, 2)
  for (learner in list(linear_model(), nearest_neighbors())) {
    trained <- quietly_trained(
      quakes[-4], quakes$mag,
      method = caret_model(learner), trControl = none
    )
    found <- caret::varImp(trained)$importance
    expect_identical(rownames(found)[found$Overall == 100], "stations")
  }
})
