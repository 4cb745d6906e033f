# Installs copse and testthat, and runs the tests, a file to each core.
# Usage: Rscript tools/test.R [--suggested] [filter]
# `--suggested` first installs the optional packages that some tests need.
# `filter` is a regular expression for the names of the test files.

source("tools/setup.R")
arguments <- commandArgs(trailingOnly = TRUE)
filter <- c(setdiff(arguments, "--suggested"), ".")[1]
install_required(grep("^testthat", declared("Suggests"), value = TRUE))
if ("--suggested" %in% arguments || has_ecosystem()) install_suggested()
install_copse()

# testthat's own results leave out a skip that ends a whole file.
skips <- data.frame(file = character(), reason = character())
reporter <- R6::R6Class(inherit = testthat::SummaryReporter, public = list(
  file = NULL,
  start_file = function(file) super$start_file(self$file <- file),
  add_result = function(context, test, result) {
    if (!inherits(result, "expectation_skip")) {
      return(super$add_result(context, test, result))
    }
    skips[nrow(skips) + 1, ] <<- c(self$file, conditionMessage(result))
  }
))

Sys.setenv(
  NOT_CRAN = "true", # Otherwise testthat skips the snapshot tests.
  TESTTHAT_PARALLEL = Sys.getenv("TESTTHAT_PARALLEL", "true"),
  TESTTHAT_CPUS = Sys.getenv("TESTTHAT_CPUS", core_count())
)
tests <- testthat::test_dir(
  "tests/testthat", filter,
  reporter$new(show_praise = FALSE, omit_dots = TRUE, max_reports = Inf),
  package = "copse", load_package = "installed", stop_on_failure = FALSE
)

topic <- function(file) gsub("^test-|[.]R$", "", file)
for (reason in sort(unique(skips$reason))) {
  counts <- table(topic(skips$file[skips$reason == reason]))
  writeLines(strwrap(exdent = 2, paste0(
    sub("^Reason:", "Skipped, as", reason), ": ",
    toString(paste(counts, "in", names(counts)))
  )))
}

# A test may also do without a package and not skip, but then it names it.
absent <- package_name(unmet(declared("Suggests")))
names_absent <- function(file) {
  code <- parse(file.path("tests/testthat", file), keep.source = TRUE)
  any(utils::getParseData(code)$text %in% dQuote(absent, FALSE))
}
ran <- unique(vapply(tests, `[[`, "", "file"))
rest <- sort(topic(union(skips$file, Filter(names_absent, ran))))
if (length(rest) > 0 && length(absent) > 0) {
  writeLines(c(
    if (!all(absent %in% frameworks)) {
      "`Rscript tools/test.R --suggested` installs most optional packages."
    },
    "These files do more with every optional package:", # .ci/run runs them.
    sprintf(
      "tools/with-ecosystem.sh Rscript tools/test.R '^(%s)$'",
      paste(rest, collapse = "|")
    )
  ))
}

has <- function(test, kinds) {
  any(vapply(test$results, inherits, NA, paste0("expectation_", kinds)))
}
failed <- vapply(tests, has, NA, c("failure", "error"))
passed <- !failed & !vapply(tests, has, NA, "skip")
cat(
  sum(passed), " passed, ", sum(failed), " failed",
  if (nrow(skips) > 0) c(", ", nrow(skips), " skipped"), "\n",
  sep = ""
)
quit(status = as.integer(any(failed)))
