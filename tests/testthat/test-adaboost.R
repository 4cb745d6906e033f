test_that("AdaBoost and SAMME match scikit-learn", {
  cases <- list(
    adaboost_two = list(response = "two", depth = 1, rate = 1),
    samme_three = list(response = "three", depth = 2, rate = 0.5)
  )
  for (name in names(cases)) {
    case <- cases[[name]]
    model <- adaboost(
      reference_formula(case$response), reference_data(),
      learner = cart(max_depth = case$depth, min_leaf = 20), rounds = 30,
      learning_rate = case$rate, weights = w
    )
    curve <- learning_curve(model)
    expect_reference(curve$error, name, "error")
    expect_reference(curve$alpha, name, "alpha")
    found <- factor(predict(model, reference_rows()))
    expect_reference(as.integer(found), name, "class_index")
  }
})

# The textbook loops. Returns the errors, the alphas and the training scores.
plain_adaboost <- function(data, base, algorithm, rate, rounds, w) {
  truth <- if (is.factor(data$y)) outer(data$y, levels(data$y), `==`)
  k <- nlevels(data$y)
  found <- list(sums = 0)
  for (round in seq_len(rounds)) {
    w <- w / sum(w)
    own <- scores_of(fit(base, y ~ ., data, weights = w), data)
    if (algorithm == "r2") {
      miss <- abs(own - data$y) / max(abs(own - data$y))
      found$members <- cbind(found$members, own)
    } else {
      vote <- diag(k)[max.col(own, "first"), ]
      miss <- rowSums(vote * truth) == 0
    }
    error <- sum(w * miss)
    alpha <- rate * log(
      (1 - error) / error * if (algorithm == "samme") k - 1 else 1
    )
    if (algorithm == "real") {
      alpha <- rate
      vote <- log(pmax(own, 1e-15))
      miss <- -(k - 1) / k * rowSums(ifelse(truth, 1, -1 / (k - 1)) * vote)
    }
    if (algorithm != "r2") found$sums <- found$sums + alpha * vote
    w <- w * exp(alpha * miss)
    found$error[round] <- error
    found$alpha[round] <- alpha
  }
  found$scores <- if (algorithm == "r2") {
    apply(found$members, 1, function(own) {
      sort(own)[cumsum(found$alpha[order(own)]) >= sum(found$alpha) / 2][1]
    })
  } else {
    exp(found$sums) / rowSums(exp(found$sums))
  }
  found
}

test_that("every algorithm matches its textbook loop, over any learner", {
  w <- 0.5 + scatter(1:120, 13)
  for (base in list(cart(max_depth = 3, min_leaf = 10), linear_model())) {
    for (algorithm in c("samme", "m1", "real", "r2")) {
      data <- contract_rows(
        if (algorithm == "r2") "regression" else "multiclass"
      )
      model <- adaboost(
        y ~ ., data,
        learner = base, algorithm = algorithm, learning_rate = 0.3, rounds = 3,
        weights = w
      )
      expected <- plain_adaboost(data, base, algorithm, 0.3, 3, w)
      expect_equal(learning_curve(model)$error, expected$error)
      expect_equal(learning_curve(model)$alpha, expected$alpha)
      expect_equal(unname(scores_of(model, data)), unname(expected$scores))
    }
  }
})

test_that("the curve, the stages and the link agree with the predictions", {
  data <- contract_rows("binary")
  model <- adaboost(y ~ ., data, rounds = 8)
  wrong <- vapply(1:8, function(k) {
    mean(predict(model, data, members = k) != data$y)
  }, 0)
  expect_equal(learning_curve(model)$loss, wrong)
  expect_equal(learning_curve(model, data)$loss, wrong)
  votes <- ifelse(predict(model, data, type = "members") == "yes", 1, -1)
  link <- c(votes %*% learning_curve(model)$alpha)
  expect_equal(predict(model, data, type = "link"), link)
  expect_equal(scores_of(model, data)[, "yes"], plogis(link))

  shares <- function(one) importance_of(importance(one), names(data)[1:4])
  own <- vapply(members(model), shares, numeric(4)) %*% model$member_weights
  expect_equal(shares(model), c(own / sum(own)))
})

