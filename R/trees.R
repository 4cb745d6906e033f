# What all tree models share. They have the class `copse_trees`, the `trees` in
# the core's format (see src/tree/tree.h), and the `tree_settings` that grew
# them.

criteria <- list(
  classification = c("gini", "entropy", "gain_ratio"),
  regression = "squared_error"
)

check_tree_settings <- function(settings) {
  check_choice(
    settings$criterion, "criterion", unlist(criteria),
    optional = TRUE
  )
  check_count(settings$max_depth, "max_depth", min = 0, infinite = TRUE)
  check_count(settings$max_leaves, "max_leaves", infinite = TRUE)
  check_count(settings$min_split, "min_split", min = 2, optional = TRUE)
  check_count(settings$min_leaf, "min_leaf")
  check_count(settings$mtry, "mtry", optional = TRUE)
  check_count(settings$max_bins, "max_bins", min = 2, infinite = TRUE)
}

# The settings as the core takes them. `defaults` fills those that are NULL or
# that the learner lacks.
resolve_tree_settings <- function(settings, set, defaults = list()) {
  task <- set$response$task
  resolved <- list(
    criterion = criteria[[task]][1], max_depth = NULL, max_leaves = NULL,
    min_split = 2, min_leaf = NULL, mtry = length(set$schema$names),
    max_bins = NULL, prune = 0, random_columns = FALSE, random_cuts = FALSE,
    handicap_levels = FALSE
  )
  resolved[names(defaults)] <- defaults
  chosen <- Filter(Negate(is.null), settings[names(resolved)])
  resolved[names(chosen)] <- chosen
  if (!resolved$criterion %in% criteria[[task]]) {
    stop_argument(
      "criterion",
      paste(enumerate(quote_text(criteria[[task]]), "or"), "for", task),
      resolved$criterion
    )
  }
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
    traced <- trace_trees(model, set, grown$out_of_bag, run["threads"])
    with_held_out(model, set, "out-of-bag", traced$scores, traced$curve)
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

# A matrix of scores for each of the ascending `counts` of trees.
average_trees <- function(model, table, run, counts = NULL, mask = NULL) {
  call_core(core_average_trees(
    model$trees, counts %||% tree_count(model), output_count(model$response),
    votes_hard(model), table, mask, run
  ))
}

# The `scores` of a set, and the `curve` of its loss tree by tree.
trace_trees <- function(model, set, mask, run) {
  call_core(core_trace_trees(
    model$trees, tree_count(model), votes_hard(model), set$table,
    core_response(set$y, set$weights, model$response), mask, run
  ))
}

# A table of the nodes of tree `i`, as the core numbers them.
tree_nodes <- function(model, i) {
  call_core(core_tree_nodes(
    model$trees, i, length(model$schema$names), output_count(model$response),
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
  trees <- call_core(core_one_tree(model$trees, i))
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
  call_core(core_impurity_importance(
    model$trees, tree_count(model), length(model$schema$names),
    output_count(model$response), model$tree_settings$criterion, run
  ))
}

#' @export
columns_in_use.copse_trees <- function(model) {
  call_core(core_columns_in_use(
    model$trees, tree_count(model), length(model$schema$names)
  ))
}
