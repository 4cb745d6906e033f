# How a piece of work runs, which never changes its result. The core reads
# `threads`, and calls `report`, if any, with the share of the work done.

max_threads <- 1024

new_run <- function(threads = NULL) {
  check_count(threads, "threads", max = max_threads, optional = TRUE)
  list(threads = threads %||% default_threads(), report = NULL)
}

machine <- new.env(parent = emptyenv())

default_threads <- function() {
  option <- getOption("copse.threads")
  if (!is.null(option)) {
    check_count(option, "options(copse.threads)", max = max_threads)
    return(option)
  }
  # Counting cores takes longer than predicting a row.
  if (!identical(machine$process, Sys.getpid())) {
    machine$cores <- min(parallelly::availableCores()[[1]], max_threads)
    machine$process <- Sys.getpid()
  }
  machine$cores
}

# Adds a progress bar that lasts as long as the caller. cli shows it after two
# seconds.
with_progress <- function(run, progress, label, frame = parent.frame()) {
  check_flag(progress, "progress", optional = TRUE)
  # rlang::is_interactive() is FALSE while knitting.
  if (!(progress %||% rlang::is_interactive())) {
    return(run)
  }
  steps <- 1000
  bar <- cli::cli_progress_bar(label, total = steps, .envir = frame)
  run$report <- function(done) {
    # cli would close a full bar, and the core may report again.
    step <- min(floor(done * steps), steps - 1)
    cli::cli_progress_update(id = bar, set = step)
  }
  run
}

report_progress <- function(run, done) {
  if (!is.null(run$report)) run$report(done)
}

# The run of the work that takes the progress from one share to another.
run_part <- function(run, from, to) {
  report <- run$report
  if (!is.null(report)) {
    run$report <- function(done) report(from + (to - from) * done)
  }
  run
}

clock <- function() proc.time()[["elapsed"]]

seconds_until <- function(deadline) (deadline %||% Inf) - clock()

watch <- new.env(parent = emptyenv())

# The core calls this a few times a second.
heartbeat <- function() {
  core_notice_interrupt()
  if (seconds_until(watch$deadline) <= 0) invokeRestart("copse_give_up")
}

# The value of `code`, or NULL if the core is still at work at the deadline.
until <- function(deadline, code) {
  rlang::local_bindings(deadline = deadline, .env = watch)
  withRestarts(code, copse_give_up = function() NULL)
}

choose_seed <- function(seed) {
  check_seed(seed)
  as.integer(seed %||% sample.int(.Machine$integer.max, 1))
}