test_that("a perfect member or one at chance ends the loop, with the reason", {
  perfect <- adaboost(y ~ x, data.frame(x = 1:10, y = 1:10 > 5))
  expect_identical(perfect$stopped, "perfect")
  expect_length(members(perfect), 1)
  expect_mentions(printed(perfect), "made no error")

  noisy <- data.frame(x = rep(1:2, each = 4), y = c(0, 0, 0, 1, 1, 1, 1, 0))
  chance <- adaboost(y ~ x, noisy)
  expect_identical(chance$stopped, "chance")
  expect_equal(learning_curve(chance)$error, 0.25)
  expect_mentions(printed(chance), "0.500, was too high")

  xor <- data.frame(a = c(0, 0, 1, 1), b = c(0, 1), y = c(0, 1, 1, 0))
  expect_refusal(adaboost(y ~ ., xor), "weak_learner", "0.500", "`learner`")
  expect_refusal(
    adaboost(mpg ~ ., mtcars, algorithm = "real"), "argument", "\"r2\""
  )
})

test_that("weights stay finite however hard they are pushed", {
  data <- contract_rows("multiclass")
  for (algorithm in c("samme", "real")) {
    model <- adaboost(
      y ~ ., data,
      learner = cart(max_depth = 3), algorithm = algorithm,
      learning_rate = 10, rounds = 500
    )
    expect_true(all(is.finite(as.matrix(learning_curve(model)))))
    expect_valid_scores(model, data)
  }
})

# Hastie, Tibshirani and Friedman's nested spheres, in classes of equal chance.
spheres <- function(n, classes) {
  x <- matrix(rnorm(n * 10), n)
  radii <- stats::qchisq(0:classes / classes, 10)
  data.frame(x, y = cut(rowSums(x^2), radii, labels = letters[1:classes]))
}

test_that("400 stumps learn two nested spheres", {
  withr::local_seed(1)
  train <- spheres(2000, 2)
  test <- spheres(10000, 2)
  error <- function(model, ...) {
    1 - score(model(y ~ ., train, rounds = 400, ...), test)[[1]]
  }
  expect_lt(abs(error(adaboost) - 0.115), 0.015)
  expect_lt(error(adaboost, algorithm = "real"), 0.07)
  expect_lt(
    error(
      gradient_boost, loss = "exponential", learning_rate = 1, max_depth = 1
    ),
    0.07
  )
})

test_that("on three nested spheres SAMME goes on where M1 stops", {
  withr::local_seed(1)
  train <- spheres(3000, 3)
  boost <- function(...) {
    adaboost(y ~ ., train, learner = cart(max_leaves = 10), rounds = 600, ...)
  }
  expect_gt(score(boost(), spheres(10000, 3)), 1 - 0.24)
  expect_lt(length(members(boost(algorithm = "m1"))), 10)
})

test_that("both boosters cross-validate above 0.92 on iris", {
  learners <- list(
    adaboost(rounds = 100), gradient_boost(rounds = 50, learning_rate = 0.2)
  )
  accuracies <- vapply(1:5, function(seed) {
    cross_validate(learners, Species ~ ., iris, seed = seed)$score
  }, numeric(2))
  expect_gt(min(rowMeans(accuracies)), 0.92)
})

test_that("M1 can go on past weak members, by its own formula", {
  data <- withr::with_seed(1, data.frame(x = runif(90), y = factor(1:5)))
  fit <- adaboost(y ~ x, data, rounds = 4, algorithm = "m1", stop_weak = FALSE)
  weights <- rep(1 / 90, 90)
  alphas <- numeric()
  for (tree in members(fit)) {
    missed <- predict(tree, data) != data$y
    alphas <- c(alphas, stats::qlogis(sum(weights[!missed])))
    weights <- proportions(weights * exp(alphas[length(alphas)] * missed))
  }
  expect_length(alphas, 4)
  expect_lt(alphas[1], 0)
  expect_equal(learning_curve(fit)$alpha, alphas)
  expect_mentions(printed(fit), "Too weak")
})

test_that("AdaBoost for regression learns, and has a curve", {
  fit <- adaboost(mpg ~ ., mtcars, rounds = 10)
  errors <- vapply(
    1:10, \(k) mean((mtcars$mpg - predict(fit, mtcars, members = k))^2), 0
  )
  expect_equal(learning_curve(fit)$loss, errors)
  expect_lt(errors[10], errors[1])
  depth_after <- function(formula, grid) {
    tuned <- grid_search(adaboost(rounds = 2), formula, mtcars, grid)
    max(tree_table(tuned)$depth)
  }
  expect_equal(depth_after(mpg ~ ., list("learner$max_depth" = 1)), 1)
  expect_equal(depth_after(mpg ~ ., list("learner$min_leaf" = 1)), 4)
  expect_equal(depth_after(factor(cyl) ~ wt, list("learner$min_leaf" = 1)), 1)
})
