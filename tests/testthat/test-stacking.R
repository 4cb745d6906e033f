two_learners <- list(tree = cart(max_depth = 2), linear = linear_model())

# Each learner's predictions of mpg from the other folds.
plain_out_of_fold <- function(learners, labels, w = rep(1, 32)) {
  vapply(learners, function(one) {
    found <- numeric(32)
    for (test in split(1:32, labels)) {
      model <- fit(one, mpg ~ ., mtcars[-test, ], weights = w[-test])
      found[test] <- predict(model, mtcars[test, ])
    }
    found
  }, numeric(32))
}

test_that("the blend minimizes the weighted out-of-fold error", {
  labels <- rep(1:4, 8)
  w <- 0.2 + scatter(1:32, 13)
  model <- stacking(
    mpg ~ ., mtcars,
    learners = two_learners, folds = labels, weights = w
  )
  held_out <- plain_out_of_fold(two_learners, labels, w)
  error <- function(a) sum(w * (held_out %*% c(a, 1 - a) - mtcars$mpg)^2)
  best <- optimize(error, 0:1, tol = 1e-9)$minimum
  expect_equal(
    model$member_weights, c(tree = best, linear = 1 - best),
    tolerance = 1e-6
  )
  own <- as.matrix(predict(model, mtcars, type = "members"))
  expect_equal(predict(model, mtcars), c(own %*% model$member_weights))
})

test_that("no shift of weight between two members improves the blend", {
  withr::local_seed(1)
  for (trial in 1:30) {
    y <- rnorm(25)
    spreads <- 10^runif(6, -1, 1)
    scores <- lapply(spreads, function(sd) cbind(y + rnorm(25, 1, sd)))
    weights <- blend_weights(scores, y, NULL, number_response())
    expect_true(all(weights >= 0))
    expect_equal(sum(weights), 1)
    errors <- do.call(cbind, scores) - y
    slopes <- c(crossprod(errors, errors %*% weights))
    expect_lt(max(slopes[weights > 0]) - min(slopes), 1e-6 * max(abs(slopes)))
  }
})

test_that("duplicates share their weight, and noise gets next to none", {
  noise <- learner(function(x, y) NULL, function(model, x) 50 * sin(99 * x$wt))
  blend <- function(learners) {
    stacking(mpg ~ ., mtcars, learners = learners, seed = 1)$member_weights
  }
  plain <- blend(two_learners)
  doubled <- blend(c(two_learners, list(twin = linear_model())))
  expected <- c(plain[[1]], plain[[2]] / 2, plain[[2]] / 2)
  expect_equal(unname(doubled), expected, tolerance = 1e-5)
  expect_lt(blend(c(two_learners, list(noise = noise)))[["noise"]], 0.03)
})

test_that("the final learner trains on out-of-fold predictions", {
  labels <- rep(1:4, 8)
  held_out <- plain_out_of_fold(two_learners, labels)
  for (passthrough in c(FALSE, TRUE)) {
    model <- stacking(
      mpg ~ ., mtcars,
      learners = two_learners, final = linear_model(), folds = labels,
      passthrough = passthrough
    )
    inputs <- function(x) if (passthrough) cbind(mtcars[-1], x) else x
    final <- linear_model(x = inputs(held_out), y = mtcars$mpg)
    expect_equal(coef(model$final), coef(final))
    own <- predict(model, mtcars, type = "members")
    expect_equal(predict(model, mtcars), predict(final, inputs(own)))
  }
  expect_refusal(
    stacking(learners = two_learners, passthrough = TRUE), "argument", "`final`"
  )
})

test_that("with folds forward in time, the earliest rows are not scored", {
  model <- stacking(
    mpg ~ ., mtcars,
    learners = two_learners, folds = forward_folds(1:32, 3)
  )
  # The second stretch has predictions, but none before it to learn a blend on.
  expect_identical(is.na(predict(model)), 1:32 <= 16)
})

test_that("a member that memorizes earns no weight on random labels", {
  learners <- list(memory = nearest_neighbors(k = 1), linear = linear_model())
  weights <- vapply(1:20, function(seed) {
    withr::local_seed(seed)
    x <- matrix(rnorm(600), 200)
    model <- stacking(x = x, y = runif(200) > 0.5, learners = learners)
    model$member_weights[["memory"]]
  }, 0)
  expect_lt(mean(weights), 0.1)
})

test_that("a final learner cannot read a row's response from other folds", {
  withr::local_seed(1)
  # Left out one at a time, a row lowers the mean by its own response.
  model <- stacking(
    x = cbind(x = rnorm(30)), y = rnorm(30), folds = 30,
    learners = list(cart(max_depth = 0)), final = linear_model()
  )
  expect_lt(score(model), 0.2)
  expect_refusal(importance(model), "argument", "data = data")
})

test_that("repeated subjects with random outcomes score at chance by group", {
  withr::local_seed(1)
  id <- rep(1:200, each = 4)
  data <- data.frame(x = matrix(rnorm(600), 200)[id, ], y = gl(2, 1, 200)[id])
  near <- nearest_neighbors(k = 1)
  stack <- stacking(learners = list(near, linear_model()))
  bags <- bagging(learner = near, bags = 10)
  accuracies <- function(...) {
    c(
      score(fit(stack, y ~ ., data, ...)), score(fit(bags, y ~ ., data, ...)),
      cross_validate(list(near, stack), y ~ ., data, ...)$score
    )
  }
  expect_gt(min(knowingly(accuracies())), 0.9)
  expect_lt(max(abs(accuracies(groups = id) - 0.5)), 0.1)
})

test_that("a member that fails is named with its fold", {
  picky <- learner(function(x, y) if (33.9 %in% y) lm(y ~ 1) else stop("mine"))
  picky <- update(picky, predict = function(model, x) x$wt)
  expect_refusal(
    stacking(
      mpg ~ ., mtcars,
      learners = list(tree = cart(), picky = picky), folds = rep(1:4, 8)
    ),
    "member", "`picky`", "fold 4", "mine"
  )
})
