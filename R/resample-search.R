# What every search does: try candidates on folds, and fit the best.
#
# A trial has the `values` of a candidate, in a matrix of folds by metrics. It
# may have the `scores` of each fold's test rows, and a finished `model`.

choose_direction <- function(known, maximize) {
  check_flag(maximize, "maximize", optional = TRUE)
  if (is.na(known) && is.null(maximize)) {
    stop_copse(
      "argument", "It is unknown whether higher is better for this `metric`.",
      "Set `maximize` to TRUE or FALSE."
    )
  }
  if (isTRUE(known != maximize)) {
    stop_copse(
      "argument",
      sprintf(
        "`maximize` is %s, but %s is better for this metric.",
        maximize, if (known) "higher" else "lower"
      ),
      "Leave `maximize` out. It is for your own `metric` function."
    )
  }
  maximize %||% known
}

# Whether its first members predict as a model of so many would. A booster's
# baseline of survival is fitted to all its rounds.
holds_smaller_models <- function(learner, resampling) {
  able <- abilities(learner)
  response <- resampling$set$response
  !able$stops_early && !goes_by_column(learner, response) &&
    !(able$sequential && is_survival(response)) &&
    length(wishes_of(resampling$metrics)) == 0
}

# The `members` of each family of candidates that differ only in their `sizes`,
# which are NULL if no smaller model can be read off a larger.
candidate_families <- function(learners, candidates, resampling) {
  size <- intersect(abilities(learners[[1]])$size, names(candidates))
  if (!all(vapply(learners, holds_smaller_models, NA, resampling))) size <- NULL
  others <- candidates[setdiff(names(candidates), size)]
  keys <- lapply(others, function(values) {
    hashes <- vapply(values, rlang::hash, "")
    match(hashes, hashes)
  })
  keys <- do.call(paste, c(unname(keys), list(character(length(learners)))))
  list(
    members = unname(split(seq_along(learners), match(keys, keys))),
    sizes = unlist(candidates[size], use.names = FALSE)
  )
}

# A trial of each candidate. Of a family, only the largest is fitted.
try_candidates <- function(learners, candidates, resampling, run) {
  families <- candidate_families(learners, candidates, resampling)
  sizes <- families$sizes
  largest <- vapply(families$members, \(i) i[c(which.max(sizes[i]), 1)[1]], 0L)
  labels <- vapply(largest, function(i) {
    paste("The candidate with", describe_arguments(lapply(candidates, `[[`, i)))
  }, "")
  # A cluster is sent the predictors already.
  scoring <- resampling[c("metrics", "positive", "objective", "unscored")]
  scoring$set <- resampling$set[c("y", "weights", "response")]
  tested <- sum(lengths(lapply(resampling$folds, `[[`, "test")))
  keeps_scores <- length(learners) == 1 ||
    as.double(tested) * output_count(scoring$set$response) *
      length(learners) < 2e7
  by_fold <- train_on_folds(
    learners[largest], labels, resampling$folds, resampling$set, run,
    function(model, test, run, fold, m) {
      if (reads_probabilities(scoring$metrics)) warn_labels_only(model)
      own <- families$members[[m]]
      wanted <- pmin(sizes[own] %||% rep(1, length(own)), member_count(model))
      counts <- sort(unique(wanted))
      stages <- if (is.null(sizes)) {
        list(scores_for_metrics(model, test, scoring$metrics, run))
      } else {
        predict_stages(model, test, run, counts)
      }
      lapply(stages, function(scores) {
        list(score_fold(scores, fold, scoring), if (keeps_scores) scores)
      })[match(wanted, counts)]
    }
  )
  trials <- vector("list", length(learners))
  for (m in seq_along(largest)) {
    family <- families$members[[m]]
    trials[family] <- .mapply(dots = by_fold[, m], function(...) {
      list(
        values = do.call(rbind, lapply(list(...), `[[`, 1)),
        scores = if (keeps_scores) lapply(list(...), `[[`, 2)
      )
    }, NULL)
  }
  trials
}

# The `table` of candidates, and the number and `settings` of the `best`.
best_candidate <- function(candidates, trials, resampling) {
  values <- lapply(trials, `[[`, "values")
  if (all(vapply(values, function(one) all(is.na(one[, 1])), NA))) {
    stop_copse(
      "argument",
      sprintf(
        "No candidate is best, as %s is undefined for each on every fold.",
        quote_name(names(resampling$metrics)[1])
      ),
      "The test rows may be too few or all alike. Change `folds` or `metric`."
    )
  }
  table <- summarize_folds(candidate_columns(candidates), values, resampling)
  best <- best_of(table$score[seq_along(trials)], resampling$higher[[1]])
  list(table = table, best = best, settings = lapply(candidates, `[[`, best))
}

# The `chosen` learner, fitted to all the rows unless its `trial` has a model.
# `options` are the call's `task` and `positive`.
tuned_model <- function(chosen, trial, found, resampling, options, run,
                        class = NULL) {
  set <- resampling$set
  if (length(set$response$classes) != 2) options$positive <- NULL
  chosen$settings <- with_given(chosen$settings, options)
  set$members_hold_out <- NULL
  own <- member_set(set, chosen, set$seed)
  set[c("fit_weights", "seed", "response")] <-
    list(own$fit_weights, own$seed, own$response)
  model <- trial[["model"]] %||% train_model(chosen, set, run)
  model$learner$settings <- with_given(model$learner$settings, options)
  if (!is.null(trial[["model"]]) ||
        is.null(model$held_out %||% model[["validated"]])) {
    scores <- trial$scores %||%
      try_candidates(
        list(chosen), list(), resampling, run["threads"]
      )[[1]]$scores
    scores <- gather_folds(scores, resampling$folds, set)
    model$fold_count <- model[["fold_count"]] %||% resampling$per_repeat
    model <- with_held_out(model, set, "out-of-fold", scores, run)
  } else if (resampling$timed && !is.null(model$held_out) &&
               is.null(chosen$settings[["folds"]])) {
    model$origin$doubts <- c(model$origin$doubts, paste(
      "Unlike the search's scores, the model's own held-out predictions",
      "ignore the order of time."
    ))
  }
  if (resampling$timed) model$origin$timed <- TRUE
  decorate(model, c(class, "copse_grid_search"), list(
    best_settings = found$settings,
    candidates = new_result(
      found$table, "copse_cross_validation",
      measure = resampling$description, higher_is_better = resampling$higher
    )
  ))
}
