# What cross_validate() and grid_search() share: a training set, its folds, and
# the metrics to score them by.

new_resampling <- function(learners, given, options, folds, repeats, metric,
                      positive) {
  check_options(options)
  folds <- as_plain_folds(folds)
  check_folds(folds)
  check_count(repeats, "repeats", max = 1000)
  if (repeats > 1 && !is_fold_count(folds)) {
    stop_copse(
      "argument", "Given folds are the same each time, so cannot be repeated.",
      "With `repeats`, give `folds` as a number."
    )
  }
  run <- new_run(options$threads)
  set <- training_set(given, options$task %||% declared_task(learners), run)
  set <- as_user_set(set, NULL, options$seed, run)
  chosen <- as_metrics(metric, set$response)
  positive_class(set$response, positive)
  made <- lapply(seq_len(repeats), function(repetition) {
    make_folds(folds, set, core_derive_seed(set$seed, -repetition))
  })
  warn_small_folds(made[[1]], chosen)
  list(
    set = set, run = with_cluster(run, options), folds = do.call(c, made),
    per_repeat = length(made[[1]]), metrics = chosen, positive = positive,
    higher = stats::setNames(higher_is_better(metric), names(chosen)),
    description = sprintf(
      "Cross-validation of %s on %s%s", count_of(set$table$rows, "row"),
      count_of(length(made[[1]]), "fold"),
      if (repeats > 1) sprintf(", repeated %s times", repeats) else ""
    )
  )
}

# As in fit(), the call's options replace the learner's own.
with_call_options <- function(learner, class_weights, seed) {
  if (!is.null(seed)) learner$settings["seed"] <- list(NULL)
  changes <- if (!is.null(class_weights)) list(class_weights = class_weights)
  change_settings(learner, as.list(changes))
}

# Only the metrics that are means over rows stay what they are on a few rows.
warn_small_folds <- function(folds, metrics) {
  rows <- mean(lengths(lapply(folds, `[[`, "test")))
  distorted <- intersect(
    names(metrics), c("balanced_accuracy", "auc", "f1", "rmse", "r_squared")
  )
  if (rows < 4 && length(distorted) > 0) {
    warn_copse(
      "small_folds",
      sprintf(
        "On folds of about %s, the mean of %s misleads.",
        count_of(round(rows), "row"), enumerate(quote_name(distorted))
      ),
      "Use fewer folds, or \"mae\", \"accuracy\", \"brier\" or \"log_loss\"."
    )
  }
}

# Each metric of the scores of a fold's test rows.
score_fold <- function(scores, fold, resampling) {
  set <- resampling$set
  apply_metrics(resampling$metrics, scored_rows(
    scores, take_rows(set$y, fold$test), set$weights[fold$test], set$response,
    resampling$positive
  ))
}

# The columns of a table with a row for each candidate and metric. `candidates`
# has the columns that describe them, and `values` for each a matrix of folds by
# metrics.
summarize_folds <- function(candidates, values, resampling) {
  by_metric <- lapply(seq_along(resampling$metrics), function(j) {
    by_fold <- do.call(cbind, lapply(values, function(one) one[, j]))
    warn_undefined_folds(by_fold, names(resampling$metrics)[j])
    own <- mean_over_folds(by_fold, resampling)
    reference <- by_fold[, best_of(own$mean, resampling$higher[[j]])]
    paired <- mean_over_folds(by_fold - reference, resampling)
    c(candidates, list(
      metric = rep(names(resampling$metrics)[j], length(values)),
      score = own$mean, std_error = own$error,
      difference = paired$mean, difference_error = paired$error
    ))
  })
  do.call(Map, c(list(c), by_metric))
}

mean_over_folds <- function(by_fold, resampling) {
  counts <- colSums(!is.na(by_fold))
  means <- colMeans(by_fold, na.rm = TRUE)
  squares <- colSums(sweep(by_fold, 2, means)^2, na.rm = TRUE)
  per_repeat <- counts * resampling$per_repeat / nrow(by_fold)
  errors <- sqrt(squares / pmax(counts - 1, 0) / per_repeat)
  list(mean = unname(means), error = unname(errors))
}

# The place of the best score: the first in a tie, or if none is known to be.
best_of <- function(scores, higher) {
  best <- if (!is.na(higher)) which.max(if (higher) scores else -scores)
  c(best, 1L)[1]
}

warn_undefined_folds <- function(by_fold, metric) {
  undefined <- sum(rowSums(is.na(by_fold)) > 0)
  if (undefined > 0) {
    warn_copse(
      "undefined_metric",
      sprintf(
        "%s is undefined on %s of %s, which its mean leaves out.",
        quote_name(metric), format_count(undefined),
        count_of(nrow(by_fold), "fold")
      ),
      "Their test rows may all be alike. Use fewer folds."
    )
  }
}
