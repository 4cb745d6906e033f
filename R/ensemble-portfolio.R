# What auto_ensemble() tries, and how it spends its time.

# A learner, with the `gain` in percent that it tends to add to a blend, and its
# `cost` in fits of the default booster. Members of a `family` err alike.
new_entry <- function(family, gain, cost, learner) {
  if (!is.null(learner)) as.list(environment())
}

# The named entries that suit a set. The first is always fitted.
portfolio <- function(set, metric, folds_are_given) {
  rows <- set$table$rows
  columns <- column_count(set)
  some <- function(share) ceiling(share * columns)
  booster <- function(leaves, share, ...) {
    gradient_boost(
      max_leaves = leaves, mtry = some(share), sample_fraction = 0.8, ...
    )
  }
  is_long <- rows > 10000
  epochs <- net_defaults(rows)$epochs
  # On few rows nets are quick, and differ most from one another.
  nets <- min(max(4000 %/% rows, 1), 3)
  of_times <- is_survival(set$response)
  can_learn <- \(entry) set$response$task %in% abilities(entry$learner)$tasks
  Filter(can_learn, Filter(Negate(is.null), list(
    boost = new_entry("boost", Inf, 1, gradient_boost()),
    boost_median = new_entry(
      "median", 5, 1, if (metric == "mae") gradient_boost(loss = "absolute")
    ),
    boost_aft =
      new_entry("aft", 1, 2, if (of_times) gradient_boost(loss = "aft")),
    forest = new_entry(
      "forest", 3, 2, if (of_times) random_forest(trees = 200)
    ),
    # Cox's model is hard to beat on small tables.
    linear = new_entry("linear", max(3 * of_times, 0.2), 0.2, {
      if (sum(pmax(set$table$levels, 1)) <= 1000) linear_model()
    }),
    neighbors = new_entry("neighbors", 0.5, 0.1 + rows / 1e4, {
      k <- min(3, ceiling(rows / 10))
      if (rows <= 20000) nearest_neighbors(k = k, kernel = "distance")
    }),
    net = new_entry("net", 3, 3 * nets, neural_net(nets = nets)),
    net_small = new_entry(
      "net", 1.5, 2.5 + nets,
      neural_net(hidden = c(48, 48), nets = 2 + nets, learning_rate = 0.008)
    ),
    net_deep = new_entry("net", 1.2, if (is_long) 20 else 6 * nets, neural_net(
      hidden = rep(if (is_long) 192 else 128, 3), learning_rate = 0.0015,
      epochs = if (is_long) 2 * epochs, nets = nets
    )),
    extra_trees = new_entry("forest", 0.6, 3.5, extra_trees(
      trees = if (rows > 50000) 100 else 200, mtry = some(0.5),
      min_leaf = if (!of_times) ceiling(rows / 50000)
    )),
    # It would choose its features and rounds on random folds, not those given.
    boost_features = new_entry(
      "features", 2, 5, if (is_long && !folds_are_given) with_features()
    ),
    boost_slow = new_entry("boost", 0.3, 1.2, booster(
      if (is_long) 96 else 20, 0.3,
      random_cuts = FALSE, l2 = 1, learning_rate = 0.05
    )),
    boost_stumps = new_entry("stumps", 0.15, 0.4, booster(
      2, 1, random_cuts = FALSE, l2 = 1, learning_rate = 0.3
    )),
    boost_thorough =
      new_entry("boost", 0.4, 4, gradient_boost(effort = "thorough"))
  )))
}

