# Trees in plain R, by exhaustive search. A `problem` is a list of predictors
# `x`, a response `y`, weights `w` and a `criterion`.

# Problems ---------------------------------------------------------------------

column_makers <- list(
  number = function(n) stats::rnorm(n),
  tied = function(n) sample(c(-2, 0, 0.5, 1, 7), n, replace = TRUE),
  factor = function(n) factor(sample(letters[1:6], n, replace = TRUE)),
  ordered = function(n) {
    sizes <- c("tiny", "small", "medium", "large", "huge")
    ordered(sample(sizes, n, replace = TRUE), sizes)
  }
)

# The response depends on every column, and on whether it is `missing`.
random_problem <- function(criterion, n = 60, columns = column_makers,
                           classes = 3, weighted = FALSE, missing = 0) {
  x <- list2DF(lapply(columns, function(make) {
    replace(make(n), stats::runif(n) < missing, NA)
  }))
  effects <- vapply(x, function(column) {
    effect <- sin(stats::runif(1, 1, 3) * as.numeric(column))
    replace(effect, is.na(column), stats::rnorm(1))
  }, numeric(n))
  y <- rowSums(effects) + stats::rnorm(n)
  if (criterion != "squared_error") {
    y <- cut(rank(y), classes, LETTERS[seq_len(classes)])
  }
  w <- if (weighted) stats::runif(n, 0.2, 3) else rep(1, n)
  list(x = x, y = y, w = w / mean(w), criterion = criterion)
}

problem_rows <- function(problem, rows) {
  problem$x <- problem$x[rows, , drop = FALSE]
  problem$y <- problem$y[rows]
  problem$w <- problem$w[rows]
  problem$forest_rows <- problem$forest_rows[rows]
  problem
}

fit_problem <- function(problem, ..., model = copse::cart) {
  model(
    x = problem$x, y = problem$y, weights = problem$w,
    criterion = problem$criterion, threads = 1, ...
  )
}

# Impurity ---------------------------------------------------------------------

# The class indicators, or the response as one column.
outcome_matrix <- function(y) {
  if (is.factor(y)) diag(nlevels(y))[y, , drop = FALSE] else matrix(y)
}

bits <- function(shares) -rowSums(ifelse(shares > 0, shares * log2(shares), 0))

# The weight, mean outcome and impurity of sets of rows, a set to each column of
# the logical matrix `sets`.
describe_sets <- function(problem, sets) {
  weights <- sets * problem$w
  weight <- colSums(weights)
  means <- crossprod(weights, outcome_matrix(problem$y)) / weight
  impurity <- switch(problem$criterion,
    squared_error = {
      colSums(weights * outer(problem$y, means[, 1], "-")^2) / weight
    },
    gini = 1 - rowSums(means^2),
    bits(means)
  )
  list(weight = weight, means = means, impurity = impurity)
}

# The criterion of each split, given as a column that says which rows go left.
split_gains <- function(problem, splits) {
  node <- describe_sets(problem, matrix(TRUE, nrow(splits)))
  left <- describe_sets(problem, splits)
  right <- describe_sets(problem, !splits)
  shares <- cbind(left$weight, right$weight) / node$weight
  gain <- node$impurity - rowSums(shares * cbind(left$impurity, right$impurity))
  if (problem$criterion == "gain_ratio") gain / bits(shares) else gain
}

# In a forest, whose problem numbers its rows as `forest_rows`, a factor pays
# what ?random_forest says for each level beyond two.
credited_gains <- function(problem, splits, variables) {
  gains <- split_gains(problem, splits)
  if (is.null(problem$forest_rows)) {
    return(gains)
  }
  extra_levels <- vapply(problem$x, function(x) {
    if (is_unordered(x)) length(unique(x)) - 2 else 0
  }, 0)
  impurity <- describe_sets(problem, matrix(TRUE, nrow(splits)))$impurity
  per_level <- 2 / pi * impurity / (length(unique(problem$forest_rows)) - 1)
  pmax(gains - per_level * unname(extra_levels[variables]), 0)
}

# Search -----------------------------------------------------------------------

threshold_splits <- function(x) {
  below <- outer(x, sort(unique(x)), "<=")
  missing_right <- replace(below, is.na(below), FALSE)
  if (anyNA(x)) cbind(missing_right, missing_right | is.na(x)) else below
}

# Beyond a dozen levels, subsets are too many. A cut in the order of the mean
# outcome is then still the best for regression and two classes (Breiman et al.
# 1984, theorem 4.5), and is what ?cart promises for more classes.
level_splits <- function(x, problem) {
  level <- match(x, unique(x))
  count <- max(level)
  if (count <= 12) {
    subsets <- seq_len(2^(count - 1)) - 1
    return(outer(level, subsets, function(k, set) set %/% 2^(k - 1) %% 2 == 1))
  }
  means <- describe_sets(problem, outer(level, seq_len(count), "=="))$means
  do.call(cbind, lapply(seq_len(ncol(means)), function(k) {
    threshold_splits(rank(means[, k], ties.method = "first")[level])
  }))
}

is_unordered <- function(x) is.factor(x) && !is.ordered(x)

