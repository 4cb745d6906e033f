# Gradient boosting on shards. Every worker runs the booster on its own rows,
# and stops wherever that needs a sum over all rows (see src/base/relay.h). The
# driver only adds up their parts.

#' @export
check_shardable.copse_gradient_boost_learner <- function(learner) {
  settings <- learner$settings
  if (is.function(settings$loss)) stop_not_on_shards("Your own `loss`")
  for (name in c("learner", "folds")) {
    if (!is.null(settings[[name]])) stop_not_on_shards(quote_name(name))
  }
  loss <- named_loss(settings)
  if (any(loss %in% quantile_losses)) {
    stop_not_on_shards(sprintf("The %s loss", loss))
  }
  check_checkpoint_path(settings$checkpoint)
}

#' @export
train_on_shards.copse_gradient_boost_learner <- function(learner, set, team,
                                                         run) {
  settings <- learner$settings
  earlier <- read_checkpoint(settings$checkpoint)
  set$seed <- choose_seed(settings$seed %||% earlier$seed)
  stopping <- stopping_on_shards(settings, set, run)
  plan <- plan_boosting(learner, set, settings, function(outline) {
    outputs <- loss_outputs(outline$loss, outline$present)
    c(stopping, list(shares = matrix(1, outputs)))
  })
  bins <- shared_bins(set, plan$shapes[[1]]$settings$max_bins)
  job <- shard_job(plan, stopping$rows)
  key <- rlang::hash(list(job, bins, stopping$held, set[names(set) != "table"]))
  grown <- progress_in(earlier, key, plan$most_rounds, settings$checkpoint)

  load_shards(set, bins, team, list(
    held = stopping$held, outputs = length(plan$stopping$shares),
    earlier = earlier
  ))
  ask(team, "prepare_boosting", job, grown$course, earlier)
  while (is_unfinished(grown$course, plan$most_rounds, job$patience)) {
    until <- grown$course$rounds_run + (settings$checkpoint_every %||% 25)
    grown <- boost_on(grown, min(until, plan$most_rounds), team)
    if (!is.null(settings$checkpoint)) {
      model <- model_so_far(plan, grown, grown$course$rounds_run, run)
      write_checkpoint(model, key, grown$course, settings$checkpoint)
    }
    report_progress(run, grown$course$rounds_run / plan$most_rounds)
  }
  model_so_far(plan, grown, grown$course$rounds, run)
}

# The `basis` of early stopping, if any, and either how many rows of each source
# are `held` out or the validation `rows` that were given.
stopping_on_shards <- function(settings, set, run) {
  validation <- settings$validation
  if (!stops_early(settings)) {
    return(list())
  }
  if (!is.null(validation) && !is_number(validation)) {
    stopping <- plan_stopping(settings, set, run)
    return(list(basis = stopping$basis, rows = stopping$lanes[[1]]$validation))
  }
  rows <- set$shards$rows
  share <- validation %||% held_out_share(sum(rows))
  held <- pmax(pmin(diff(c(0, round(share * cumsum(rows)))), rows - 1), 0)
  if (sum(held) == 0) {
    stop_copse("argument", "The rows are too few to stop on. Give `rounds`.")
  }
  list(basis = paste("on", count_of(sum(held), "held-out row")), held = held)
}

# What every worker needs to make its booster.
shard_job <- function(plan, validation) {
  c(plan$schedule, list(
    outline = plan$outline, settings = plan$shapes[[1]]$settings,
    sampling = plan$choices[[1]][c("sample_fraction", "feature_fraction")],
    validation = validation
  ))
}

is_unfinished <- function(course, most_rounds, patience) {
  course$rounds_run < min(most_rounds, course$rounds + patience)
}

# `grown` has the `start`, a list of `trees`, and the `course` (see
# src/ensemble/rounds.h).
boost_on <- function(grown, until, team) {
  replies <- ask(team, "boost_until", until)
  repeat {
    replies <- replies[lengths(replies) > 0]
    parts <- lapply(replies, `[[`, "integers")
    if (any(vapply(parts, is.null, NA))) break
    reals <- Reduce(`+`, lapply(replies, `[[`, "reals"))
    replies <- ask(team, "take_totals", core_sum_integers(parts), reals)
  }
  if (length(unique(lapply(replies, `[[`, "hash"))) > 1) {
    stop_copse(
      "worker", "The workers grew different trees.",
      "They must all be the same kind of machine, with the same build of copse."
    )
  }
  first <- replies[[1]]
  list(
    start = grown$start %||% first$start, course = first$course,
    trees = c(grown$trees, list(first$trees))
  )
}

model_so_far <- function(plan, grown, rounds, run) {
  trees <- join_trees(grown$trees)
  kept <- seq_len(rounds * length(grown$start))
  result <- list(
    trees = pick_trees(list(trees), 1L, kept), starts = list(grown$start),
    rounds = rounds, shape_rounds = rounds, shape_weights = 1,
    curve = grown$course$curve, baseline = grown$course$baseline,
    out_of_time = FALSE
  )
  boosted_model(plan, result, run)
}

# On the workers ---------------------------------------------------------------

prepare_boosting <- function(state, job, course, earlier) {
  if (is.null(state$shard)) {
    return(NULL)
  }
  sets <- list(training = state$training)
  sets$validation <- state$validation
  # Rows that the user gave count once.
  if (state$leads) sets$validation <- sets$validation %||% job$validation
  sets$training$seed <- core_derive_seed(sets$training$seed, 1)
  job$lane <- boosting_lane(sets, job$sampling, job$outline, earlier, state$run)
  job$lane$shard <- state$rank
  job$course <- course
  job$loss <- job$outline$loss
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
  c(if (state$leads) reply, list(hash = digest_trees(reply$trees)))
}
