# Forests on shards: each worker grows some of the trees, from its own rows.

#' @export
check_shardable.copse_forest_learner <- function(learner) NULL

#' @export
train_on_shards.copse_forest_learner <- function(learner, set, team, run) {
  set$seed <- choose_seed(learner$settings$seed)
  config <- forest_config(learner, set)
  warn_unlike_shards(set, team$names)
  load_shards(set, shared_bins(set, config$max_bins), team)
  rank <- owners(length(set$shards$rows), length(team$ids))
  reached <- cumsum(class_totals(rank, set$shards$rows, length(team$ids)))
  counts <- diff(c(0, round(learner$settings$trees * reached / max(reached))))
  for (name in team$names[counts == 0 & diff(c(0, reached)) > 0]) {
    warn_copse("unlike_shards", paste(name, "has too few rows to grow a tree."))
  }
  sampling <- learner$settings[c("replace", "sample_fraction", "sample_size")]
  grown <- call_workers(team, "grow_on_shard", counts, sampling, config)
  parts <- list(trees = join_trees(grown[counts > 0]), config = config)
  new_model(learner, set, parts, c(forest_class(learner), averaged_trees))
}

grow_on_shard <- function(state, counts, sampling, config) {
  if (counts[state$rank] == 0) {
    return(NULL)
  }
  set <- state$training
  set$seed <- core_derive_seed(set$seed, state$rank)
  plan <- with_error_context(
    sprintf("Drawing from the rows of worker %d", state$rank),
    plan_bags(counts[state$rank], sampling, set)
  )
  job <- c(list(settings = config), thinned_bags(plan, config, set))
  call_core(core_grow_on_shard(state$shard, job, state$run))
}

# A difference must be both large and beyond chance.
warn_unlike_shards <- function(set, names) {
  summaries <- set$shards$by_worker
  names <- names[lengths(summaries) > 0]
  summaries <- summaries[lengths(summaries) > 0]
  notes <- unlike_responses(set$response, summaries)
  if (!all(is.na(notes))) {
    warn_copse(
      "unlike_shards", "The workers' responses differ markedly.",
      abridge(paste(names, notes)[!is.na(notes)], 4),
      "A tree sees one worker's rows. Mix them, or use `gradient_boost()`."
    )
  }
}
