# The forests and boosters that the speed benchmarks compare. Each function
# returns a named list of function(train), with copse first.

forest_shape <- function(workload, train) {
  list(
    trees = if (workload == "tall") 20 else 100,
    mtry = floor(sqrt(ncol(train) - 1)),
    min_split = if (is.factor(train$y)) 2 else 6
  )
}

forests <- function(workload) {
  list(
    copse = function(train) {
      shape <- forest_shape(workload, train)
      peer_copse(
        train, copse::random_forest,
        trees = shape$trees, mtry = shape$mtry,
        min_leaf = 1, min_split = shape$min_split
      )
    },
    ranger = function(train) {
      shape <- forest_shape(workload, train)
      peer_ranger(
        train,
        num.trees = shape$trees, mtry = shape$mtry,
        # ranger splits only nodes of more than `min.node.size` rows.
        min.node.size = shape$min_split - 1,
        respect.unordered.factors = "order", oob.error = FALSE
      )
    }
  )
}

boosters <- function(workload) {
  lightgbm <- function(train, ...) {
    peer_lightgbm(
      train,
      learning_rate = 0.1, num_leaves = 63, min_data_in_leaf = 20,
      lambda_l2 = 1, max_bin = 255, ...
    )
  }
  contenders <- list(
    copse = function(train) {
      peer_copse(
        train, copse::gradient_boost,
        rounds = 100, learning_rate = 0.1, max_leaves = 63, min_leaf = 20,
        l2 = 1, max_bins = 255
      )
    },
    lightgbm = lightgbm,
    quantized = function(train) lightgbm(train, use_quantized_grad = TRUE),
    # It limits a leaf's hessian, not its rows. For classes this is LightGBM's
    # limit, so that both grow their 63 leaves.
    xgboost = function(train) {
      peer_xgboost(
        train,
        eta = 0.1, max_leaves = 63, max_depth = 0, grow_policy = "lossguide",
        tree_method = "hist", lambda = 1, max_bin = 255,
        min_child_weight = if (is.factor(train$y)) 1e-3 else 20
      )
    }
  )
  # There it takes six times as long as LightGBM, to no better loss.
  if (workload == "wide") contenders$xgboost <- NULL
  contenders
}

families <- list(forest = forests, booster = boosters)
