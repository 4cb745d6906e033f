# How much a mean of bags would vary if it were fitted to other such data.

predict_confidence <- function(model, table, level, run) {
  model <- undecorated(model)
  check_not_slim(model, "confidence intervals")
  if (is.null(model[["plan"]]) && !inherits(model, "copse_forest")) {
    stop_copse(
      "argument", "Confidence intervals are for forests and `bagging()`.",
      "Bag this learner, or use `interval = \"prediction\"`."
    )
  }
  if (!is.null(model[["merged_from"]])) {
    stop_copse(
      "argument", "A merged forest gives no confidence intervals.",
      "It does not know which of its parts' rows are the same, or in one group."
    )
  }
  count <- member_count(model)
  if (count < 20) {
    stop_copse("argument", "A confidence interval needs at least 20 members.")
  }
  fit <- predict_scores(model, table, run)[, 1]
  variance <- numeric(table$rows)
  by_leaves <- length(model[["trees"]]$drawn_rows) > 0
  for (rows in in_batches(table$rows, count)) {
    estimate <- if (by_leaves) variance_by_leaves else variance_by_members
    variance[rows] <- estimate(model, table_rows(table, rows), fit[rows], run)
  }
  if (any(variance == 0)) {
    warn_copse(
      "zero_width",
      sprintf(
        "The interval has no width in %s.", count_of(sum(variance == 0), "row")
      ),
      "All the nearby training rows have one response, which may be by chance."
    )
  }
  reach <- stats::qnorm((1 + level) / 2) * sqrt(variance)
  cbind(fit = fit, lwr = fit - reach, upr = fit + reach)
}

# A mean of trees is a weighted mean of the training responses, whose variance
# is the sum of each one's (weight * residual)^2. Each leaf has drawn one row by
# its weight, so two trees have drawn the same with a chance of weight^2.
variance_by_leaves <- function(model, table, fit, run) {
  trees <- model$trees
  count <- tree_count(trees)
  leaves <- call_core(core_leaves(trees, count, table, run))
  check_parts(trees = all(
    lengths(trees[c("drawn_rows", "draws", "values")]) == length(trees$rows)
  ))
  by_leaf <- function(x) matrix(x[leaves], table$rows)
  units <- by_leaf(trees$drawn_rows)
  groups <- model[["plan"]]$rows$unit_of_row
  if (!is.null(groups)) units[] <- groups[units]
  residuals <- by_leaf(trees$draws) - fit
  keys <- c(row(units) + as.double(table$rows) * units)
  first <- match(keys, keys)
  sums <- core_sum_by(c(residuals), first, length(keys))[first]
  shared <- rowSums(residuals * (sums - residuals)) / count / (count - 1)
  shared <- pmax(shared, 0)
  spread <- rowMeans((by_leaf(trees$values) - fit)^2)
  # The splits depend on the data too. In simulations that adds about twice as
  # much again, or once with random cuts, unless the trees hardly disagree.
  disagreement <-
    pmax(spread - shared * isTRUE(model[["plan"]]$rows$replace), 0)
  of_splits <-
    pmin(shared * if (model$config$random_cuts) 1 else 2, disagreement)
  shared + of_splits + spread / count
}

# The bootstrap's variance of one member, scaled to the size of the data.
variance_by_members <- function(model, table, fit, run) {
  count <- member_count(model)
  squares <- 0
  for (i in seq_len(count)) {
    own <- predict_scores(member_predictor(model, i), table, run)[, 1]
    squares <- squares + (own - fit)^2
  }
  rows <- model[["plan"]]$rows
  if (is.null(rows) || !model$plan$leaves_rows_out) {
    stop_copse(
      "argument", "A confidence interval needs bags that leave rows out."
    )
  }
  units <- max(rows$unit_of_row %||% rows$size)
  drawn <- sum(rows$sizes)
  scale <- drawn / (units - if (rows$replace) 0 else drawn)
  (scale + 1 / count) * squares / (count - 1)
}
