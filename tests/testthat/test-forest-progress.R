# cli's logger prints a line for each event in the life of a bar.
progress_log <- function(code) {
  withr::local_options(
    cli.progress_handlers_only = "logger", cli.progress_show_after = 0
  )
  utils::capture.output(invisible(code))
}

small_forest <- function(...) {
  random_forest(Species ~ ., iris, trees = 5, seed = 1, ...)
}

test_that("a bar is opened and closed when asked for, and changes nothing", {
  log <- progress_log(fit <- small_forest(progress = TRUE))
  expect_match(log[1], "created")
  expect_match(log[length(log)], "terminated")
  expect_identical(fit$trees, small_forest(progress = FALSE)$trees)
})

test_that("by default there is a bar only in interactive use", {
  rlang::local_interactive(FALSE)
  expect_length(progress_log(small_forest()), 0)
  rlang::local_interactive(TRUE)
  expect_match(progress_log(small_forest())[1], "created")
  expect_length(progress_log(small_forest(progress = FALSE)), 0)
})

test_that("the core reports a rising share, and stops if the report fails", {
  shares <- numeric()
  report <- function(done) {
    shares <<- c(shares, done)
    if (length(unique(shares)) == 3) rlang::abort("Stop.", class = "enough")
  }
  # Far more trees than grow between three reports, on any machine.
  learner <- random_forest(trees = 1e5, replace = FALSE, max_depth = 1)
  x <- withr::with_seed(1, matrix(runif(20000), ncol = 2))
  none <- rlang::quo(NULL)
  given <- list(x = x, y = x[, 1] * 2, weights = none, groups = none)
  set <- as_user_set(training_set(given, NULL, new_run()), NULL, 1, new_run())
  expect_error(
    train_model(learner, set, list(threads = 2, report = report)),
    class = "enough"
  )
  expect_false(is.unsorted(c(0, shares, 1)))
})

test_that("permutation importance moves its bar", {
  fit <- small_forest(progress = FALSE)
  log <- progress_log(importance(fit, data = iris, progress = TRUE))
  expect_match(log, "updated", all = FALSE)
})
