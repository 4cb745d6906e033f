# From the losses and seconds of the `long`, `further` and `small` benchmarks to
# their ratios, for the benchmarks and the vignette. Needs speedups.R.

efforts <- c("quick", "normal", "thorough")

# Stacks what `row(loss, seconds)` returns for each table. Both are named by
# contender.
by_table <- function(results, seconds, row) {
  tables <- split(results, factor(results$table, unique(results$table)))
  do.call(rbind, lapply(unname(tables), function(rows) {
    named <- function(x) stats::setNames(x, rows$contender)
    data.frame(
      table = rows$table[1],
      as.list(row(named(rows$loss), named(rows[[seconds]])))
    )
  }))
}

is_lightgbm <- function(x) startsWith(names(x), "lightgbm")

# Each contender's loss over the best peer's, and its time over the faster
# LightGBM's. Also the quick effort's loss over the better LightGBM's.
long_ratios <- function(results, contenders) {
  by_table(results, "fit", function(loss, seconds) {
    best <- min(loss[!names(loss) %in% efforts])
    stats::setNames(
      c(
        loss[contenders] / best,
        seconds[contenders] / min(seconds[is_lightgbm(seconds)]),
        loss[["quick"]] / min(loss[is_lightgbm(loss)])
      ),
      c(contenders, paste0(contenders, "_time"), "quick_to_lightgbm")
    )
  })
}

effort_ratios <- function(results) long_ratios(results, efforts)

small_ratios <- function(results) {
  by_table(results, "seconds", function(loss, seconds) {
    c(
      loss = loss[["normal"]] / loss[["catboost"]],
      time = seconds[["normal"]] / seconds[["release"]]
    )
  })
}

# The booster's geometric means and worst cases, beside its targets.
booster_targets <- function(long, small, speed) {
  long <- effort_ratios(long)
  small <- small_ratios(small)
  speed <- speedups(speed[speed$family == "booster", ])
  row <- function(case, loss, loss_target, time, time_target) {
    data.frame(
      case,
      loss = geometric_mean(loss), loss_target, worst_loss = max(loss),
      time = geometric_mean(time), time_target, worst_time = max(time)
    )
  }
  rbind(
    row("Long, nothing set", long$normal, 0.99, long$normal_time, 2),
    row("Long, quick", long$quick_to_lightgbm, 1, long$quick_time, 0.4),
    row("Long, thorough", long$thorough, 0.97, long$thorough_time, 10),
    row("Small, nothing set", small$loss, 0.99, small$time, 0.5),
    row("Equal settings", speed$loss_ratio, 1.02, 1 / speed$fit, 0.4)
  )
}
