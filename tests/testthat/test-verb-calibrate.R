# The true log odds are 3 x - 2.
rare_rows <- function(count) {
  x <- rnorm(count, sd = 0.6)
  data.frame(x, idle = runif(count), y = runif(count) < plogis(3 * x - 2))
}

set.seed(1)
train <- rare_rows(600)
aside <- rare_rows(1500)
new <- rare_rows(300)
tilted <- linear_model(y ~ ., train, class_weights = "balanced")
chance <- function(model, rows) predict(model, rows, "prob")[, 2]
hits <- sum(aside$y)
targets <- ifelse(aside$y, (hits + 1) / (hits + 2), 1 / (1500 - hits + 2))

test_that("Platt scaling is a logistic regression on the log odds", {
  logit <- qlogis(chance(tilted, aside))
  line <- coef(glm(targets ~ logit, family = quasibinomial))
  model <- calibrate_probabilities(tilted, data = aside)
  expect_equal(chance(model, aside), plogis(line[[1]] + line[[2]] * logit))
  expect_lt(mean(abs(chance(model, new) - plogis(3 * new$x - 2))), 0.03)
  expect_identical(predict(model, new), chance(model, new) > 0.5)
  expect_identical(predict(model, new, "link"), predict(tilted, new, "link"))
})

test_that("isotonic calibration is isotonic regression", {
  model <- calibrate_probabilities(tilted, "isotonic", data = aside)
  peer <- isoreg(chance(tilted, aside), targets)
  expect_equal(chance(model, aside)[peer$ord], peer$yf)
  expect_false(is.unsorted(chance(model, new)[order(chance(tilted, new))]))
})

test_that("temperature scaling finds the best power, and keeps the class", {
  bold <- adaboost(y ~ ., train, rounds = 20)
  model <- calibrate_probabilities(bold, "temperature", data = aside)
  logit <- qlogis(chance(bold, aside))
  slope <- coef(glm(aside$y ~ 0 + logit, family = binomial))[[1]]
  expect_equal(chance(model, aside), plogis(slope * logit), tolerance = 0.01)
  expect_identical(predict(model, new), predict(bold, new))
})

test_that("probabilities of 0 and 1 become the shares observed", {
  tree <- cart(y ~ ., train)
  shares <- ave(aside$y, predict(tree, aside), FUN = mean)
  for (method in c("platt", "isotonic")) {
    model <- calibrate_probabilities(tree, method, data = aside)
    expect_equal(chance(model, aside), shares, tolerance = 0.01)
  }
})

test_that("an unused level keeps its probability of 0", {
  forest <- random_forest(Species ~ ., iris[51:150, ], trees = 50, seed = 1)
  for (method in c("platt", "isotonic", "temperature")) {
    p <- predict(calibrate_probabilities(forest, method), iris, "prob")
    expect_identical(p[, "setosa"], numeric(150))
    expect_equal(rowSums(p), rep(1, 150))
  }
})

test_that("held-out predictions undo class weights", {
  boost <- function(...) {
    gradient_boost(y ~ ., aside, ..., learning_rate = 0.2, seed = 1)
  }
  brier <- function(model) score(model, train, "brier")
  weighted <- boost(class_weights = "balanced")
  expect_gt(brier(weighted), 1.15 * brier(boost()))
  expect_lt(brier(calibrate_probabilities(weighted)), 1.03 * brier(boost()))
})

test_that("a calibrated model's own score is not flattered", {
  noise <- data.frame(x = scatter(1:200, 3), y = scatter(1:200, 77) > 0.5)
  set.seed(2)
  noise$y <- sample(noise$y)
  forest <- random_forest(y ~ x, noise, seed = 1)
  model <- calibrate_probabilities(forest, "isotonic")
  given <- calibrate_probabilities(forest, "isotonic", data = noise)
  expect_identical(scores_of(given), scores_of(model))
  mixed <- rbind(noise[1:99, ], data.frame(x = 2, y = TRUE))
  expect_refusal(
    calibrate_probabilities(forest, data = mixed), "argument", "training rows"
  )
  in_sample <- isoreg(scores_of(forest)[, 2], noise$y)
  expect_gt(
    score(model, metric = "brier"),
    2 * mean((in_sample$yf - noise$y[in_sample$ord])^2)
  )
})

