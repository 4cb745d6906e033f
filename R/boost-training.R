# From gradient boosting's settings to a job for the core, and back to a model.
# A job advances one or more lanes in step (see boost-stopping.R), and the model
# is their mean.

# `earlier` is a fitted model to continue from, for `settings$rounds` more.
boosting_job <- function(learner, set, run, settings = learner$settings,
                         earlier = NULL) {
  present <- if (is_classification(set$response)) present_in(set)
  outline <- list(
    loss = resolve_loss(settings, set, present), present = present,
    response = set$response
  )
  stopping <- with_shares(plan_stopping(settings, set, run), set, outline)
  chosen <- list(
    learning_rate = settings$learning_rate %||%
      if (is.null(settings$rounds)) 0.05 else 0.1,
    sample_fraction = settings$sample_fraction %||% 1,
    feature_fraction = settings$feature_fraction %||% 1
  )
  tree_settings <- resolve_boosted_trees(settings, set, outline$loss)
  lanes <- lapply(seq_along(stopping$lanes), function(k) {
    lane <- stopping$lanes[[k]]
    lane$training$seed <- core_derive_seed(set$seed, k)
    boosting_lane(lane, settings, chosen, outline, earlier, run)
  })
  shares <- stopping$shares
  most_rounds <- settings$rounds %||%
    if (is.null(stopping$basis)) 100 else most_chosen_rounds
  finish <- function(result, run) {
    starts <- do.call(cbind, result$starts)
    parts <- c(outline[c("loss", "present")], list(
      start = earlier$start %||% rowSums(starts * shares), reading = "as_is",
      round_ends = seq_len(result$rounds) * sum(shares > 0),
      chosen = chosen
    ))
    if (is.null(settings$learner)) {
      class <- "copse_trees"
      parts <- c(
        parts, list(trees = result$trees, tree_settings = tree_settings)
      )
    } else {
      class <- "copse_ensemble"
      parts <- c(parts, gather_steps(lanes, shares, result))
    }
    classes <- c("copse_gradient_boost", "copse_boosted", class)
    with_stopping(
      new_model(learner, set, parts, classes), set, stopping, result,
      most_rounds
    )
  }
  list(
    kind = "boosting", settings = tree_settings, loss = outline$loss,
    lanes = lanes, shares = shares, learning_rate = chosen$learning_rate,
    least_squares = settings$method == "gradient",
    first_round = length(earlier$round_ends),
    rounds = most_rounds, patience = settings$patience %||% 50,
    side_by_side = !calls_back(settings), finish = finish
  )
}

boosting_lane <- function(sets, settings, chosen, outline, earlier, run) {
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
    0, list(replace = FALSE, sample_fraction = chosen$sample_fraction),
    sets$training,
    new_sampler(columns, max(round(chosen$feature_fraction * columns), 1))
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

# What a round's members predict: a change in the raw score.
step_response <- list(
  name = "step", task = "regression", type = list(kind = "number")
)

# For boosting any learner: `fit_member`, which the core calls for each output
# in each round, and `steps()`, which returns what that has fitted.
learner_steps <- function(learner, sets, outputs, run) {
  steps <- list()
  numbers <- without_offset(sets$training)
  numbers$response <- step_response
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
