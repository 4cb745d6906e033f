# Tests of whether columns matter, for importance_test() and select_variables().

test_shuffles <- 5

# The `importance` and the `z` score of each of some `sets` of columns. Without
# a `model`, the learner is fitted to growing parts of the set.
test_columns <- function(learner, model, set, sets, conditional, run) {
  if (unit_count(set) < 10) {
    stop_copse("argument", "A test needs at least 10 rows, or 10 groups.")
  }
  keys <- if (conditional) lapply(sets, expected_order, set, run["threads"])
  sums_on <- function(model, rows, run) {
    test <- slice_set(set[c("table", "y", "weights", "groups")], rows)
    orders <- function(k) {
      swapping_orders(keys[[k]][rows], length(rows), set$seed)
    }
    found <- over_shuffles(
      model, test, sets, orders, function(rises) test_sums(rises, test), run
    )
    do.call(cbind, found)
  }
  sums <- if (is.null(model)) {
    part <- assign_folds(5, set, set$seed)
    folds <-
      lapply(2:5, \(k) list(train = which(part < k), test = which(part == k)))
    Reduce(`+`, train_on_folds(
      list(learner), "The learner", folds, set, run,
      function(model, test, run, fold, ...) sums_on(model, fold$test, run)
    ))
  } else {
    sums_on(model, seq_len(set$table$rows), run)
  }
  variance <- pmax(sums["within", ], sums["between", ])
  list(
    importance = unname(sums["rise", ] / sums["weight", ]),
    z = unname(ifelse(variance > 0, sums["rise", ] / sqrt(variance), -Inf))
  )
}

# The total `rise` and `weight`, and two estimates of the former's variance.
# If a column is useless, a row's own loss is just one more of its shuffled
# ones, which gives the variance `within` rows. That `between` rows or groups
# also holds if those of a group err alike.
test_sums <- function(rises, test) {
  weights <- test$weights %||% rep(1, nrow(rises))
  rise <- rowMeans(rises)
  losses <- cbind(0, rises)
  count <- ncol(rises)
  within <- rowSums((losses - rowMeans(losses))^2) * (1 + 1 / count) / count
  by_unit <- rowsum(weights * rise, test$groups %||% seq_along(rise))
  c(
    rise = sum(by_unit), weight = sum(weights),
    within = sum(weights^2 * within), between = sum(by_unit^2)
  )
}

# Orders that move each row round a small circle of rows: those next to it by
# `key`, or else some at random.
swapping_orders <- function(key, rows, seed) {
  sorted <- core_shuffle(rows, seed, 1)
  if (!is.null(key)) sorted <- sorted[order(key[sorted])]
  size <- test_shuffles + 1
  start <- (seq_len(rows) - 1) %/% size * size
  length <- pmin(rows - start, size)
  lapply(seq_len(test_shuffles), function(step) {
    moved <- start + (seq_len(rows) - 1 - start + step) %% length + 1
    replace(sorted, sorted, sorted[moved])
  })
}

# A key by which rows are close if the other columns say the same of column j.
expected_order <- function(j, set, run) {
  x <- table_column(set$table, j)
  own <- column_as_response(set, j, which(is.finite(x)))
  if (is.null(own)) {
    return(NULL)
  }
  finite <- call_core(core_count_infinite(own$table, run)) == 0
  learners <- list(forest = random_forest(trees = 60, min_leaf = 5))
  if (all(finite) && output_count(own$response) <= 10) {
    learners$line <- linear_model()
  }
  folds <- folds_that_fit(5, own, own$seed)
  scores <- suppressWarnings(
    out_of_fold_scores(learners, folds, own, run), "copse_warning_convergence"
  )
  shares <- member_weights(scores, own$y, own$weights, own$response, NULL)
  scores <- Reduce(`+`, Map(`*`, scores, shares))
  key <- if (ncol(scores) > 2) {
    2 * core_top_columns(scores) + do.call(pmax, matrix_columns(scores))
  } else {
    scores[, 1]
  }
  replace(rep(NA, length(x)), is.finite(x), key)
}
