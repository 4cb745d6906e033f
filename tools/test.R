# Installs copse and what its tests need, then runs them.
# Usage: Rscript tools/test.R [filter]
# `filter` is a regular expression for the names of the test files.

source("tools/setup.R")
install_required(grep("^testthat", declared("Suggests"), value = TRUE))
install_suggested()
install_copse()

# One outcome for each test_that() block.
outcome <- function(test) {
  has <- function(classes) any(vapply(test$results, inherits, NA, classes))
  if (has(c("expectation_failure", "expectation_error"))) {
    "failed"
  } else if (has("expectation_skip")) {
    "skipped"
  } else {
    "passed"
  }
}

arguments <- commandArgs(trailingOnly = TRUE)
Sys.setenv(NOT_CRAN = "true") # Otherwise testthat skips the snapshot tests.
tests <- testthat::test_dir(
  "tests/testthat",
  filter = if (length(arguments) > 0) arguments[1],
  reporter = testthat::SummaryReporter$new(
    show_praise = FALSE, max_reports = Inf
  ),
  package = "copse",
  load_package = "installed",
  stop_on_failure = FALSE
)

counts <- table(
  factor(vapply(tests, outcome, ""), c("passed", "failed", "skipped"))
)
shown <- counts[names(counts) != "skipped" | counts > 0]
writeLines(toString(paste(shown, names(shown))))
quit(status = as.integer(counts[["failed"]] > 0))
