# The settings that gradient boosting chooses for itself. No one shape of tree
# suits every table, so with `rounds = NULL` it boosts a few, and weighs them by
# their held-out loss. A shape has the settings that were chosen, and its config
# all that the booster uses.

# A list of shapes. They share their learning rate, and whatever the user set.
choose_shapes <- function(settings, set, spec, stopping) {
  chooses <- is.null(settings$rounds) && is.null(settings$learner) &&
    !is.null(stopping$basis)
  shapes <- if (chooses) {
    usual_shapes(settings, set, spec, length(stopping$sets))
  } else {
    list(list())
  }
  # The user's loss gives gradients but no values to compare shapes by.
  if (spec$loss$own) shapes <- shapes[1]
  unique(lapply(shapes, function(shape) {
    with_given(replace(plain_shape, names(shape), shape), settings)
  }))
}

plain_shape <-
  list(learning_rate = 0.1, sample_fraction = 1, feature_fraction = 1)

usual_shapes <- function(settings, set, spec, folds) {
  rows <- set$table$rows
  columns <- column_count(set)
  # More rows support larger trees, which need fewer rounds.
  growth <- sqrt(min(max(rows / 5000, 1), 64))
  shape <- function(leaves, share, random_cuts, l2, sample_fraction = 1) {
    list(
      learning_rate = if (rows <= 2000) 0.1 else 0.15,
      sample_fraction = if (rows > 1e5) 0.5 else sample_fraction,
      max_leaves = round(leaves),
      mtry = min(max(ceiling(share * columns), 2), columns),
      random_cuts = random_cuts,
      # Random cuts need few bins, and fewer make histograms quicker to reset.
      max_bins = if (random_cuts) min(max(rows %/% 16, 64), 255) else 255,
      min_leaf = min(ceiling(rows / 20), round(2 * growth)),
      l2 = round(l2 * growth)
    )
  }
  cost <- as.double(rows) * columns * loss_outputs(spec) * folds
  shapes <- if (cost > 2e7 || !is.null(set$shards)) {
    list(shape(12 * growth, 0.5, FALSE, l2 = 3, sample_fraction = 0.8))
  } else {
    list(
      shape(6 * growth^0.25, 0.5, FALSE, l2 = 3, sample_fraction = 0.8),
      shape(6 * growth^0.5, 1, TRUE, l2 = 1),
      shape(16 * growth, 0.3, TRUE, l2 = 5)
    )
  }
  unsuited <- c(
    if (!is.null(settings$max_depth)) "max_leaves",
    if (settings$method != "newton") "l2",
    # A quantile takes more rows than a mean does.
    if (losses[[spec$loss$name]]$quantile_leaves) "min_leaf"
  )
  lapply(shapes, function(shape) shape[setdiff(names(shape), unsuited)])
}

shape_config <- function(shape, settings, set) {
  settings[names(shape)] <- shape
  trees <- if (is.null(settings$learner)) {
    with_given(boosted_tree_defaults(settings, set), settings)
  }
  c(shape[names(plain_shape)], trees)
}
