# From gradient boosting's settings to a job for the core, and back to a model.
# For each shape (see boost-shapes.R), a job advances one or more lanes in step
# (see boost-stopping.R). The model is the weighted mean of them all.

# All that follows from the settings. `stopping_for(outline)` returns what
# with_shares() does.
plan_boosting <- function(learner, set, settings, stopping_for) {
  present <- if (is_classification(set$response)) present_in(set)
  outline <- list(
    loss = resolve_loss(settings, set, present), present = present,
    response = set$response
  )
  stopping <- stopping_for(outline)
  choices <- choose_shapes(settings, set, outline, stopping)
  shapes <- lapply(choices, function(choice) {
    own <- replace(settings, names(choice), choice)
    list(settings = resolve_boosted_trees(own, set, outline$loss))
  })
  list(
    learner = learner, set = set, settings = settings, outline = outline,
    stopping = stopping, choices = choices, shapes = shapes,
    most_rounds = settings$rounds %||%
      if (is.null(stopping$basis)) 100 else most_chosen_rounds,
    schedule = list(
      learning_rate = choices[[1]]$learning_rate,
      least_squares = settings$method == "gradient",
      patience = settings$patience %||% 50
    )
  )
}

# `earlier` is a fitted model to continue from, for `settings$rounds` more.
boosting_job <- function(learner, set, run, settings = learner$settings,
                         earlier = NULL) {
  if (!is.null(settings$checkpoint)) {
    stop_copse("argument", "`checkpoint` is for `shards()` only.")
  }
  plan <- plan_boosting(learner, set, settings, function(outline) {
    with_shares(plan_stopping(settings, set, run), set, outline)
  })
  lanes <- plan$stopping$lanes
  for (s in seq_along(plan$shapes)) {
    own <- replace(settings, names(plan$choices[[s]]), plan$choices[[s]])
    plan$shapes[[s]]$lanes <- lapply(seq_along(lanes), function(k) {
      lane <- lanes[[k]]
      number <- (s - 1) * length(lanes) + k
      lane$training$seed <- core_derive_seed(set$seed, number)
      boosting_lane(lane, own, plan$outline, earlier, run)
    })
  }
  c(plan$schedule, list(
    kind = "boosting", shapes = plan$shapes, loss = plan$outline$loss,
    shares = plan$stopping$shares, first_round = length(earlier$round_ends),
    rounds = plan$most_rounds, seconds = seconds_until(set$deadline),
    side_by_side = !calls_back(settings),
    finish = function(result, run) boosted_model(plan, result, run, earlier)
  ))
}

boosted_model <- function(plan, result, run, earlier = NULL) {
  shares <- plan$stopping$shares
  weights <- result$shape_weights
  heaviest <- which.max(weights)
  lasts <- result$shape_rounds[weights > 0]
  active <- outer(seq_len(result$rounds), lasts, `<=`)
  parts <- c(plan$outline[c("loss", "present")], list(
    start = earlier$start %||% rowSums(do.call(cbind, result$starts) * shares),
    reading = "as_is",
    round_ends = as.integer(cumsum(rowSums(active))) * sum(shares > 0),
    chosen = plan$choices[[heaviest]],
    shapes = if (is.null(plan$settings$rounds)) {
      boosted_shapes(plan$choices, result)
    }
  ))
  if (is.null(plan$settings$learner)) {
    class <- "copse_trees"
    parts$trees <- result$trees
    parts$tree_settings <- plan$shapes[[heaviest]]$settings
  } else {
    class <- "copse_ensemble"
    parts <- c(parts, gather_steps(plan$shapes[[1]]$lanes, shares, result))
  }
  classes <- c("copse_gradient_boost", "copse_boosted", class)
  with_stopping(
    new_model(plan$learner, plan$set, parts, classes), plan$set, plan$stopping,
    result, plan$most_rounds, run
  )
}

first_scores <- function(table, outputs, earlier, run) {
  if (is.null(earlier)) {
    starting_scores(numeric(outputs), table)
  } else {
    raw_stages(earlier, table, run["threads"])[[1]]
  }
}

boosting_lane <- function(sets, settings, outline, earlier, run) {
  outputs <- loss_outputs(outline$loss, outline$present)
  lane <- lapply(sets, function(set) {
    list(
      table = set$table,
      response = loss_response(set, set$fit_weights, outline),
      scores = set$scores %||% first_scores(set$table, outputs, earlier, run)
    )
  })
  columns <- length(sets$training$schema$names)
  lane$plan <- plan_bags(
    0, list(replace = FALSE, sample_fraction = settings$sample_fraction),
    sets$training,
    new_sampler(columns, max(round(settings$feature_fraction * columns), 1))
  )
  if (is.function(settings$loss)) {
    lane$own_loss <- own_derivatives(
      settings$loss, lane$training, lane$validation
    )
  }
  if (!is.null(settings$learner)) {
    lane <- c(lane, learner_steps(settings$learner, sets, outputs, run))
  }
  lane
}

# For boosting any learner: `fit_member`, which the core calls for each output
# in each round, and `steps()`, which returns what that has fitted.
learner_steps <- function(learner, sets, outputs, run) {
  steps <- list()
  numbers <- without_offset(sets$training)
  numbers$response <- number_response
  fit_member <- function(rows, has_column, targets, weights) {
    columns <- which(has_column > 0)
    set <- set_rows(set_columns(numbers, columns), rows + 1)
    set$y <- targets
    i <- length(steps) + 1
    model <- train_round(
      learner, reweighted_set(set, weights), i, ceiling(i / outputs), run
    )
    steps[[i]] <<- list(model = model, columns = columns)
    unlist(lapply(sets, function(set) {
      table <- table_columns(without_offset(set)$table, columns)
      predict_scores(model, table, run["threads"])
    }), use.names = FALSE)
  }
  list(fit_member = fit_member, steps = function() steps)
}

# In the order of boosted trees: by round, then by lane, then by output.
gather_steps <- function(lanes, shares, result) {
  rounds <- result$rounds
  outputs <- nrow(shares)
  steps <- do.call(c, lapply(lanes, function(lane) {
    lane$steps()[seq_len(rounds * outputs)]
  }))
  steps <- steps[order(rep(seq_len(rounds), length(lanes), each = outputs))]
  steps <- list(
    members = lapply(steps, `[[`, "model"),
    member_columns = lapply(steps, `[[`, "columns"),
    member_outputs = rep_len(seq_len(outputs), length(steps)),
    member_weights = result$factors[seq_along(steps)] * c(shares)
  )
  lapply(steps, `[`, c(shares > 0))
}
