automatic <- function(..., time_limit = Inf) {
  auto_ensemble(..., time_limit = time_limit, seed = 1)
}

test_that("the result is the blend of the learners that earn a weight", {
  model <- automatic(mpg ~ ., mtcars)
  board <- model$leaderboard
  expect_s3_class(model, "copse_stacking")
  expect_false(is.unsorted(board$rmse))
  expect_true(all(c("boost", "linear", "neighbors") %in% board$learner))
  expect_setequal(names(members(model)), board$learner[which(board$weight > 0)])
  own <- vapply(members(model), predict, numeric(32), mtcars)
  weights <- board$weight[match(colnames(own), board$learner)]
  expect_equal(predict(model, mtcars), c(own %*% weights))
  expect_equal(
    board$rmse[board$learner == "(the blend)"],
    sqrt(mean((predict(model) - mtcars$mpg)^2))
  )
  expect_output(print(model), "done within the limit.*Leaderboard")
  expect_identical(automatic(mpg ~ ., mtcars, threads = 1), model)
})

test_that("it finds the learner that suits the data", {
  set.seed(1)
  rows <- as.data.frame(matrix(rnorm(1500), 150))
  rows$y <- rowSums(rows) + rnorm(150, sd = 0.1)
  expect_gt(automatic(y ~ ., rows)$member_weights[["linear"]], 0.9)
  rows$V1[1] <- Inf
  expect_false("linear" %in% automatic(y ~ ., rows)$leaderboard$learner)
})

test_that("out of time, it returns what it has", {
  model <- automatic(Species ~ ., iris, time_limit = 1e-6, metric = "accuracy")
  expect_named(members(model), "boost")
  expect_length(members(members(model)$boost), 1)
  expect_gt(score(model), 0.8)
  expect_output(print(model), "cut the portfolio")
})

test_that("work in the core is given up at a deadline", {
  rows <- contract_rows("regression", 30000)
  (function() {
    local_deadline(clock())
    expect_null(unless_late(random_forest(y ~ ., rows, trees = 3e4)))
  })()
  model <- tryCatch(random_forest(y ~ ., rows, trees = 50), condition = class)
  expect_s3_class(model, "copse_forest")
})

test_that("a blend minimizes the metric that is asked for", {
  set.seed(2)
  y <- rexp(200)
  scores <- list(cbind(y + rcauchy(200) / 10), cbind(y + rnorm(200)))
  weights <- runif(200)
  mix <- function(share) share * scores[[1]] + (1 - share) * scores[[2]]
  mae <- function(share) sum(weights * abs(mix(share) - y))
  expect_equal(
    mae(blends$mae(scores, y, weights, number_response())[1]),
    optimize(mae, 0:1)$objective,
    tolerance = 1e-3
  )
  y <- rep(1:2, 100)
  scores <- lapply(1:2, function(m) {
    p <- plogis(m * (2 * y - 3 + rnorm(200, sd = 1.5)))
    cbind(1 - p, p)
  })
  log_loss <- function(share) -sum(weights * log(mix(share)[cbind(1:200, y)]))
  expect_equal(
    blends$log_loss(scores, y, weights)[1], optimize(log_loss, 0:1)$minimum,
    tolerance = 1e-3
  )
})

test_that("it takes weights and groups, and nests like any learner", {
  rows <- contract_rows("binary", 60)
  rows$w <- 1 + scatter(1:60, 3)
  rows$subject <- rep(1:20, 3)
  learner <- auto_ensemble(metric = "log_loss", time_limit = Inf)
  model <- fit(learner, y ~ ., rows, weights = w, groups = subject, seed = 1)
  expect_equal(
    score(model, metric = "log_loss")[[1]],
    model$leaderboard$log_loss[is.na(model$leaderboard$weight)]
  )
  nested <- cross_validate(learner, y ~ ., rows, folds = 2, seed = 1)
  expect_gt(nested$score, 0.6)
})

test_that("it judges on the folds that are given", {
  rows <- contract_rows("regression", 90)
  rows$site <- rep(1:3, 30)
  model <- automatic(y ~ ., rows, folds = site)
  expect_false("site" %in% model$schema$names)
  line <- cross_validate(linear_model(), y ~ ., rows, folds = "site")
  expect_equal(
    model$leaderboard$rmse[model$leaderboard$learner == "linear"],
    with(attr(line, "predictions"), sqrt(mean((prediction - truth)^2)))
  )
  ahead <- automatic(y ~ . - site, rows, folds = forward_folds(1:90, 2))
  expect_identical(which(is.na(predict(ahead))), 1:30)
})

test_that("time goes to the kinds of learner that earn a weight", {
  set.seed(1)
  set <- list(y = rnorm(200), response = number_response())
  candidate <- function(sd, choices = 0) {
    list(scores = cbind(set$y + rnorm(200, sd = sd)), choices = choices)
  }
  entry <- function(family, cost) new_entry(family, 1, cost, cart())
  entries <- list(
    good = entry("a", 1), bad = entry("b", 1), like_good = entry("a", 4),
    like_bad = entry("b", 1), new = entry("c", 2)
  )
  candidates <- list(good = candidate(1), bad = candidate(50))
  expect_equal(
    entry_worth(entries, candidates, names(candidates), set),
    c(good = 0, bad = 0, like_good = 1 / 4, like_bad = 0, new = 1 / 2)
  )
  # Of two with the same errors, the one that stopped on these rows loses.
  twins <- list(stopped = candidates$good, plain = candidates$good)
  twins$stopped$choices <- 3
  expect_equal(candidate_weights(twins, NULL, set), c(stopped = 0, plain = 1))
})

test_that("settings that cannot hold are refused", {
  expect_refusal(auto_ensemble(time_limit = 0), "argument", "seconds")
  expect_refusal(auto_ensemble(timeout = 9), "argument", "`time_limit`")
  expect_refusal(auto_ensemble(metric = "rsme"), "argument", "\"rmse\"")
  expect_refusal(automatic(mpg ~ ., mtcars, metric = "auc"), "argument", "rmse")
})
