# Gradient boosting on shards. Every worker runs the booster on its own rows,
# and pauses wherever that needs a sum over all rows. The driver only adds up
# their parts.

#' @export
check_shardable.copse_gradient_boost_learner <- function(learner) {
  settings <- learner$settings
  if (is.function(settings$loss)) stop_not_on_shards("Your own `loss`")
  for (name in c("learner", "folds")) {
    if (!is.null(settings[[name]])) stop_not_on_shards(quote_name(name))
  }
  for (name in named_loss(settings)) {
    if (losses[[name]]$quantile_leaves) {
      stop_not_on_shards(sprintf("The %s loss", name))
    }
  }
  check_checkpoint_path(settings$checkpoint)
}

#' @export
train_on_shards.copse_gradient_boost_learner <- function(learner, set, team,
                                                         run) {
  settings <- learner$settings
  path <- settings$checkpoint
  earlier <- read_checkpoint(path)
  set$seed <- choose_seed(settings$seed %||% earlier$seed)
  stopping <- stopping_on_shards(settings, set, run)
  validation <- stopping$rows
  # A checkpoint knows these rows by the weights that boosting gives them.
  if (!is.null(validation)) validation$weights <- validation$fit_weights
  key <- checkpoint_key(validation, team, run)
  if (!is.null(earlier)) {
    check_resumes(earlier, learner, set, validation, key, team, run)
  }
  plan <- plan_boosting(learner, set, config = earlier$config, function(spec) {
    c(stopping, list(shares = matrix(1, loss_outputs(spec))))
  })
  config <- plan$configs[[1]]
  load_shards(set, shared_bins(set, config$max_bins), team, list(
    held = stopping$held, outputs = loss_outputs(plan$spec), earlier = earlier
  ))
  grown <- list(
    start = earlier$start, trees = if (!is.null(earlier)) list(earlier$trees),
    history = earlier$checkpoint$history
  )
  job <- c(plan$job, grown["history"])
  call_workers(
    team, "prepare_boosting", job, config, plan$spec, validation, earlier
  )
  while (!isTRUE(grown$finished)) {
    round <- sum(grown$history$rounds_run, settings$checkpoint_every %||% 25)
    grown <- boost_to_round(grown, round, team)
    if (!is.null(path)) {
      model <- model_so_far(plan, grown, grown$history$rounds_run, run)
      write_checkpoint(model, key, grown$history, path)
    }
    report_progress(run, grown$history$rounds_run / job$rounds)
  }
  model_so_far(plan, grown, grown$history$rounds, run)
}

# The `basis` of early stopping, if any, and either how many rows of each source
# are `held` out or the validation `rows` that were given.
stopping_on_shards <- function(settings, set, run) {
  validation <- settings$validation
  if (!stops_early(settings)) {
    return(list())
  }
  if (!is.null(validation) && !is_number(validation)) {
    return(plan_stopping(settings, set, run)[c("basis", "scored", "rows")])
  }
  rows <- set$shards$rows
  share <- validation %||% held_out_share(sum(rows))
  held <- pmax(pmin(diff(c(0, round(share * cumsum(rows)))), rows - 1), 0)
  if (sum(held) == 0) {
    stop_copse("argument", "The rows are too few to stop on. Give `rounds`.")
  }
  list(
    basis = paste("on", count_of(sum(held), "held-out row")), held = held,
    scored = sum(held)
  )
}

# Boosts up to a `round`. `grown` has the `start`, a list of `trees`, the core's
# `history` of the rounds, and whether it has `finished`.
boost_to_round <- function(grown, round, team) {
  replies <- call_workers(team, "boost_until", round)
  repeat {
    replies <- replies[lengths(replies) > 0]
    parts <- lapply(replies, `[[`, "integers")
    if (any(vapply(parts, is.null, NA))) break
    reals <- Reduce(`+`, lapply(replies, `[[`, "reals"))
    integers <- core_sum_integers(parts)
    replies <- call_workers(team, "take_totals", integers, reals)
  }
  if (length(unique(lapply(replies, `[[`, "hash"))) > 1) {
    stop_copse(
      "worker", "The workers grew different trees.",
      "They must all be the same kind of machine, with the same build of copse."
    )
  }
  first <- replies[[1]]
  c(first[c("history", "finished")], list(
    start = grown$start %||% first$start,
    trees = c(grown$trees, list(first$trees))
  ))
}

model_so_far <- function(plan, grown, rounds, run) {
  trees <- join_trees(grown$trees)
  vector_leaves <- isTRUE(plan$configs[[1]][["vector_leaves"]])
  ends <- seq_len(rounds) * if (vector_leaves) 1L else length(grown$start)
  result <- list(
    trees = pick_trees(list(trees), 1L, seq_len(ends[rounds])),
    starts = list(grown$start), round_ends = ends,
    config_rounds = rounds, config_weights = 1,
    curve = grown$history$curve, baseline = grown$history$baseline,
    out_of_time = FALSE
  )
  boosted_model(plan, result, run)
}

# On the workers ---------------------------------------------------------------

prepare_boosting <- function(state, job, config, spec, validation, earlier) {
  if (is.null(state$shard)) {
    return(NULL)
  }
  pair <- list(training = state$training)
  # One worker alone takes the rows that the user gave, so that they count once.
  pair$validation <- state$validation %||% if (state$is_first) validation
  pair$training$seed <- core_derive_seed(pair$training$seed, 1)
  fold <- boosting_fold(pair, config, spec, earlier, state$run)
  job$configs[[1]]$folds <- list(c(fold, shard = state$rank))
  state$training <- state$validation <- NULL
  call_core(core_prepare_boosting(state$shard, job, state$run))
  NULL
}

boost_until <- function(state, round) {
  shard_reply(state, core_boost_until(state$shard, round))
}

take_totals <- function(state, integers, reals) {
  shard_reply(state, core_take_totals(state$shard, integers, reals))
}

# All grow the same trees, so only one sends them.
shard_reply <- function(state, step) {
  if (is.null(state$shard)) {
    return(NULL)
  }
  reply <- call_core(step)
  if (is.null(reply$trees)) {
    return(reply)
  }
  c(if (state$is_first) reply, list(hash = digest_trees(reply$trees)))
}
