# isolation_forest() against scikit-learn's, both with nothing set: the AUC with
# which they find the rare classes of real tables, and their seconds to fit and
# to score. scikit-learn's AUC is the mean of five seeds, as is copse's.

packages <- c("mlbench", "kernlab")

rare_in <- function(name, package, response, rare, share = 1) {
  function() {
    d <- stats::na.omit(with_response(packaged(name, package), response))
    set.seed(1)
    d <- d[!d$y %in% rare | stats::runif(nrow(d)) < share, names(d) != "Id"]
    data.frame(data.matrix(features(d)), y = factor(d$y %in% rare))
  }
}

anomaly_tables <- list(
  shuttle = rare_in(
    "Shuttle", "mlbench", "Class",
    c("Fpv.Close", "Fpv.Open", "Bypass", "Bpv.Close", "Bpv.Open")
  ),
  satellite = rare_in("Satellite", "mlbench", "classes", "cotton crop", 0.1),
  cancer = rare_in("BreastCancer", "mlbench", "Class", "malignant"),
  ionosphere = rare_in("Ionosphere", "mlbench", "Class", "bad"),
  spam = rare_in("spam", "kernlab", "type", "spam", 0.1)
)

run <- function(settings) {
  do.call(rbind, lapply(names(anomaly_tables), function(table) {
    d <- anomaly_tables[[table]]()
    odd <- d$y == "TRUE"
    measures <- rowMeans(dims = 2, sapply(1:5, simplify = "array", \(seed) {
      ours <- timed(predict(
        copse::isolation_forest(x = features(d), seed = seed, threads = threads)
      ))
      auc <- (mean(rank(ours$value)[odd]) - (sum(odd) + 1) / 2) / sum(!odd)
      theirs <- python_peer(list(train = d, test = d), "isolation", seed)
      cbind(
        copse = c(auc = auc, seconds = ours$seconds),
        scikit_learn = c(
          theirs[["loss"]], theirs[["fit"]] + theirs[["predict"]]
        )
      )
    }))
    cbind(table, by_contender(measures))
  }))
}
