# The ranges that a random search draws its candidates from.

# A learner's own, for a training set, named as in a grid.
default_ranges <- function(learner, set) {
  columns <- column_count(set)
  rows <- set$table$rows
  leaf <- c(1, max(min(rows %/% 20, 50), 2))
  mtry <- c(ceiling(columns / 10), columns)
  forest <- list(mtry = mtry, min_leaf = leaf, sample_fraction = c(0.5, 1))
  own <- switch(learner$name,
    cart = list(max_depth = c(2, 20), min_leaf = leaf),
    random_forest = forest, extra_trees = forest[1:2],
    gradient_boost = boosting_ranges(learner$settings, mtry, leaf),
    adaboost = list(rounds = c(20, 500), learning_rate = c(0.05, 1)),
    linear_model = list(l2 = c(0.01, 1000)),
    nearest_neighbors = list(
      k = c(1, min(ceiling(rows / 4), 50)), kernel = c("uniform", "distance")
    ),
    neural_net = list(
      hidden = list(32, c(48, 48), c(128, 64), c(128, 128, 128)),
      learning_rate = c(0.001, 0.02)
    ),
    bagging = list(sample_fraction = c(0.4, 1), feature_fraction = c(0.4, 1)),
    select_variables = list(feature_fraction = c(0.1, 1))
  )
  c(own[!names(own) %in% fixed_settings(learner)], nested_ranges(learner, set))
}

boosting_ranges <- function(settings, mtry, leaf) {
  rate <- if (stops_early(settings)) c(0.02, 0.15) else c(0.02, 0.5)
  c(list(learning_rate = rate), if (is.null(settings$learner)) {
    list(
      max_leaves = c(3, 100), min_leaf = leaf, mtry = mtry, l2 = c(0.1, 50),
      random_cuts = c(FALSE, TRUE)
    )
  })
}

# What the user has set, and the shares that stand in for counts that are set.
fixed_settings <- function(learner) {
  names <- names(changed_settings(learner))
  counts <-
    c(sample_size = "sample_fraction", feature_count = "feature_fraction")
  c(names, counts[intersect(names, names(counts))])
}

# Those of the learners that it fits. They may see only some of the columns.
nested_ranges <- function(learner, set) {
  settings <- learner$settings
  members <- as.list(settings[["learners"]])
  names(members) <- sprintf("learners$%s", names(members))
  if (is_learner(settings[["learner"]])) members$learner <- settings$learner
  do.call(c, unname(Map(members, names(members), f = function(member, path) {
    ranges <- default_ranges(member, set)
    if (path == "learner") ranges$mtry <- NULL
    stats::setNames(ranges, sprintf("%s$%s", path, names(ranges)))
  })))
}

# For each range, a function that takes a share from 0 to 1 to a value.
as_draws <- function(ranges, learner) {
  if (!is.list(ranges) || !has_unique_names(ranges) ||
        any(lengths(ranges) == 0)) {
    stop_argument(
      "ranges", "a named list with a range or some values for each setting",
      ranges, "For example: `list(mtry = c(2, 20), replace = c(TRUE, FALSE))`."
    )
  }
  Map(ranges, names(ranges), f = function(range, name) {
    try_value <- function(value) {
      with_nested_settings(learner, stats::setNames(list(value), name))
    }
    choices <- expand_candidates(list(range = range))[[1]]
    lapply(choices, try_value)
    if (!is.numeric(range) || length(range) != 2 || !all(is.finite(range))) {
      return(
        function(share) choices[[max(ceiling(share * length(choices)), 1)]]
      )
    }
    fraction <- min(range) + diff(range(range)) / pi
    whole <- is.null(tryCatch(try_value(fraction), copse_error = \(e) NULL))
    number_draw(sort(range), whole)
  })
}

number_draw <- function(range, whole) {
  logged <- range[1] > 0 && range[2] >= 4 * range[1]
  # Each whole number gets the stretch that rounds to it.
  ends <- range + whole * c(-0.5, 0.5)
  function(share) {
    value <- if (logged) {
      ends[1] * (ends[2] / ends[1])^share
    } else {
      ends[1] + diff(ends) * share
    }
    value <- if (whole) round(value) else signif(value, 2)
    min(max(value, range[1]), range[2])
  }
}
