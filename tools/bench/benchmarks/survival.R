# Survival with nothing set, on six tables: the integrated Brier score by 5-fold
# cross-validation, and the seconds to fit and predict all five folds. It also
# finds the memory of a forest on 100,000 rows.

packages <- c("survival", "ranger", "randomForestSRC", "modeldata", "callr")

run <- function(settings) {
  learners <- list(
    forest = copse::random_forest(), booster = copse::gradient_boost(),
    auto = copse::auto_ensemble(time_limit = 10)
  )
  contenders <- c(lapply(learners, copse_survival), survival_peers)
  chosen <- intersect(settings$tables, names(survival_tables))
  do.call(rbind, lapply(chosen, function(table) {
    message("Running ", table)
    measures <- suppressWarnings(
      sapply(contenders, cross_validated_survival, survival_tables[[table]]()),
      "copse_warning_unseen_level"
    )
    cbind(table, by_contender(measures))
  }))
}

# The peak megabytes of a new R process, with every event at a time of its own.
forest_memory <- function(rows) {
  callr::r(function(rows) {
    set.seed(1)
    x <- as.data.frame(matrix(stats::rnorm(rows * 20), rows))
    event <- stats::rexp(rows, exp(x$V1 + x$V2 * x$V3 / 2))
    x$time <- pmin(event, stats::rexp(rows, 0.3))
    x$event <- x$time == event
    copse::random_forest(Surv(time, event) ~ ., x, seed = 1)
    peak <- grep("^VmHWM", readLines("/proc/self/status"), value = TRUE)
    as.double(gsub("\\D", "", peak)) / 1024
  }, list(rows))
}

summarize <- function(results) {
  print_results(survival_targets(results))
  cat(sprintf(
    "\nA forest on 100,000 rows peaks at %.0f MB (target 2,000).\n",
    forest_memory(1e5)
  ))
}
