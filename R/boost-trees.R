# The settings of gradient boosting's built-in trees.

boosted_tree_defaults <- function(settings, set) {
  list(
    max_depth = Inf,
    max_leaves = if (is.finite(settings$max_depth %||% Inf)) Inf else 31,
    min_split = 2, min_leaf = min(ceiling(set$table$rows / 20), 20),
    max_bins = 255, l1 = 0, l2 = if (settings$method == "newton") 1 else 0,
    min_gain = 0, mtry = column_count(set), random_cuts = FALSE,
    criterion = "squared_error"
  )
}

boosted_tree_names <- c(
  "max_depth", "max_leaves", "min_split", "min_leaf", "max_bins", "l1", "l2",
  "min_gain", "mtry", "random_cuts", "monotone", "interactions"
)

check_boosted_tree_settings <- function(settings) {
  given <- Filter(Negate(is.null), settings[boosted_tree_names])
  if (!is.null(settings$learner)) {
    check_is_learner(settings$learner, "`learner`")
    for (name in names(given)) {
      stop_copse(
        "argument",
        sprintf("`%s` is for the built-in trees, not for a `learner`.", name),
        "Put the learner's own settings in its own call."
      )
    }
  }
  check_tree_settings(given, optional = TRUE)
  check_flag(given$random_cuts, "random_cuts", optional = TRUE)
  for (name in intersect(names(given), c("l1", "l2", "min_gain"))) {
    check_non_negative(given[[name]], name)
  }
  check_constraints(settings$monotone, settings$interactions)
}

# A config as the core takes it, for trees that read these `features`.
core_config <- function(config, settings, set, spec, features) {
  core <- with_given(
    c(boosted_tree_defaults(settings, set), plain_shape, plain_extras), config
  )
  core$l2 <- core$l2 * (config[["l2_unit"]] %||% 1)
  check_at_most_predictors(core$mtry, "mtry", set)
  sources <- feature_sources(features, column_count(set))
  # A node draws the same share of the columns as it would without features.
  core$mtry <- ceiling(as.double(core$mtry) * length(sources) /
                         column_count(set))
  c(core, list(
    handicap_levels = is.null(settings$rounds),
    directions = monotone_directions(settings$monotone, set, spec)[sources],
    column_groups = if (!is.null(settings$interactions)) {
      interaction_groups(settings$interactions, set, sources)
    }
  ))
}
