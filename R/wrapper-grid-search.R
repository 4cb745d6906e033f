#' Choose settings by cross-validation
#'
#' Cross-validates a learner with every combination of some settings, on shared
#' folds, and refits the best to all the data. A tie goes to the first.
#'
#' The best score is optimistic: of many noisy scores, the highest is partly
#' luck. For an honest figure, [score()] the result on data that the search did
#' not see.
#'
#' Trying several numbers of `trees`, `bags` or `rounds` costs no more than the
#' largest, which is fitted once and scored at each size.
#'
#' @inheritParams cross_validate
#' @param learner A [learner][copse-learners].
#' @param grid A named list with a vector of values for each setting, or a list
#'   for values such as learners and `NULL`. Or a data frame with a row for each
#'   candidate. A name like `"final$criterion"`, `"learner$k"` or
#'   `"learners$forest$mtry"` reaches a nested learner. The limit is 100,000
#'   candidates.
#' @param metric A character vector of [metrics][copse-metrics], a function, or
#'   a list of both. The first one decides. The default is the learner's own
#'   loss if it was given one (`"mae"`, `"pinball"` or `"deviance"`), and
#'   otherwise `"accuracy"` or `"r_squared"`.
#' @param maximize `TRUE` or `FALSE`: whether higher is better, if the first
#'   metric is a function.
#' @return The refitted model, on which every verb works, with the further class
#'   `copse_grid_search` and two further elements: `best_settings`, a named
#'   list, and `candidates`, a data frame with the settings and the columns that
#'   [cross_validate()] gives. Printing and plotting it show the candidates.
#' @examples
#' tuned <- grid_search(random_forest(), Species ~ ., iris,
#'   grid = list(trees = c(10, 30), max_depth = c(1, 3)), folds = 3, seed = 1
#' )
#' tuned
#' plot(tuned)
#' predict(tuned, iris[c(1, 51, 101), ])
#' @export
grid_search <- function(learner, formula = NULL, data = NULL, grid = NULL,
                        folds = 5, repeats = 1, metric = NULL, ..., x = NULL,
                        y = NULL, maximize = NULL, positive = NULL,
                        weights = NULL, class_weights = NULL, groups = NULL,
                        task = NULL, seed = NULL, threads = NULL,
                        cluster = NULL, progress = NULL) {
  check_dots_empty()
  unpipe(environment(), "learner")
  check_is_learner(learner, "`learner`")
  learner <- with_call_options(learner, class_weights, seed, positive)
  candidates <- without_frames(expand_candidates(grid))
  learners <- lapply(seq_along(candidates[[1]]), function(i) {
    with_nested_settings(learner, lapply(candidates, `[[`, i))
  })
  given <- given_in(environment())
  # Candidates that lower different losses can be compared only by one of them.
  objective <- shared_objective(learners) %||% objective_of(learner)
  if (!isTRUE(maximize)) metric <- metric %||% objective$metric
  resampling <- new_resampling(
    c(list(learner), learners), given, mget(option_names),
    folds_in(environment()), repeats, metric, objective
  )
  resampling$higher[1] <- choose_direction(resampling$higher[[1]], maximize)
  run <- with_progress(resampling$run, progress, "Grid search")
  share <- 1 - 1 / (length(resampling$folds) * length(learners) + 1)
  searching <- run_part(run, 0, share)
  values <- once_each(
    score_candidates(learners, candidates, resampling, searching)
  )
  check_some_are_scored(values, names(resampling$metrics)[1])
  table <- summarize_folds(candidate_columns(candidates), values, resampling)
  best <- best_of(table$score[seq_along(learners)], resampling$higher[[1]])

  set <- resampling$set
  chosen <- learners[[best]]
  if (!is.null(task)) chosen$settings$task <- task
  if (length(set$response$classes) == 2 && !is.null(positive)) {
    chosen$settings$positive <- positive
  }
  own <- member_set(set, chosen, set$seed)
  set[c("fit_weights", "seed", "response")] <-
    list(own$fit_weights, own$seed, own$response)
  model <- train_model(chosen, set, run_part(run, share, 1))
  if (resampling$timed && !is.null(model$held_out) &&
        is.null(chosen$settings[["folds"]])) {
    model$origin$doubts <- c(model$origin$doubts, paste(
      "Unlike the search's scores, the model's own held-out predictions",
      "ignore the order of time."
    ))
  }
  decorate(model, "copse_grid_search", list(
    best_settings = lapply(candidates, `[[`, best),
    candidates = new_result(
      table, "copse_cross_validation",
      measure = resampling$description, higher_is_better = resampling$higher
    )
  ))
}

