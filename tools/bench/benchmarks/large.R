# The default booster against CatBoost's on the two longest workloads.

packages <- "catboost"

run <- function(settings) {
  defaults <- list(
    copse = function(train) peer_copse(train, copse::gradient_boost),
    catboost = peer_catboost
  )
  settings$families <- "booster"
  only <- c("flights", "tall")
  for_workloads(settings, only = only, function(fits, data, ...) {
    by_contender(median_of(settings$repeats, function() {
      vapply(defaults, measure, numeric(3), data)
    }))
  })
}
