#' Stacking: learning how to combine models
#'
#' Stacking fits several models, the *members*, and learns how to combine their
#' predictions. Give the data and a named list of `learners`.
#'
#' Each member is first cross-validated, which gives an out-of-fold prediction
#' for every row. The final step is trained on these predictions, so it sees how
#' the members perform on new rows. The members are then refitted to all rows.
#'
#' The default final step is a *blend*, a weighted mean of the members:
#' \deqn{\hat{y} = \sum_j w_j \hat{y}_j}{prediction = sum(w[j] * prediction[j])}
#' The weights are at least 0, sum to 1, and minimize the squared error (for
#' classes, the Brier score) of the out-of-fold predictions. If all members were
#' given the same other `loss`, the weights minimize that loss. Duplicate
#' members share their weight.
#'
#' `print()`, `score(fit)` and `predict(fit)` use the stack's own held-out
#' predictions, which come from cross-validating the final step. A `final`
#' learner could exploit a leak: the members behind its training data have seen
#' the held-out fold. So with `final`, the members are cross-validated again
#' within each fold (nested cross-validation), which takes several times as
#' long. With folds in time order, the earliest rows have no held-out
#' predictions.
#'
#' With `members = k` below the number of members,
#' [predict()][predict.copse_model] and [learning_curve()] use the unweighted
#' mean of the first `k` members.
#'
#' @inheritParams cart
#' @inheritParams copse-learners
#' @param learners A named list of [learners][copse-learners].
#' @param final A learner that combines the members' predictions, or `NULL` for
#'   the blend. Its predictors are named after the members. A member `forest`
#'   gives `forest` in regression, and `forest_<class>` for each class in
#'   classification (only for the second class, if there are two).
#' @param folds A whole number, a column, a vector of labels, a list or an
#'   `rset`: see [copse-folds]. A number of folds is reduced if there are fewer
#'   rows or groups than folds.
#' @param passthrough `TRUE` or `FALSE`: whether `final` also gets the original
#'   predictors.
#' @return A model of class `copse_stacking` or, without data, a learner. The
#'   model's element `member_weights` holds the blend's weights, or its element
#'   `final` holds the fitted final learner. `print()` and `plot()` show each
#'   member's held-out score and weight.
#' @references Wolpert (1992). Stacked generalization.
#'   \doi{10.1016/S0893-6080(05)80023-1}
#' @examples
#' two <- list(linear = linear_model(), near = nearest_neighbors(k = 3))
#' stack <- stacking(Species ~ ., iris, learners = two, seed = 1)
#' stack
#' plot(stack)
#'
#' under_tree <- stacking(Species ~ ., iris,
#'   learners = two, final = cart(max_depth = 2), seed = 1
#' )
#' under_tree$final
#' @export
stacking <- function(formula = NULL, data = NULL, ..., x = NULL, y = NULL,
                     learners = NULL, final = NULL, folds = 5,
                     passthrough = FALSE, weights = NULL, class_weights = NULL,
                     groups = NULL, task = NULL, positive = NULL, seed = NULL,
                     threads = NULL, cluster = NULL, progress = NULL) {
  check_dots_empty()
  check_members_are_named(formula)
  learners <- as_named_learners(learners)
  fit_if_given(new_learner("stacking", "Stacking"))
}

#' @export
check_settings.copse_stacking_learner <- function(learner) {
  settings <- learner$settings
  as_named_learners(settings$learners)
  if (!is.null(settings$final)) check_is_learner(settings$final, "`final`")
  check_folds(settings$folds)
  check_flag(settings$passthrough, "passthrough")
  if (settings$passthrough && is.null(settings$final)) {
    stop_copse(
      "argument", "The default blend cannot use the original predictors.",
      "With `passthrough = TRUE`, give a learner as `final`."
    )
  }
}

#' @export
abilities.copse_stacking_learner <- function(learner) {
  new_abilities(scored_tasks, columns = TRUE, offset = TRUE)
}

