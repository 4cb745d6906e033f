# Times copse against its peers, side by side.

# system.time() counts whole milliseconds, too coarse for the small workloads.
timed <- function(expression) {
  gc() # So that nobody pays for the garbage of the run before.
  started <- Sys.time()
  value <- expression
  list(value = value, seconds = as.numeric(Sys.time() - started, "secs"))
}

# `once()` returns a matrix, with a column for each contender. So they take
# turns, and a noisy spell falls on all alike.
median_of <- function(repeats, once) {
  runs <- replicate(repeats, once())
  apply(runs, c(1, 2), stats::median)
}

measure <- function(contender, data) {
  fitted <- timed(contender(data$train))
  predicted <- timed(fitted$value(data$test))
  c(
    fit = fitted$seconds, predict = predicted$seconds,
    loss = loss(predicted$value, data$test$y)
  )
}

# Stacks what `rows(contenders, data, workload)` returns for each chosen family
# of models and workload. A benchmark may offer `only` some workloads.
for_workloads <- function(settings, rows, only = settings$workloads) {
  cases <- expand.grid(
    workload = intersect(settings$workloads, only), family = settings$families,
    stringsAsFactors = FALSE
  )
  install_required(unlist(workload_packages[cases$workload]))
  do.call(rbind, unname(Map(function(family, workload) {
    message("Running ", family, " on ", workload)
    contenders <- families[[family]](workload)
    cbind(family, workload, rows(contenders, workloads[[workload]](), workload))
  }, cases$family, cases$workload)))
}

# A row for each contender (column) of a matrix of measures.
by_contender <- function(measures) {
  data.frame(contender = colnames(measures), t(measures), row.names = NULL)
}

# For work that has no separate fit and predict: the median accuracy and seconds
# (rows) of each contender (columns), a function of `...` that returns a number.
duel <- function(contenders, repeats, ...) {
  once <- function(contender) unlist(timed(contender(...)))
  median_of(repeats, function() vapply(contenders, once, numeric(2)))
}

# `medians` comes from duel(), with copse first.
duel_table <- function(medians) {
  seconds <- medians["seconds", ]
  by_contender(rbind(
    accuracy = medians["value", ], seconds, times_copse = seconds / seconds[1]
  ))
}