test_that("every verb works on a calibrated model of many classes", {
  forest <- random_forest(Species ~ ., iris, trees = 40, seed = 1)
  for (method in c("platt", "isotonic", "temperature")) {
    model <- calibrate_probabilities(forest, method)
    p <- predict(model, iris, "prob")
    expect_equal(rowSums(p), rep(1, 150))
    expect_true(all(p > 0))
    expect_gt(score(model), 0.9)
    expect_identical(predict(model, iris, "prob", members = 40), p)
    expect_identical(members(model, 2), members(forest, 2))
    expect_identical(learning_curve(model, iris), learning_curve(forest, iris))
    expect_match(importance(model, "permutation", iris)$variable[1], "Petal")
    expect_equal(scores_of(voting(learners = list(model, model)), iris), p)
    expect_identical(
      calibrate_probabilities(model), calibrate_probabilities(forest)
    )
    expect_identical(sum(model$reliability$rows), 300L)
    expect_output(print(model), "Calibrated: by .* on out-of-bag")
  }
  boosted <- gradient_boost(Species ~ ., iris, rounds = 5, folds = 3, seed = 1)
  expect_identical(members(calibrate_probabilities(boosted)), members(boosted))
})

test_that("a threshold is the best of all, by metric or by costs", {
  p <- chance(tilted, aside)
  w <- 1 + scatter(1:1500, 5)
  best <- function(value) max(vapply(c(p, 2), function(t) value(p >= t), 0))
  y <- aside$y
  plain <- list(
    accuracy = function(guess) weighted.mean(guess == y, w),
    balanced_accuracy = function(guess) {
      (weighted.mean(guess[y], w[y]) + weighted.mean(!guess[!y], w[!y])) / 2
    },
    f1 = function(guess) 2 * sum(w[guess & y]) / (sum(w[guess]) + sum(w[y]))
  )
  for (metric in names(plain)) {
    model <- set_threshold(tilted, metric, data = aside, weights = w)
    expect_equal(
      score(model, aside, metric, weights = w)[[1]], best(plain[[metric]])
    )
  }
  saving <- function(guess) -mean(7 * (y & !guess) + 2 * (!y & guess))
  costs <- c(false_negative = 7, false_positive = 2)
  model <- set_threshold(tilted, costs = costs, data = aside)
  expect_equal(saving(predict(model, aside)), best(saving))
  expect_equal(min(model$threshold_curve$cost), -best(saving))
  expect_identical(predict(model, new, "prob"), predict(tilted, new, "prob"))
  mirrored <- set_threshold(
    tilted,
    costs = c(false_negative = 2, false_positive = 7), data = aside,
    positive = FALSE
  )
  expect_identical(predict(mirrored, aside), predict(model, aside))
  expect_identical(
    score(mirrored, aside, "f1"), score(model, aside, "f1", positive = FALSE)
  )
})

test_that("a threshold is printed, and is the model's alone", {
  forest <- random_forest(y ~ ., train, trees = 50, seed = 1)
  model <- set_threshold(calibrate_probabilities(forest))
  cut <- model[["threshold"]]
  expect_lt(cut, 0.4)
  expect_identical(predict(model), predict(model, type = "prob")[, 2] >= cut)
  expect_output(print(model), format(cut, digits = 3), fixed = TRUE)
  expect_output(print(model), "always\\s+\"FALSE\"")
  expect_identical(
    predict(model, new, "members"), predict(forest, new, "members")
  )
  expect_identical(tree_table(model, 1), tree_table(forest, 1))
  expect_refusal(calibrate_probabilities(model), "argument", "Calibrate first")
  expect_refusal(add_members(model, train, 5), "argument", "outdate")
  expect_refusal(voting(learners = list(model, forest)), "argument", "ignore")
})

test_that("what cannot be adjusted is refused", {
  for (adjust in list(calibrate_probabilities, set_threshold)) {
    expect_refusal(adjust(tilted), "no_held_out", "`data`")
    expect_refusal(adjust(tilted, aside), "argument", "`data = `")
    expect_refusal(adjust(tilted, data = train), "argument", "training rows")
    expect_refusal(adjust(tilted, data = new[new$y, ]), "response", "classes")
    expect_refusal(adjust(cart(mpg ~ ., mtcars)), "argument", "regression")
  }
  expect_refusal(set_threshold(cart(Species ~ ., iris)), "argument", "not 3")
  expect_refusal(set_threshold(tilted, "auc"), "argument", "\"f1\"")
  expect_refusal(set_threshold(tilted, costs = 1:2), "argument", "named")
})

test_that("many rows give Platt's line, however narrow their scores", {
  set.seed(1)
  for (width in c(1e-3, 3)) {
    z <- rnorm(20000)
    hit <- runif(20000) < plogis(z - 0.5)
    p <- plogis(width * z)
    targets <- platt_targets(hit, rep(1, 20000))
    exact <- glm(targets ~ qlogis(p), family = quasibinomial())
    map <- fit_sigmoid(p, targets, rep(1, 20000))
    expect_equal(apply_sigmoid(map, p), unname(fitted(exact)), tolerance = 1e-4)
  }
})
