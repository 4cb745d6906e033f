# 100 rounds of adaboost() over depth-3 trees against scikit-learn's, on
# `flights`. scikit-learn gets factors as integers, and is timed from a ready
# matrix by the Python on the path.

packages <- "nycflights13"

run <- function(settings) {
  data <- workloads$flights()
  files <- vapply(data, function(part) {
    file <- tempfile(fileext = ".csv")
    utils::write.csv(
      data.matrix(part[c(2:ncol(part), 1)]), file, row.names = FALSE
    )
    file
  }, "")
  once <- function() {
    fitted <- timed(copse::adaboost(
      y ~ ., data$train,
      learner = copse::cart(max_depth = 3), rounds = 100, threads = threads
    ))
    right <- predict(fitted$value, data$test) == data$test$y
    answer <- system2(
      "python", c("tools/bench/adaboost.py", files), stdout = TRUE
    )
    cbind(
      copse = c(value = mean(right), seconds = fitted$seconds),
      "scikit-learn" = as.double(answer)
    )
  }
  runs <- replicate(settings$repeats, once())
  print_duel(apply(runs, c(1, 2), stats::median), "accuracy")
}
