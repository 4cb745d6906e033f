# From the `speed` benchmark's seconds to its ratios, for the benchmark itself,
# the vignette and the README's chart.

# For each family and workload: copse against the fastest of the peers that R
# users can install, and against the worst of their losses.
speedups <- function(results) {
  case <- paste(results$family, results$workload)
  rows <- lapply(split(results, factor(case, unique(case))), function(rows) {
    ours <- rows[rows$contender == "copse", ]
    peers <- rows[!rows$contender %in% c("copse", "portable", "onedal"), ]
    portable <- rows[rows$contender == "portable", ]
    onedal <- rows[match("onedal", rows$contender), ]
    data.frame(
      ours[c("family", "workload")],
      fit = min(peers$fit) / ours$fit,
      predict = min(peers$predict) / ours$predict,
      portable_fit = min(peers$fit) / portable$fit,
      portable_predict = min(peers$predict) / portable$predict,
      loss_ratio = ours$loss / max(peers$loss),
      onedal_fit = onedal$fit / ours$fit,
      onedal_predict = onedal$predict / ours$predict,
      onedal_loss_ratio = ours$loss / onedal$loss
    )
  })
  do.call(rbind, unname(rows))
}

geometric_mean <- function(x) exp(mean(log(x)))

target_table <- function(speedups) {
  targets <- data.frame(
    family = rep(c("forest", "booster"), each = 2), stage = c("fit", "predict"),
    mean_target = c(14, 18, 2.5, 7), worst_target = c(6, 6, 1.3, 3)
  )
  targets <- targets[targets$family %in% speedups$family, ]
  do.call(rbind, lapply(seq_len(nrow(targets)), function(i) {
    target <- targets[i, ]
    rows <- speedups[speedups$family == target$family, ]
    ratios <- rows[[target$stage]]
    portable <- rows[[paste0("portable_", target$stage)]]
    data.frame(
      target[c("family", "stage")],
      mean = geometric_mean(ratios), target["mean_target"],
      worst = min(ratios), target["worst_target"],
      portable_mean = geometric_mean(portable),
      worst_slowdown = max(ratios / portable),
      equal_loss = paste(sum(rows$loss_ratio <= 1.02), "of", nrow(rows)),
      onedal_mean = geometric_mean(rows[[paste0("onedal_", target$stage)]])
    )
  }))
}
