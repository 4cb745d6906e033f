# Prints what was measured, and on what.

processor <- function() {
  # Only Linux names the model in a file.
  info <- if (file.exists("/proc/cpuinfo")) readLines("/proc/cpuinfo")
  models <- sub(".*: ", "", grep("^model name", info, value = TRUE))
  paste(c(unique(models), R.version$arch), collapse = ", ")
}

print_conditions <- function(packages, settings) {
  versions <- vapply(packages, getNamespaceVersion, "")
  writeLines(c(
    paste0("R ", getRversion(), ", ", toString(paste(packages, versions))),
    sprintf("%s, %d cores; %s", processor(), core_count(), utils::osVersion),
    sprintf("Threads: %d. Repeats: %d.", threads, settings$repeats)
  ))
}

geometric_mean <- function(x) exp(mean(log(x)))

print_speedup <- function(stage, speedup, workload) {
  cat(sprintf(
    "%s: %.2f times as fast (geometric mean); worst %.2f, on %s\n",
    stage, geometric_mean(speedup), min(speedup), workload[which.min(speedup)]
  ))
}

# `results` comes from race_workloads().
print_race <- function(results) {
  fit_speedup <- results$peer_fit / results$fit
  predict_speedup <- results$peer_predict / results$predict
  equal_loss <- results$loss_ratio <= loss_tolerance
  seconds <- function(ours, peer) sprintf("%.3g / %.3g", ours, peer)

  cat("\nMedian seconds, copse / peer:\n")
  print(row.names = FALSE, data.frame(
    workload = results$workload,
    fit = seconds(results$fit, results$peer_fit),
    speedup = sprintf("%.2f", fit_speedup),
    predict = seconds(results$predict, results$peer_predict),
    speedup = sprintf("%.2f", predict_speedup),
    "loss ratio" = sprintf("%.3f", results$loss_ratio),
    equal = ifelse(equal_loss, "yes", "NO"),
    check.names = FALSE
  ))
  cat("\n")
  print_speedup("Fit", fit_speedup, results$workload)
  print_speedup("Predict", predict_speedup, results$workload)
  cat(sprintf(
    "Loss within %.2f times the peer's on %d of %d workloads\n",
    loss_tolerance, sum(equal_loss), length(equal_loss)
  ))
}

# `medians` comes from duel(), with copse first.
print_duel <- function(medians, result) {
  cat(sprintf(
    "%s: %.3g s, %s %.3f\n",
    colnames(medians), medians["seconds", ], result, medians["value", ]
  ), sep = "")
  speedup <- medians["seconds", 2] / medians["seconds", 1]
  cat(sprintf("copse is %.1f times as fast\n", speedup))
}