#' @export
train.copse_stacking_learner <- function(learner, set, run) {
  settings <- learner$settings
  learners <- as_named_learners(settings$learners)
  settings$objective <- objective_of(learner)
  if (!set$hold_out && unit_count(set) == 1) {
    # Within a small fold nothing can be held out, so the members weigh alike.
    return(train(voting(learners = learners), set, run))
  }
  folds <- folds_that_fit(settings$folds, set, set$seed)
  nests <- set$hold_out && !is.null(settings$final)
  fits <- cumsum(c(0, length(folds), 1, nests * 4 * length(folds)))
  part <- function(i) run_part(run, fits[i] / fits[4], fits[i + 1] / fits[4])
  scores <- out_of_fold_scores(learners, folds, set, part(1))
  members <- train_members(learners, set, part(2))
  final <- train_final(settings, scores, set, "", run["threads"])
  held_out <- if (set$hold_out) {
    cross_fit_final(settings, learners, scores, folds, set, part(3))
  }
  new_stack(learner, set, members, scores, final, held_out, length(folds), run)
}

# `scores` are the members' held-out ones, and `held_out` the stack's or NULL.
new_stack <- function(learner, set, members, scores, final, held_out,
                      fold_count, run) {
  # The members are scored on the same rows as the stack.
  unscored <- is.na(held_out)
  if (!all(unscored)) scores <- lapply(scores, replace, unscored, NA)
  model <- new_ensemble(
    learner, set, members, "copse_stacking",
    member_weights = final$member_weights, final = final$final,
    fold_count = fold_count, member_table = score_members(scores, set)
  )
  if (is.null(held_out)) {
    return(model)
  }
  stages <- c(running_means(scores)[-length(scores)], list(held_out))
  curve <- vapply(stages, mean_loss, 0, set, set$response)
  with_held_out(model, set, "out-of-fold", held_out, run, unname(curve))
}

# For each learner, the scores of every row.
out_of_fold_scores <- function(learners, folds, set, run) {
  labels <- member_label(names(learners), seq_along(learners))
  by_fold <- train_on_folds(learners, labels, folds, set, run)
  lapply(stats::setNames(seq_along(learners), names(learners)), function(m) {
    gather_folds(by_fold[, m], folds, set)
  })
}

running_means <- function(scores) {
  Map(`/`, Reduce(`+`, scores, accumulate = TRUE), seq_along(scores))
}

score_members <- function(scores, set) {
  usual <- metrics_of(set$response)
  rare <- has_rare_class(set$y, set$weights, set$response)
  first <- if (rare) "auc" else names(usual)[1]
  shown <- usual[c(first, response_traits(set$response)$error_metric)]
  vapply(scores, function(one) {
    apply_metrics(shown, scored_rows(one, set$y, set$weights, set$response))
  }, numeric(2))
}

#' @export
predictor_of.copse_stacking <- function(model) {
  mean <- NextMethod()
  final <- if (!is.null(model$final)) predictor_of(read_nested(model$final))
  new_predictor("stack", model, count = mean$count, mean = mean, final = final)
}

#' @export
validate_model.copse_stacking <- function(model) {
  NextMethod()
  scores <- model$member_table
  check_parts(
    fold_count = is_number(model$fold_count),
    member_table = is.double(scores) &&
      all(dim(scores) == c(2, member_count(model))) &&
      sum(rownames(scores) %in% names(metrics_of(model$response))) == 2
  )
}

#' @export
impurity_shares.copse_stacking <- function(model, run) {
  if (is.null(model$final)) NextMethod()
}

#' @export
describe_structure.copse_stacking <- function(model) {
  final <- model$learner$settings$final
  c(
    Members = sprintf(
      "%s, on %s", format_count(member_count(model)),
      count_of(model$fold_count, "fold")
    ),
    Final = if (is.null(final)) "a weighted mean" else describe_learner(final)
  )
}
