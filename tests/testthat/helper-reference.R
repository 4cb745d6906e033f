# scikit-learn's answers. See reference/README.md.

reference_data <- function() {
  utils::read.csv(testthat::test_path("reference", "data.csv"))
}

# The rows whose predictions were recorded.
reference_rows <- function() reference_data()[1:100, ]

reference_formula <- function(response) {
  stats::reformulate(paste0("x", 1:5), response)
}

# Every value must be close, whereas expect_equal() judges their mean error.
expect_reference <- function(object, case, quantity, tolerance = 1e-6) {
  answers <- utils::read.csv(testthat::test_path("reference", "expected.csv"))
  expected <- answers$value[answers$case == case & answers$quantity == quantity]
  testthat::expect_length(object, length(expected))
  testthat::expect_lt(
    max(abs(object - expected)), tolerance,
    label = paste("The largest error in", quantity, "of", case)
  )
}

expect_reference_shares <- function(probabilities, case, tolerance = 1e-6) {
  for (class in colnames(probabilities)) {
    quantity <- paste0("prob_", class)
    expect_reference(probabilities[, class], case, quantity, tolerance)
  }
}

# In the order of the columns, not of importance.
importance_of <- function(table, variables) {
  table$importance[match(variables, table$variable)]
}
