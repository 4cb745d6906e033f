# What a booster makes of the rows that it stops on (see resample-stopping.R).

# Adds the `shares`: each fold's (column) part in each output (row) of the
# model. A fold that never saw a class or an event scores it near minus
# infinity, which would swamp the mean, so it has no part in that output. If no
# fold is left, or if folds in time leave the latest rows unlearnt, the model is
# boosted once more, on all the rows.
with_fold_shares <- function(stopping, set, spec) {
  outputs <- loss_outputs(spec)
  has_part <- matrix(nrow = outputs, vapply(stopping$sets, function(pair) {
    outputs_seen(pair$training$y, spec) | !outputs_seen(set$y, spec)
  }, logical(outputs)))
  if (leaves_rows_unlearnt(stopping, set) || any(rowSums(has_part) == 0)) {
    stopping$sets <- c(stopping$sets, list(list(training = set)))
    has_part <- cbind(has_part & FALSE, TRUE)
  }
  # A model on all the rows weighs as much as all the folds together.
  folds <- length(stopping$folds)
  if (folds > 0 && ncol(has_part) > folds) {
    has_part[, folds + 1] <- has_part[, folds + 1] * folds
  }
  stopping$shares <- has_part / rowSums(has_part)
  stopping
}

outputs_seen <- function(y, spec) {
  seen <- switch(link_of(spec$loss),
    logit = spec$present %in% present_classes(y, spec$response),
    log = max(y) > 0,
    log_time = any(y[, "event"] == 1),
    each_logit = return(colSums(y) > 0 & colSums(y) < nrow(y)),
    TRUE
  )
  if (length(seen) > 2) seen else rep(all(seen), loss_outputs(spec))
}

# When a config stops (see src/boost/settings.h).
stopping_rule <- function(settings, config, stopping, spec) {
  if (!chooses_shapes(settings) || !is.null(settings$patience)) {
    return(list(
      patience = settings$patience %||% 50, tolerance = 0, least_total = 0
    ))
  }
  # A lower rate needs more rounds to show progress, as does the noisy loss of
  # one model on few rows.
  is_noisy <- length(stopping$folds) < 2 && isTRUE(stopping$scored < 5000)
  rounds <- (if (is_noisy) 5 else 2.5) / config$learning_rate
  list(
    patience = min(max(ceiling(rounds), 15), 500),
    tolerance = effort_of(settings)$tolerance,
    # On separable classes the log loss falls for ever, by next to nothing.
    least_total = if (is.null(spec$present) || spec$loss$own) 0 else 0.05
  )
}
