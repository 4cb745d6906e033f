# From the losses of the `accuracy` and `auto` benchmarks to their ratios, for
# the benchmarks and the vignette. Needs speedups.R and efforts.R.

# For each table: auto_ensemble()'s loss over the best peer's, the same without
# its nets or its generated features, and its seconds for one of the `fits`.
auto_ratios <- function(results, fits = 1) {
  by_table(results, "seconds", function(loss, seconds) {
    is_peer <- grepl("catboost|lightgbm|xgboost|ranger", names(loss))
    c(
      loss[c("auto", "without_nets", "without_features")] / min(loss[is_peer]),
      seconds = seconds[["auto"]] / fits
    )
  })
}

auto_target <- function(results, mean_target, worst_target) {
  ratios <- auto_ratios(results)$auto
  data.frame(
    mean = geometric_mean(ratios), mean_target, worst = max(ratios),
    worst_target
  )
}

# Those, the forest's loss over ranger's, and the net's loss and time over
# CatBoost's.
accuracy_ratios <- function(results) {
  ratios <- by_table(results, "seconds", function(loss, seconds) {
    c(
      forest = loss[["forest"]] / loss[["ranger"]],
      net = loss[["net"]] / loss[["catboost"]],
      net_time = seconds[["net"]] / seconds[["catboost"]]
    )
  })
  cbind(ratios, auto_ratios(results, 5)[-1])
}

with_geometric_mean <- function(ratios) {
  means <- lapply(ratios[-1], geometric_mean)
  rbind(ratios, data.frame(table = "Geometric mean", means))
}
