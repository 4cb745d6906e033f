# Milliseconds to predict one row of a data frame, a different row each time.

packages <- c("nycflights13", "modeldata")

models <- list(
  stump = copse::cart(max_depth = 1),
  "linear model" = copse::linear_model(),
  forest = copse::random_forest(),
  booster = copse::gradient_boost()
)

run <- function(settings) {
  flights <- workloads$flights()$train
  tables <- list(
    ames = workloads$ames()$train,
    flights_5000 = flights[sample(nrow(flights), 5000), ],
    flights_50000 = flights[sample(nrow(flights), 50000), ]
  )
  cases <- expand.grid(model = names(models), data = names(tables))
  cases$milliseconds <- mapply(function(model, data) {
    fit <- copse::fit(model, y ~ ., data, threads = threads)
    rows <- split(data[1:1000, ], 1:1000)
    once <- function() timed(for (row in rows) predict(fit, row))$seconds
    stats::median(replicate(settings$repeats, once()))
  }, models[cases$model], tables[cases$data])
  cases
}
