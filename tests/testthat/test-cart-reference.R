for (criterion in c("gini", "entropy")) {
  test_that(paste("a tree grown by", criterion, "matches scikit-learn's"), {
    case <- paste0("cart_", criterion)
    fit <- cart(reference_formula("three"), reference_data(),
      weights = w, criterion = criterion, max_depth = 4, min_leaf = 20
    )
    prob <- predict(fit, reference_rows(), type = "prob")
    expect_reference_shares(prob, case)
    shares <- importance_of(importance(fit), paste0("x", 1:5))
    expect_reference(shares, case, "importance")
  })
}

test_that("a regression tree matches scikit-learn's", {
  fit <- cart(reference_formula("value"), reference_data(),
    weights = w, max_depth = 4, min_leaf = 20
  )
  expect_reference(predict(fit, reference_rows()), "cart_squared", "prediction")
  shares <- importance_of(importance(fit), paste0("x", 1:5))
  expect_reference(shares, "cart_squared", "importance")
})
