#' The best model in the time allowed
#'
#' `auto_ensemble(y ~ ., data)` fits a series of different learners within a
#' `time_limit`, and combines them in a weighted mean (a *blend*), as
#' [stacking()] does. The model prints a leaderboard of the learners.
#'
#' The portfolio of learners has [gradient_boost()] with several tree shapes,
#' three sizes of [neural_net()], [extra_trees()], [linear_model()],
#' [nearest_neighbors()] and, above 10,000 rows, a booster [with_features()].
#' For survival it adds a [random_forest()] and the loss `"aft"`. A learner is
#' skipped if it cannot handle the data or their size.
#'
#' The default booster is fitted first. Each next learner is the one likely to
#' add most for its running time. Once a kind of learner has been tried, its
#' expected benefit depends on its weight in the blend so far, so a kind with
#' zero weight is not tried again. Learners with under 2% of the final weight
#' are dropped.
#'
#' All learners are scored on the same held-out rows. Boosters and nets also use
#' these rows for early stopping, so their scores are slightly optimistic, and
#' the weights allow for this bias. The blend is scored by 5-fold
#' cross-validation of its weights, so it may rank below a learner that was
#' lucky.
#'
#' @section Time:
#' If all learners finish within the limit, the call returns early and the
#' `seed` makes the result reproducible. Otherwise the result depends on the
#' machine's speed. `print()` says which happened.
#'
#' A learner that is unlikely to finish is skipped. When time runs out, a
#' booster or a net keeps its best round so far, and any other unfinished
#' learner is dropped. The call always reads the data and boosts one round, even
#' if this exceeds the limit.
#'
#' @inheritParams cart
#' @inheritParams copse-learners
#' @param time_limit A positive number of seconds, or `Inf`.
#' @param metric A string: the [metric][copse-metrics] that ranks the
#'   leaderboard, other than `"coverage"`. Any `class_weights` count here as
#'   they do in the blend. The default is `"brier"` for classes, `"rmse"` for a
#'   number, `"integrated_brier"` for survival and `"r_squared"` for several
#'   numbers. If the metric is `"log_loss"` or `"mae"`, the blend minimizes it.
#'   Otherwise the blend minimizes the Brier score or squared error, which are
#'   less noisy than metrics based on counts or ranks. For `"f1"` and
#'   `"balanced_accuracy"`, call [set_threshold()] afterwards.
#' @param folds The folds for scoring: a whole number, a column, a vector of
#'   labels, a list or an `rset` (see [copse-folds]). The default is 10 folds up
#'   to 500 rows, 5 up to 20,000, and beyond that a held-out tenth of the rows.
#'   If you give anything but a number, no features are generated.
#' @return A model of class `copse_auto_ensemble`, which is a [stacking()]
#'   model, or, without data, a learner. Its element `leaderboard` is a data
#'   frame with the held-out score and the weight of every learner that was
#'   fitted.
#' @examples
#' fit <- auto_ensemble(mpg ~ ., mtcars, time_limit = 2, seed = 1)
#' fit
#' predict(fit, head(mtcars), interval = "prediction", level = 0.9)
#' @export
auto_ensemble <- function(formula = NULL, data = NULL, ..., x = NULL, y = NULL,
                          time_limit = 60, metric = NULL, folds = NULL,
                          weights = NULL, class_weights = NULL, groups = NULL,
                          task = NULL, positive = NULL, seed = NULL,
                          threads = NULL, cluster = NULL, progress = NULL) {
  check_dots_empty()
  fit_if_given(new_learner("auto_ensemble", "Automatic ensemble"))
}

#' @export
check_settings.copse_auto_ensemble_learner <- function(learner) {
  check_time_limit(learner$settings$time_limit)
  check_choice(
    learner$settings$metric, "metric",
    metric_names(function(one) is.null(one$wants)),
    optional = TRUE
  )
  if (!is.null(learner$settings$folds)) check_folds(learner$settings$folds)
}

#' @export
abilities.copse_auto_ensemble_learner <- function(learner) {
  new_abilities(scored_tasks, columns = TRUE, stops_early = TRUE)
}

#' @export
objective_of.copse_auto_ensemble_learner <- function(learner) {
  metric <- learner$settings$metric
  if (any(metric %in% c("log_loss", "mae"))) list(metric = metric)
}

