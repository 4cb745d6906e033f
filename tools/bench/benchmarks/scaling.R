# What more rows, columns, classes, levels or members cost, and missing values,
# and a large sparse matrix.

packages <- c("callr", "Matrix")

# Noisy classes from 20 or more numbers, and a factor.
simulated <- function(rows = 50000, columns = 20, classes = 3, levels = 100) {
  set.seed(1)
  d <- as.data.frame(matrix(stats::rnorm(rows * columns), rows))
  d$group <- factor(sample(levels, rows, replace = TRUE))
  score <- d$V1 * d$V2 + d$V3 + sin(as.integer(d$group)) + stats::rnorm(rows)
  d$y <- factor(ceiling(rank(score) / rows * classes))
  d
}

with_missing <- function(d) {
  d[names(d) != "y"] <- lapply(features(d), function(x) {
    replace(x, stats::runif(length(x)) < 0.1, NA)
  })
  d
}

# The first column is the response.
sparse <- function() {
  set.seed(1)
  x <- Matrix::rsparsematrix(1e5, 5e4, density = 0.001)
  cbind(as.double(Matrix::rowSums(x[, 1:1000]) > 0), x)
}

cases <- list(
  base = simulated,
  "10 x rows" = function() simulated(rows = 5e5),
  "100 x rows" = function() simulated(rows = 5e6),
  "10 x columns" = function() simulated(columns = 200),
  "10 x classes" = function() simulated(classes = 30),
  "10 x levels" = function() simulated(levels = 1000),
  "10 x members" = simulated,
  tall = function() workloads$tall()$train,
  "tall with 10% NA" = function() with_missing(workloads$tall()$train),
  sparse = sparse
)

fitter <- function(family, members) {
  function(d) {
    learner <- switch(family,
      forest = copse::random_forest(trees = members),
      booster = copse::gradient_boost(rounds = members)
    )
    fit <- if (is.data.frame(d)) {
      copse::fit(learner, y ~ ., d, threads = threads, seed = 1)
    } else {
      copse::fit(learner, x = d[, -1], y = d[, 1], threads = threads, seed = 1)
    }
    function(d) predict(fit, d)
  }
}

run <- function(settings) {
  do.call(rbind, lapply(names(cases), function(case) {
    message("Running ", case)
    data <- cases[[case]]()
    members <- if (case == "10 x members") 200 else 20
    fits <- Map(fitter, settings$families, members)
    measures <- median_of(settings$repeats, function() {
      vapply(fits, measure_alone, numeric(3), data)
    })
    data.frame(case, family = settings$families, t(measures), row.names = NULL)
  }))
}
