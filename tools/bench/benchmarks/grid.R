# grid_search() on Titanic against the same loop over ranger. ranger has no
# entropy, so it runs its Gini twice.

packages <- "ranger"

grid <- list(
  trees = seq(10, 90, 10), criterion = c("gini", "entropy"),
  max_depth = c(5, 10, 15)
)

# Each returns the best mean accuracy.
contenders <- list(
  copse = function(data, folds) {
    tuned <- copse::grid_search(
      copse::random_forest(), y ~ ., data, grid, folds,
      threads = threads, seed = 1
    )
    max(tuned$candidates$score)
  },
  ranger = function(data, folds) {
    accuracy <- function(test, trees, depth) {
      fit <- ranger::ranger(
        x = features(data[-test, ]), y = data$y[-test],
        num.trees = trees, max.depth = depth, num.threads = threads, seed = 1,
        respect.unordered.factors = "order", oob.error = FALSE
      )
      found <- predict(fit, data[test, ], num.threads = threads)$predictions
      mean(found == data$y[test])
    }
    tests <- split(seq_along(folds), folds)
    with(expand.grid(grid), max(mapply(function(trees, depth) {
      mean(vapply(tests, accuracy, 0, trees, depth))
    }, trees, max_depth)))
  }
)

run <- function(settings) {
  path <- system.file("extdata", "titanic_train.csv", package = "copse")
  data <- with_response(utils::read.csv(path), "Survived")
  data[c("PassengerId", "Name", "Ticket", "Cabin")] <- NULL
  data$y <- factor(data$y)
  set.seed(1)
  folds <- sample(rep_len(1:3, nrow(data)))
  duel_table(duel(contenders, settings$repeats, data, folds))
}