#' @export
train.copse_auto_ensemble_learner <- function(learner, set, run) {
  limit <- learner$settings$time_limit
  # The rest is for blending.
  deadline <- (set$started %||% clock()) + 0.96 * limit
  metric <- learner$settings$metric %||%
    response_traits(set$response)$error_metric
  # The mean RMSE of several responses would follow the one in the largest
  # units.
  if (has_columns(set$response) && set$response$task == "regression") {
    metric <- learner$settings$metric %||% "r_squared"
  }
  chosen <- as_metrics(metric, set$response)
  entries <- portfolio(set, metric, !is.null(given_folds(learner)))
  if (unit_count(set) == 1) {
    learners <- lapply(entries[c("boost", "extra_trees")], `[[`, "learner")
    return(train(stacking(learners = learners), set, run))
  }
  set$folds <- stopping_folds(
    learner$settings["folds"], set, list(fold_rows = 20000, ten_fold_rows = 500)
  )
  fitted <- fit_portfolio(entries, set, deadline, run)
  scores <- lapply(fitted$candidates, `[[`, "scores")
  objective <- objective_of(learner)
  weights <- candidate_weights(fitted$candidates, objective, set)
  held_out <- if (set$hold_out) cross_fit_blend(
    fitted$candidates, objective, set
  )
  kept <- weights > 0
  model <- new_stack(
    learner, set, lapply(fitted$candidates[kept], `[[`, "model"), scores[kept],
    list(member_weights = weights[kept]), held_out, length(set$folds), run
  )
  if (!is.null(held_out)) scores <- c(list("(the blend)" = held_out), scores)
  model$leaderboard <- leaderboard(scores, weights, chosen, set)
  model$portfolio <- list(size = length(entries), in_time = fitted$in_time)
  class(model) <- c("copse_auto_ensemble", class(model))
  model
}

# The blend's held-out scores: for each fifth of the scored rows, with weights
# from the other four. NULL for one group, which cannot be cross-validated.
cross_fit_blend <- function(candidates, objective, set) {
  held_out <- candidates[[1]]$scores
  rows <- which(!is.na(held_out[, 1]))
  scored <- set_rows(set_columns(set, integer()), rows)
  if (unit_count(scored) == 1) {
    return(NULL)
  }
  for (fold in folds_that_fit(5, scored, set$seed)) {
    weights <- candidate_weights(candidates, objective, set, rows[fold$train])
    scores <- lapply(candidates, \(one) take_rows(one$scores, rows[fold$test]))
    held_out[rows[fold$test], ] <- Reduce(`+`, Map(`*`, scores, weights))
  }
  held_out
}

leaderboard <- function(scores, weights, metric, set) {
  values <- vapply(scores, function(one) {
    scored <- scored_rows(one, set$y, set$fit_weights, set$response)
    apply_metrics(metric, scored)
  }, 0)
  ranks <- order(if (higher_is_better(metric)) -values else values)
  columns <- list(names(scores), values, weights[names(scores)])
  names(columns) <- c("learner", names(metric), "weight")
  new_result(
    lapply(columns, function(column) unname(column[ranks])), "copse_members",
    measure = "Leaderboard on held-out rows, with the blend cross-validated"
  )
}

#' @export
validate_model.copse_auto_ensemble <- function(model) {
  NextMethod()
  check_parts(
    leaderboard = is_table_of(model$leaderboard, "weight", "learner"),
    portfolio = is_number(model$portfolio$size) &&
      rlang::is_bool(model$portfolio$in_time)
  )
}

#' @export
describe_structure.copse_auto_ensemble <- function(model) {
  folds <- model$fold_count
  c(
    Members = sprintf(
      "%s kept of %s fitted, judged on %s", format_count(member_count(model)),
      count_of(sum(!is.na(model$leaderboard$weight)), "learner"),
      if (folds == 1) "a held-out share" else count_of(folds, "fold")
    ),
    Time = if (model$portfolio$in_time) {
      "the portfolio was done within the limit"
    } else {
      sprintf(
        "the limit of %s s cut the portfolio of %s short",
        format(model$learner$settings$time_limit), model$portfolio$size
      )
    }
  )
}

#' @export
overview_table.copse_auto_ensemble <- function(model) model$leaderboard
