# Seconds to fit on one thread, on two, and on eight times as many as the cores.

packages <- character()

run <- function(settings) {
  counts <- c(one = 1, two = 2, too_many = 8 * core_count())
  usual <- threads
  on.exit(assign("threads", usual, globalenv()))
  only <- c("spam", "flights", "tall")
  for_workloads(settings, only = only, function(contenders, data, ...) {
    seconds <- median_of(settings$repeats, function() {
      t(vapply(counts, function(count) {
        assign("threads", count, globalenv())
        timed(contenders$copse(data$train))$seconds
      }, 0))
    })
    data.frame(seconds, speedup = seconds[, "one"] / seconds[, "two"])
  })
}
