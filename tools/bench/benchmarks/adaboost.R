# 100 rounds of adaboost() over depth-3 trees against scikit-learn's, on
# `flights`.

packages <- "nycflights13"

run <- function(settings) {
  data <- workloads$flights()
  once <- function() {
    fitted <- timed(copse::adaboost(
      y ~ ., data$train,
      learner = copse::cart(max_depth = 3), rounds = 100, threads = threads
    ))
    right <- predict(fitted$value, data$test) == data$test$y
    peer <- python_peer(data, "adaboost", 100, 3)
    cbind(
      copse = c(value = mean(right), seconds = fitted$seconds),
      "scikit-learn" = c(1 - peer[["loss"]], peer[["fit"]])
    )
  }
  duel_table(median_of(settings$repeats, once))
}
