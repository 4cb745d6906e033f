# From gradient boosting's settings to a job for the core, and back to a model.
# For each shape (see boost-shapes.R), a job advances one or more lanes in step
# (see boost-stopping.R). The model is the weighted mean of them all.

# `earlier` is a fitted model to continue from, for `settings$rounds` more.
boosting_job <- function(learner, set, run, settings = learner$settings,
                         earlier = NULL) {
  present <- if (is_classification(set$response)) present_in(set)
  outline <- list(
    loss = resolve_loss(settings, set, present), present = present,
    response = set$response
  )
  stopping <- with_shares(plan_stopping(settings, set, run), set, outline)
  choices <- choose_shapes(settings, set, outline, stopping)
  shapes <- lapply(seq_along(choices), function(s) {
    own <- replace(settings, names(choices[[s]]), choices[[s]])
    lanes <- lapply(seq_along(stopping$lanes), function(k) {
      lane <- stopping$lanes[[k]]
      number <- (s - 1) * length(stopping$lanes) + k
      lane$training$seed <- core_derive_seed(set$seed, number)
      boosting_lane(lane, own, outline, earlier, run)
    })
    resolved <- resolve_boosted_trees(own, set, outline$loss)
    list(settings = resolved, lanes = lanes)
  })
  shares <- stopping$shares
  most_rounds <- settings$rounds %||%
    if (is.null(stopping$basis)) 100 else most_chosen_rounds
  finish <- function(result, run) {
    starts <- do.call(cbind, result$starts)
    weights <- result$shape_weights
    lasts <- result$shape_rounds[weights > 0]
    active <- outer(seq_len(result$rounds), lasts, `<=`)
    parts <- c(outline[c("loss", "present")], list(
      start = earlier$start %||% rowSums(starts * shares), reading = "as_is",
      round_ends = as.integer(cumsum(rowSums(active))) * sum(shares > 0),
      chosen = choices[[which.max(weights)]],
      shapes = if (is.null(settings$rounds)) boosted_shapes(choices, result)
    ))
    if (is.null(settings$learner)) {
      class <- "copse_trees"
      parts$trees <- result$trees
      parts$tree_settings <- shapes[[which.max(weights)]]$settings
    } else {
      class <- "copse_ensemble"
      parts <- c(parts, gather_steps(shapes[[1]]$lanes, shares, result))
    }
    classes <- c("copse_gradient_boost", "copse_boosted", class)
    with_stopping(
      new_model(learner, set, parts, classes), set, stopping, result,
      most_rounds, run
    )
  }
  list(
    kind = "boosting", shapes = shapes, loss = outline$loss, shares = shares,
    learning_rate = choices[[1]]$learning_rate,
    least_squares = settings$method == "gradient",
    first_round = length(earlier$round_ends), rounds = most_rounds,
    patience = settings$patience %||% 50, seconds = seconds_until(set$deadline),
    side_by_side = !calls_back(settings), finish = finish
  )
}

boosting_lane <- function(sets, settings, outline, earlier, run) {
  outputs <- loss_outputs(outline$loss, outline$present)
  lane <- lapply(sets, function(set) {
    list(
      table = set$table,
      response = loss_response(set, set$fit_weights, outline),
      scores = if (is.null(earlier)) {
        starting_scores(numeric(outputs), set$table)
      } else {
        raw_stages(earlier, set$table, run["threads"])[[1]]
      }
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