# The `gain`, `variable` and rows going `left` of the best split, or NULL. Ties
# go to the first column and the lowest threshold.
best_split <- function(problem, min_leaf = 1) {
  by_column <- lapply(problem$x, function(x) {
    if (is_unordered(x)) {
      level_splits(x, problem)
    } else {
      threshold_splits(as.numeric(x))
    }
  })
  splits <- do.call(cbind, by_column)
  variables <- rep(names(by_column), vapply(by_column, ncol, 0))
  allowed <- which(pmin(colSums(splits), colSums(!splits)) >= min_leaf)
  if (length(allowed) == 0) {
    return(NULL)
  }
  gains <- credited_gains(
    problem, splits[, allowed, drop = FALSE], variables[allowed]
  )
  best <- allowed[which(gains >= max(gains) - 1e-11)[1]]
  list(gain = max(gains), variable = variables[best], left = splits[, best])
}

# Walking a tree_table() -------------------------------------------------------

goes_left <- function(nodes, i, x) {
  column <- x[[nodes$variable[i]]]
  left <- if (is.na(nodes$threshold[i])) {
    column %in% nodes$left_levels[[i]]
  } else {
    as.numeric(column) <= nodes$threshold[i]
  }
  replace(left, is.na(column), nodes$missing[i] == "left")
}

# A logical matrix: which rows of `x` pass through each node.
node_membership <- function(nodes, x) {
  reaches <- matrix(TRUE, nrow(x), nrow(nodes))
  for (i in which(!nodes$leaf)) {
    left <- goes_left(nodes, i, x)
    reaches[, nodes$left[i]] <- reaches[, i] & left
    reaches[, nodes$right[i]] <- reaches[, i] & !left
  }
  reaches
}

leaf_reached <- function(nodes, x) {
  max.col(node_membership(nodes, x), ties.method = "last")
}

# The class shares, or the prediction as one column.
node_means <- function(nodes) {
  shares <- unclass(nodes)[startsWith(names(nodes), "prob_")]
  unname(do.call(cbind, if (length(shares)) shares else list(nodes$prediction)))
}

# Checking a tree_table() ------------------------------------------------------

midway_threshold <- function(x, left) {
  if (is_unordered(x)) {
    return(NA_real_)
  }
  x <- as.numeric(x)
  (max(x[left], na.rm = TRUE) + min(x[!left], Inf, na.rm = TRUE)) / 2
}

# Whether each rule of ?cart holds for the split at node `i`.
split_rules <- function(nodes, i, problem, best) {
  x <- problem$x[[nodes$variable[i]]]
  left <- goes_left(nodes, i, problem$x)
  surplus <- sum(problem$w[left]) - sum(problem$w[!left])
  heavier <- c("left", "right")[c(surplus, -surplus) > -1e-9]
  gain <- credited_gains(problem, matrix(left), nodes$variable[i])
  unseen <- setdiff(levels(x), x)
  unseen_sides <- ifelse(unseen %in% nodes$left_levels[[i]], "left", "right")
  c(
    best_gain = abs(gain - best$gain) < 1e-9,
    first_column = nodes$variable[i] == best$variable,
    lowest_threshold = is_unordered(x) || anyNA(x) || all(left == best$left),
    midway = isTRUE(all.equal(nodes$threshold[i], midway_threshold(x, left))),
    unseen_missing = anyNA(x) || nodes$missing[i] %in% heavier,
    unseen_levels = !is_unordered(x) || all(unseen_sides %in% heavier)
  )
}

node_rules <- function(nodes, i, problem, min_leaf = 1, min_split = 2,
                       max_depth = Inf) {
  may_split <- length(problem$y) >= min_split && nodes$depth[i] < max_depth &&
    length(unique(problem$y)) > 1
  best <- if (may_split) best_split(problem, min_leaf)
  c(
    large_enough = length(problem$y) >= min_leaf,
    splits_when_it_can = nodes$leaf[i] == is.null(best),
    if (!nodes$leaf[i] && !is.null(best)) split_rules(nodes, i, problem, best)
  )
}

# Checks every node against the search. `...` are the limits of node_rules(),
# and `except` names rules that do not apply.
expect_best_splits <- function(nodes, problem, ..., except = NULL) {
  reaches <- node_membership(nodes, problem$x)
  broken <- lapply(nodes$node, function(i) {
    holds <- node_rules(nodes, i, problem_rows(problem, reaches[, i]), ...)
    sprintf("node %d: %s", i, setdiff(names(holds)[!holds %in% TRUE], except))
  })
  testthat::expect_equal(
    list(
      broken = unlist(broken), rows = nodes$rows, weight = nodes$weight,
      means = node_means(nodes), impurity = nodes$impurity
    ),
    c(
      list(broken = character(), rows = colSums(reaches)),
      describe_sets(problem, reaches)
    ),
    info = problem$criterion
  )
}

expect_best_cart <- function(problem, ...) {
  nodes <- copse::tree_table(fit_problem(problem, ...))
  expect_best_splits(nodes, problem, ...)
  invisible(nodes)
}

all_criteria <- c("gini", "entropy", "gain_ratio", "squared_error")
