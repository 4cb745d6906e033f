test_that("a forest predicts the mean of its members", {
  withr::local_seed(1)
  for (model in list(random_forest, extra_trees)) {
    for (criterion in c("gini", "squared_error")) {
      problem <- random_problem(criterion, 300, weighted = TRUE, missing = 0.1)
      fit <- fit_problem(problem, model = model, trees = 9, min_leaf = 3)
      new <- list2DF(lapply(problem$x, sample))
      walked <- lapply(1:9, function(i) {
        nodes <- tree_table(fit, i)
        node_means(nodes)[leaf_reached(nodes, new), , drop = FALSE]
      })
      scores <- as.matrix(predict(fit, new, type = "link"))
      expect_equal(unname(scores), Reduce(`+`, walked) / 9)
      expect_equal(scores, mean_of_members(fit, new, matrix(TRUE, 300, 9)))
    }
  }
})

test_that("a tree makes the best splits of its bag, counting repeated draws", {
  withr::local_seed(2)
  counts <- drawn_counts(60, trees = 2, seed = 2)
  for (criterion in all_criteria) {
    # With weights, a tree would not keep all of its bag.
    problem <- random_problem(criterion, 60, weighted = FALSE, missing = 0.1)
    fit <- fit_problem(problem,
      model = random_forest, trees = 2, mtry = 4, min_leaf = 3, min_split = 8,
      seed = 2
    )
    problem$forest_rows <- 1:60
    for (i in 1:2) {
      bag <- problem_rows(problem, rep(1:60, counts[, i]))
      expect_best_splits(tree_table(fit, i), bag,
        min_leaf = 3, min_split = 8,
        except = c("first_column", "lowest_threshold")
      )
    }
  }
})

test_that("every split draws fresh columns", {
  withr::local_seed(3)
  data <- data.frame(matrix(runif(4 * 600), 600))
  fit <- random_forest(x = data, y = 10 * data$X1, trees = 1, mtry = 1)
  nodes <- tree_table(fit)
  splits <- which(!nodes$leaf)[-1]
  expect_gt(chisq.test(table(nodes$variable))$p.value, 0.001)
  repeats <- nodes$variable[splits] == nodes$variable[nodes$parent[splits]]
  expect_gt(binom.test(sum(repeats), length(splits), 1 / 4)$p.value, 0.001)
})

root_values <- function(fit, column) {
  unlist(lapply(members(fit), function(tree) tree_table(tree)[[column]][1]))
}

test_that("a node searches mtry distinct columns", {
  withr::local_seed(4)
  data <- data.frame(matrix(runif(4 * 50), 50))
  fit <- random_forest(
    x = data, y = 10 * data$X4, trees = 200, mtry = 3, max_depth = 1
  )
  # The one useful column wins whenever it is drawn.
  wins <- sum(root_values(fit, "variable") == "X4")
  expect_gt(binom.test(wins, 200, 3 / 4)$p.value, 0.001)
})

test_that("more columns are drawn when those drawn cannot be split", {
  data <- data.frame(matrix(1, 20, 9), useful = 1:20)
  y <- rep(c("a", "b"), 10)
  for (model in list(random_forest, extra_trees)) {
    fit <- model(x = data, y = y, trees = 3, mtry = 1, replace = FALSE)
    expect_equal(predict(fit, data, type = "prob")[, "a"], rep(1:0, 10))
  }
})

test_that("a forest's ties do not favour the first column", {
  data <- data.frame(a = 1:20, b = 1:20, y = rep(c("p", "q"), each = 10))
  fit <- random_forest(y ~ ., data, trees = 400, mtry = 2, seed = 5)
  expect_lt(max(abs(importance(fit)$importance - 0.5)), 0.08)
})

test_that("extra trees draw thresholds uniformly within the node's range", {
  withr::local_seed(6)
  # Skewed, so that uniform in value is far from uniform in rank.
  x <- data.frame(x = rexp(100)^2)
  for (max_bins in c(255, Inf)) {
    fit <- extra_trees(
      x = x, y = rnorm(100), trees = 15, min_split = 2, max_bins = max_bins
    )
    places <- do.call(rbind, lapply(members(fit), function(tree) {
      nodes <- tree_table(tree)
      reaches <- node_membership(nodes, x)[, !nodes$leaf]
      ends <- apply(reaches, 2, function(rows) range(x$x[rows]))
      place <- (nodes$threshold[!nodes$leaf] - ends[1, ]) / diff(ends)[1, ]
      data.frame(place, rows = colSums(reaches))
    }))
    expect_true(all(places$place >= 0 & places$place < 1))
    expect_gt(ks.test(places$place, "punif")$p.value, 0.001)
    expect_gt(ks.test(places$place[places$rows > 20], "punif")$p.value, 0.001)
  }
})

test_that("binned extra trees route rows as they did in training", {
  withr::local_seed(7)
  problem <- random_problem("gini", 400, missing = 0.1)
  fit <- fit_problem(problem,
    model = extra_trees, trees = 4, max_bins = 8, min_leaf = 4
  )
  for (tree in members(fit)) {
    nodes <- tree_table(tree)
    expect_equal(colSums(node_membership(nodes, problem$x)), nodes$rows)
    expect_gte(min(nodes$rows), 4)
  }
})

test_that("extra trees draw every split of a factor equally often", {
  data <- data.frame(x = c("a", "b", "c", "d"), y = c(2, 3, 5, 50))
  fit <- extra_trees(y ~ x, data,
    trees = 140, min_split = 2, max_depth = 1, seed = 8
  )
  sides <- vapply(predict(fit, data, type = "members"), function(leaf) {
    paste(data$x[leaf == leaf[1]], collapse = "")
  }, "")
  expect_length(unique(sides), 7)
  expect_gt(chisq.test(table(sides))$p.value, 0.001)
})

test_that("two trees with mtry = 3 run on iris", {
  fit <- random_forest(Species ~ ., iris, trees = 2, mtry = 3, seed = 9)
  expect_length(members(fit), 2)
  expect_gt(mean(predict(fit, iris) == iris$Species), 0.9)
})

test_that("a forest's hard vote counts its trees", {
  fit <-
    random_forest(Species ~ ., iris, trees = 9, max_depth = 2, vote = "hard")
  votes <- sapply(members(fit), \(tree) predict(tree, iris) == "virginica")
  expect_equal(
    unname(predict(fit, iris, "prob")[, "virginica"]), rowMeans(votes)
  )
  expect_refusal(
    merge_forests(fit, random_forest(Species ~ ., iris, trees = 2)), "argument",
    "`vote`"
  )
})
