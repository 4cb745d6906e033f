# The settings that gradient boosting chooses for itself. No one shape of tree
# suits every table, so with `rounds = NULL` it boosts a few, and weighs them by
# their held-out loss. A shape has the settings that were chosen, and its config
# all that the booster uses.

new_effort <- function(
  # How many of the usual shapes to boost, and the factor on their rates.
  shapes, pace,
  # The share by which the held-out loss must fall, for boosting to go on.
  tolerance,
  # The most rows to stop on folds with, and the most to make ten folds of.
  fold_rows, ten_fold_rows,
  # Whether folds are joined by a model on all the rows, as a held-out share is.
  refits_folds = FALSE
) {
  as.list(environment())
}

efforts <- list(
  quick = new_effort(1, 2.8, 2e-3, 2000, 0),
  normal = new_effort(2, 1, 5e-4, 10000, 500),
  thorough = new_effort(3, 0.6, 2e-4, 50000, 2000, refits_folds = TRUE)
)

effort_of <- function(settings) efforts[[settings$effort]]

chooses_shapes <- function(settings) {
  is.null(settings$rounds) && is.null(settings$learner)
}

plain_shape <-
  list(learning_rate = 0.1, sample_fraction = 1, feature_fraction = 1)

# What a shape may have beside the model function's settings, with the values of
# plain boosting.
plain_extras <- list(
  gradient_share = 1, random_rounds = 0, vector_leaves = FALSE,
  large_factors = TRUE
)

are_extras <- function(extras) {
  all(
    extras$gradient_share >= 0.1, extras$gradient_share <= 1,
    is_whole(extras$random_rounds), extras$random_rounds >= 0,
    rlang::is_bool(extras$vector_leaves), rlang::is_bool(extras$large_factors)
  )
}

# A list of shapes, which share whatever the user set.
choose_shapes <- function(settings, set, spec, stopping, features) {
  shapes <- list(list())
  if (chooses_shapes(settings) && !is.null(stopping$basis)) {
    effort <- effort_of(settings)
    classes <- length(spec$present)
    # With many classes, a round costs the same whatever its tree.
    count <- max(effort$shapes - (classes > 10), 1)
    # The user's loss has no values to compare shapes by.
    if (spec$loss$own || !is.null(set$shards)) count <- 1
    shapes <- suit_factors(usual_shapes(set)[seq_len(count)], features)
    shapes <- lapply(shapes, function(shape) {
      shape$learning_rate <- effort$pace * shape$learning_rate
      suit_settings(suit_classes(shape, classes), settings, set, spec)
    })
  }
  shapes <- lapply(shapes, function(shape) {
    if (has_columns(set$response)) shape$vector_leaves <- TRUE
    with_given(replace(plain_shape, names(shape), shape), settings)
  })
  # The user's settings may leave shapes that differ too little to blend.
  minor <- c("learning_rate", "max_bins", "gradient_share", "random_rounds")
  shapes[!duplicated(lapply(shapes, \(shape) shape[!names(shape) %in% minor]))]
}

# The most useful come first. Each has bins of its own, so that together they
# can cut at more places.
usual_shapes <- function(set) {
  rows <- set$table$rows
  columns <- column_count(set)
  is_long <- rows > 10000
  # More rows support larger trees, which need fewer rounds.
  leaves <- function(at_20000, least) {
    count <- min(max(at_20000 * (rows / 20000)^0.6, least), 255)
    # A censored time says little, so survival supports fewer.
    round(if (is_survival(set$response)) max(count / 4, 4) else count)
  }
  shape <- function(share, ..., random_cuts = FALSE) {
    list(
      ...,
      mtry = min(max(ceiling(share * columns), 2), columns),
      random_cuts = random_cuts,
      min_leaf = min(ceiling(rows / 20), if (is_long) 5 else 2)
    )
  }
  # Drawing rows smooths a fit. With many rows that matters less, and it saves
  # time only if the columns are many too.
  drawn <- if (rows > 1e5) min(max(12 / columns, 0.3), 1) else 0.5
  large <- shape(
    if (is_long) 0.5 else 0.3,
    learning_rate = if (is_long) 0.07 else 0.09, max_leaves = leaves(48, 20),
    max_bins = 255, l2 = 3, gradient_share = round(drawn, 2)
  )
  small <- shape(
    0.7,
    learning_rate = 0.1, max_leaves = leaves(16, 6), max_bins = 233, l2 = 10,
    gradient_share = min(large$gradient_share, 0.5)
  )
  random <- shape(
    1,
    learning_rate = 0.14, max_leaves = leaves(is_long * 32, 8),
    # Random cuts need few bins, and fewer make histograms quicker to reset.
    max_bins = min(max(rows %/% 16, 64), 247), l2 = 1,
    gradient_share = if (is_long) large$gradient_share else 1,
    random_cuts = TRUE
  )
  if (is_long) list(large, small, random) else list(large, random, small)
}

# Large factors are usually best left to their features. Their own levels can
# show more, such as a slope for each, so a further shape may split on those.
suit_factors <- function(shapes, features) {
  replaced <- "level_count" %in% vapply(features, `[[`, "", "kind")
  further <- if (replaced && length(shapes) > 1) {
    list(replace(shapes[[1]], c("learning_rate", "max_leaves"), list(0.14, 16)))
  }
  c(
    lapply(shapes, c, large_factors = !replaced),
    lapply(further, c, large_factors = TRUE)
  )
}

# One tree serves all of several classes. The more they are, the less each has
# of its hessian and its splits, which the penalty and the rate make up for.
suit_classes <- function(shape, classes) {
  shape$vector_leaves <- classes > 2
  shape$l2 <- signif(shape$l2 * min(4 / max(classes, 1), 1), 2)
  factor <- min(sqrt(max(classes / 6, 1)), 2)
  shape$learning_rate <- signif(min(factor * shape$learning_rate, 0.25), 2)
  shape
}

# Leaves out what would go against the user's settings or loss.
suit_settings <- function(shape, settings, set, spec) {
  # The first rounds take the longest steps, and random cuts smooth those.
  rate <- settings$learning_rate %||% shape$learning_rate
  begins_randomly <- is.null(settings$random_cuts) && !shape$random_cuts
  shape$random_rounds <- begins_randomly * min(round(3 / rate), 300)
  # On shards, the draw would depend on the workers.
  if (!is.null(settings$sample_fraction) || !is.null(set$shards)) {
    shape$gradient_share <- 1
  }
  unsuited <- c(
    if (!is.null(settings$max_depth)) "max_leaves",
    if (settings$method != "newton") "l2",
    # A quantile takes more rows than a mean does.
    if (losses[[spec$loss$name]]$quantile_leaves) "min_leaf"
  )
  shape[setdiff(names(shape), unsuited)]
}

shape_config <- function(shape, settings, set) {
  settings[names(shape)] <- shape
  trees <- if (is.null(settings$learner)) {
    with_given(boosted_tree_defaults(settings, set), settings)
  }
  c(shape[setdiff(names(shape), names(trees))], trees)
}
