test_that("a validation table stops at the best round, after `patience` more", {
  rows <- contract_rows("regression", 200)
  rows$w <- 0.5 + scatter(1:200, 13)
  train <- rows[1:120, ]
  held <- rows[121:200, ]
  boost <- function(...) {
    gradient_boost(y ~ ., train, learning_rate = 0.3, weights = w, ...)
  }
  long <- boost(rounds = 100)
  losses <- vapply(1:100, function(k) {
    weighted.mean((predict(long, held, members = k) - held$y)^2, held$w)
  }, 0)
  expect_equal(learning_curve(long, held)$loss, losses)
  best <- which.min(losses)
  for (validation in list(held, list(x = held[-5], y = held$y))) {
    model <- boost(rounds = 100, validation = validation, patience = 20)
    expect_equal(learning_curve(model)$loss, losses[seq_len(best + 20)])
    expect_identical(predict(model, held), predict(long, held, members = best))
    expect_false(any(vapply(parts_within(model), is.data.frame, NA)))
  }
  expect_refusal(boost(validation = held[-5]), "missing_column", "`validation`")
  expect_refusal(boost(rounds = 9, patience = 3), "argument", "`validation`")
  expect_refusal(boost(validation = 20), "argument", "share")
})

test_that("a share is held out by class, and the rest is learnt from", {
  boost <- function(...) {
    gradient_boost(Species ~ ., min_leaf = 5, learning_rate = 0.1, ...)
  }
  model <- boost(iris, rounds = 500, validation = 0.2, seed = 1)
  held <- !is.na(predict(model))
  expect_true(all(table(iris$Species[held]) == 10))
  alone <- boost(iris[!held, ], rounds = length(members(model)))
  expect_equal(scores_of(model, iris), scores_of(alone, iris))
  expect_equal(scores_of(model)[held, ], scores_of(alone, iris[held, ]))

  groups <- rep(1:30, 5)
  held <- !is.na(predict(boost(iris, validation = 0.2, groups = groups)))
  expect_identical(held, held[1:30][groups])
})

test_that("a long table holds out a share, unless a class is too rare", {
  rows <- data.frame(x = scatter(1:21000, 2))
  held_out <- function(cut) {
    rows$y <- rows$x > cut
    model <- gradient_boost(y ~ x, rows, learning_rate = 1, patience = 2)
    sum(!is.na(predict(model)))
  }
  expect_identical(c(held_out(0.5), held_out(0.999)), c(2100L, 21000L))
})

test_that("with folds, the model is the mean of the folds' models", {
  train <- contract_rows("binary")
  labels <- rep(1:3, 40)
  for (base in list(NULL, linear_model())) {
    boost <- function(...) {
      gradient_boost(
        y ~ ., ...,
        learner = base, learning_rate = 0.3, min_leaf = if (is.null(base)) 5
      )
    }
    model <- boost(train, rounds = 500, folds = labels, patience = 3)
    links <- vapply(1:3, function(k) {
      alone <- boost(train[labels != k, ], rounds = length(members(model)))
      predict(alone, train, type = "link")
    }, numeric(120))
    expect_equal(predict(model, train, type = "link"), rowMeans(links))
    expect_equal(scores_of(model)[, 2], plogis(links[cbind(1:120, labels)]))
    expect_equal(
      min(learning_curve(model)$loss), score(model, metric = "log_loss")[[1]]
    )
  }
})

test_that("a booster's members are its rounds", {
  model <- gradient_boost(mpg ~ ., mtcars, rounds = 4)
  steps <- as.matrix(predict(model, mtcars, "members")) - mean(mtcars$mpg)
  expect_equal(predict(model, mtcars), mean(mtcars$mpg) + rowSums(steps))
  nodes <- tree_table(model, 3)
  expect_equal(
    sort(nodes$prediction[nodes$leaf]), sort(unique(unname(steps[, 3])))
  )
})

