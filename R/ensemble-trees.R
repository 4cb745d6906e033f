# Models of the class `copse_trees` have `trees` in the core's format (see
# src/tree/tree.h), the `config` that grew them, and any `features` that they
# split on (see features.R). Those that predict the mean of their trees
# also have the class `copse_averaged_trees`.

check_tree_settings <- function(settings, optional = FALSE) {
  check_size <- function(name, ...) {
    check_count(settings[[name]], name, ..., optional = optional)
  }
  check_choice(
    settings$criterion, "criterion", names_in_trait("criteria"),
    optional = TRUE
  )
  check_size("max_depth", min = 0, infinite = TRUE)
  check_size("max_leaves", infinite = TRUE)
  check_count(settings$min_split, "min_split", min = 2, optional = TRUE)
  check_size("min_leaf")
  check_count(settings$mtry, "mtry", optional = TRUE)
  check_size("max_bins", min = 2, infinite = TRUE)
}

# The settings as the core takes them. `defaults` fills those that are NULL or
# that the learner lacks.
tree_config <- function(settings, set, defaults = list()) {
  criteria <- names(response_traits(set$response)$criteria)
  config <- list(
    criterion =
      choose_by_task(settings$criterion, "criterion", criteria, set$response),
    max_depth = NULL, max_leaves = NULL,
    min_split = 2, min_leaf = 1, mtry = column_count(set),
    max_bins = NULL, prune = 0, random_columns = FALSE, random_cuts = FALSE,
    handicap_levels = FALSE, draws_responses = FALSE
  )
  config[names(defaults)] <- defaults
  config <- with_given(config, settings)
  check_at_most_predictors(config$mtry, "mtry", set)
  config$random_columns <-
    config$random_columns || config$mtry < column_count(set)
  config
}

# The defaults, except where a setting of that name is not NULL.
with_given <- function(defaults, settings) {
  given <- Filter(Negate(is.null), settings[names(defaults)])
  replace(defaults, names(given), given)
}

tree_count <- function(trees) {
  starts <- if (is.list(trees)) trees$starts
  if (!is.matrix(starts)) stop_damaged("it has no trees")
  ncol(starts) - 1L
}

leaf_counts <- function(trees) diff(trees$starts["rows", ])

# Tree `numbers[i]` of `sources[[source[i]]]`, for each i.
pick_trees <- function(sources, source, numbers) {
  source <- rep_len(source, length(numbers))
  trees <- call_core(core_pick_trees(sources, source, numbers))
  structure(trees, slim = attr(sources[[1]], "slim"))
}

# The arrays that trees of format 1 lack, when they are empty.
later_arrays <- list(
  covers = numeric(), step_ends = integer(), step_knots = integer(),
  step_drops = numeric(), drawn_rows = integer()
)

# Merged forests keep one, so it leaves those out.
digest_trees <- function(trees) {
  trees[names(later_arrays)] <- NULL
  trees$starts <- trees$starts[names(trees)[-1], ]
  core_digest(lapply(unname(trees), as.double), TRUE)
}

join_trees <- function(sources) {
  counts <- vapply(sources, tree_count, 0L)
  pick_trees(sources, rep(seq_along(counts), counts), sequence(counts))
}

#' @export
validate_model.copse_trees <- function(model) {
  NextMethod()
  trees <- model$trees
  check_parts(
    trees =
      min(trees$rows, trees$weights, trees$covers, trees$step_drops) >= 0 &&
      is.finite(sum(
        trees$weights, trees$covers, trees$variances, trees$values,
        trees$step_drops
      )) &&
      identical(rownames(trees$starts), names(trees)[-1]),
    config = is_number(model$config$mtry) &&
      rlang::is_string(model$config$criterion, names_in_trait("criteria"))
  )
}

