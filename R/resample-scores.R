# What cross_validate() and the searches share: a training set, its folds, and
# the metrics to score them by.

# The `objective` says what the metrics "pinball" and "deviance" mean. Without a
# `metric`, it uses `usual_metric(set)`.
new_resampling <- function(learners, given, options, folds, repeats, metric,
                           objective, usual_metric = function(set) NULL) {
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
  set <- training_set(given, learners, run, c(options, list(folds = folds)))
  positive <- options$positive %||% agreed(lapply(learners, declared_positive))
  if (length(set$response$classes) == 2) {
    set$response <- with_positive(set$response, positive)
  }
  set <- as_user_set(set, NULL, options$seed, run)
  chosen <- as_metrics(metric %||% usual_metric(set), set$response)
  # A fold's model needs errors of its own to give intervals.
  set$members_hold_out <- if (length(wishes_of(chosen)) > 0) TRUE
  positive_class(set$response, positive)
  made <- lapply(seq_len(repeats), function(repetition) {
    make_folds(folds, set, core_derive_seed(set$seed, -repetition))
  })
  warn_small_folds(made[[1]], chosen)
  set <- with_copies_noted(set, set, if (!is_fold_count(folds)) made[[1]], run)
  list(
    objective = objective, unscored = untested_classes(made[[1]], set, chosen),
    set = set, run = with_cluster(run, options), folds = do.call(c, made),
    timed = is.list(folds) && !is.null(time_order(folds, set$rows_given)),
    per_repeat = length(made[[1]]), metrics = chosen, positive = positive,
    higher = higher_is_better(chosen),
    description = sprintf(
      "Cross-validation of %s on %s%s", count_of(set$table$rows, "row"),
      count_of(length(made[[1]]), "fold"),
      if (repeats > 1) sprintf(", repeated %s times", repeats) else ""
    )
  )
}

# `data |> f(learner, y ~ .)` puts the data first. This puts the arguments in
# the `frame` of such a call back in their places.
unpipe <- function(frame, learner) {
  names <- c(learner, "formula", "data")
  values <- mget(names, frame, ifnotfound = list(NULL))
  if (length(dim(values[[1]])) == 2 && !is.null(values[[3]])) {
    places <- if (inherits(values[[2]], "formula")) 3:1 else c(2, 3, 1)
    list2env(stats::setNames(values[places], names), frame)
  }
}

# As in fit(), the call's options replace the learner's own.
with_call_options <- function(learner, class_weights, seed, positive) {
  learner <- without_frames(learner)
  if (!is.null(seed)) learner$settings["seed"] <- list(NULL)
  if (!is.null(positive)) learner$settings["positive"] <- list(NULL)
  changes <- if (!is.null(class_weights)) list(class_weights = class_weights)
  change_settings(learner, as.list(changes))
}

are_small <- function(folds) mean(lengths(lapply(folds, `[[`, "test"))) < 4

# Only the metrics that are means over rows stay what they are on a few rows.
warn_small_folds <- function(folds, metrics) {
  rows <- mean(lengths(lapply(folds, `[[`, "test")))
  distorted <- names(Filter(function(metric) !metric$by_row, metrics))
  if (are_small(folds) && length(distorted) > 0) {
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

# The classes that no fold tests. It warns of those, and of any that some folds
# lack if a metric goes class by class.
untested_classes <- function(folds, set, metrics) {
  present <- present_classes(set$y, set$response)
  lacking <- lapply(
    folds, \(fold) setdiff(present, take_rows(set$y, fold$test))
  )
  untested <- Reduce(intersect, lacking)
  warn_unscored_classes(untested, set$response)
  by_class <- "balanced_accuracy" %in% names(metrics)
  incomplete <- sum(lengths(lacking) > 0)
  if (by_class && length(untested) == 0 && incomplete > 0 &&
        !are_small(folds)) {
    warn_copse(
      "small_folds",
      sprintf(
        "In %s, `balanced_accuracy` leaves out %s, which has no test row.",
        some_of(incomplete, length(folds), "fold"),
        enumerate(
          quote_text(set$response$classes[unique(unlist(lacking))]), "or"
        )
      ),
      "Use fewer folds."
    )
  }
  untested
}

# Each metric of the scores of a fold's test rows.
score_fold <- function(scores, fold, resampling) {
  set <- resampling$set
  scored <- scored_rows(
    scores, take_rows(set$y, fold$test), set$weights[fold$test], set$response,
    resampling$positive
  )
  scored[c("objective", "unscored")] <- resampling[c("objective", "unscored")]
  apply_metrics(resampling$metrics, scored)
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
