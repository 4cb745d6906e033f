# The share of lines in R/ and in src/ that the tests run, by covr. It fails if
# either is 95% or less, and lists the other lines in a file under .build/.
# Usage: tools/with-ecosystem.sh Rscript tools/coverage.R [filter]

source("tools/setup.R")
install_hard_dependencies()
install_suggested()
install_required("covr")

# covr compiles in place.
package <- file.path(tempdir(), "copse")
dir.create(package)
stopifnot(file.copy(c(package_parts, "tests"), package, recursive = TRUE))

Sys.setenv(NOT_CRAN = "true", MAKEFLAGS = paste0("-j", core_count()))
# Without any optimization the tests would take hours.
options(covr.flags = c(CXX17FLAGS = "-Og --coverage", LDFLAGS = "--coverage"))
# gcov must come from the compiler that R uses.
compiler <- tools::Rcmd(c("config", "CC"), stdout = TRUE)
options(covr.gcov = Sys.which(sub("g?cc( .*)?$", "gcov", compiler)))

filter <- c(commandArgs(trailingOnly = TRUE), ".")[1]
installed <- file.path(tempdir(), "library")
run_tests <- bquote({
  testthat::test_dir(
    .(file.path(package, "tests", "testthat")), .(filter),
    package = "copse", load_package = "installed", stop_on_failure = FALSE
  )
  # A worker that was stopped while it wrote its counts leaves them unreadable.
  for (trace in Sys.glob(.(file.path(installed, "covr_trace_*")))) {
    tryCatch(readRDS(trace), error = function(e) unlink(trace))
  }
})
coverage <- covr::package_coverage(
  package,
  type = "none", code = deparse1(run_tests, "\n"), install_path = installed,
  line_exclusions = c("R/RcppExports.R", "src/RcppExports.cpp")
)

lines <- covr::tally_coverage(coverage, by = "line")
lines <- aggregate(value ~ line + filename, lines, function(x) any(x != 0))
report <- file.path(build_dir, "uncovered.csv")
write.csv(lines[!lines$value, c("filename", "line")], report, row.names = FALSE)

folder <- sub("/.*", "/", lines$filename)
shares <- tapply(lines$value, folder, mean)
writeLines(sprintf(
  "%s %.1f%% of %d lines", names(shares), 100 * shares, table(folder)
))
writeLines(paste("The other lines are listed in", report))
quit(status = as.integer(length(shares) < 2 || any(shares <= 0.95)))