#' @export
member.copse_trees <- function(model, i) {
  trees <- pick_trees(list(model$trees), 1L, i)
  learner <- cart()
  learner$settings <- with_given(learner$settings, model$config)
  parts <- list(
    format = model$format, learner = learner,
    schema = model$schema, response = model$response,
    rows = sum(trees$rows), origin = model$origin["left_out"], held_out = NULL,
    trees = trees, config = model$config, digest = model$digest
  )
  structure(parts, class = c("copse_cart", averaged_trees, "copse_model"))
}

#' @export
member_predictor.copse_trees <- function(model, i) {
  tree_mean(model, pick_trees(list(model$trees), 1L, i))
}

# With `weights`, each tree's shares sum to 1 before they are weighed. Without,
# the later trees of a booster count for as little as they removed.
#' @export
impurity_shares.copse_trees <- function(model, run) {
  if (isTRUE(attr(model$trees, "slim"))) {
    return(NULL)
  }
  impurity_credits(model, TRUE, run)
}

impurity_credits <- function(model, normalize, run) {
  averages <- inherits(model, "copse_averaged_trees")
  weights <- if (averages) {
    rep(1, member_count(model))
  } else {
    model[["member_weights"]]
  }
  credits <- call_core(core_impurity_importance(
    model$trees, tree_count(model$trees), weights, tree_column_count(model),
    predictor_of(model)$outputs, model$config$criterion, normalize, run
  ))
  if (!normalize && any(weights != 0)) credits <- credits / sum(abs(weights))
  sum_by_source(credits, model[["features"]], column_count(model))
}

#' @export
columns_in_use.copse_trees <- function(model) {
  used <- call_core(core_columns_in_use(
    model$trees, tree_count(model$trees), tree_column_count(model)
  ))
  sum_by_source(used, model[["features"]], column_count(model)) > 0
}

tree_column_count <- function(model) {
  length(feature_sources(model[["features"]], column_count(model)))
}

describe_trees <- function(trees, note = "") {
  count <- tree_count(trees)
  leaves <- count_of(round(mean(leaf_counts(trees))), "leaf", "leaves")
  if (count == 1) {
    return(c(Tree = leaves))
  }
  c(Trees = paste0(format_count(count), ", with ", leaves, " on average", note))
}

# Means of trees ---------------------------------------------------------------

averaged_trees <- c("copse_averaged_trees", "copse_trees")

# The job of growing a tree on each bag of a plan, for a model of class `class`.
tree_job <- function(learner, set, config, plan, class) {
  hold_out <- set$hold_out && plan$leaves_rows_out
  bags <- thinned_bags(plan, config, set, set[["thins"]])
  finish <- function(grown, run) {
    parts <- list(trees = grown$trees, config = config)
    if (!is.null(abilities(learner)$size)) parts$plan <- kept_plan(bags$plan)
    model <- new_model(learner, set, parts, c(class, averaged_trees))
    if (hold_out) with_out_of_bag(model, set, run, grown$out_of_bag) else model
  }
  c(bags, list(
    kind = "trees", table = set$table, settings = config,
    mark_out_of_bag = hold_out, finish = finish
  ))
}

#' @export
predictor_of.copse_averaged_trees <- function(model) {
  tree_mean(model, model$trees, vote_reading(model))
}

#' @export
member_count.copse_averaged_trees <- function(model) tree_count(model$trees)

#' @export
describe_structure.copse_averaged_trees <- function(model) {
  mtry <- format_count(model$config$mtry)
  describe_trees(model$trees, paste0(
    "; mtry = ", mtry, if (vote_reading(model) == "vote") describe_vote(model)
  ))
}

#' @export
continue_model.copse_averaged_trees <- function(model, learner, set, run) {
  set$thins <- isTRUE(model$plan[["thins"]])
  job <- training_job(learner, set, run)
  job$settings <- model$config
  job$plan$first <- member_count(model)
  job$mark_out_of_bag <- FALSE
  added <- run_in_core(job, run)$trees
  longer <- job$finish(list(trees = join_trees(list(model$trees, added))), run)
  longer$config <- model$config
  longer
}
