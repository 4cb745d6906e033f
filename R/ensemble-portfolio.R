# What auto_ensemble() tries, and how it keeps to its time.

# Named learners, most promising first.
portfolio <- function(set, metric) {
  rows <- length(set$y)
  columns <- length(set$schema$names)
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

# Returns the `entrants`, each with its `model` and held-out `scores`, and
# whether all were fitted `in_time`.
fit_portfolio <- function(learners, set, deadline, run) {
  entrants <- list()
  in_time <- TRUE
  allowed <- seconds_until(deadline)
  for (i in seq_along(learners)) {
    # Whichever is further along: the portfolio or the clock.
    part <- run
    part$report <- if (!is.null(run$report)) {
      function(done) {
        used <- 1 - seconds_until(deadline) / allowed
        run$report(max((i - 1 + done) / length(learners), used, na.rm = TRUE))
      }
    }
    fit_one <- function() fit_entrant(learners[i], i, set, deadline, part)
    entrant <- if (i == 1) {
      fit_one()
    } else if (seconds_until(deadline) > 0) {
      tryCatch(
        until(deadline, fit_one()),
        copse_error_limit = function(e) NULL,
        copse_error_column = function(e) NULL
      )
    }
    entrants[[names(learners)[i]]] <- entrant
    in_time <- in_time && seconds_until(deadline) > 0 &&
      !isTRUE(entrant$model[["stopping"]]$out_of_time)
  }
  list(entrants = entrants, in_time = in_time)
}

# `named` is a list of one learner.
fit_entrant <- function(named, number, set, deadline, run) {
  learner <- named[[1]]
  set$seed <- core_derive_seed(set$seed, number)
  if (!chooses_size(learner)) {
    scores <- out_of_fold_scores(named, set$folds, set, run_part(run, 0, 0.8))
    members <- train_members(named, set, run_part(run, 0.8, 1))
    return(list(model = members[[1]], scores = scores[[1]]))
  }
  # A booster is the mean of its folds' models, so one fit gives both. It stops
  # early enough to gather its trees.
  set <- member_set(set, learner, set$seed)
  set$hold_out <- TRUE
  set$deadline <- clock() + 0.92 * seconds_until(deadline)
  model <- train_model(learner, set, run)
  scores <- model$held_out$scores
  model["held_out"] <- list(NULL)
  list(model = model, scores = scores)
}
