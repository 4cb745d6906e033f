#' Choose settings by cross-validation
#'
#' Tunes a learner's settings (hyperparameters). Every combination of the values
#' in `grid` is a *candidate*. All candidates are cross-validated on the same
#' folds, and the best is refitted to all the data. A tie goes to the first
#' candidate.
#'
#' The best score is optimistic, because the best of many noisy scores is partly
#' luck. For an unbiased estimate, [score()] the result on data that the search
#' did not see.
#'
#' Trying several numbers of `trees`, `bags` or `rounds` costs no more than the
#' largest: that model is fitted once and scored at each size.
#'
#' @inheritParams cross_validate
#' @param learner A [learner][copse-learners].
#' @param grid A named list with a vector of values for each setting, such as
#'   `list(max_depth = 2:5)`. Put values such as learners and `NULL` in a list
#'   instead of a vector. Or a data frame with a row for each candidate. A name
#'   like `"final$criterion"`, `"learner$k"` or `"learners$forest$mtry"` refers
#'   to a setting of a nested learner. The limit is 100,000 candidates.
#' @param metric A character vector of [metrics][copse-metrics], a function, or
#'   a list of both. The first metric picks the winner. The default is that of
#'   [score()], with two exceptions: a learner that was given a loss is scored
#'   by it (`"mae"`, `"pinball"` or `"deviance"`), and `"auc"` is used if over
#'   85% of the rows are in one class.
#' @param maximize `TRUE` or `FALSE`: whether higher is better, if the first
#'   metric is a function.
#' @return The refitted model, which works like any other. It has the extra
#'   class `copse_grid_search` and two extra elements: `best_settings`, a named
#'   list, and `candidates`, a data frame with the settings and the columns that
#'   [cross_validate()] gives. `print()` and `plot()` show the candidates. A
#'   model without held-out predictions of its own keeps the search's
#'   out-of-fold predictions, so it can give intervals and be calibrated.
#' @seealso [random_search()], which needs no grid.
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
  # Candidates that lower different losses can be compared only by one of them.
  objective <- shared_objective(learners) %||% objective_of(learner)
  resampling <- new_resampling(
    c(list(learner), learners), given_in(environment()), mget(option_names),
    folds_in(environment()), repeats, metric, objective,
    function(set) {
      (if (!isTRUE(maximize)) objective$metric) %||%
        if (has_rare_class(set$y, set$weights, set$response)) "auc"
    }
  )
  resampling$higher[1] <- choose_direction(resampling$higher[[1]], maximize)
  run <- with_progress(resampling$run, progress, "Grid search")
  share <- 1 - 1 / (length(resampling$folds) * length(learners) + 1)
  trials <- once_each(
    try_candidates(learners, candidates, resampling, run_part(run, 0, share))
  )
  found <- best_candidate(candidates, trials, resampling)
  tuned_model(
    learners[[found$best]], trials[[found$best]], found, resampling,
    mget(c("task", "positive")), run_part(run, share, 1)
  )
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
