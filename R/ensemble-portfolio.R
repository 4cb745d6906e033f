# What auto_ensemble() tries, and how it keeps to its time.

# Named learners, most promising first.
portfolio <- function(set, metric) {
  rows <- set$table$rows
  columns <- column_count(set)
  some <- function(share) ceiling(share * columns)
  booster <- function(leaves, share, random_cuts, ...) {
    gradient_boost(
      max_leaves = leaves, mtry = some(share), random_cuts = random_cuts,
      sample_fraction = 0.8, ...
    )
  }
  neighbors <- function(k) {
    if (rows <= 20000) {
      nearest_neighbors(k = min(k, ceiling(rows / 10)), kernel = "distance")
    }
  }
  Filter(Negate(is.null), list(
    boost = gradient_boost(),
    boost_median = if (metric == "mae") gradient_boost(loss = "absolute"),
    extra_trees = extra_trees(trees = 200, mtry = some(0.5)),
    linear = if (sum(pmax(set$table$levels, 1)) <= 1000) linear_model(),
    neighbors = neighbors(3),
    forest = random_forest(trees = 200),
    boost_deep = booster(48, 0.3, TRUE, l2 = 0.3, learning_rate = 0.08),
    boost_slow = booster(20, 0.3, FALSE, l2 = 1, learning_rate = 0.05),
    boost_stumps = booster(2, 1, FALSE, l2 = 1, learning_rate = 0.3),
    neighbors_many = neighbors(20),
    forest_smooth = random_forest(trees = 200, mtry = some(0.6), min_leaf = 5)
  ))
}

# Returns the `candidates`, each with its `model` and held-out `scores`, and
# whether all were fitted `in_time`.
fit_portfolio <- function(learners, set, deadline, run) {
  local_deadline(deadline)
  candidates <- list()
  in_time <- TRUE
  allowed <- seconds_left()
  for (i in seq_along(learners)) {
    # Progress is whichever is further along: the portfolio or the clock.
    part <- run
    part$report <- if (!is.null(run$report)) {
      function(done) {
        used <- 1 - seconds_left() / allowed
        run$report(max((i - 1 + done) / length(learners), used, na.rm = TRUE))
      }
    }
    # The first must finish, so that there is a model.
    fitted <- if (i == 1) {
      fit_candidate(learners[i], i, set, part)
    } else if (seconds_left() > 0) {
      tryCatch(
        unless_late(fit_candidate(learners[i], i, set, part)),
        copse_error_limit = function(e) NULL,
        copse_error_column = function(e) NULL
      )
    }
    candidates[[names(learners)[i]]] <- fitted
    in_time <- in_time && seconds_left() > 0 &&
      !isTRUE(fitted$model[["stopping"]]$out_of_time)
  }
  list(candidates = candidates, in_time = in_time)
}

# `named` is a list of one learner.
fit_candidate <- function(named, number, set, run) {
  learner <- named[[1]]
  set$seed <- core_derive_seed(set$seed, number)
  if (!abilities(learner)$stops_early) {
    scores <- out_of_fold_scores(named, set$folds, set, run_part(run, 0, 0.8))
    members <- train_members(named, set, run_part(run, 0.8, 1))
    return(list(model = members[[1]], scores = scores[[1]]))
  }
  # A booster is the mean of its folds' models, so one fit gives both.
  set <- member_set(set, learner, set$seed)
  set$hold_out <- TRUE
  model <- train_model(learner, set, run)
  scores <- model$held_out$scores
  model["held_out"] <- list(NULL)
  list(model = model, scores = scores)
}
