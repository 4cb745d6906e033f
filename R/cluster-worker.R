# A worker's side of call_workers() (see cluster.R). Its `state` lasts while it
# is in a team, and has its `rank`, the team's `size`, and the `run` to work
# with.

worker <- new.env(parent = emptyenv())

serve <- function(ticket, id, request) {
  if (identical(worker$ticket, ticket)) {
    return("repeated")
  }
  worker$ticket <- ticket
  worker$id <- paste(id, collapse = " ")
  signals <- list()
  keep <- function(signal) {
    signals[[length(signals) + 1]] <<- without_traces(signal)
    rlang::cnd_muffle(signal)
  }
  arguments <- c(list(worker$state), request$arguments)
  reply <- tryCatch(
    list(value = withCallingHandlers(
      do.call(request$action, arguments, quote = TRUE),
      warning = keep, message = keep
    )),
    error = function(e) list(error = without_traces(e))
  )
  c(reply, list(signals = signals))
}

# A call that was made by do.call() holds its data.
without_traces <- function(condition) {
  condition[c("trace", "call")] <- list(NULL)
  if (!is.null(condition[["parent"]])) {
    condition$parent <- without_traces(condition$parent)
  }
  condition
}

join_team <- function(state, ids, hosts, threads) {
  leave_team(state)
  rank <- match(worker$id, ids)
  if (is.na(rank)) stop_copse("worker", "Give the whole of a mirai cluster.")
  neighbours <- sum(hosts == hosts[rank])
  threads <- threads %||% max(default_threads() %/% neighbours, 1)
  worker$state <- rlang::env(
    emptyenv(),
    rank = rank, size = length(ids), run = new_run(threads)
  )
  NULL
}

leave_team <- function(state) {
  if (!is.null(state$shard)) core_release_shard(state$shard)
  worker$state <- NULL
  NULL
}
