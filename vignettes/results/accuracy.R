# From the `accuracy` benchmark's losses to its ratios, for the benchmark itself
# and the vignette. Needs speedups.R and efforts.R.

# For each table: the forest's loss over ranger's, and auto_ensemble()'s over
# the best peer's.
accuracy_ratios <- function(results) {
  by_table(results, "seconds", function(loss, seconds) {
    peers <- c("catboost", "lightgbm", "xgboost", "ranger")
    c(
      forest = loss[["forest"]] / loss[["ranger"]],
      auto = loss[["auto"]] / min(loss[peers])
    )
  })
}

with_geometric_mean <- function(ratios) {
  means <- lapply(ratios[-1], geometric_mean)
  rbind(ratios, data.frame(table = "Geometric mean", means))
}