test_that("a grid over rounds scores as separate fits do", {
  for (base in list(gradient_boost(), gradient_boost(folds = 2), adaboost())) {
    rounds <- c(2, 9, 5)
    tuned <- grid_search(base, vs ~ ., mtcars, list(rounds = rounds), seed = 1)
    learners <- lapply(rounds, function(n) update(base, rounds = n))
    alone <- cross_validate(learners, vs ~ ., mtcars, seed = 1)
    expect_equal(tuned$candidates$score, alone$score)
  }
})

test_that("a fold that saw no event or no class has no part in the mean", {
  rows <- data.frame(group = rep(1:10, each = 30), x = scatter(1:300, 2))
  rows$x[1:30] <- rows$x[1:30] + 2
  rows$count <- 4 * (rows$group == 1)
  rows$class <- ifelse(rows$group == 1, "rare", ifelse(rows$x > 0.5, "a", "b"))
  for (base in list(NULL, cart(max_depth = 2))) {
    boost <- function(formula, ...) {
      model <- gradient_boost(
        formula, rows, ...,
        learner = base, learning_rate = 0.5, groups = group, seed = 1
      )
      predict(model, rows[1:30, ])
    }
    expect_true(all(boost(count ~ x, loss = "poisson") > 1))
    expect_true(all(boost(I(count > 0) ~ x)))
    expect_true(all(boost(class ~ x) == "rare"))
  }
})

test_that("folds in time choose the rounds of one model on all rows", {
  rows <- data.frame(time = 1:300)
  rows$y <- rows$time / 30 + scatter(1:300, 2)
  boost <- function(...) gradient_boost(y ~ ., rows, learning_rate = 0.2, ...)
  model <- boost(rounds = 500, folds = forward_folds(rows$time, 4))
  whole <- boost(rounds = length(members(model)))
  expect_equal(predict(model, rows), predict(whole, rows))
})

test_that("an outlier does not stop a robust loss early", {
  rows <- data.frame(x = scatter(1:500, 2))
  truth <- sin(6 * rows$x)
  rows$y <- replace(truth, 1, 1e9)
  model <- gradient_boost(y ~ x, rows, loss = "absolute", seed = 1)
  expect_lt(mean(abs(predict(model, rows) - truth)), 0.05)
})

test_that("a booster prints its own loss where R squared would mislead", {
  model <- knowingly(
    gradient_boost(mpg ~ wt, mtcars, quantiles = 0.9, validation = mtcars)
  )
  pinball <- function(at) mean((mtcars$mpg - at) * (0.9 - (mtcars$mpg < at)))
  expect_match(
    gsub("\\s+", " ", paste(utils::capture.output(model), collapse = " ")),
    sprintf(
      "pinball loss %.3g (baseline %.3g:", pinball(predict(model, mtcars)),
      pinball(stats::quantile(mtcars$mpg, 0.9, type = 2))
    ),
    fixed = TRUE
  )
  expect_output(
    print(gradient_boost(mpg ~ wt, mtcars, rounds = 3, folds = 3)),
    "the most allowed"
  )
})

test_that("rows that a long table holds out are learnt by a second model", {
  rows <- data.frame(x = scatter(1:12000, 2), z = scatter(1:12000, 3))
  rows$y <- rows$x
  boost <- \(rows) gradient_boost(y ~ ., rows, effort = "quick", seed = 1)
  held <- which(!is.na(predict(boost(rows))))
  # Only rows that are held out show this, and so the first model never does.
  odd <- held[1:50]
  rows$z[odd] <- 5
  rows$y[odd] <- rows$y[odd] + 1
  model <- boost(rows)
  expect_identical(which(!is.na(predict(model))), held)
  lift <- function(predicted) mean(predicted[odd] - rows$x[odd])
  expect_lt(lift(predict(model)), 0.05)
  expect_equal(lift(predict(model, rows)), 0.5, tolerance = 0.2)
})

test_that("separable classes stop once there is nothing left to learn", {
  rows <- droplevels(iris[1:100, ])
  model <- gradient_boost(Species ~ ., rows, seed = 1)
  expect_lt(length(members(model)), 400)
  expect_lt(score(model, metric = "log_loss")[[1]], 0.02)
})
