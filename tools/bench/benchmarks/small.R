# The default booster on the suite, against that of the last release. Each runs
# in a process of its own, table by table. CatBoost's losses are as saved. In
# regression, also the coverage of 90% intervals.

packages <- c("callr", "titanic", "mlbench", "modeldata", "kernlab")

release <- "7d5b0e2"

release_library <- function() {
  library <- file.path(build_dir, release)
  if (!dir.exists(file.path(library, "copse"))) {
    dir.create(library, showWarnings = FALSE)
    archive <- tempfile(fileext = ".tar.gz")
    system2("git", c("archive", "--prefix=copse/", "-o", archive, release))
    r_cmd("INSTALL", paste0("--library=", library), archive)
  }
  library
}

cross_validate_in <- function(library, table) {
  callr::r(args = list(library, table), function(library, table) {
    for (file in c("workloads", "peers", "suite")) {
      source(sprintf("tools/bench/%s.R", file))
    }
    loadNamespace("copse", library)
    boost <- function(d) peer_copse(d, copse::gradient_boost)
    boost(data.frame(x = 1:50, y = 1:50)) # This loads the code.
    cross_validated(boost, suite[[table]]())
  })
}

run <- function(settings) {
  libraries <- c(normal = library_dir, release = release_library())
  saved <- utils::read.csv("tools/bench/suite-peers.csv")
  chosen <- intersect(settings$tables, names(suite))
  do.call(rbind, lapply(chosen, function(table) {
    message("Running ", table)
    measures <- median_of(settings$repeats, function() {
      vapply(libraries, cross_validate_in, numeric(3), table)
    })
    loss <- saved$loss[saved$table == table & saved$peer == "catboost"]
    cbind(table, by_contender(cbind(measures, catboost = c(loss, NA, NA))))
  }))
}

summarize <- function(results) {
  print_results(with_geometric_mean(small_ratios(results)))
}
