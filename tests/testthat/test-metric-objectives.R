spread <- withr::with_seed(1, {
  data <- data.frame(v = runif(3000), z = runif(3000))
  transform(data, y = rnorm(3000, 0, 0.2 + 3 * v), n = rpois(3000, exp(v)))
})
train <- spread[1:2000, ]
test <- spread[-(1:2000), ]

pinball <- function(y, predicted, share) {
  mean(pmax(share * (y - predicted), (share - 1) * (y - predicted)))
}

test_that("pinball loss is at the model's own quantiles", {
  boost <- function(...) gradient_boost(y ~ v + z, train, ...)
  found <- function(model) score(model, test, "pinball")[[1]]
  upper <- boost(quantiles = 0.9, rounds = 10)
  expect_equal(found(upper), pinball(test$y, predict(upper, test), 0.9))
  band <- boost(quantiles = c(0.1, 0.8), rounds = 10, folds = 2)
  bounds <- predict(band, test, "quantile")
  expect_equal(found(band), mean(c(
    pinball(test$y, bounds[, 1], 0.1), pinball(test$y, bounds[, 2], 0.8)
  )))
  expect_refusal(score(band, metric = "pinball"), "no_held_out", "`data`")
  line <- linear_model(y ~ v, train)
  expect_equal(found(line), score(line, test, "mae")[[1]] / 2)
})

test_that("deviance is that of the loss's family", {
  train$n <- train$n + 1
  test$n <- test$n + 1
  families <- list(poisson = poisson(), gamma = Gamma(), squared = gaussian())
  for (loss in names(families)) {
    model <- gradient_boost(n ~ v, train, loss = loss, rounds = 5)
    residuals <- families[[loss]]$dev.resids(test$n, predict(model, test), 1)
    expect_equal(score(model, test, "deviance")[[1]], mean(residuals))
  }
  for (loss in c("poisson", "tweedie")) {
    model <- gradient_boost(n - 1 ~ v, train, loss = loss, rounds = 5)
    expect_equal(
      score(model, test, "deviance")[[1]], learning_curve(model, test)$loss[5]
    )
  }
})

test_that("a search goes by the learner's own loss", {
  search <- function(learner, formula = y ~ v + z) {
    grid <- list(max_depth = c(10, 1))
    if (learner$name == "bagging") names(grid) <- "learner$max_depth"
    grid_search(learner, formula, train[1:600, ], grid, folds = 2, seed = 1)
  }
  metric_of <- function(...) unique(search(...)$candidates$metric)
  upper <- gradient_boost(quantiles = 0.9, rounds = 50)
  expect_equal(search(upper)$best_settings$max_depth, 1)
  upper <- update(upper, rounds = 2)
  expect_identical(metric_of(upper), "pinball")
  expect_identical(metric_of(bagging(learner = upper, bags = 2)), "pinball")
  boost <- function(loss) gradient_boost(loss = loss, rounds = 2)
  expect_identical(metric_of(boost("poisson"), n ~ v), "deviance")
  expect_identical(metric_of(boost("huber")), "mae")
  expect_identical(metric_of(boost("squared")), "r_squared")
})

test_that("permutation importance goes by the model's own loss", {
  upper <- gradient_boost(
    y ~ v + z, train,
    quantiles = 0.9, rounds = 100, max_depth = 1
  )
  found <- importance(upper, data = test, repeats = 20, seed = 1)
  expect_mentions(printed(found), "Rise in pinball loss")
  loss <- function(data) pinball(data$y, predict(upper, data), 0.9)
  rises <- withr::with_seed(1, replicate(20, {
    loss(transform(test, v = sample(v))) - loss(test)
  }))
  expect_identical(found$variable[1], "v")
  expect_equal(found$importance[1], mean(rises), tolerance = 0.1)
})

test_that("a stack blends by its members' loss", {
  upper <- gradient_boost(quantiles = 0.9, max_depth = 1, rounds = 60)
  learners <- list(good = upper, flat = update(upper, rounds = 1))
  stack <- stacking(y ~ v + z, train, learners = learners, folds = 2, seed = 1)
  expect_gt(stack$member_weights[["good"]], 0.9)
})
