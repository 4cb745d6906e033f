# Times copse against its peers, side by side.

# A speed ratio counts only while copse's loss is within this factor.
loss_tolerance <- 1.02

# system.time() counts whole milliseconds, too coarse for the small workloads.
timed <- function(expression) {
  gc() # So that nobody pays for the garbage of the run before.
  started <- Sys.time()
  value <- expression
  list(value = value, seconds = as.numeric(Sys.time() - started, "secs"))
}

measure <- function(contender, data) {
  fitted <- timed(contender(data$train))
  predicted <- timed(fitted$value(data$test))
  c(
    fit = fitted$seconds, predict = predicted$seconds,
    loss = loss(predicted$value, data$test$y)
  )
}

# The median fit time, predict time and loss (rows) of each contender
# (columns). They take turns, so that a noisy spell falls on all alike.
race <- function(contenders, data, repeats) {
  runs <- replicate(repeats, vapply(contenders, measure, numeric(3), data))
  apply(runs, c(1, 2), stats::median)
}

# Sets copse against the fastest of the peers, and against the worst loss.
versus_peers <- function(medians) {
  ours <- medians[, "copse"]
  peers <- medians[, colnames(medians) != "copse", drop = FALSE]
  data.frame(
    fit = ours[["fit"]],
    peer_fit = min(peers["fit", ]),
    predict = ours[["predict"]],
    peer_predict = min(peers["predict", ]),
    loss_ratio = ours[["loss"]] / max(peers["loss", ])
  )
}

# One row for each chosen workload. `contenders(workload)` returns a named list
# of function(train), of which one is named "copse".
race_workloads <- function(contenders, settings) {
  install_required(unlist(workload_packages[settings$workloads]))
  rows <- lapply(settings$workloads, function(workload) {
    message("Running ", workload)
    data <- workloads[[workload]]()
    medians <- race(contenders(workload), data, settings$repeats)
    cbind(workload, versus_peers(medians))
  })
  do.call(rbind, rows)
}

# For work that has no separate fit and predict: the median seconds and result
# (rows) of each contender (columns), a function of `...` that returns a number.
duel <- function(contenders, repeats, ...) {
  once <- function(contender) unlist(timed(contender(...)))
  runs <- replicate(repeats, vapply(contenders, once, numeric(2)))
  apply(runs, c(1, 2), stats::median)
}
