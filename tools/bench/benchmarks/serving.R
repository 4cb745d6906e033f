# One row through 500 rounds, by as_predictor() from a named list and by
# LightGBM from a ready matrix. Also the sizes of models before and after
# slim().

packages <- c("lightgbm", "nycflights13", "modeldata")

row_times <- function(data, repeats) {
  fit <- copse::gradient_boost(
    y ~ ., data,
    rounds = 500, max_leaves = 31, learning_rate = 0.05, threads = threads
  )
  x <- data.matrix(features(data))
  is_binary <- is.factor(data$y)
  peer <- lightgbm::lgb.train(
    list(
      objective = if (is_binary) "binary" else "regression", num_leaves = 31,
      learning_rate = 0.05, num_threads = threads, verbose = -1
    ),
    lightgbm::lgb.Dataset(x, label = as.double(data$y) - is_binary), 500
  )
  # Its quick path for single rows.
  lightgbm::lgb.configure_fast_predict(peer)
  each <- function(rows, score) {
    once <- function() timed(for (row in rows) score(row))$seconds
    stats::median(replicate(repeats, once()))
  }
  c(
    copse = each(
      lapply(1:1000, function(i) lapply(features(data), `[`, i)),
      copse::as_predictor(fit, if (is_binary) "prob" else "response")
    ),
    lightgbm = each(
      lapply(1:1000, function(i) x[i, , drop = FALSE]),
      function(row) predict(peer, row)
    )
  )
}

megabytes <- function(x) length(serialize(x, NULL)) / 1e6

run <- function(settings) {
  flights <- workloads$flights()$train
  tables <- list(
    ames = workloads$ames()$train,
    flights = flights[sample(nrow(flights), 50000), ]
  )
  measures <- sapply(tables, function(data) {
    forest <- copse::random_forest(y ~ ., data, trees = 500, threads = threads)
    c(
      row_times(data, settings$repeats),
      forest = megabytes(forest), slim = megabytes(copse::slim(forest))
    )
  })
  data.frame(table = names(tables), t(measures), row.names = NULL)
}
