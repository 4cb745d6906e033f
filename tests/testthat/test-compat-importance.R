# Runs in a new process, and calls whichever importance() is then visible.
importances_after_attaching <- function(packages) {
  options(copse.threads = 1)
  for (package in packages) library(package, character.only = TRUE)
  visible <- function(model) {
    eval(quote(importance(model)), list(model = model), globalenv())
  }
  cars <- datasets::mtcars
  models <- list(
    copse = copse::cart(mpg ~ ., cars),
    ranger = ranger::ranger(
      mpg ~ ., cars,
      num.trees = 5, importance = "impurity", num.threads = 1
    ),
    randomForest = randomForest::randomForest(mpg ~ ., cars, ntree = 5)
  )
  list(
    found = lapply(models, function(model) try(visible(model), silent = TRUE)),
    ranger = models$ranger$variable.importance,
    randomForest = models$randomForest$importance,
    unknown = tryCatch(visible(1), error = identity)
  )
}

packages <- c("copse", "ranger", "randomForest")

for (first in packages) {
  for (last in setdiff(packages, first)) {
    attached <- c(first, setdiff(packages, c(first, last)), last)
    test_that(paste("importance() works after", toString(attached)), {
      skip_if_no_new_process()
      skip_if_not_installed("ranger")
      skip_if_not_installed("randomForest")
      there <- callr::r(importances_after_attaching, list(attached))
      expect_identical(there$found$copse, importance(cart(mpg ~ ., mtcars)))
      if (last == "copse") {
        expect_identical(there$found$ranger, there$ranger)
        expect_identical(there$found$randomForest, there$randomForest)
        expect_s3_class(there$unknown, "copse_error_argument")
      }
    })
  }
}
