shape_values <- function(model, name) {
  unlist(lapply(model$shapes, function(shape) c(shape, shape$settings)[[name]]))
}

test_that("a blend of shapes is one sum of trees, judged out of fold", {
  train <- contract_rows("regression", 300)
  labels <- rep(1:3, 100)
  model <- gradient_boost(y ~ ., train, folds = labels, seed = 1)
  weights <- shape_values(model, "weight")
  rounds <- shape_values(model, "rounds")[weights > 0]
  expect_gt(length(rounds), 1)
  expect_equal(sum(weights), 1)
  expect_length(members(model), max(rounds))
  expect_identical(tree_count(model$trees), 3L * sum(rounds))

  # The trees take turns by fold, and each has a third of its value.
  of_tree <- vapply(seq_len(tree_count(model$trees)), function(i) {
    table <- encode_new_data(as_table(train, ""), model, "", new_run())
    c(add_parts(predictor_of(model), table, new_run(), matrix(0, 300), i, i))
  }, numeric(300))
  own <- outer(labels, rep_len(1:3, ncol(of_tree)), `==`)
  starts <- vapply(1:3, function(k) mean(train$y[labels != k]), 0)
  expect_equal(predict(model, train), mean(starts) + rowSums(of_tree))
  expect_equal(predict(model), starts[labels] + 3 * rowSums(of_tree * own))
  expect_equal(
    learning_curve(model)$loss[max(rounds)], mean((predict(model) - train$y)^2)
  )
  expect_output(print(model), "random_cuts")
})

test_that("the weights go to the shape that suits the data", {
  set.seed(1)
  rows <- as.data.frame(matrix(runif(3000), 1000))
  rows$steps <- (rows$V1 > 0.31) + (rows$V2 > 0.77) + rnorm(1000, sd = 0.05)
  rows$smooth <- rows$V1 + rows$V2 + rows$V3 + rnorm(1000, sd = 0.3)
  on_random_cuts <- function(formula) {
    model <- gradient_boost(formula, rows, seed = 1)
    sum(shape_values(model, "weight")[shape_values(model, "random_cuts")])
  }
  expect_lt(on_random_cuts(steps ~ V1 + V2 + V3), 0.5)
  expect_gt(on_random_cuts(smooth ~ V1 + V2 + V3), 0.5)
})

test_that("what the user sets holds in every shape", {
  boost <- function(...) gradient_boost(mpg ~ ., mtcars, seed = 1, ...)
  model <- boost(max_leaves = 3, learning_rate = 0.3, random_cuts = FALSE)
  expect_lte(max(leaf_counts(model$trees)), 3)
  expect_identical(unique(shape_values(model, "learning_rate")), 0.3)
  expect_false(any(shape_values(model, "random_cuts")))
  pinned <- boost(
    max_leaves = 3, mtry = 2, l2 = 1, max_bins = 9, random_cuts = TRUE,
    sample_fraction = 1
  )
  expect_length(pinned$shapes, 1)
  rising <- boost(monotone = c(hp = 1))
  cars <- replace(mtcars[rep(1, 50), ], "hp", seq(50, 350, length.out = 50))
  expect_false(is.unsorted(predict(rising, cars)))
})

test_that("each node searches `mtry` columns of its own", {
  rows <- as.data.frame(matrix(scatter(1:2000, 2), 500))
  rows$y <- 100 * scatter(1:500, 3)
  rows$V1 <- rows$y
  model <- gradient_boost(
    y ~ ., rows,
    rounds = 800, learning_rate = 1e-6, max_depth = 1, mtry = 2, seed = 1
  )
  roots <- vapply(1:800, function(i) tree_table(model, i)$variable[1], "")
  expect_equal(mean(roots %in% "V1"), 2 / 4, tolerance = 0.1)
  expect_refusal(gradient_boost(y ~ ., rows, mtry = 5), "argument", "`mtry`")
})

test_that("a random cut falls evenly among the rows that `min_leaf` allows", {
  rows <- data.frame(x = exp(1:20), y = 1:20)
  model <- gradient_boost(
    y ~ x, rows,
    rounds = 1300, learning_rate = 1e-6, max_depth = 1, min_leaf = 4,
    random_cuts = TRUE, seed = 1
  )
  lefts <- table(model$trees$rows[c(TRUE, FALSE)])
  expect_identical(names(lefts), as.character(4:16))
  expect_gt(chisq.test(lefts)$p.value, 0.001)
})

