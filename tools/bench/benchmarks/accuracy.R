# Five-fold loss and seconds on the suite with nothing set, against the saved
# losses of the peers. In regression, also the coverage of 90% intervals. The
# booster's are in `small`.

packages <- c("titanic", "mlbench", "modeldata", "kernlab")

models <- list(
  forest = copse::random_forest,
  auto = function(...) copse::auto_ensemble(..., time_limit = 20)
)

run <- function(settings) {
  saved <- utils::read.csv("tools/bench/suite-peers.csv")
  chosen <- intersect(settings$tables, names(suite))
  do.call(rbind, lapply(chosen, function(table) {
    message("Running ", table)
    data <- suite[[table]]()
    fits <- lapply(models, function(model) function(d) peer_copse(d, model))
    measures <- vapply(fits, cross_validated, numeric(3), data)
    others <- saved[saved$table == table, ]
    cbind(table, rbind(by_contender(measures), data.frame(
      contender = others$peer, loss = others$loss, seconds = NA, coverage = NA
    )))
  }))
}

summarize <- function(results) {
  print_results(with_geometric_mean(accuracy_ratios(results)))
}
