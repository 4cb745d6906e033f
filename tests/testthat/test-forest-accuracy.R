# Test errors in percent, from table 2 of Breiman (2001).
published <- list(
  Sonar = list(formula = Class ~ ., error = 15.9),
  Glass = list(formula = Type ~ ., error = 20.6),
  Vehicle = list(formula = Class ~ ., error = 25.8)
)

for (name in names(published)) {
  test_that(paste("the error on", name, "is within 3 points of Breiman's"), {
    skip_if_not_installed("mlbench")
    data <- get(data(list = name, package = "mlbench", envir = environment()))
    errors <- vapply(1:5, function(seed) {
      fit <- random_forest(published[[name]]$formula, data, seed = seed)
      100 * (1 - score(fit))
    }, 0)
    expect_lt(abs(mean(errors) - published[[name]]$error), 3)
  })
}

read_titanic <- function(part) {
  name <- sprintf("titanic_%s.csv", part)
  read.csv(system.file("extdata", name, package = "copse"))
}

test_that("the Titanic forest is at least 81% accurate out of bag", {
  train <- read_titanic("train")
  accuracy <- vapply(1:5, function(seed) {
    fit <- random_forest(Survived ~ . - PassengerId, train, seed = seed)
    mean(predict(fit) == train$Survived)
  }, 0)
  expect_gte(min(accuracy), 0.81)
})

test_that("Titanic gives 418 predictions and one warning, about Fare", {
  warnings <- capture_warnings({
    train <- read_titanic("train")
    fit <- random_forest(Survived ~ . - PassengerId, train, seed = 1)
    survived <- predict(fit, read_titanic("test"))
  })
  expect_length(warnings, 1)
  expect_match(warnings, "Fare")
  expect_type(survived, "integer")
  expect_length(survived, 418)
  expect_setequal(survived, 0:1)
})
