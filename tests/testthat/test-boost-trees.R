test_that("Friedman's and Newton's methods match scikit-learn", {
  expect_case <- function(case, response, ...) {
    model <- gradient_boost(
      reference_formula(response), reference_data(),
      rounds = 20, learning_rate = 0.2, min_leaf = 20, ...
    )
    found <- scores_of(model, reference_rows())
    case <- paste(case, response, sep = "_")
    if (is.matrix(found)) {
      expect_reference_shares(found, case, 1e-4)
    } else {
      expect_reference(found, case, "prediction", 1e-4)
    }
  }
  for (response in c("value", "two", "three")) {
    expect_case(
      "friedman", response,
      method = "gradient", max_depth = 2, l2 = 0,
      weights = if (response != "value") reference_data()$w
    )
  }
  for (response in c("value", "two")) {
    expect_case("newton", response, max_leaves = 6, max_depth = Inf, l2 = 1)
  }
})

test_that("penalties and sizes match a plain search", {
  withr::local_seed(1)
  for (trial in 1:12) {
    rows <- boosting_rows(300)
    # Mostly one value, which the histograms leave out and restore.
    rows$x$V3[rows$x$V3 < 0.7] <- 0
    gap <- gap_to_plain_boost(
      rows$x, if (trial %% 2 == 0) rows$signal else rows$signal > 0, runif(300),
      min_leaf = sample(8:20, 1), l1 = sample(0:2, 1), l2 = sample(0:5, 1),
      min_gain = sample(0:2, 1)
    )
    expect_lt(gap, 1e-8)
  }
})

test_that("outliers, extreme weights and rare classes lose no precision", {
  withr::local_seed(1)
  rows <- boosting_rows(30000)
  outlying <- replace(rows$signal, 1, 1e9)
  expect_lt(gap_to_plain_boost(rows$x, outlying, min_leaf = 1), 1e-6)
  w <- 10^runif(30000, 0, 9)
  expect_lt(gap_to_plain_boost(rows$x, rows$signal, w), 1e-8)
  expect_lt(gap_to_plain_boost(rows$x, rows$signal > 0, w), 1e-8)
  rare <- rank(-rows$signal) <= 30
  expect_lt(gap_to_plain_boost(rows$x, rare), 1e-8)
})

test_that("predictions never go against a monotone constraint", {
  withr::local_seed(1)
  for (loss in c("squared", "logistic", "quantile", "poisson")) {
    rows <- boosting_rows(400)
    rows$x$V1[1:40] <- NA
    y <- switch(loss,
      logistic = rows$signal > 0,
      poisson = rpois(400, exp(rows$signal / 4)),
      rows$signal
    )
    model <- gradient_boost(
      x = rows$x, y = y, loss = loss, rounds = 20, min_leaf = 2,
      sample_fraction = 0.7, monotone = c(V1 = -1, V3 = 1)
    )
    slopes <- function(name) {
      along <- vapply(seq(-1, 1, 0.05), function(value) {
        predict(model, with_column(rows$x, name, value), type = "link")
      }, numeric(400))
      range(diff(t(along)))
    }
    expect_lte(slopes("V1")[2], 0)
    expect_gte(slopes("V3")[1], 0)
    expect_gt(slopes("V3")[2], 0)
    expect_lt(prod(slopes("V2")), 0)
  }
})

# The columns on the way to each leaf of each tree.
paths_of <- function(model) {
  do.call(c, lapply(seq_along(members(model)), function(tree) {
    nodes <- tree_table(model, tree)
    above <- function(i) {
      parent <- nodes$parent[i]
      if (!is.na(parent)) union(nodes$variable[parent], above(parent))
    }
    lapply(which(nodes$leaf), function(i) sort(above(i)))
  }))
}

test_that("columns share a path only within a group of interactions", {
  withr::local_seed(1)
  rows <- boosting_rows(400)
  paths <- function(...) {
    model <- gradient_boost(x = rows$x, y = rows$signal, rounds = 15, ...)
    unique(vapply(paths_of(model), paste, "", collapse = ""))
  }
  found <- paths(interactions = list(c("V1", "V2"), c("V2", "V3")))
  expect_true(all(found %in% c("V1V2", "V2V3", paste0("V", 1:4))))
  expect_true("V2V3" %in% found)
  expect_true(all(nchar(paths(interactions = list())) == 2))
  expect_true(all(nchar(paths(feature_fraction = 0.5)) <= 4))
})

test_that("only sampling brings in randomness", {
  boost <- function(...) gradient_boost(mpg ~ ., mtcars, rounds = 3, ...)
  expect_same_scores(boost(seed = 1), mtcars, boost(seed = 2))
  sampled <- lapply(
    1:2, function(seed) boost(sample_fraction = 0.5, seed = seed)
  )
  expect_equal(tree_table(sampled[[1]], 3)$rows[1], 16)
  expect_false(identical(sampled[[1]]$trees, sampled[[2]]$trees))
})

test_that("settings that cannot hold are refused", {
  refuses <- function(words, ..., formula = Sepal.Length ~ .) {
    expect_refusal(gradient_boost(formula, iris, ...), "argument", words)
  }
  refuses("`Petal.Width`", monotone = c(petal.width = 1))
  refuses("no order", monotone = c(Species = 1))
  refuses("two classes", monotone = c(Petal.Width = 1), formula = Species ~ .)
  refuses("named predictors", monotone = c(1, 0, -1, 0))
  refuses("`nothing`", interactions = list("nothing"))
  refuses("built-in trees", learner = linear_model(), max_depth = 2)
  refuses("`learning_rate`", eta = 0.1)
  refuses("`rounds`", nrounds = 5)
  refuses("`patience`", early_stopping_rounds = 5)
})

test_that("threads that guess at the next splits change nothing", {
  set.seed(1)
  rows <- as.data.frame(matrix(rnorm(6000 * 6), 6000))
  rows$rare <- rbinom(6000, 1, 0.1) * rexp(6000)
  rows$level <- factor(sample(c(letters, NA), 6000, replace = TRUE))
  rows$y <- rows$V1 * rows$V2 + rows$rare + (rows$level %in% c("a", "q")) +
    rnorm(6000)
  for (leaves in c(9, 63, Inf)) {
    trees <- lapply(1:2, function(threads) {
      gradient_boost(
        y ~ ., rows,
        rounds = 8, max_leaves = leaves, max_depth = 8, min_leaf = 3,
        sample_fraction = 0.8, seed = 1, threads = threads
      )$trees
    })
    expect_identical(trees[[1]], trees[[2]])
  }
})
