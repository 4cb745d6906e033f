# The same as `long` on further tables, with CatBoost's losses as saved.

packages <- c(
  "lightgbm", "dslabs", "fueleconomy", "mlmRev", "ggplot2movies", "stevedata",
  "mlr3data", "hflights", "insuranceData", "Lahman", "modeldata"
)

run <- function(settings) {
  results <- race_long(further_tables, \(table) long_contenders, settings)
  saved <- utils::read.csv("tools/bench/further-catboost.csv")
  rbind(results, cbind(
    saved[saved$table %in% results$table, ],
    contender = "catboost", fit = NA, predict = NA
  ))
}

summarize <- function(results) {
  print_results(with_geometric_mean(effort_ratios(results)))
}
