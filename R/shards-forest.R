# Forests on shards: each worker grows some of the trees, from its own rows.

#' @export
check_shardable.copse_forest_learner <- function(learner) NULL

#' @export
train_on_shards.copse_forest_learner <- function(learner, set, team, run) {
  set$seed <- choose_seed(learner$settings$seed)
  settings <- resolve_tree_settings(
    learner$settings, set, forest_defaults(learner, set)
  )
  warn_unlike_shards(set, team$names)
  load_shards(set, shared_bins(set, settings$max_bins), team)
  rank <- owners(length(set$shards$rows), length(team$ids))
  reached <- cumsum(class_totals(rank, set$shards$rows, length(team$ids)))
  counts <- diff(c(0, round(learner$settings$trees * reached / max(reached))))
  for (name in team$names[counts == 0 & diff(c(0, reached)) > 0]) {
    warn_copse("unlike_shards", paste(name, "has too few rows to grow a tree."))
  }
  sampling <- learner$settings[c("replace", "sample_fraction", "sample_size")]
  grown <- ask(team, "grow_on_shard", counts, sampling, settings)
  parts <- list(trees = join_trees(grown[counts > 0]), tree_settings = settings)
  new_model(learner, set, parts, c(forest_class(learner), "copse_trees"))
}

grow_on_shard <- function(state, counts, sampling, settings) {
  if (counts[state$rank] == 0) {
    return(NULL)
  }
  set <- state$training
  set$seed <- core_derive_seed(set$seed, state$rank)
  plan <- blaming(
    sprintf("Drawing from the rows of worker %d", state$rank),
    plan_bags(counts[state$rank], sampling, set)
  )
  job <- list(
    settings = settings, plan = plan,
    response = core_response(set$y, set$fit_weights, set$response)
  )
  call_core(core_grow_on_shard(state$shard, job, state$run))
}

# A difference must be both large and beyond chance.
warn_unlike_shards <- function(set, names) {
  summaries <- set$shards$by_worker
  names <- names[lengths(summaries) > 0]
  summaries <- summaries[lengths(summaries) > 0]
  notes <- if (is_classification(set$response)) {
    unlike_classes(summaries, set$response)
  } else {
    unlike_means(summaries)
  }
  if (!all(is.na(notes))) {
    warn_copse(
      "unlike_shards", "The workers' responses differ markedly.",
      abridge(paste(names, notes)[!is.na(notes)], 4),
      "A tree sees one worker's rows. Mix them, or use `gradient_boost()`."
    )
  }
}

# For each worker, NA or the end of a sentence.
unlike_classes <- function(summaries, response) {
  counts <- vapply(summaries, function(one) {
    tally_by_class(one, response)[, 1]
  }, numeric(length(response$classes)))
  shares <- rowSums(counts) / sum(counts)
  apply(counts, 2, function(own) {
    expected <- shares * sum(own)
    excess <- abs(own - expected) / pmax(0.25 * expected, 4 * sqrt(expected))
    k <- which.max(excess)
    note <- sprintf(
      "has %.3g%% of class %s, against %.3g%% in all.",
      100 * own[k] / sum(own), quote_text(response$classes[k]), 100 * shares[k]
    )
    if (excess[k] > 1) note else NA
  })
}

unlike_means <- function(summaries) {
  moments <- vapply(summaries, `[[`, numeric(4), "moments")
  all <- Reduce(merge_moments, asplit(moments, 2))
  spread <- sqrt(all[["squares"]] / all[["weight"]])
  far <- abs(moments["mean", ] - all[["mean"]]) >
    spread * pmax(0.2, 4 / sqrt(moments["rows", ]))
  notes <- sprintf(
    "has a mean of %.3g, against %.3g in all.", moments["mean", ], all[["mean"]]
  )
  ifelse(far, notes, NA)
}
