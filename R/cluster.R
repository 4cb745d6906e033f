#' Training on a cluster
#'
#' `cluster =` spreads a fit over the workers of any cluster from the parallel
#' package's family. The one tested most is `mirai::make_cluster()`, which also
#' starts workers through SSH or Slurm. `parallel::makeCluster()` works too. For
#' more rows than one machine holds, see [shards()].
#'
#' | Call | What is spread |
#' |---|---|
#' | [random_forest()], [extra_trees()] | The trees |
#' | [bagging()], [voting()] | The members |
#' | [stacking()], [auto_ensemble()] | The folds, and a stack's members |
#' | [cross_validate()], [grid_search()] | Each learner on each fold |
#' | [gradient_boost()], [adaboost()] | Nothing, as rounds come in turn |
#'
#' The data go to each worker once for each stage, of which only stacks and
#' searches have several. Predictions are identical to those of a local fit with
#' the same seed. This is also how a wrapped R [learner()] runs in parallel.
#'
#' @section What workers need:
#' * The same version of copse.
#' * Whatever your own functions take from the global environment or from
#'   attached packages. Write `rpart::rpart()`, or use
#'   `parallel::clusterExport()`. Terms of a formula need nothing.
#'
#' `threads` counts the threads of each worker. By default the workers on one
#' machine share its cores.
#'
#' @section When a worker fails:
#' A worker that dies during a fit gives an error that names it, as soon as the
#' others have finished the step in hand. Make a new cluster then, and also
#' after interrupting one from `parallel::makeCluster()`. A mirai cluster is
#' used whole: every daemon that has connected when the fit starts.
#' @return Each call returns what it would without a cluster.
#' @seealso [merge_forests()], `vignette("clusters", "copse")`
#' @examples
#' \donttest{
#' cluster <- parallel::makeCluster(2)
#' spread <- random_forest(Species ~ ., iris, seed = 1, cluster = cluster)
#' local <- random_forest(Species ~ ., iris, seed = 1)
#' identical(predict(spread, type = "prob"), predict(local, type = "prob"))
#' parallel::stopCluster(cluster)
#' }
#' @name copse-clusters
NULL

# A mirai cluster hands a call to whichever daemon is next, not to a node. So
# every request goes to all workers, each finds its own part by its rank, and
# the request is repeated until all have answered.

check_cluster <- function(cluster, optional = TRUE) {
  if (!(optional && is.null(cluster)) &&
        !(inherits(cluster, "cluster") && length(cluster) > 0)) {
    stop_argument(
      "cluster", "a cluster", cluster,
      "Make one with `mirai::make_cluster(2)` or `parallel::makeCluster(2)`."
    )
  }
}

# Calls `work(team)`, where the team is the cluster's workers, ranked and ready.
with_team <- function(cluster, threads, work) {
  team <- rlang::env(
    nodes = node_for_each_worker(cluster),
    session = tempfile(as.character(Sys.getpid())),
    requests = 0, waiting = FALSE
  )
  workers <- exchange(team, NULL)
  team$ids <- names(workers)
  team$names <- vapply(seq_along(workers), function(rank) {
    id <- workers[[rank]]$id
    sprintf("Worker %d (process %s on %s)", rank, id[2], id[1])
  }, "")
  check_versions(lapply(workers, `[[`, "version"), team$names)
  # A cluster that still owes a reply could keep this waiting.
  on.exit(if (!team$waiting) try(call_workers(team, "leave_team"), TRUE))
  hosts <- vapply(workers, function(worker) worker$id[1], "")
  threads <- threads %||% getOption("copse.threads")
  call_workers(team, "join_team", team$ids, hosts, threads)
  work(team)
}

# mirai makes one node however many daemons a scheduler starts. A node only
# holds the call in hand, so more can be made like it.
node_for_each_worker <- function(cluster) {
  if (inherits(cluster, "miraiCluster")) {
    daemons <- mirai::status(cluster)$connections
    for (i in seq_len(daemons)[-seq_along(cluster)]) {
      node <- new.env(parent = emptyenv())
      attributes(node) <- replace(attributes(cluster[[1]]), "node", i)
      cluster[[i]] <- node
    }
  }
  cluster
}

