test_that("adding members gives the model that one longer fit does", {
  learners <- list(
    random_forest(trees = 3), extra_trees(trees = 3), bagging(bags = 3),
    bagging(learner = linear_model(), bags = 3),
    adaboost(learner = cart(max_depth = 2), rounds = 3),
    gradient_boost(rounds = 3, sample_fraction = 0.7, feature_fraction = 0.7),
    gradient_boost(learner = linear_model(), rounds = 3)
  )
  for (task in c("multiclass", "regression")) {
    train <- contract_rows(task)
    train$w <- rep(0:3, 30)
    train$id <- rep(1:40, 3)
    for (short in learners) {
      size <- setNames(7, abilities(short)$size)
      long <- do.call(update, c(list(short), size))
      fit_it <- function(one) {
        fit(one, y ~ ., train, weights = w, groups = id, seed = 1)
      }
      continued <- add_members(fit_it(short), train, 4)
      expected <- fit_it(long)
      continued$learner <- expected$learner
      expect_identical(continued, expected)
    }
  }
})

test_that("a booster that stopped early goes on from its best round", {
  model <- gradient_boost(mpg ~ ., mtcars, patience = 5, seed = 1)
  kept <- length(members(model))
  longer <- add_members(model, mtcars, 5)
  expect_length(members(longer), kept + 5)
  expect_equal(predict(longer, mtcars, members = kept), predict(model, mtcars))
  expect_true(all(diff(learning_curve(longer, mtcars)$loss[kept + 0:5]) < 0))
})

test_that("other data, and models that cannot go on, are refused", {
  model <- random_forest(mpg ~ ., mtcars, trees = 2, weights = 1:32)
  expect_length(members(add_members(model, mtcars, 1, weights = 1:32)), 3)
  expect_refusal(add_members(model, mtcars, 1), "argument", "`weights`")
  expect_refusal(
    add_members(model, mtcars[32:1, ], 1, weights = 32:1), "argument", "order"
  )
  expect_refusal(add_members(model, mtcars, 0), "argument", "`n`")
  expect_refusal(add_members(cart(mpg ~ ., mtcars), mtcars, 1), "argument")
  data <- data.frame(x = 1:10, y = 1:10 > 5)
  expect_refusal(
    add_members(adaboost(y ~ x, data), data, 1), "argument", "no error"
  )
  own <- function(y, score) list(gradient = score - y, hessian = 1)
  model <- gradient_boost(mpg ~ ., mtcars, rounds = 2, loss = own)
  expect_refusal(add_members(model, mtcars, 1), "argument", "`loss`")
})

test_that("more bags of any learner leave the earlier ones as they are", {
  fits <- new.env()
  fits$count <- 0
  model <- bagging(
    mpg ~ wt, mtcars, learner = linear_model(), bags = 3, seed = 1
  )
  job <- training_job
  local_replacement("training_job", function(learner, ...) {
    fits$count <- fits$count + (learner$name == "linear_model")
    job(learner, ...)
  })
  longer <- add_members(model, mtcars, 2)
  expect_equal(fits$count, 2)
  at_once <- bagging(
    mpg ~ wt, mtcars, learner = linear_model(), bags = 5, seed = 1
  )
  expect_identical(predict(longer), predict(at_once))
})
