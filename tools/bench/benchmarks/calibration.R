# The five-fold Brier score of a booster on `lending_club`, where 5% of loans
# are bad: plain, with balanced class weights, and with those calibrated away.

packages <- "modeldata"

run <- function(settings) {
  data <- table_of("lending_club", "modeldata", "Class")()
  weighted <- function(...) {
    copse::gradient_boost(..., class_weights = "balanced")
  }
  models <- list(
    plain = copse::gradient_boost, weighted = weighted,
    calibrated = function(...) copse::calibrate_probabilities(weighted(...))
  )
  by_contender(rbind(brier = vapply(models, function(model) {
    cross_validated(function(d) peer_copse(d, model), data)[["loss"]]
  }, 0)))
}
