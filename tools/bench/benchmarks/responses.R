# Several responses in one model, against a model for each. The loss is the mean
# over the responses of the held-out squared error as a share of the variance.

packages <- "modeldata"

# Each returns its predictors `x` and its matrix `y`.
response_tables <- list(
  meats = function() {
    d <- packaged("meats", "modeldata")
    list(x = d[1:100], y = as.matrix(d[101:103]))
  },
  # Riders at ten stations, from the weather, the date and ten other stations.
  chicago = function() {
    d <- packaged("Chicago", "modeldata")
    list(x = d[-(1:11)], y = as.matrix(d[2:11]))
  },
  # Ten responses in different units, which share three of their four signals.
  simulated = function() {
    set.seed(1)
    x <- matrix(stats::rnorm(20000 * 30), ncol = 30)
    shared <- cbind(x[, 1] * x[, 2], sin(2 * x[, 3]) + x[, 4], abs(x[, 5]))
    y <- shared %*% matrix(stats::rnorm(30), 3) + x[, 6:15] / 2 +
      stats::rnorm(20000 * 10)
    list(x = as.data.frame(x), y = y %*% diag(10^(1:10 %% 4)))
  }
)

measure_responses <- function(learner, data, together) {
  set.seed(1)
  fold <- sample(rep_len(1:5, nrow(data$y)))
  # One fold is enough of a long table.
  folds <- if (length(fold) > 1000) 1 else 1:5
  run <- timed(lapply(folds, function(k) {
    predicted <- function(y) {
      model <- copse::fit(
        learner,
        x = data$x[fold != k, ], y = y, seed = 1, threads = threads
      )
      predict(model, data$x[fold == k, ], threads = threads)
    }
    train <- data$y[fold != k, ]
    found <- if (together) predicted(train) else apply(train, 2, predicted)
    (found - data$y[fold == k, ])^2
  }))
  errors <- colMeans(do.call(rbind, run$value))
  c(loss = mean(errors / apply(data$y, 2, stats::var)), seconds = run$seconds)
}

run <- function(settings) {
  learners <- list(
    forest = copse::random_forest(), booster = copse::gradient_boost()
  )
  cases <- expand.grid(
    family = settings$families, table = names(response_tables),
    stringsAsFactors = FALSE
  )
  do.call(rbind, unname(Map(cases$family, cases$table, f = \(family, table) {
    message("Running ", family, " on ", table)
    data <- response_tables[[table]]()
    together <- measure_responses(learners[[family]], data, TRUE)
    apart <- measure_responses(learners[[family]], data, FALSE)
    data.frame(
      family, table,
      responses = ncol(data$y), loss = together[["loss"]],
      seconds = together[["seconds"]],
      loss_to_separate = together[["loss"]] / apart[["loss"]],
      times_as_fast = apart[["seconds"]] / together[["seconds"]]
    )
  })))
}
