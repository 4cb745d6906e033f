# From the `accuracy` benchmark's losses to its ratios, for the benchmark itself
# and the vignette. Needs speedups.R.

# For each table: the booster's loss and time over CatBoost's, the forest's loss
# over ranger's, and auto_ensemble()'s over the best peer's.
accuracy_ratios <- function(results) {
  tables <- split(results, factor(results$table, unique(results$table)))
  do.call(rbind, lapply(unname(tables), function(rows) {
    loss <- stats::setNames(rows$loss, rows$contender)
    seconds <- stats::setNames(rows$seconds, rows$contender)
    peers <- c("catboost", "lightgbm", "xgboost", "ranger")
    data.frame(
      table = rows$table[1],
      booster = loss[["booster"]] / loss[["catboost"]],
      booster_time = seconds[["booster"]] / seconds[["catboost"]],
      forest = loss[["forest"]] / loss[["ranger"]],
      auto = loss[["auto"]] / min(loss[peers])
    )
  }))
}

with_geometric_mean <- function(ratios) {
  means <- lapply(ratios[-1], geometric_mean)
  rbind(ratios, data.frame(table = "Geometric mean", means))
}
