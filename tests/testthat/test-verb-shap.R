# The mean prediction of a tree for one row, of which only `known` is seen.
mean_given <- function(nodes, row, known, value, node = 1) {
  at <- nodes[node, ]
  if (at$leaf) {
    return(value[node])
  }
  sides <- c(at$left, at$right)
  shares <- nodes$weight[sides] / at$weight
  if (at$variable %in% known) {
    x <- row[[at$variable]]
    left <- if (is.na(x)) {
      at$missing == "left"
    } else if (is.numeric(x)) {
      x <= at$threshold
    } else {
      x %in% at$left_levels[[1]]
    }
    shares <- c(left, !left)
  }
  sum(vapply(which(shares > 0), function(side) {
    shares[side] * mean_given(nodes, row, known, value, sides[side])
  }, 0))
}

# The Shapley value of one player, or half the interaction index of two.
shapley_sum <- function(worth, players, chosen) {
  others <- setdiff(players, chosen)
  sum(vapply(seq_len(2^length(others)) - 1, function(bits) {
    known <- others[intToBits(bits)[seq_along(others)] == 1]
    gain <- function(known) worth(c(known, chosen[1])) - worth(known)
    change <- gain(known)
    if (length(chosen) == 2) change <- (gain(c(known, chosen[2])) - change) / 2
    change / choose(length(others), length(known)) / (length(others) + 1)
  }, 0))
}

shapley_values <- function(worth, players) {
  vapply(players, shapley_sum, 0, worth = worth, players = players)
}

with_gaps <- function(task, count = 150) {
  rows <- contract_rows(task, count)
  rows$size[seq(2, count, 7)] <- NA
  rows$port[seq(3, count, 9)] <- NA
  rows
}

total_of <- function(explained) {
  values <- explained$values
  if (is.matrix(values)) {
    return(explained$baseline + rowSums(values))
  }
  sweep(apply(values, c(1, 3), sum), 2, explained$baseline, `+`)
}

test_that("values and interactions equal the Shapley sums of a small tree", {
  rows <- with_gaps("regression")
  weights <- 1 + scatter(1:150, 13)
  players <- names(rows)[1:4]
  trees <- list(
    cart(y ~ ., rows, max_depth = 6, weights = weights),
    extra_trees(y ~ ., rows, trees = 1, max_depth = 5, seed = 1)
  )
  for (tree in trees) {
    nodes <- as.data.frame(tree_table(tree))
    explained <- shap(tree, rows[1:3, ], interactions = TRUE)
    for (i in 1:3) {
      worth <- function(known) {
        mean_given(nodes, rows[i, ], known, nodes$prediction)
      }
      expect_equal(explained$baseline, worth(NULL))
      expect_equal(explained$values[i, ], shapley_values(worth, players))
      for (pair in utils::combn(players, 2, simplify = FALSE)) {
        expect_equal(
          explained$interactions[i, , ][rbind(pair, rev(pair))],
          rep(shapley_sum(worth, players, pair), 2)
        )
      }
    }
    expect_equal(rowSums(explained$interactions, dims = 2), explained$values)
  }
})

test_that("each class has the Shapley values of its own share", {
  rows <- with_gaps("multiclass")
  tree <- cart(y ~ ., rows, max_depth = 4)
  nodes <- as.data.frame(tree_table(tree))
  explained <- shap(tree, rows[2, ], interactions = TRUE)
  players <- names(rows)[1:4]
  for (class in names(explained$baseline)) {
    worth <- function(known) {
      mean_given(nodes, rows[2, ], known, nodes[[paste0("prob_", class)]])
    }
    expected <- shapley_values(worth, players)
    expect_equal(explained$values[1, , class], expected)
    expect_equal(rowSums(explained$interactions[1, , , class]), expected)
  }
})

test_that("exact values add up to the prediction of every tree model", {
  boosters <- list(
    gradient_boost(rounds = 8), gradient_boost(patience = 2, learning_rate = 1),
    adaboost(rounds = 8), adaboost(rounds = 4, algorithm = "real")
  )
  means <- list(
    random_forest(trees = 9), bagging(bags = 9, vote = "hard"),
    bagging(bags = 9, feature_count = 2)
  )
  for (task in c("binary", "multiclass", "regression")) {
    rows <- with_gaps(task)
    for (learner in c(means, head(boosters, if (is.double(rows$y)) 2 else 4))) {
      model <- fit(learner, y ~ ., rows, seed = 1)
      explained <- shap(model, rows[1:37, ])
      expected <- predict(model, rows[1:37, ], "link")
      if (identical(ncol(expected), 2L)) expected <- expected[, 2]
      expect_true(explained$exact)
      expect_equal(total_of(explained), expected)
      expect_identical(shap(model, rows[1:37, ], threads = 1), explained)
    }
  }
})

