# The booster's three efforts against two early-stopped LightGBMs and CatBoost,
# on the six long tables.

packages <- c(
  "lightgbm", "catboost", "nycflights13", "ggplot2", "mlbench", "liver", "lme4",
  "mlr3data"
)

run <- function(settings) {
  race_long(long_tables, settings = settings, function(table) {
    # It would take longer there than all the rest together.
    c(long_contenders, catboost = if (table != "flights") peer_catboost)
  })
}

summarize <- function(results) {
  print_results(with_geometric_mean(effort_ratios(results)))
}
