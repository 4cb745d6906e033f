#' Continue a forest or a booster
#'
#' Adds `n` trees, bags or rounds to a fitted model. Unless the model used early
#' stopping, the result is the same as fitting the larger model from the start
#' with the same seed.
#'
#' Forests, bagged trees and [gradient_boost()] with its built-in trees keep
#' their members and fit only the new ones. Other models are refitted.
#'
#' A booster that stopped early continues from its best round, on all rows, with
#' the tree shape that has the largest weight. It therefore loses its held-out
#' predictions. A booster with a custom `loss` cannot be continued, because the
#' model does not store the function.
#'
#' @inheritParams score
#' @inheritParams cart
#' @param object A model from [random_forest()], [extra_trees()], [bagging()],
#'   [adaboost()] or [gradient_boost()].
#' @param data The data that the model was fitted to, in the same order.
#' @param n A whole number: how many members to add.
#' @param weights,groups The same as in the original fit. If you named a column
#'   then, you need not name it again.
#' @return The model with the added members.
#' @examples
#' fit <- gradient_boost(mpg ~ ., mtcars, rounds = 10)
#' add_members(fit, mtcars, 20)
#' @export
add_members <- function(object, data, n, ..., y = NULL, weights = NULL,
                        groups = NULL, threads = NULL, progress = NULL) {
  check_dots_empty()
  object <- read_model(object)
  check_not_slim(object, "adding members")
  learner <- object$learner
  size <- abilities(learner)$size
  if (length(size) == 0 || is.null(object$signature)) {
    stop_copse(
      "argument", "This model cannot take more members.",
      "Forests, bagging and boosters can, unless nested, merged or from shards."
    )
  }
  if (missing(data) || missing(n)) {
    stop_copse("argument", "Give the training `data`, and then `n`.")
  }
  check_count(n, "n", max = max_members - member_count(object))
  run <- new_run(threads)
  set <- rebuild_set(object, data, y, enquo(weights), enquo(groups), run)
  learner$settings[[size]] <- member_count(object) + as.double(n)
  run <- with_progress(run, progress, learner$title)
  continue_model(object, learner, set, run)
}

# Returns what training `learner`, which has more members, on `set` would.
continue_model <- function(model, learner, set, run) UseMethod("continue_model")

#' @export
continue_model.copse_model <- function(model, learner, set, run) {
  check_can_be_refitted(learner)
  train_model(learner, set, run)
}

# The training set of a model, from the same data again.
rebuild_set <- function(model, data, y, weights, groups, run) {
  rows <- read_rows(model, data, y, weights, run, "data", groups)
  if (is.null(rows$y)) stop_no_response(model$response)
  set <- new_training_set(
    rows$table, rows$y, model$schema, model$response,
    normalize_weights(rows$weights), encode_groups(rows$groups),
    origin = model$origin
  )
  set$fold_labels <-
    read_fold_columns(folds_within(model$learner), as_table(data, "data"))
  set <- as_user_set(set, model$learner$settings$class_weights, model$seed, run)
  if (!identical(set$signature, model$signature)) {
    stop_copse(
      "argument", "`data` is not what the model was fitted to.",
      "Give the same rows in the same order, with any `weights` and `groups`."
    )
  }
  set
}
