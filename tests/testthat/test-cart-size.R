# Numbers the groups by first appearance, so that partitions can be compared.
as_partition <- function(group) match(group, unique(group))

partition_by <- function(fit, x) as_partition(leaf_reached(tree_table(fit), x))

test_that("max_leaves always splits the leaf that removes most impurity", {
  withr::local_seed(1)
  for (criterion in c("gini", "entropy", "squared_error")) {
    problem <- random_problem(criterion, 120, weighted = TRUE, missing = 0.1)
    leaf <- rep(1, 120)
    for (leaves in 2:9) {
      splits <- lapply(split(seq_along(leaf), leaf), function(rows) {
        best <- best_split(problem_rows(problem, rows), min_leaf = 3)
        removed <- max(best$gain, 0) * sum(problem$w[rows])
        list(removed = removed, moved = rows[best$left])
      })
      best <- splits[[which.max(vapply(splits, `[[`, 0, "removed"))]]
      leaf[best$moved] <- leaves
      fit <- fit_problem(problem, max_leaves = leaves, min_leaf = 3)
      expect_equal(partition_by(fit, problem$x), as_partition(leaf))
    }
  }
})

test_that("max_leaves yields to max_depth and to pure leaves", {
  shallow <- tree_table(cart(mpg ~ ., mtcars, max_leaves = 20, max_depth = 2))
  expect_equal(shallow$depth[shallow$leaf], rep(2, 4))
  expect_equal(
    tree_table(cart(Species ~ ., iris, max_leaves = 1000)),
    tree_table(cart(Species ~ ., iris))
  )
})

# Breiman et al. (1984), section 3.3: collapses the weakest link again and
# again. Each step has the `cost` that collapses it, and the `partition` left.
weakest_link_path <- function(nodes, reaches) {
  risk <- nodes$impurity * nodes$weight / nodes$weight[1]
  # Whether the row's node lies within the column's.
  within <- crossprod(reaches) == colSums(reaches)
  leaf <- nodes$leaf
  path <- list()
  while (!leaf[1]) {
    below <- colSums(within * leaf)
    costs <- (risk - colSums(within * leaf * risk)) / (below - 1)
    weakest <- which.min(ifelse(below > 1, costs, Inf))
    leaf[within[, weakest]] <- FALSE
    leaf[weakest] <- TRUE
    partition <- drop(reaches %*% (leaf * nodes$node))
    path <- c(path, list(list(cost = costs[weakest], partition = partition)))
  }
  path
}

test_that("pruning follows the weakest links", {
  withr::local_seed(2)
  for (criterion in all_criteria) {
    problem <- random_problem(criterion, 70, weighted = TRUE, missing = 0.1)
    full <- tree_table(fit_problem(problem, min_leaf = 3))
    path <- weakest_link_path(full, node_membership(full, problem$x))
    expect_gt(length(path), 4)
    pruned <- function(cost) {
      partition_by(fit_problem(problem, min_leaf = 3, prune = cost), problem$x)
    }
    expected <- lapply(path, function(step) as_partition(step$partition))
    before <- c(list(as_partition(leaf_reached(full, problem$x))), expected)
    costs <- vapply(path, `[[`, 0, "cost")
    expect_equal(lapply(costs * (1 + 1e-6), pruned), expected)
    expect_equal(lapply(costs * (1 - 1e-6), pruned), before[seq_along(path)])
  }
})

test_that("of two subtrees that cost the same, the smaller is kept", {
  # The split removes a variance of 1.
  data <- data.frame(x = 1:4, y = c(2, 2, 4, 4))
  expect_equal(nrow(tree_table(cart(y ~ x, data, prune = 1))), 1)
  expect_equal(nrow(tree_table(cart(y ~ x, data, prune = 0.999))), 3)
})

test_that("pruning keeps a useless split that leads to useful ones", {
  data <- expand.grid(a = 1:2, b = 1:2)
  data$y <- data$a != data$b
  # Three more leaves remove a Gini impurity of 1/2.
  expect_equal(nrow(tree_table(cart(y ~ ., data, prune = 0.16))), 7)
  expect_equal(nrow(tree_table(cart(y ~ ., data, prune = 0.17))), 1)
})

test_that("pruned regression trees match rpart's", {
  skip_if_not_installed("rpart")
  data <- reference_data()
  formula <- reformulate(paste0("x", 1:5), "value")
  peer <- rpart::rpart(formula, data,
    weights = w, cp = 0, minsplit = 40, minbucket = 20, xval = 0
  )
  # rpart's cost is relative to the root's impurity.
  variance <- peer$frame$dev[1] / sum(data$w)
  for (cp in c(0, 0.003, 0.01, 0.03, 0.1, 0.5)) {
    fit <- cart(formula, data,
      weights = w, min_leaf = 20, prune = cp * variance
    )
    expected <- predict(rpart::prune(peer, cp = cp), data)
    expect_equal(predict(fit, data), unname(expected))
  }
})
