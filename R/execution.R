# Threads, progress and deadlines. A `run` says how a piece of work runs, which
# never changes its result. The core reads its `threads`, and calls its
# `report`, if any, with the share of the work done.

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

# There is one deadline at a time. A booster ends early to keep it, and other
# work within unless_late() is given up.
time_limit <- new.env(parent = emptyenv())

# Sets the clock() by which the caller is to be done.
local_deadline <- function(deadline, frame = parent.frame()) {
  rlang::local_bindings(deadline = deadline, .env = time_limit, .frame = frame)
}

seconds_left <- function() (time_limit$deadline %||% Inf) - clock()

# The value of `code`, or NULL if it is still at work at the deadline.
unless_late <- function(code) {
  withRestarts(code, copse_give_up = function() NULL)
}

# The value of `code`, or NULL unless all of it is done in so many seconds.
within_seconds <- function(seconds, code) {
  local_deadline(clock() + seconds)
  value <- unless_late(code)
  # Boosters and nets stop short within the last 8% of their time.
  if (seconds_left() >= 0.08 * seconds) value
}

check_time_limit <- function(limit) {
  if (!is_number(limit) || limit <= 0) {
    stop_argument("time_limit", "a positive number of seconds", limit)
  }
}

# The core calls this a few times a second.
heartbeat <- function() {
  core_notice_interrupt()
  if (seconds_left() <= 0) tryInvokeRestart("copse_give_up")
}

choose_seed <- function(seed) {
  check_seed(seed)
  as.integer(seed %||% sample.int(.Machine$integer.max, 1))
}