#' @export
validate_model.copse_grid_search <- function(model) {
  NextMethod()
  check_parts(
    best_settings = is.list(model$best_settings),
    candidates =
      is_table_of(model$candidates, c("score", "std_error"), "metric")
  )
}

# The search says nothing of a model with more members.
#' @export
continue_model.copse_grid_search <- function(model, learner, set, run) {
  continue_model(model$inner, learner, set, run)
}

#' @export
tidy_columns.copse_grid_search <- function(model) model$candidates

check_some_are_scored <- function(values, metric) {
  if (all(vapply(values, function(one) all(is.na(one[, 1])), NA))) {
    stop_copse(
      "argument",
      sprintf(
        "No candidate is best, as %s is undefined for each on every fold.",
        quote_name(metric)
      ),
      "The test rows may be too few or all alike. Change `folds` or `metric`."
    )
  }
}

choose_direction <- function(known, maximize) {
  check_flag(maximize, "maximize", optional = TRUE)
  if (is.na(known) && is.null(maximize)) {
    stop_copse(
      "argument", "It is unknown whether higher is better for this `metric`.",
      "Set `maximize` to TRUE or FALSE."
    )
  }
  if (isTRUE(known != maximize)) {
    stop_copse("argument", "`maximize` would choose this metric's worst score.")
  }
  maximize %||% known
}

# Whether its first members predict as a model of so many would. A booster's
# baseline of survival is fitted to all its rounds.
holds_smaller_models <- function(learner, response) {
  able <- abilities(learner)
  !able$stops_early && !goes_by_column(learner, response) &&
    !(able$sequential && is_survival(response))
}

# For each candidate, a matrix of folds by metrics. Candidates that differ only
# in their number of members form a family, of which the largest is fitted.
score_candidates <- function(learners, candidates, resampling, run) {
  size_name <- intersect(abilities(learners[[1]])$size, names(candidates))
  sized <- length(size_name) > 0 &&
    all(vapply(learners, holds_smaller_models, NA, resampling$set$response))
  others <- candidates[setdiff(names(candidates), size_name[sized])]
  keys <- lapply(others, function(values) {
    hashes <- vapply(values, rlang::hash, "")
    match(hashes, hashes)
  })
  keys <- do.call(paste, c(unname(keys), list(character(length(learners)))))
  families <- unname(split(seq_along(learners), match(keys, keys)))
  sizes <- if (sized) unlist(candidates[[size_name]]) else rep(1, length(keys))
  largest <- vapply(families, function(i) i[which.max(sizes[i])], 0L)
  labels <- vapply(largest, function(i) {
    paste("The candidate with", describe_arguments(lapply(candidates, `[[`, i)))
  }, "")

  # A cluster is sent the predictors already.
  scoring <- resampling[c("metrics", "positive", "objective", "unscored")]
  scoring$set <- resampling$set[c("y", "weights", "response")]
  by_fold <- train_on_folds(
    learners[largest], labels, resampling$folds, resampling$set, run,
    function(model, test, run, fold, m) {
      if (reads_probabilities(scoring$metrics)) warn_labels_only(model)
      wanted <- pmin(sizes[families[[m]]], member_count(model))
      counts <- sort(unique(wanted))
      stages <- if (sized) {
        predict_stages(model, test, run, counts)
      } else {
        list(predict_scores(model, test, run))
      }
      lapply(stages, score_fold, fold, scoring)[match(wanted, counts)]
    }
  )
  values <- vector("list", length(learners))
  for (m in seq_along(families)) {
    values[families[[m]]] <- do.call(Map, c(list(rbind), by_fold[, m]))
  }
  values
}
