# gradient_boost() against LightGBM, plain and quantized, and xgboost.

packages <- c("lightgbm", "xgboost")

contenders <- function(workload) {
  lightgbm <- function(train, ...) {
    peer_lightgbm(
      train,
      learning_rate = 0.1, num_leaves = 63, min_data_in_leaf = 20,
      lambda_l2 = 1, max_bin = 255, ...
    )
  }
  list(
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
}

run <- function(settings) print_race(race_workloads(contenders, settings))
