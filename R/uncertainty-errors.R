# An error model says how large a regression's errors are, and where. It has:
#
#   trees, slope     NULL, or a forest of the errors' size in units of their
#                    mean, and how much of what it predicts holds out of bag
#   errors, weights  each held-out error over the scale at its row

most_error_rows <- 10000

# `set` has the `table`, `y`, `weights` and `groups` of rows whose `scores` are
# held out, or NA.
fit_error_model <- function(set, scores, seed, run) {
  rows <- which(!is.na(scores[, 1]))
  if (length(rows) > most_error_rows) {
    rows <- sort(rows[core_shuffle(length(rows), seed, 0)[1:most_error_rows]])
  }
  errors <- set$y[rows] - scores[rows, 1]
  weights <- normalize_weights(set$weights[rows])
  model <- list(errors = errors, weights = weights, trees = NULL, slope = NULL)
  # A few wild errors must not set the scale of the rest.
  sizes <- pmin(abs(errors), stats::quantile(abs(errors), 0.99, names = FALSE))
  groups <- known_groups(set$groups[rows])
  if (max(groups %||% length(rows), 0) < 40 || !any(sizes > 0)) {
    return(model)
  }
  sizes <- sizes / mean(sizes)
  table <- with_prediction(table_rows(set$table, rows), scores[rows, 1])
  forest <- forest_of_sizes(table, sizes, weights, groups, seed, run)
  line <- stats::lm.wfit(
    cbind(1, forest$out_of_bag), sizes, weights %||% rep(1, table$rows)
  )
  slope <- line$coefficients[[2]]
  model$trees <- forest$trees
  model$slope <- if (is.na(slope)) 0 else min(max(slope, 0), 0.95)
  model$errors <- errors / shrunk_scale(model, forest$out_of_bag)
  model
}

with_prediction <- function(table, prediction) {
  append_columns(table, "", list(prediction))
}

forest_of_sizes <- function(table, sizes, weights, groups, seed, run) {
  set <- new_training_set(
    table, sizes, table["names"], number_response(), weights, groups,
    seed = seed, hold_out = TRUE
  )
  learner <- random_forest(
    trees = 40, mtry = ceiling(sqrt(length(table$names))), max_bins = 32,
    min_leaf = max(ceiling(table$rows / 300), 8),
    replace = FALSE, sample_fraction = if (table$rows > 4000) 0.25 else 0.5
  )
  job <- training_job(learner, set, run)
  grown <- run_in_core(job, run)
  list(
    trees = grown$trees,
    out_of_bag = mean_size(grown$trees, table, grown$out_of_bag, run)
  )
}

mean_size <- function(trees, table, mask, run) {
  mean <- list(trees = trees, outputs = 1L, reading = "as_is", mask = mask)
  call_core(core_average_trees(mean, tree_count(trees), table, run))[[1]][, 1]
}

shrunk_scale <- function(error_model, sizes) 1 + error_model$slope * (sizes - 1)

# What the `errors` are to be multiplied by at each row.
error_scale <- function(error_model, table, prediction, run) {
  if (is.null(error_model$trees)) {
    return(rep(1, table$rows))
  }
  table <- with_prediction(table, prediction)
  shrunk_scale(error_model, mean_size(error_model$trees, table, NULL, run))
}

check_error_model <- function(x) {
  check_parts(error_model = all(
    is.double(x$errors), !anyNA(x$errors), is.double(x$weights %||% 1),
    length(x$weights) %in% c(0, length(x$errors)),
    is.null(x$trees) || is_number(x$slope)
  ))
  x
}