check_versions <- function(versions, names) {
  own <- unname(getNamespaceVersion("copse"))
  for (rank in which(!vapply(versions, identical, NA, own))) {
    found <- sprintf("copse %s", versions[[rank]])
    stop_copse(
      "worker",
      sprintf("%s has %s.", names[rank], c(found, "no copse")[1]),
      sprintf("Install copse %s there, and start the workers again.", own)
    )
  }
}

# Calls the function named `action` on every worker, with the worker's state and
# `...`. Returns the values by rank, and signals what the workers did.
call_workers <- function(team, action, ...) {
  replies <- exchange(team, list(action = action, arguments = list(...)))
  replies <- lapply(unname(replies[team$ids]), `[[`, "reply")
  signals <- do.call(c, lapply(replies, `[[`, "signals"))
  for (signal in signals[!duplicated(lapply(signals, conditionMessage))]) {
    rlang::cnd_signal(signal)
  }
  for (rank in seq_along(replies)) {
    error <- replies[[rank]]$error
    if (inherits(error, "copse_error")) {
      error$call <- rlang::error_call(entry_frame())
      error$footer <- c(i = "This was on a worker: see ?\"copse-clusters\".")
      stop(error)
    }
    if (!is.null(error)) {
      stop_copse("worker", paste(team$names[rank], "failed."), parent = error)
    }
  }
  lapply(replies, `[[`, "value")
}

# Each worker's first answer, named by its id.
exchange <- function(team, request) {
  team$requests <- team$requests + 1
  ticket <- paste(team$session, team$requests)
  answers <- list()
  team$waiting <- TRUE
  for (attempt in 1:20) {
    round <- call_all(team$nodes, ticket, request)
    if (is.null(round)) break
    check_tickets(round, ticket)
    new <- Filter(function(answer) !identical(answer$reply, "repeated"), round)
    # A daemon that connected later is no part of the team.
    if (!is.null(team$ids)) new <- new[ids_of(new) %in% team$ids]
    answers[ids_of(new)] <- new
    if (length(answers) == length(team$nodes)) {
      team$waiting <- FALSE
      return(answers)
    }
  }
  stop_lost(team)
}

ids_of <- function(answers) {
  vapply(answers, function(answer) paste(answer$id, collapse = " "), "")
}

# NULL if that fails.
call_all <- function(nodes, ticket, request, least = length(nodes)) {
  tryCatch(error = function(e) NULL, {
    # With no daemon left, mirai would wait for ever.
    if (inherits(nodes, "miraiCluster")) {
      stopifnot(mirai::status(nodes)$connections >= least)
    }
    parallel::clusterCall(nodes, answer_call, ticket, request)
  })
}

# This is sent to the workers, where copse may not be installed.
answer_call <- function(ticket, request) {
  id <- c(Sys.info()[["nodename"]], Sys.getpid(), tempdir())
  answer <- list(ticket = ticket, id = id)
  if (!is.null(request)) {
    answer$reply <- asNamespace("copse")$serve(ticket, id, request)
  } else if (requireNamespace("copse", quietly = TRUE)) {
    answer$version <- unname(getNamespaceVersion("copse"))
  }
  answer
}
environment(answer_call) <- baseenv()

check_tickets <- function(answers, ticket) {
  is_ours <- function(one) is.list(one) && identical(one$ticket, ticket)
  if (!all(vapply(answers, is_ours, NA))) {
    stop_copse(
      "worker", "The cluster is still answering a call that was interrupted.",
      "Stop it, and make a new one."
    )
  }
}

stop_lost <- function(team) {
  nodes <- team$nodes
  alive <- if (inherits(nodes, "miraiCluster")) {
    team$ids %in% ids_of(call_all(nodes, "", NULL, least = 1))
  } else {
    vapply(seq_along(nodes), function(i) {
      !is.null(call_all(nodes[i], "", NULL))
    }, NA)
  }
  lost <- (team$names %||% paste("Worker", seq_along(alive)))[!alive]
  stop_copse(
    "worker",
    if (length(lost) > 0) {
      paste(enumerate(lost), if (length(lost) > 1) "were" else "was", "lost.")
    } else {
      sprintf("Not all of the cluster's %d workers answer.", length(nodes))
    },
    "Make a new cluster. If memory ran out, use more machines or fewer rows."
  )
}
