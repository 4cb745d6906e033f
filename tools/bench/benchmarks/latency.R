# Milliseconds to predict one row of a data frame, a different row each time,
# from a 500-tree forest or a 1,000-round booster.

packages <- character()

models <- list(
  forest = function(d) peer_copse(d, copse::random_forest, trees = 500),
  booster = function(d) peer_copse(d, copse::gradient_boost, rounds = 1000)
)

run <- function(settings) {
  data <- workloads$flights()
  rows <- split(data$train[1:1000, ], 1:1000)
  cases <- expand.grid(rows = c(5000L, 50000L, 250000L), family = names(models))
  cases$milliseconds <- mapply(function(count, model) {
    predictor <- model(data$train[sample(nrow(data$train), count), ])
    once <- function() timed(for (row in rows) predictor(row))$seconds
    stats::median(suppressWarnings(replicate(settings$repeats, once())))
  }, cases$rows, models[cases$family])
  cases
}
