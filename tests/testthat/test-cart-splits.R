test_that("every split is the best, with and without weights and NA", {
  withr::local_seed(1)
  cases <- expand.grid(
    criterion = all_criteria, classes = 2:3, weighted = c(FALSE, TRUE),
    missing = c(0, 0.2), stringsAsFactors = FALSE
  )
  for (problem in .mapply(random_problem, cases, list(n = 40))) {
    expect_best_cart(problem)
  }
})

test_that("every split is the best that the size and depth limits allow", {
  withr::local_seed(2)
  for (criterion in all_criteria) {
    for (classes in c(2, 5)) {
      problem <- random_problem(criterion,
        n = 80, classes = classes, weighted = TRUE, missing = 0.1
      )
      expect_best_cart(problem, min_leaf = sample(2:12, 1))
      expect_best_cart(problem, min_split = sample(8:25, 1))
      expect_best_cart(problem, max_depth = 3, min_leaf = 4, min_split = 15)
    }
  }
})

test_that("limits hold exactly at their boundaries", {
  data <- data.frame(x = 1:10, y = c(50, 2:10))
  sizes <- function(...) tree_table(cart(y ~ x, data, ...))$rows
  expect_equal(sizes(min_leaf = 5), c(10, 5, 5))
  expect_equal(sizes(min_leaf = 6), 10)
  expect_equal(sizes(min_split = 10), c(10, 1, 9))
  expect_equal(sizes(min_split = 11), 10)
  expect_equal(sizes(max_depth = 0), 10)
  expect_equal(sizes(max_leaves = 1), 10)
})

test_that("duplicated rows are split alike, even if their responses differ", {
  withr::local_seed(3)
  for (criterion in all_criteria) {
    problem <- random_problem(criterion, n = 25, missing = 0.1)
    problem <- problem_rows(problem, sample(25, 70, replace = TRUE))
    problem$y[1:15] <- sample(problem$y, 15)
    nodes <- expect_best_cart(problem)
    expect_true(any(nodes$leaf & nodes$impurity > 0))
    expect_best_cart(problem, min_leaf = 3)
  }
})

test_that("splits are the best on both sides of 256 distinct values", {
  withr::local_seed(4)
  for (distinct in c(254:257, 600)) {
    for (criterion in all_criteria) {
      problem <- random_problem(criterion,
        n = distinct + 40, columns = column_makers[c("number", "tied")],
        weighted = distinct %% 2 == 0
      )
      ranks <- pmin(rank(problem$x$number), distinct)
      problem$x$number <- replace(ranks, ranks == distinct, distinct^2)
      if (criterion %in% c("gini", "squared_error")) {
        problem$x$number[which(ranks == distinct)[1:20]] <- NA
      }
      expect_best_cart(problem, max_depth = 3)
    }
  }
})

levels_maker <- function(count) {
  list(factor = function(n) factor(sample(rep_len(seq_len(count), n))))
}

test_that("up to ten levels are split exactly, whatever the settings", {
  withr::local_seed(5)
  for (criterion in all_criteria) {
    for (missing in c(0, 0.1)) {
      for (min_leaf in c(1, 25)) {
        # Missing values count as a level.
        problem <- random_problem(criterion,
          n = 100, columns = levels_maker(10 - (missing > 0)), classes = 5,
          weighted = TRUE, missing = missing
        )
        expect_best_cart(problem, max_depth = 2, min_leaf = min_leaf)
      }
    }
  }
})

test_that("any number of levels is exact for regression and two classes", {
  withr::local_seed(6)
  for (criterion in c("gini", "entropy", "squared_error")) {
    for (count in c(11, 40, 255, 256, 300)) {
      problem <- random_problem(criterion,
        n = 3 * count + 50, columns = levels_maker(count), classes = 2,
        weighted = TRUE, missing = 0.05
      )
      expect_best_cart(problem, max_depth = 2)
    }
  }
})

test_that("many levels and classes are cut in the order of a class's share", {
  withr::local_seed(7)
  for (criterion in c("gini", "entropy", "gain_ratio")) {
    problem <- random_problem(criterion,
      n = 900, columns = levels_maker(30), weighted = TRUE
    )
    expect_best_cart(problem, max_depth = 1)
  }
})

test_that("missing values go left, go right, or are split off", {
  root <- function(y_if_missing) {
    data <- data.frame(x = c(1:6, NA, NA), y = rep(c(2, 4), c(3, 5)))
    data$y[7:8] <- y_if_missing
    nodes <- tree_table(cart(y ~ x, data))
    list(nodes$threshold[1], nodes$missing[1])
  }
  expect_equal(root(2), list(3.5, "left"))
  expect_equal(root(4), list(3.5, "right"))
  expect_equal(root(100), list(Inf, "right"))
})

test_that("a split that gains nothing is taken, so XOR is learnt", {
  data <- expand.grid(a = 1:2, b = 1:2, copy = 1:3)[c("a", "b")]
  for (criterion in all_criteria) {
    y <- data$a != data$b
    if (criterion == "squared_error") y <- y + 0.5
    for (x in list(data, list2DF(lapply(data, factor)))) {
      fit <- cart(x = x, y = y, criterion = criterion)
      expect_identical(predict(fit, x), y)
      expect_equal(sum(tree_table(fit)$leaf), 4)
    }
  }
})

test_that("predictions are those of a walk down tree_table()", {
  withr::local_seed(8)
  columns <- c(column_makers, many = levels_maker(300)$factor)
  for (criterion in all_criteria) {
    problem <- random_problem(criterion, 900, columns, missing = 0.1)
    fit <- fit_problem(problem, min_leaf = 4)
    nodes <- tree_table(fit)
    new <- list2DF(lapply(problem$x, sample))
    on_threshold <- nodes$threshold[nodes$variable %in% "number"]
    new$number[seq_along(on_threshold)] <- on_threshold
    leaf <- leaf_reached(nodes, new)
    expect_equal(predict(fit, new), nodes$prediction[leaf])
    expect_equal(
      unname(as.matrix(predict(fit, new, type = "link"))),
      node_means(nodes)[leaf, , drop = FALSE]
    )
  }
})

test_that("bad tree settings are refused by name", {
  bad <- list(
    criterion = "gain", max_depth = -1, max_depth = 1.5, max_leaves = 0,
    min_split = 1, min_leaf = 0, min_leaf = Inf, min_leaf = NA, mtry = 0,
    mtry = 0.5, max_bins = 1, prune = -1, prune = "1", max_depth = 1:2
  )
  for (i in seq_along(bad)) {
    expect_error(
      do.call(cart, bad[i]), names(bad)[i],
      class = "copse_error_argument"
    )
  }
  expect_error(cart(mpg ~ ., mtcars, criterion = "gini"), "for regression")
  expect_error(
    cart(Species ~ ., iris, criterion = "squared_error"), "for classification"
  )
  expect_error(cart(Species ~ ., iris, mtry = 5), "number of predictors, 4")
})
