# The final step of a stack. It learns from `scores`, a named list with each
# member's matrix, and is a list with either `member_weights` or a `final`
# model.

# Learns from the set's rows that have scores. NULL if none has.
train_final <- function(settings, scores, set, where, run) {
  rows <- which(!is.na(scores[[1]][, 1]))
  if (length(rows) == 0) {
    return(NULL)
  }
  scores <- lapply(scores, take_rows, rows)
  if (!settings$passthrough) set <- set_columns(set, integer())
  set <- set_rows(set, rows)
  if (is.null(settings$final)) {
    return(list(member_weights = member_weights(
      scores, set$y, set$fit_weights, set$response, settings[["objective"]]
    )))
  }
  # The members' scores include any offset already.
  set <- with_score_columns(without_offset(set), scores)
  seed <- core_derive_seed(set$seed, 0)
  list(final = with_error_context(
    c("The final learner", if (nzchar(where)) where),
    train_model(settings$final, member_set(set, settings$final, seed), run)
  ))
}

final_columns <- function(scores, response) {
  kept <- main_outputs(response)
  do.call(c, lapply(unname(scores), function(one) {
    lapply(kept, function(k) one[, k])
  }))
}

with_score_columns <- function(set, scores) {
  classes <- output_names(set$response)
  names <- names(scores)
  if (!is.null(classes)) {
    kept <- classes[main_outputs(set$response)]
    names <- paste(rep(names, each = length(kept)), kept, sep = "_")
  }
  names <- distinct_from(names, set$schema$names)
  added <- list(
    names = names, types = vector("list", length(names)),
    terms = vector("list", length(names)), missing = integer(length(names))
  )
  set$schema <- Map(c, set$schema, added[names(set$schema)])
  set$table <-
    append_columns(set$table, names, final_columns(scores, set$response))
  set["fingerprints"] <- list(NULL)
  set
}

# `table` is NULL unless the predictors pass through.
apply_final <- function(step, scores, table, run) {
  final <- step[["final"]]
  if (is.null(final)) {
    return(Reduce(`+`, Map(`*`, scores, step$member_weights)))
  }
  columns <- final_columns(scores, final$response)
  table <- table %||% new_table(nrow(scores[[1]]), character(), list())
  table$offset <- NULL
  names <- utils::tail(final$schema$names, length(columns))
  with_error_context(
    "The final learner",
    predict_scores(final, append_columns(table, names, columns), run)
  )
}

# Scores each fold's test rows with a final step that did not learn from them.
cross_fit_final <- function(settings, learners, scores, folds, set, run) {
  predicted <- lapply(seq_along(folds), function(k) {
    fold <- folds[[k]]
    within <- set_rows(set, fold$train)
    known <- lapply(scores, take_rows, fold$train)
    if (!is.null(settings$final)) {
      if (unit_count(within) == 1) {
        return(NULL)
      }
      inner <- folds_that_fit(4, within, set$seed)
      part <- run_part(run, (k - 1) / length(folds), k / length(folds))
      known <- out_of_fold_scores(learners, inner, within, part)
    }
    run <- run["threads"]
    step <- train_final(settings, known, within, sprintf("in fold %d", k), run)
    if (!is.null(step)) {
      table <- if (settings$passthrough) table_rows(set$table, fold$test)
      apply_final(step, lapply(scores, take_rows, fold$test), table, run)
    }
  })
  made <- lengths(predicted) > 0
  gather_folds(predicted[made], folds[made], set)
}
