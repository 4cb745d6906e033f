# Forests against ranger and oneDAL, and boosters against LightGBM and xgboost.

packages <- c("ranger", "lightgbm", "xgboost")

without_avx2 <- function(code) {
  rlang::local_options(copse.portable = TRUE)
  code
}

run <- function(settings) {
  for_workloads(settings, function(contenders, data, workload) {
    by_contender(median_of(settings$repeats, function() {
      measures <- cbind(
        portable = without_avx2(measure(contenders$copse, data)),
        vapply(contenders, measure, numeric(3), data)
      )
      if (is.null(contenders$ranger)) {
        return(measures)
      }
      shape <- forest_shape(workload, data$train)
      cbind(measures, onedal = python_peer(data, "onedal", unlist(shape)))
    }))
  })
}

summarize <- function(results) {
  print_results(speedups(results))
  print_results(target_table(speedups(results)))
}
