saved <- readRDS(test_path("saved", "format-1.rds"))

test_that("a learner that lacks a later setting does what it did without it", {
  old <- bagging(learner = cart(max_depth = 1), bags = 3, seed = 1)
  expected <- fit(old, mpg ~ ., mtcars)
  old$settings$vote <- old$settings$learner$settings$max_depth <- NULL
  model <- replace(expected, "learner", list(old))
  expect_refusal(predict(model, mtcars), "damaged_model")

  abilities_now <- abilities
  local_replacement("abilities", function(learner) {
    formerly <- list(vote = "soft", max_depth = 1)
    replace(abilities_now(learner), "formerly", list(formerly))
  })
  expect_identical(fit(old, mpg ~ ., mtcars), expected)
  expect_identical(update(old, vote = "hard")$settings$vote, "hard")
  expect_identical(summary(model), summary(expected))
  expect_identical(
    add_members(model, mtcars, 2), add_members(expected, mtcars, 2)
  )
})

test_that("a setting or a model from a newer copse is refused as such", {
  model <- newer <- cart(mpg ~ ., mtcars)
  model$learner$settings$leaves <- "linear"
  expect_refusal(predict(model, mtcars), "newer_format", "`leaves`")
  newer$learner$name <- "fern"
  class(newer$learner)[1] <- "copse_fern_learner"
  expect_refusal(predict(newer, mtcars), "newer_format", "`fern()`")
})

test_that("a verb returns an old model, and all within it, in today's format", {
  formats <- function(x) {
    inner <- if (is.list(x)) unlist(lapply(unclass(x), formats))
    unique(c(if (is_model(x)) x$format, inner))
  }
  stack <- saved$stack_final
  made <- list(
    calibrate_probabilities(stack$model), set_threshold(saved$adjusted$model),
    voting(learners = list(stack$model, saved$searched$model)),
    add_members(saved$bagged_lines$model, saved$bagged_lines$data, 1),
    merge_forests(saved$forest$model), members(saved$selection$model)
  )
  expect_identical(formats(made), model_format)
})

test_that("an old forest merges with a new one", {
  kind <- saved$forest_numbers
  new <- fit(kind$model$learner, y ~ . + log(size), kind$data, seed = 2)
  expect_equal(
    predict(merge_forests(kind$model, new), kind$new),
    (kind$answers$response + predict(new, kind$new)) / 2
  )
})

test_that("every verb on a damaged old model answers, or says so", {
  skip_on_cran()
  kinds <- saved[intersect(names(model_kinds()), names(saved))]
  found <- lapply(1:40, function(i) sprintf("%d, %s", i, fuzz_damage(i, kinds)))
  expect_identical(unlist(found), character())
})

test_that("running out of time during a check is not taken for damage", {
  slow <- function() {
    setTimeLimit(elapsed = 0.01, transient = TRUE)
    on.exit(setTimeLimit())
    check_parts(trees = repeat Sys.sleep(0.001))
  }
  expect_error(slow(), class = "simpleError")
})

test_that("a model that was changed is read again", {
  model <- cart(mpg ~ wt, mtcars, max_depth = 0)
  expect_equal(predict(model, mtcars[1, ]), mean(mtcars$mpg))
  model$trees$values[1] <- 3
  expect_equal(predict(model, mtcars[1, ]), 3)
  model$schema <- NULL
  expect_error(predict(model, mtcars), class = "copse_error_damaged_model")
})

test_that("predicting does not keep a model from being freed", {
  freed <- FALSE
  model <- cart(mpg ~ wt, mtcars)
  model$mark <- new.env()
  reg.finalizer(model$mark, function(mark) freed <<- TRUE)
  predict(model, mtcars)
  rm(model)
  for (i in 1:3) gc()
  expect_true(freed)
})