test_that("random nodes depend on neither threads nor sparse storage", {
  skip_if_not_installed("Matrix")
  set.seed(2)
  x <- Matrix::rsparsematrix(4000, 12, 0.2)
  x[sample(length(x), 300)] <- NA
  y <- rowSums(as.matrix(x[, 1:3]), na.rm = TRUE) + rnorm(4000)
  trees <- Map(function(x, threads) {
    gradient_boost(
      x = x, y = y, rounds = 5, max_leaves = 60, min_leaf = 2, mtry = 4,
      random_cuts = TRUE, seed = 1, threads = threads
    )$trees
  }, list(x, x, as.matrix(x)), c(1, 2, 2))
  expect_identical(trees[[2]], trees[[1]])
  expect_identical(trees[[3]], trees[[1]])
})

test_that("a factor of noise does not crowd out a weak signal", {
  set.seed(3)
  rows <- data.frame(x = rnorm(1500), id = factor(sample(150, 1500, TRUE)))
  rows$y <- rows$x / 2 + rnorm(1500)
  share_of_id <- function(...) {
    shares <- importance(gradient_boost(y ~ ., rows, ..., seed = 1))
    shares$importance[shares$variable == "id"]
  }
  expect_gt(share_of_id(rounds = 30), 0.5)
  expect_lt(share_of_id(random_cuts = FALSE), 0.25)
})

test_that("one tree takes a Newton step for every class", {
  model <- knowingly(gradient_boost(
    Species ~ ., iris,
    validation = iris, effort = "quick", learning_rate = 0.2, l2 = 2, seed = 1
  ))
  expect_identical(tree_count(model$trees), length(members(model)))
  link <- function(k) predict(model, iris, type = "link", members = k)
  p <- as.matrix(predict(model, iris, type = "prob", members = 4))
  steps <- as.matrix(link(5) - link(4))
  leaf <- signif(steps[, 1], 8)
  by_leaf <- function(x) apply(x, 2, \(one) ave(one, leaf, FUN = sum))
  expected <- 0.2 * by_leaf(diag(3)[iris$Species, ] - p) /
    (by_leaf(1.5 * p * (1 - p)) + 2)
  expect_equal(steps, expected, ignore_attr = TRUE)
  nodes <- tree_table(model, 5)[tree_table(model, 5)$leaf, ]
  expect_setequal(signif(nodes$step_setosa, 8), leaf)
  expect_identical(
    nodes$favours == "setosa", nodes$prediction == nodes$step_setosa
  )
})

test_that("a shape that falls behind is dropped before it would stop", {
  set.seed(1)
  rows <- data.frame(x = runif(2000), z = runif(2000))
  rows$y <- (floor(30 * rows$x) %% 2) * rows$z + rnorm(2000, sd = 0.01)
  model <- gradient_boost(y ~ ., rows, patience = 5000, folds = 2, seed = 1)
  loser <- which(shape_values(model, "weight") == 0)
  expect_length(loser, 1)
  expect_lt(shape_values(model, "rounds")[loser], 1000)
})

test_that("more effort boosts more shapes, more slowly", {
  models <- lapply(c("quick", "normal", "thorough"), function(effort) {
    gradient_boost(mpg ~ ., mtcars, effort = effort, seed = 1)
  })
  expect_identical(lengths(lapply(models, `[[`, "shapes")), 1:3)
  rates <- vapply(models, \(model) shape_values(model, "learning_rate")[1], 0)
  expect_false(is.unsorted(-rates, strictly = TRUE))
  # Ten folds and a model on all the rows, for each shape in the blend.
  in_blend <- sum(shape_values(models[[3]], "weight") > 0)
  expect_identical(models[[3]]$round_ends[1], 11L * in_blend)
  expect_s3_class(add_members(models[[1]], mtcars, 2), "copse_gradient_boost")
  expect_refusal(gradient_boost(effort = "fast"), "argument", "\"quick\"")
  expect_refusal(
    gradient_boost(rounds = 5, effort = "quick"), "argument", "`rounds`"
  )
})
