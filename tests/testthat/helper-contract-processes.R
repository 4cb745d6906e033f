# The contract for fitted models, across processes: saving, forks, interrupts.

skip_if_no_new_process <- function() {
  skip_on_cran()
  skip_if_not_installed("callr")
  installed <- file.exists(file.path(find.package("copse"), "Meta"))
  skip_if_not(installed, "A new process needs copse to be installed.")
}

# One other R process, shared by every learner.
other_process <- local({
  session <- NULL
  function() {
    skip_if_no_new_process()
    if (is.null(session) || session$get_state() != "idle") {
      started <- session <<- callr::r_session$new(wait_timeout = 60000)
      withr::defer(started$close(), teardown_env())
      session$run(function() {
        options(copse.threads = 2)
        library(copse)
      })
    }
    session
  }
})

# Runs in the other process. Fits again and again until it is stopped, so the
# stop nearly always lands in the middle of a fit. Threads are counted on Linux.
fit_until_stopped <- function(learner, data, started, time_limit = Inf) {
  count_threads <- function() length(dir("/proc/self/task"))
  before <- count_threads()
  on.exit(setTimeLimit())
  outcome <- tryCatch(
    {
      file.create(started)
      setTimeLimit(elapsed = time_limit)
      repeat copse::fit(learner, y ~ ., data)
    },
    interrupt = function(e) "interrupted",
    error = function(e) conditionMessage(e)
  )
  list(outcome = outcome, threads_left = count_threads() - before)
}

interrupt_once_started <- function(session, started) {
  while (!file.exists(started)) {
    if (session$poll_process(20) == "ready") break
  }
  Sys.sleep(0.2)
  session$interrupt()
}

# The deadline only guards against a hang.
finish_call <- function(session) {
  if (session$poll_process(30000) != "ready") {
    session$kill()
    stop("The other process did not stop.")
  }
  session$read()$result
}

contract_on_process_saving <- function(subject) {
  contract_case(subject, "a saved model works in another process", {
    session <- other_process()
    shift <- 2
    formula <- y ~ . + shifted_log(size)
    environment(formula) <- rlang::env(shifted_log = function(x) log(x + shift))
    model <- subject$fit(formula, train)
    path <- withr::local_tempfile(fileext = ".rds")
    saveRDS(model, path)
    there <- session$run(
      function(path, new) predict(readRDS(path), new), list(path, new)
    )
    expect_identical(there, predict(model, new))
  }, each_task = TRUE)

  contract_case(subject, "forks fit and predict after a threaded fit", {
    skip_on_cran()
    skip_on_os("windows")
    model <- subject$fit(y ~ ., train, threads = 2)
    expected <- scores_of(model, new)
    found <- parallel::mclapply(1:2, mc.cores = 2, function(i) {
      if (i == 1) model <- subject$fit(y ~ ., train, threads = 2)
      scores_of(model, new, threads = 2)
    })
    expect_identical(found, list(expected, expected))
  })
}

contract_on_process_stopping <- function(subject) {
  for (way in c("Ctrl-C", "setTimeLimit()")) {
    contract_case(subject, paste(way, "stops a fit cleanly"), {
      skip_on_os("windows")
      session <- other_process()
      started <- withr::local_tempfile()
      session$call(fit_until_stopped, list(
        do.call(update, c(list(subject$learner), subject$slow)),
        contract_rows(task, 30000), started,
        time_limit = if (way == "Ctrl-C") Inf else 0.2
      ))
      if (way == "Ctrl-C") interrupt_once_started(session, started)
      stopped <- finish_call(session)
      expect_match(
        stopped$outcome, if (way == "Ctrl-C") "interrupted" else "time limit"
      )
      expect_identical(stopped$threads_left, 0L)
      again <- session$run(
        function(learner, train, new) {
          predict(copse::fit(learner, y ~ ., train, seed = 1), new)
        },
        list(subject$learner, train, new)
      )
      expect_identical(again, predict(subject$fit(y ~ ., train), new))
    }, applies = !subject$wrapped)
  }
}
