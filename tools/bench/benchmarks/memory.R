# Peak memory of a fit above its input's, and the size of the serialized model.

packages <- c("ranger", "lightgbm", "xgboost", "callr")

run <- function(settings) {
  only <- c("flights", "tall")
  for_workloads(settings, only = only, function(fits, data, ...) {
    if (!is.null(fits$lightgbm)) {
      fits <- c(fits, long_contenders[c("normal", "lightgbm_quick")])
    }
    measures <- vapply(fits, measure_alone, numeric(3), data$train, packages)
    by_contender(measures[c("peak_mb", "saved_mb"), ])
  })
}
