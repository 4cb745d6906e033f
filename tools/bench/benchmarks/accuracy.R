# Five-fold loss and seconds on the suite with nothing set, against the saved
# losses of the peers. In regression, also the coverage of 90% intervals. The
# booster's are in `small`. CatBoost runs on one fold, for its time.

packages <- c("titanic", "mlbench", "modeldata", "kernlab", "catboost")

models <- list(forest = copse::random_forest, net = copse::neural_net)

run <- function(settings) {
  saved <- utils::read.csv("tools/bench/suite-peers.csv")
  chosen <- intersect(settings$tables, names(suite))
  do.call(rbind, lapply(chosen, function(table) {
    message("Running ", table)
    data <- suite[[table]]()
    fits <- lapply(models, function(model) function(d) peer_copse(d, model))
    measures <- vapply(fits, cross_validated, numeric(3), data)
    blends <- mean_over_folds(data, function(train, test) {
      measure_auto(train, 20, function(predictor) {
        c(
          loss = loss(predictor(test), test$y),
          coverage = coverage(predictor, test)
        )
      })
    })
    blends["seconds", ] <- 5 * blends["seconds", ]
    others <- saved[saved$table == table, ]
    catboost <- timed(peer_catboost(data[seq_len(nrow(data)) %% 5 > 0, ]))
    cbind(table, rbind(
      by_contender(cbind(measures, blends[rownames(measures), ])),
      data.frame(
        contender = others$peer, loss = others$loss, coverage = NA,
        seconds = ifelse(others$peer == "catboost", 5 * catboost$seconds, NA)
      )
    ))
  }))
}

summarize <- function(results) {
  print_results(with_geometric_mean(accuracy_ratios(results)))
  print_results(auto_target(results, 0.94, 1.02))
}
