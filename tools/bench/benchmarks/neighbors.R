# nearest_neighbors() against class::knn() on `letter`, with k = 5.

packages <- c("class", "mlbench")

# Each returns its test accuracy.
contenders <- list(
  copse = function(data) {
    fit <- copse::nearest_neighbors(
      y ~ ., data$train,
      k = 5, standardize = FALSE, threads = threads
    )
    mean(predict(fit, data$test, threads = threads) == data$test$y)
  },
  class = function(data) {
    found <- class::knn(
      features(data$train), features(data$test), data$train$y,
      k = 5
    )
    mean(found == data$test$y)
  }
)

run <- function(settings) {
  duel_table(duel(contenders, settings$repeats, workloads$letter()))
}
