# What all tree models share. They have the class `copse_trees`, the `trees` in
# the core's format (see src/tree/tree.h), and the `tree_settings` that grew
# them.

criteria <- list(
  classification = c("gini", "entropy", "gain_ratio"),
  regression = "squared_error"
)

check_tree_settings <- function(settings, optional = FALSE) {
  check_size <- function(name, ...) {
    check_count(settings[[name]], name, ..., optional = optional)
  }
  check_choice(
    settings$criterion, "criterion", unlist(criteria),
    optional = TRUE
  )
  check_size("max_depth", min = 0, infinite = TRUE)
  check_size("max_leaves", infinite = TRUE)
  check_count(settings$min_split, "min_split", min = 2, optional = TRUE)
  check_size("min_leaf")
  check_count(settings$mtry, "mtry", optional = TRUE)
  check_size("max_bins", min = 2, infinite = TRUE)
}

# Whether an ensemble of this learner can be trained without R. A tree with
# class weights of its own needs them anew for each member.
runs_in_core <- function(learner) {
  learner$name == "cart" && is.null(learner$settings$class_weights)
}

# The settings as the core takes them. `defaults` fills those that are NULL or
# that the learner lacks.
resolve_tree_settings <- function(settings, set, defaults = list()) {
  resolved <- list(
    criterion = choose_by_task(settings$criterion, "criterion", criteria, set),
    max_depth = NULL, max_leaves = NULL,
    min_split = 2, min_leaf = NULL, mtry = length(set$schema$names),
    max_bins = NULL, prune = 0, random_columns = FALSE, random_cuts = FALSE,
    handicap_levels = FALSE, draws_responses = FALSE
  )
  resolved[names(defaults)] <- defaults
  chosen <- Filter(Negate(is.null), settings[names(resolved)])
  resolved[names(chosen)] <- chosen
  check_at_most_predictors(resolved$mtry, "mtry", set)
  columns <- length(set$schema$names)
  resolved$random_columns <- resolved$random_columns || resolved$mtry < columns
  resolved
}

# The job of growing a tree on each bag of a plan, for a model of class `class`.
tree_job <- function(learner, set, tree_settings, plan, class) {
  hold_out <- set$hold_out && plan$leaves_rows_out
  finish <- function(grown, run) {
    parts <- list(trees = grown$trees, tree_settings = tree_settings)
    if (learner$name != "cart") parts$plan <- plan
    model <- new_model(learner, set, parts, c(class, "copse_trees"))
    if (!hold_out) {
      return(model)
    }
    run <- run["threads"]
    mask <- grown$out_of_bag %||% out_of_bag_mask(model, seq_along(set$y), run)
    traced <- trace_trees(model, set, mask, run)
    with_held_out(model, set, "out-of-bag", traced$scores, run, traced$curve)
  }
  list(
    kind = "trees", table = set$table, settings = tree_settings, plan = plan,
    response = core_response(set$y, set$fit_weights, set$response),
    mark_out_of_bag = hold_out, finish = finish
  )
}

tree_count <- function(model) {
  starts <- if (is.list(model$trees)) model$trees$starts
  if (!is.matrix(starts) || !is.list(model$tree_settings)) {
    stop_damaged("it has no trees")
  }
  ncol(starts) - 1L
}

# How many outputs the leaves add to.
tree_outputs <- function(model) {
  max(length(model[["start"]] %||% model$response$classes), 1L)
}

leaf_reading <- function(model) if (votes_hard(model)) "vote" else "as_is"

# Tree `numbers[i]` of `sources[[source[i]]]`, for each i.
pick_trees <- function(sources, source, numbers) {
  source <- rep_len(source, length(numbers))
  call_core(core_pick_trees(sources, source, numbers))
}

digest_trees <- function(trees) {
  core_digest(lapply(unname(trees), as.double), TRUE)
}

join_trees <- function(sources) {
  counts <- vapply(sources, function(trees) ncol(trees$starts) - 1L, 0L)
  pick_trees(sources, rep(seq_along(counts), counts), sequence(counts))
}

# A matrix of scores for each of the ascending `counts` of trees.
average_trees <- function(model, table, run, counts = NULL, mask = NULL) {
  call_core(core_average_trees(
    model$trees, counts %||% tree_count(model), output_count(model$response),
    leaf_reading(model), table, mask, run
  ))
}

# The `scores` of a set, and the `curve` of its loss tree by tree.
trace_trees <- function(model, set, mask, run) {
  call_core(core_trace_trees(
    model$trees, tree_count(model), leaf_reading(model), set$table,
    core_response(set$y, set$weights, model$response), mask, run
  ))
}

# A table of the nodes of tree `i`, as the core numbers them.
tree_nodes <- function(model, i) {
  call_core(core_tree_nodes(
    model$trees, i, length(model$schema$names), tree_outputs(model),
    model$tree_settings$criterion
  ))
}

leaf_counts <- function(model) {
  arrays <- names(model$trees)[-1]
  diff(model$trees$starts[arrays == "rows", ])
}

#' @export
predict_scores.copse_trees <- function(model, table, run, members = NULL) {
  average_trees(model, table, run, members)[[1]]
}

#' @export
predict_stages.copse_trees <- function(model, table, run, counts) {
  average_trees(model, table, run, counts)
}

#' @export
held_out_scorer.copse_trees <- function(model, training_rows, run) {
  mask <- out_of_bag_mask(model, training_rows, run)
  function(table) average_trees(model, table, run, mask = mask)[[1]]
}

#' @export
member_count.copse_trees <- function(model) tree_count(model)

#' @export
member.copse_trees <- function(model, i) {
  trees <- pick_trees(list(model$trees), 1L, i)
  settings <- model$tree_settings
  learner <- cart()
  shared <- intersect(names(learner$settings), names(settings))
  learner$settings[shared] <- settings[shared]
  parts <- list(
    format = model$format, learner = learner,
    schema = model$schema, response = model$response,
    rows = sum(trees$rows), origin = model$origin["left_out"], held_out = NULL,
    trees = trees, tree_settings = settings, digest = model$digest
  )
  structure(parts, class = c("copse_cart", "copse_trees", "copse_model"))
}

#' @export
loss_by_member.copse_trees <- function(model, set, run) {
  mask <- if (!is.null(set$training_rows)) {
    out_of_bag_mask(model, set$training_rows, run)
  }
  trace_trees(model, set, mask, run)$curve
}

#' @export
impurity_shares.copse_trees <- function(model, run) {
  count <- tree_count(model)
  # Later rounds of gradient boosting matter less, and must not be scaled up.
  weights <- if (!inherits(model, "copse_gradient_boost")) {
    model[["member_weights"]] %||% rep(1, count)
  }
  call_core(core_impurity_importance(
    model$trees, count, weights, length(model$schema$names),
    tree_outputs(model), model$tree_settings$criterion, run
  ))
}

#' @export
columns_in_use.copse_trees <- function(model) {
  call_core(core_columns_in_use(
    model$trees, tree_count(model), length(model$schema$names)
  ))
}

#' @export
continue_model.copse_trees <- function(model, learner, set, run) {
  job <- training_job(learner, set, run)
  job$plan$first <- tree_count(model)
  job$mark_out_of_bag <- FALSE
  added <- call_core(core_run_jobs(list(job), run))[[1]]$trees
  job$finish(list(trees = join_trees(list(model$trees, added))), run)
}
