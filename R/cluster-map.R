# Spreading pieces of work that do not depend on each other.

with_cluster <- function(run, options) {
  if (!is.null(options$cluster)) {
    run$cluster <- list(nodes = options$cluster, threads = options$threads)
  }
  run
}

# Calls `work(numbers, run)` on the workers, for chunks of the numbers up to
# `count` that are if possible `least` long. Returns a list of its values.
map_on_workers <- function(count, work, run, least = 1) {
  with_team(run$cluster$nodes, run$cluster$threads, function(team) {
    size <- length(team$ids)
    # Between waves, progress can be shown and a lost worker noticed.
    waves <- min(max(count %/% (size * least), 1), 4)
    stretch <- ceiling(seq_len(count) * min(waves * size / count, 1) - 1e-9)
    chunks <- unname(split(seq_len(count), stretch))
    call_workers(team, "keep_work", minimal_closure(work))
    values <- list()
    for (wave in split(chunks, (seq_along(chunks) - 1) %/% size)) {
      found <- call_workers(team, "do_work", wave, seconds_left())
      # If a worker gave up, the deadline has passed here too.
      heartbeat()
      values <- c(values, found[seq_along(wave)])
      report_progress(run, length(values) / length(chunks))
    }
    values
  })
}

keep_work <- function(state, work) {
  state$work <- work
  NULL
}

do_work <- function(state, chunks, seconds) {
  if (state$rank <= length(chunks)) {
    local_deadline(clock() + seconds + 0.01)
    unless_late(state$work(chunks[[state$rank]], state$run))
  }
}

# Each tree has its own random stream, so it can be grown anywhere.
grow_on_workers <- function(job, run) {
  job$finish <- NULL
  job$mark_out_of_bag <- FALSE
  grow <- function(numbers, run) {
    part <- job
    part$plan[c("first", "count")] <- list(numbers[1] - 1, max(numbers))
    run_in_core(part, run)$trees
  }
  grown <- map_on_workers(job$plan$count, grow, run, least = 25)
  list(trees = join_trees(grown))
}

inform_not_spread <- function(learner) {
  inform_copse(
    "not_spread",
    paste(learner$title, "fits its rounds in turn, so it ran on this machine."),
    "To boost on a cluster, give `shards()` as the data of `gradient_boost()`."
  )
}
