test_that("out-of-bag predictions average the trees that left the row out", {
  withr::local_seed(1)
  samplings <- list(
    list(),
    list(replace = FALSE, sample_fraction = 0.8),
    list(groups = rep(1:35, 2)),
    list(model = extra_trees, replace = TRUE)
  )
  for (sampling in samplings) {
    settings <- modifyList(
      list(model = random_forest, trees = 6, seed = 1), sampling
    )
    left_out <- do.call(drawn_counts, c(70, settings)) == 0
    for (criterion in c("gini", "squared_error")) {
      problem <- random_problem(criterion, 70, weighted = TRUE, missing = 0.1)
      fit <- do.call(fit_problem, c(list(problem), settings))
      expect_equal(
        as.matrix(predict(fit, type = "link")),
        mean_of_members(fit, problem$x, left_out)
      )
    }
  }
})

test_that("rows that every tree drew are NA, counted, and not scored", {
  always_drawn <- rowSums(drawn_counts(150, trees = 2, seed = 2) == 0) == 0
  fit <- random_forest(Species ~ ., iris, trees = 2, seed = 2)
  expect_equal(is.na(predict(fit)), always_drawn)
  expect_true(all(is.na(predict(fit, type = "prob")[always_drawn, ])))
  expect_output(print(fit), sprintf("leaves out %d rows", sum(always_drawn)))
  right <- predict(fit) == iris$Species
  expect_equal(score(fit), c(accuracy = mean(right[!always_drawn])))
})

test_that("out-of-bag predictions line up with data that had rows dropped", {
  weights <- replace(rep(1, 32), c(1, 7, 32), 0)
  kept <- weights > 0
  fit <- random_forest(mpg ~ ., mtcars, weights = weights, trees = 30, seed = 3)
  without <- random_forest(mpg ~ ., mtcars[kept, ], trees = 30, seed = 3)
  expect_equal(predict(fit), replace(rep(NA, 32), kept, predict(without)))
})

test_that("a forest that leaves no row out has no out-of-bag results", {
  fit <- extra_trees(mpg ~ ., mtcars, trees = 3, seed = 4)
  for (verb in list(predict, score, learning_curve)) {
    expect_error(verb(fit), class = "copse_error_no_held_out")
  }
})

test_that("a noise factor of 500 levels leaves the score at chance", {
  withr::local_seed(5)
  noise <- data.frame(x = factor(sample(rep(1:500, 4))))
  for (classes in 2:3) {
    y <- factor(sample(rep_len(seq_len(classes), 2000)))
    fit <- random_forest(x = noise, y = y, trees = 40)
    expect_lt(abs(score(fit) - 1 / classes), 0.04)
    # The factor was used, and had every chance to leak.
    expect_gt(mean(predict(fit, noise) == y), 1 / classes + 0.15)
  }
  fit <- random_forest(x = noise, y = rnorm(2000), trees = 40)
  expect_lt(score(fit), 0)
})

test_that("repeated subjects score at chance only when they are grouped", {
  withr::local_seed(6)
  subject <- rep(1:300, each = 4)
  x <- matrix(rnorm(900), 300)[subject, ] + rnorm(3600, sd = 0.01)
  y <- sample(rep(c("a", "b"), 150))[subject]
  expect_gt(score(random_forest(x = x, y = y, trees = 40)), 0.9)
  grouped <- random_forest(x = x, y = y, trees = 40, groups = subject)
  expect_lt(abs(score(grouped) - 0.5), 0.1)
})
