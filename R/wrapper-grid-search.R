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
#'   otherwise that of [score()], but `"auc"` if over 85% of the rows are of one
#'   class.
#' @param maximize `TRUE` or `FALSE`: whether higher is better, if the first
#'   metric is a function.
#' @return The refitted model, on which every verb works, with the further class
#'   `copse_grid_search` and two further elements: `best_settings`, a named
#'   list, and `candidates`, a data frame with the settings and the columns that
#'   [cross_validate()] gives. Printing and plotting it show the candidates. If
#'   the model holds no rows out itself, it keeps the search's out-of-fold
#'   predictions, so it gives intervals and can be calibrated.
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
