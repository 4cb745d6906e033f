# auto_ensemble() with 120 seconds on the six long tables, against the peers'
# losses that the `long` benchmark saved.

packages <- c("nycflights13", "ggplot2", "mlbench", "liver", "lme4", "mlr3data")

run <- function(settings) {
  saved <- utils::read.csv("vignettes/results/long.csv", comment.char = "#")
  saved <- saved[!saved$contender %in% efforts, ]
  chosen <- intersect(settings$tables, names(long_tables))
  do.call(rbind, lapply(chosen, function(table) {
    message("Running ", table)
    data <- long_tables[[table]]()
    measures <- suppressWarnings(
      measure_auto(data$train, 120, \(fit) loss(fit(data$test), data$test$y)),
      "copse_warning_unseen_level"
    )
    rownames(measures)[1] <- "loss"
    others <- saved[saved$table == table, c("contender", "loss")]
    cbind(table, rbind(by_contender(measures), cbind(others, seconds = NA)))
  }))
}

summarize <- function(results) {
  print_results(with_geometric_mean(auto_ratios(results)))
  print_results(auto_target(results, 0.95, 1))
}
