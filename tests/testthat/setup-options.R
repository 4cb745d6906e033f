options_before <- options(
  # CRAN allows two threads.
  copse.threads = 2,
  # The tests provoke thousands of errors, and rlang spends most of each on its
  # backtrace. testthat still makes one for an error that a test did not expect.
  "rlang:::disable_trace_capture" = TRUE
)
withr::defer(options(options_before), teardown_env())
