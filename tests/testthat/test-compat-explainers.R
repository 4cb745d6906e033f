test_that("DALEX explains numbers and classes with no predict function", {
  skip_if_not_installed("DALEX")
  explain <- function(...) DALEX::explain(..., verbose = FALSE)
  fit <- linear_model(mpg ~ wt + hp, mtcars, l2 = 0)
  explainer <- explain(fit, mtcars, mtcars$mpg)
  expect_equal(
    explainer$residuals, unname(residuals(lm(mpg ~ wt + hp, mtcars)))
  )
  parts <- DALEX::model_parts(explainer, B = 2, variables = c("wt", "am"))
  loss <- with(parts, tapply(dropout_loss, variable, mean))
  expect_equal(loss[["am"]], loss[["_full_model_"]])
  expect_gt(loss[["wt"]], loss[["am"]])

  fit <- random_forest(am ~ wt + hp, mtcars, trees = 20, seed = 1)
  explainer <- explain(fit, mtcars, mtcars$am)
  expect_equal(explainer$model_info$type, "classification")
  expect_equal(explainer$y_hat, predict(fit, mtcars, type = "prob")[, "1"])

  fit <- cart(Species ~ ., iris, max_depth = 2)
  expect_equal(explain(fit, iris, iris$Species)$model_info$type, "multiclass")
  one <- explain(fit, iris, predict_function_target_column = "virginica")
  expect_equal(one$y_hat, predict(fit, iris, type = "prob")[, 3])
})

test_that("shapviz takes SHAP values, by class and with interactions", {
  skip_if_not_installed("shapviz")
  fit <- gradient_boost(Sepal.Length ~ ., iris, rounds = 5)
  viz <- shapviz::shapviz(shap(fit, iris, interactions = TRUE))
  expect_equal(
    rowSums(shapviz::get_shap_interactions(viz)) + shapviz::get_baseline(viz),
    predict(fit, iris)
  )
  expect_equal(shapviz::get_feature_values(viz), iris[-1])
  withr::local_pdf(NULL)
  expect_s3_class(print(shapviz::sv_dependence(viz, "Species")), "ggplot")

  fit <- random_forest(Species ~ ., iris, trees = 5, seed = 1)
  viz <- shapviz::shapviz(shap(fit, iris, interactions = TRUE))
  expect_equal(
    rowSums(viz$virginica$S_inter) + viz$virginica$baseline,
    predict(fit, iris, type = "prob")[, 3]
  )
})