test_that("links and offsets are on the scale that is stated", {
  rows <- transform(mtcars, years = 1:32)
  counts <- gradient_boost(
    carb ~ wt + hp + offset(log(years)), rows,
    loss = "poisson", rounds = 9
  )
  explained <- shap(counts, rows, interactions = TRUE)
  expect_equal(exp(total_of(explained)), predict(counts, rows))
  expect_equal(explained$values[, 3], log(1:32))
  expect_output(print(explained), "Exact.*the logarithm of carb")
  odds <- gradient_boost(vs ~ ., mtcars, loss = "exponential", rounds = 9)
  expect_equal(plogis(total_of(shap(odds, rows))), scores_of(odds, rows)[, 2])
})

test_that("values add up in a forest of depth 40 and more", {
  set.seed(1)
  x <- matrix(rbinom(600 * 60, 1, 0.03), 600)
  y <- rnorm(600) + rowSums(x)
  forest <- random_forest(x = x, y = y, trees = 5, min_split = 2, seed = 1)
  expect_gte(max(tree_table(forest, 1)$depth), 40)
  expect_lt(max(abs(total_of(shap(forest, x)) - predict(forest, x))), 1e-9)
})

test_that("an estimate says so, adds up, and nears the Shapley sum", {
  rows <- contract_rows("regression")
  near <- nearest_neighbors(y ~ ., rows)
  typical <- rows[11:20, ]
  explained <- shap(near, rows[1:2, ], background = typical, samples = 2e4)
  expect_output(print(explained), "Estimated")
  expect_equal(explained$baseline, mean(predict(near, typical)))
  expect_equal(total_of(explained), predict(near, rows[1:2, ]))
  worth <- function(known) {
    mean(predict(near, replace(typical, known, rows[2, known, drop = FALSE])))
  }
  expected <- shapley_values(worth, names(rows)[1:4])
  expect_lt(max(abs(explained$values[2, ] - expected)), 0.05)

  flowers <- linear_model(Species ~ ., iris)
  expect_equal(total_of(shap(flowers, iris)), scores_of(flowers, iris))
  counts <- gradient_boost(
    mpg ~ wt + offset(hp / 10), mtcars,
    learner = linear_model(), rounds = 2
  )
  expect_equal(total_of(shap(counts, mtcars)), predict(counts, mtcars))
})

test_that("SHAP importance is the mean absolute value", {
  forest <- random_forest(mpg ~ ., mtcars, trees = 20, seed = 1)
  sizes <- sort(colMeans(abs(shap(forest, mtcars)$values)), decreasing = TRUE)
  found <- importance(forest, "shap", mtcars)
  expect_identical(found$variable, names(sizes))
  expect_equal(found$importance, unname(sizes))
})

test_that("what cannot be explained is refused", {
  line <- linear_model(mpg ~ ., mtcars)
  tree <- cart(mpg ~ ., mtcars)
  expect_refusal(shap(tree), "argument", "`newdata`")
  expect_refusal(shap(line, mtcars[1, ]), "argument", "`background`")
  expect_refusal(shap(line, mtcars, interactions = TRUE), "argument", "trees")
  expect_refusal(shap(tree, mtcars, background = mtcars), "argument", "exact")
  expect_identical(dim(shap(tree, mtcars[0, ])$values), c(0L, 10L))
})

test_that("a mean of tree models, or a selection of columns, is exact", {
  parts <- list(
    cart(Species ~ Petal.Width + Sepal.Width, iris, max_depth = 3),
    random_forest(Species ~ Sepal.Length + Petal.Width, iris, trees = 3)
  )
  vote <- voting(learners = parts, member_weights = c(3, 1))
  found <- shap(vote, iris, interactions = TRUE)
  own <- lapply(parts, function(one) shap(one, iris)$values[, "Petal.Width", ])
  expect_equal(found$values[, "Petal.Width", ], (3 * own[[1]] + own[[2]]) / 4)
  expect_equal(
    rowSums(found$interactions[, , , 2]) + found$baseline[[2]],
    predict(vote, iris, type = "prob")[, 2]
  )
  expect_equal(
    subset(as.data.frame(found), row == 9 & class == "setosa")$shap,
    unname(found$values[9, , 1])
  )

  boost <- gradient_boost(rounds = 5)
  chosen <- select_variables(am ~ ., mtcars, learner = boost)
  found <- shap(chosen, mtcars)
  expect_equal(
    rowSums(found$values) + found$baseline,
    qlogis(predict(chosen, mtcars, type = "prob")[, 2])
  )
  expect_equal(
    rowSums(found$values) + found$baseline, predict(chosen, mtcars, "link")
  )
  vote <- voting(am ~ wt, mtcars, learners = list(boost, cart()))
  expect_false(shap(vote, mtcars)$exact)
})

test_that("an estimated baseline is near the mean, even with a long tail", {
  withr::local_seed(1)
  data <- data.frame(x = rlnorm(1000, sdlog = 1.5))
  fit <- linear_model(x = data, y = 2 * data$x + 1, l2 = 0)
  found <- shap(fit, data[1, , drop = FALSE], background = data)
  expect_equal(found$baseline, mean(2 * data$x + 1), tolerance = 0.05)
})
