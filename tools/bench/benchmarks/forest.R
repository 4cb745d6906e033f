# random_forest() against ranger, on trees grown to purity.

packages <- "ranger"

contenders <- function(workload) {
  trees <- if (workload == "tall") 20 else 100
  mtry <- function(train) floor(sqrt(ncol(train) - 1))
  min_split <- function(train) if (is.factor(train$y)) 2 else 6
  list(
    copse = function(train) {
      peer_copse(
        train, copse::random_forest,
        trees = trees, mtry = mtry(train),
        min_leaf = 1, min_split = min_split(train)
      )
    },
    ranger = function(train) {
      peer_ranger(
        train,
        num.trees = trees, mtry = mtry(train),
        # ranger splits only nodes of more than `min.node.size` rows.
        min.node.size = min_split(train) - 1,
        respect.unordered.factors = "order", oob.error = FALSE
      )
    }
  )
}

run <- function(settings) print_race(race_workloads(contenders, settings))