# Returns the `candidates` in the portfolio's order, each with its `model` and
# held-out `scores`, and whether all that were wanted were fitted `in_time`.
fit_portfolio <- function(entries, set, deadline, run) {
  local_deadline(deadline)
  candidates <- list()
  tried <- character()
  in_time <- TRUE
  allowed <- seconds_left()
  repeat {
    worth <- entry_worth(entries, candidates, tried, set)
    wanted <- names(worth)[worth > 0]
    if (length(wanted) == 0) break
    name <- wanted[which.max(worth[wanted])]
    # Progress is whichever is further along: the portfolio or the clock.
    part <- run
    part$report <- if (!is.null(run$report)) {
      function(done) {
        used <- 1 - seconds_left() / allowed
        run$report(
          max((length(tried) + done) / length(entries), used, na.rm = TRUE)
        )
      }
    }
    attempt <- function() {
      fit_candidate(entries[name], match(name, names(entries)), set, part)
    }
    # The first must finish, so that there is a model.
    if (length(tried) == 0) {
      candidates[[name]] <- attempt()
    } else if (can_afford(entries[[name]], entries, candidates)) {
      candidates[[name]] <- tryCatch(
        unless_late(attempt()),
        copse_error_limit = function(e) NULL,
        copse_error_column = function(e) NULL
      )
    } else {
      in_time <- FALSE
    }
    tried <- c(tried, name)
    # Boosters and nets stop short within the last 8% of their time.
    in_time <- in_time && seconds_left() >= 0.08 * max(allowed, 0)
  }
  candidates <- candidates[intersect(names(entries), names(candidates))]
  list(candidates = candidates, in_time = in_time)
}

# What each entry is likely to add for its cost. Once a family has been tried,
# that goes by its weight in the blend so far. The clock has no part in this, so
# that a seed fixes the order.
entry_worth <- function(entries, candidates, tried, set) {
  of_entries <- function(part, type) vapply(entries, `[[`, type, part)
  family <- of_entries("family", "")
  promise <- rep(1, length(entries))
  if (length(candidates) > 1) {
    weights <- candidate_weights(candidates, NULL, set)
    earned <- vapply(
      family, \(own) sum(weights[family[names(weights)] == own]), 0
    )
    promise <- ifelse(family %in% family[tried], pmin(4 * earned, 1), 1)
  }
  worth <- promise * of_entries("gain", 0) / of_entries("cost", 0)
  replace(worth, tried, 0)
}

# Whether it is likely to be done in time, by the pace of its own family or else
# of the first booster. One that can stop short needs only half of its time.
can_afford <- function(entry, entries, candidates) {
  done <- entries[names(candidates)]
  taken <- vapply(candidates, `[[`, 0, "seconds")
  paces <- taken / vapply(done, `[[`, 0, "cost")
  alike <- vapply(done, `[[`, "", "family") == entry$family
  seconds <- entry$cost * if (any(alike)) mean(paces[alike]) else paces[[1]]
  seconds_left() > seconds * if (stops_on_folds(entry$learner)) 0.5 else 1
}

stops_on_folds <- function(learner) abilities(learner)$stops_on_folds

# `named` is a list of one entry.
fit_candidate <- function(named, number, set, run) {
  started <- clock()
  named <- lapply(named, `[[`, "learner")
  learner <- named[[1]]
  set$seed <- core_derive_seed(set$seed, number)
  if (stops_on_folds(learner)) {
    # It is the mean of its folds' models, so one fit gives both.
    set <- member_set(set, learner, set$seed)
    set$hold_out <- TRUE
    model <- train_model(learner, set, run)
    scores <- model$held_out$scores
    model["held_out"] <- list(NULL)
  } else {
    folds <- set$folds
    set$folds <- NULL
    scores <- out_of_fold_scores(named, folds, set, run_part(run, 0, 0.8))[[1]]
    model <- train_members(named, set, run_part(run, 0.8, 1))[[1]]
  }
  list(
    model = model, scores = scores, seconds = clock() - started,
    # Each shape of a booster chose its rounds and its weight on these rows.
    choices =
      stops_on_folds(learner) * max(2 * length(model[["shapes"]]) - 1, 1)
  )
}

# The candidates' weights in the blend of the set's `rows`, by default of all
# that they scored. Weights too small to matter are 0.
candidate_weights <- function(candidates, objective, set, rows = NULL) {
  rows <- rows %||% which(!is.na(candidates[[1]]$scores[, 1]))
  y <- take_rows(set$y, rows)
  scores <- lapply(candidates, function(candidate) {
    own <- take_rows(candidate$scores, rows)
    # As in Akaike's criterion, each choice made on the rows lowered their
    # squared error by a share of about 2 / rows. This gives that back.
    share <- candidate$choices / max(length(rows), 20)
    own + share * score_errors(own, y, set$response)
  })
  blend <- function(scores) {
    member_weights(scores, y, set$fit_weights[rows], set$response, objective)
  }
  weights <- blend(scores)
  kept <- weights >= min(0.02, max(weights))
  replace(0 * weights, kept, blend(scores[kept]))
}
