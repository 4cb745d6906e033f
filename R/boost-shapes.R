# What gradient boosting chooses for itself. No one shape of tree suits every
# table, so with `rounds = NULL` it boosts a few, and weighs them by their
# held-out loss (see src/ensemble/shapes.h).

# A list of shapes, each a list of settings. They share their learning rate, and
# whatever the user set.
choose_shapes <- function(settings, set, outline, stopping) {
  plain <- list(learning_rate = 0.1, sample_fraction = 1, feature_fraction = 1)
  chooses <- is.null(settings$rounds) && is.null(settings$learner) &&
    !is.null(stopping$basis)
  shapes <- if (chooses) {
    usual_shapes(settings, set, outline, length(stopping$lanes))
  } else {
    list(list())
  }
  # Its loss is known only by its changes, so blends cannot be compared.
  if (outline$loss$own) shapes <- shapes[1]
  unique(lapply(shapes, function(shape) {
    shape <- replace(plain, names(shape), shape)
    given <- Filter(Negate(is.null), settings[names(shape)])
    replace(shape, names(given), given)
  }))
}

usual_shapes <- function(settings, set, outline, lanes) {
  rows <- set$table$rows
  columns <- length(set$schema$names)
  # More rows bear larger trees, which need fewer rounds.
  growth <- sqrt(min(max(rows / 5000, 1), 64))
  shape <- function(leaves, share, random_cuts, l2, sample_fraction = 1) {
    list(
      learning_rate = if (rows <= 2000) 0.1 else 0.15,
      sample_fraction = if (rows > 1e5) 0.5 else sample_fraction,
      max_leaves = round(leaves),
      mtry = min(max(ceiling(share * columns), 2), columns),
      random_cuts = random_cuts,
      # Random cuts lose nothing by coarse bins, which are quicker to clear.
      max_bins = if (random_cuts) min(max(rows %/% 16, 64), 255) else 255,
      min_leaf = min(ceiling(rows / 20), round(2 * growth)),
      l2 = round(l2 * growth)
    )
  }
  outputs <- loss_outputs(outline$loss, outline$present)
  cost <- as.double(rows) * columns * outputs * lanes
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
    if (outline$loss$name %in% quantile_losses) "min_leaf"
  )
  lapply(shapes, function(shape) shape[setdiff(names(shape), unsuited)])
}

# The `weight`, `rounds` and `settings` of each shape that was boosted.
boosted_shapes <- function(shapes, result) {
  Map(
    list,
    weight = result$shape_weights, rounds = result$shape_rounds,
    settings = shapes[seq_along(result$shape_weights)]
  )
}
