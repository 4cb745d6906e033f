# Boosting a learner other than the built-in trees.

# Trains the `i`-th member, which belongs to `round`.
train_round <- function(learner, set, i, round, run) {
  learner <- reseeded(learner, set, i)
  with_error_context(
    sprintf("The member of round %d", round),
    train_model(learner, member_set(set, learner, NULL), run["threads"])
  )
}

# Returns `fit_member`, which the core calls for each output in each round, and
# `steps()`, which returns what that has fitted.
base_learner_callback <- function(learner, sets, outputs, run) {
  steps <- list()
  numbers <- without_offset(sets$training)
  numbers$response <- number_response()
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

# In the order of boosted trees: by round, then by fold, then by output.
collect_base_models <- function(folds, shares, result) {
  rounds <- length(result$round_ends)
  outputs <- nrow(shares)
  steps <- do.call(c, lapply(folds, function(fold) {
    fold$steps()[seq_len(rounds * outputs)]
  }))
  steps <- steps[order(rep(seq_len(rounds), length(folds), each = outputs))]
  steps <- list(
    members = lapply(steps, `[[`, "model"),
    member_columns = lapply(steps, `[[`, "columns"),
    member_outputs = rep_len(seq_len(outputs), length(steps)),
    member_weights = result$factors[seq_along(steps)] * c(shares)
  )
  lapply(steps, `[`, c(shares > 0))
}
