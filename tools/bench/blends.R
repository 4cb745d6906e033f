# What the nets and the generated features add to auto_ensemble().

# Fits it, and returns a predictor for it and one for each blend of the same
# learners without some. The time that those took is not given to the rest.
auto_and_parts <- function(train, time_limit) {
  internal <- asNamespace("copse")
  seen <- new.env()
  keep <- bquote(list2env(c(returnValue(), list(set = set)), .(seen)))
  suppressMessages(
    trace("fit_portfolio", exit = keep, print = FALSE, where = internal)
  )
  on.exit(suppressMessages(untrace("fit_portfolio", where = internal)))
  auto <- peer_copse(train, copse::auto_ensemble, time_limit = time_limit)
  without <- function(pattern) {
    rest <- seen$candidates[!grepl(pattern, names(seen$candidates))]
    weights <- internal$candidate_weights(rest, NULL, seen$set)
    type <- if (is.factor(train$y)) "prob" else "response"
    function(d) {
      used <- weights > 0
      own <- lapply(rest[used], \(one) predict(one$model, d, type = type))
      Reduce(`+`, Map(`*`, own, weights[used]))
    }
  }
  list(
    auto = auto, without_nets = without("^net"),
    without_features = without("features")
  )
}

# A column of measures for each of those three. `test(predictor)` takes them.
measure_auto <- function(train, time_limit, test) {
  fitted <- timed(auto_and_parts(train, time_limit))
  rbind(sapply(fitted$value, test), seconds = c(fitted$seconds, NA, NA))
}
