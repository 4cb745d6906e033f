#' The best model in the time allowed
#'
#' Fits one learner after another from a varied portfolio, most promising first,
#' and blends them as [stacking()] does. It prints a leaderboard.
#'
#' The portfolio has [gradient_boost()] at its defaults and in other shapes,
#' [random_forest()], [extra_trees()], [linear_model()] and
#' [nearest_neighbors()]. The last two are left out of tables that are too large
#' for them, or that they refuse. All are judged on the same rows: 10 folds up
#' to 500 rows, 5 up to 20,000, and beyond that a held-out tenth. The boosters
#' also stop on those rows, so the scores are slightly optimistic.
#' The blend is scored on each fifth of those rows with weights from the other
#' four, so it may rank below a learner that was lucky. Learners with no weight
#' in the blend are not kept.
#'
#' @section Time:
#' When time runs out, a booster keeps its best round so far and any other
#' learner is dropped. The result then depends on the machine's speed. If the
#' portfolio is done sooner, the call returns sooner and the `seed` fixes the
#' result. The model prints which happened. It overruns a limit that is too
#' short to read the data and boost one round.
#'
#' @inheritParams cart
#' @inheritParams copse-learners
#' @param time_limit A positive number of seconds, or `Inf`.
#' @param metric A string that names a [metric][copse-metrics] other than
#'   `"pinball"` and `"deviance"`, by which the leaderboard is ranked, with any
#'   `class_weights` counted as the blend counts them. The default is `"brier"`
#'   or `"rmse"`. The blend minimizes `"log_loss"` or `"mae"` if that is the
#'   metric. For the others it minimizes the Brier score or squared error, which
#'   is steadier than counts and ranks are. For `"f1"` and
#'   `"balanced_accuracy"`, go on to [set_threshold()].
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
                          time_limit = 60, metric = NULL, weights = NULL,
                          class_weights = NULL, groups = NULL, task = NULL,
                          positive = NULL, seed = NULL, threads = NULL,
                          cluster = NULL, progress = NULL) {
  check_dots_empty()
  fit_if_given(new_learner("auto_ensemble", "Automatic ensemble"))
}

#' @export
check_settings.copse_auto_ensemble_learner <- function(learner) {
  limit <- learner$settings$time_limit
  if (!is_number(limit) || limit <= 0) {
    stop_argument("time_limit", "a positive number of seconds", limit)
  }
  check_choice(
    learner$settings$metric, "metric", names_in_trait("metrics"),
    optional = TRUE
  )
}

#' @export
objective_of.copse_auto_ensemble_learner <- function(learner) {
  metric <- learner$settings$metric
  if (any(metric %in% names(blends))) list(metric = metric)
}

#' @export
train.copse_auto_ensemble_learner <- function(learner, set, run) {
  limit <- learner$settings$time_limit
  # The rest is for blending.
  deadline <- (set$started %||% clock()) + 0.96 * limit
  metric <- learner$settings$metric %||%
    response_traits(set$response)$error_metric
  chosen <- as_metrics(metric, set$response)
  learners <- portfolio(set, metric)
  if (unit_count(set) == 1) {
    return(train(stacking(learners = learners[1:2]), set, run))
  }
  set$folds <- stopping_folds(
    list(), set, list(fold_rows = 20000, ten_fold_rows = 500)
  )
  fitted <- fit_portfolio(learners, set, deadline, run)
  scores <- lapply(fitted$candidates, `[[`, "scores")
  blend <- blend_candidates(scores, objective_of(learner), set, run["threads"])
  weights <- blend$weights
  held_out <- blend$held_out
  kept <- weights > 0
  model <- new_stack(
    learner, set, lapply(fitted$candidates[kept], `[[`, "model"), scores[kept],
    list(member_weights = weights[kept]), held_out, length(set$folds), run
  )
  if (!is.null(held_out)) scores <- c(list("(the blend)" = held_out), scores)
  model$leaderboard <- leaderboard(scores, weights, chosen, set)
  model$portfolio <- list(size = length(learners), in_time = fitted$in_time)
  class(model) <- c("copse_auto_ensemble", class(model))
  model
}

# Returns the `weights` and, if they are wanted, the blend's `held_out` scores.
blend_candidates <- function(scores, objective, set, run) {
  settings <- list(passthrough = FALSE, objective = objective)
  held_out <- scores[[1]]
  rows <- which(!is.na(held_out[, 1]))
  scores <- lapply(scores, take_rows, rows)
  set <- set_rows(set_columns(set, integer()), rows)
  # One group cannot be cross-validated.
  if (set$hold_out && unit_count(set) > 1) {
    folds <- folds_that_fit(5, set, set$seed)
    held_out[rows, ] <- cross_fit_final(settings, NULL, scores, folds, set, run)
  } else {
    held_out <- NULL
  }
  weights <- train_final(settings, scores, set, "", run)$member_weights
  list(weights = weights, held_out = held_out)
}

leaderboard <- function(scores, weights, metric, set) {
  values <- vapply(scores, function(one) {
    scored <- scored_rows(one, set$y, set$fit_weights, set$response)
    apply_metrics(metric, scored)
  }, 0)
  ranks <- order(if (higher_is_better(names(metric))) -values else values)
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
