# CRAN allows two threads.
options_before <- options(copse.threads = 2)
withr::defer(options(options_before), teardown_env())
