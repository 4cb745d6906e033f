# How large a regression's errors are, and where. A spread has:
#
#   trees, trust     NULL, or a forest of the errors' size in units of their
#                    mean, and how far to believe it
#   misses, weights  each held-out error over the scale at its row

most_spread_rows <- 10000

# `set` has the `table`, `y`, `weights` and `groups` of rows whose `scores` are
# held out, or NA.
fit_spread <- function(set, scores, seed, run) {
  rows <- which(!is.na(scores[, 1]))
  if (length(rows) > most_spread_rows) {
    rows <- sort(rows[core_shuffle(length(rows), seed, 0)[1:most_spread_rows]])
  }
  errors <- set$y[rows] - scores[rows, 1]
  spread <- list(misses = errors)
  spread$weights <- normalize_weights(set$weights[rows])
  # A few wild errors must not set the scale of the rest.
  sizes <- pmin(abs(errors), stats::quantile(abs(errors), 0.99, names = FALSE))
  groups <- encode_groups(set$groups[rows])
  if (max(groups %||% length(rows), 0) < 40 || !any(sizes > 0)) {
    return(spread)
  }
  sizes <- sizes / mean(sizes)
  table <- with_prediction(table_rows(set$table, rows), scores[rows, 1])
  forest <- forest_of_sizes(table, sizes, spread$weights, groups, seed, run)
  line <- stats::lm.wfit(
    cbind(1, forest$out_of_bag), sizes, spread$weights %||% rep(1, table$rows)
  )
  slope <- line$coefficients[[2]]
  spread$trees <- forest$trees
  spread$trust <- if (is.na(slope)) 0 else min(max(slope, 0), 0.95)
  spread$misses <- errors / trusted_scale(spread, forest$out_of_bag)
  spread
}

with_prediction <- function(table, prediction) {
  append_columns(table, "", list(prediction))
}

forest_of_sizes <- function(table, sizes, weights, groups, seed, run) {
  set <- list(
    table = table, y = sizes, fit_weights = weights, groups = groups,
    schema = table["names"], response = number_response, seed = seed,
    hold_out = TRUE
  )
  learner <- random_forest(
    trees = 60, min_leaf = max(ceiling(table$rows / 300), 8), max_bins = 32,
    replace = FALSE, sample_fraction = if (table$rows > 4000) 0.25 else 0.5
  )
  job <- training_job(learner, set, run)
  grown <- call_core(core_run_jobs(list(job), run))[[1]]
  list(
    trees = grown$trees,
    out_of_bag = mean_size(grown$trees, table, grown$out_of_bag, run)
  )
}

mean_size <- function(trees, table, mask, run) {
  count <- NCOL(trees[["starts"]]) - 1L
  call_core(
    core_average_trees(trees, count, 1L, "as_is", table, mask, run)
  )[[1]][, 1]
}

trusted_scale <- function(spread, sizes) 1 + spread$trust * (sizes - 1)

# What the `misses` are to be multiplied by at each row.
spread_scale <- function(spread, table, prediction, run) {
  if (is.null(spread[["trees"]])) {
    return(rep(1, table$rows))
  }
  table <- with_prediction(table, prediction)
  trusted_scale(spread, mean_size(spread$trees, table, NULL, run))
}

check_spread <- function(spread) {
  sound <- has_fields(spread, misses = "double") && !anyNA(spread$misses) &&
    length(spread$weights) %in% c(0, length(spread$misses)) &&
    is.double(spread$weights %||% 1) &&
    (is.null(spread$trees) || is.list(spread$trees) && is_number(spread$trust))
  if (!sound) stop_damaged("it lacks the spread of its errors")
  spread
}
