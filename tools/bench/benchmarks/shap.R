# Seconds for the SHAP values of the test rows of `diamonds`, from 100 trees of
# depth 6, against xgboost's `predcontrib`.

packages <- c("xgboost", "ggplot2")

run <- function(settings) {
  data <- workloads$diamonds()
  ours <- copse::gradient_boost(
    y ~ ., data$train,
    rounds = 100, max_depth = 6, min_leaf = 1, threads = threads
  )
  theirs <- environment(peer_xgboost(data$train, eta = 0.1, max_depth = 6))
  seconds <- median_of(settings$repeats, function() {
    rbind(seconds = c(
      copse = timed(copse::shap(ours, data$test, threads = threads))$seconds,
      xgboost = timed(
        predict(theirs$fit, theirs$prepare(data$test), predcontrib = TRUE)
      )$seconds
    ))
  })
  leaves <- c(
    length(ours$trees$values),
    sum(grepl("leaf=", xgboost::xgb.dump(theirs$fit), fixed = TRUE))
  )
  by_contender(rbind(seconds, leaves, times_copse = c(seconds) / seconds[1]))
}
