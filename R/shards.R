#' Data that stay on the workers of a cluster
#'
#' Describes rows that are too many for one machine. Give the result as `data`
#' to [gradient_boost()], [random_forest()] or [extra_trees()]. The model is an
#' ordinary one, which predicts anywhere.
#'
#' The sources are dealt to the workers in turn, so any worker must be able to
#' read any source. Each is read twice, one at a time: first to agree on the
#' columns' types, labels and cut points, and then to keep a byte a value. So a
#' source must fit in a worker's memory, and give the same rows in the same
#' order each time. Beside that, a booster's worker needs about 80 bytes a row
#' and 2 a value.
#'
#' This R process gets only summaries and, to check any terms such as `log(x)`
#' on, a few rows. Terms that learn from the rows, such as `scale(x)`, are
#' refused.
#'
#' The first source says what `.` means. A column must have the same type and
#' units in every source, apart from those where it is empty, but a label or a
#' class may occur in one alone. `weights` must name a column. `max_bins` is at
#' most 4,096, and the rows in all fewer than 2^31. `groups` and [add_members()]
#' are not supported.
#'
#' @section Boosting:
#' Workers add up their histograms, in integers. So unless rows are sampled or
#' held out, they grow the trees that one machine would from the same cut
#' points, with leaves that agree to rounding. The cut points too are the same
#' for columns of up to `max_bins` distinct values, and close for others.
#'
#' A tree takes many small exchanges, each of which `parallel::makeCluster()`
#' delays by tens of milliseconds. Use mirai, or set
#' `options(socketOptions = "no-delay")` at both ends before they connect.
#'
#' With `rounds = NULL` it boosts one shape of tree, and holds out a tenth of
#' the rows, or 25,000 at most, to stop on. Those stay on the workers, at 8
#' bytes a value, and are not learnt. The model has no held-out predictions, and
#' makes no features. Not supported are `folds`, a `learner`, your own loss, and
#' the absolute, Huber and quantile losses, whose leaves need all their rows in
#' one place.
#'
#' With `checkpoint`, the model so far is saved every `checkpoint_every` rounds.
#' The new file is read back and then put in place in one step, so it is always
#' whole, and [readRDS()] gives a model that predicts. If the disk is full, the
#' fit stops and the old file stays.
#' Make the same call again, with as many workers,
#' and it goes on from there to the model that an unbroken run would give. You
#' may raise `rounds`. A file from any other call or data is an error, and is
#' left alone. A file from copse 0.1.0 does not record its number of workers,
#' and is recognized only while [rlang::hash()] gives the values it gave then.
#'
#' @section Forests:
#' Each worker grows a share of the trees, in proportion to its rows, from its
#' own rows alone. So each tree sees fewer rows than in a local forest, and
#' there are no out-of-bag predictions. `sample_fraction` and `sample_size`
#' refer to one worker's rows. If the workers' rows differ, as when files are
#' sorted by region or by class, most trees know nothing of a given row's kind,
#' and the forest is poor. It warns if their responses differ markedly.
#'
#' @param sources A character vector or a list, of file names, queries or
#'   anything else that `read` takes.
#' @param read A function that takes one source and returns a data frame. It
#'   runs on the workers: see [copse-clusters] for what they need.
#' @param cluster A cluster, as from `mirai::make_cluster()`.
#' @return A list of class `copse_shards`. Nothing is read until a fit.
#' @seealso `vignette("clusters", "copse")`
#' @examplesIf rlang::is_installed("mirai")
#' \donttest{
#' files <- tempfile(c("a", "b", "c"), fileext = ".csv")
#' invisible(Map(write.csv, split(iris, 1:3), files, row.names = FALSE))
#'
#' cluster <- mirai::make_cluster(2)
#' flowers <- shards(files, read.csv, cluster)
#' fit <- gradient_boost(Species ~ ., flowers, rounds = 20)
#' parallel::stopCluster(cluster)
#' predict(fit, iris[c(1, 51, 101), ])
#' }
#' @export
shards <- function(sources, read, cluster) {
  if (missing(sources) || missing(read) || missing(cluster)) {
    stop_copse("argument", "Give the `sources`, `read` and the `cluster`.")
  }
  if (!is.vector(sources) || length(sources) == 0) {
    stop_argument("sources", "a vector or list of at least one source", sources)
  }
  if (!is.function(read)) {
    stop_argument("read", "a function, such as `read.csv`", read)
  }
  check_cluster(cluster, optional = FALSE)
  structure(
    list(sources = as.list(sources), read = read, cluster = cluster),
    class = "copse_shards"
  )
}

#' @export
print.copse_shards <- function(x, ...) {
  write_heading(sprintf(
    "Shards: %s on %s",
    count_of(length(x$sources), "source"), count_of(length(x$cluster), "worker")
  ))
  write_wrapped(enumerate(source_names(x$sources)))
  invisible(x)
}

is_sharded <- function(x) inherits(x, "copse_shards")

source_names <- function(sources) {
  named <- vapply(sources, rlang::is_string, NA)
  replace(seq_along(sources), named, quote_text(sources[named]))
}

# Stops, before anything is read, unless the learner can learn from shards.
check_shardable <- function(learner) UseMethod("check_shardable")

#' @export
check_shardable.copse_learner <- function(learner) {
  stop_not_on_shards(
    learner$title, "Use `gradient_boost()` or `random_forest()`."
  )
}

# `set` is what combine_sets() returns.
train_on_shards <- function(learner, set, team, run) {
  UseMethod("train_on_shards")
}

stop_not_on_shards <- function(what, ...) {
  stop_copse("argument", paste(what, "is not supported on `shards()`."), ...)
}

fit_to_shards <- function(learner, given) {
  check_shardable(learner)
  given <- check_data_arguments(given)
  settings <- learner$settings
  if (!rlang::quo_is_null(given$groups)) stop_not_on_shards("`groups`")
  if (identical(declared_task(learner), "ranking")) {
    stop_not_on_shards("Ranking")
  }
  if (isTRUE(settings$max_bins > 4096)) {
    stop_not_on_shards("`max_bins` above 4,096")
  }
  run <- new_run(settings$threads)
  run <- with_progress(run, settings$progress, learner$title)
  with_team(given$data$cluster, settings$threads, function(team) {
    read <- without_frames(given$data$read)
    call_workers(team, "keep_sources", given$data$sources, read)
    set <- combine_sets(learner, given, team)
    check_can_learn(learner, set$response)
    set$response <- with_positive(set$response, settings$positive)
    train_on_shards(learner, set, team, run)
  })
}
