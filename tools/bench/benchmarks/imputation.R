# imputer() against missForest, both with nothing set, on five real tables with
# a fifth of the values removed. The error is the mean over the columns of the
# squared error as a share of the variance, or of the share of wrong labels.

packages <- c("missForest", "mlbench", "modeldata")

complete_tables <- list(
  boston = function() packaged("BostonHousing", "mlbench"),
  vehicle = function() packaged("Vehicle", "mlbench"),
  concrete = function() packaged("concrete", "modeldata"),
  penguins = function() packaged("penguins", "modeldata"),
  credit = function() packaged("credit_data", "modeldata")
)

imputers <- list(
  copse = \(d) predict(copse::imputer(~., d, seed = 1, threads = threads)),
  missForest = \(d) missForest::missForest(d, num.threads = threads)$ximp
)

imputation_error <- function(filled, truth, removed) {
  mean(unlist(Map(filled, truth, removed, f = function(found, x, rows) {
    if (is.factor(x)) {
      return(mean(found[rows] != x[rows]))
    }
    mean((found - x)[rows]^2) / stats::var(x)
  })))
}

run <- function(settings) {
  do.call(rbind, lapply(names(complete_tables), function(table) {
    message("Running ", table)
    truth <- stats::na.omit(complete_tables[[table]]())
    truth[] <- lapply(truth, function(x) if (is.factor(x)) x else as.double(x))
    set.seed(1)
    removed <- lapply(truth, function(x) stats::runif(length(x)) < 0.2)
    given <- list2DF(Map(replace, truth, removed, NA))
    measures <- sapply(imputers, function(impute) {
      found <- timed(suppressWarnings(impute(given)))
      c(
        error = imputation_error(found$value, truth, removed),
        seconds = found$seconds
      )
    })
    cbind(table, by_contender(measures))
  }))
}
