#' Voting among several models
#'
#' Combines different models by a weighted vote or, in regression, a weighted
#' mean. Give the data and a named list of `learners`, and each learner is
#' fitted to the data. To learn the weights from the data, use [stacking()].
#'
#' To combine models that are already fitted, pass them as `learners` and give
#' no data. The result is a fitted model. The models may have been trained on
#' different rows and columns, but must predict the same response.
#'
#' @inheritParams bagging
#' @inheritParams copse-learners
#' @param learners A named list of [learners][copse-learners], or of fitted
#'   models.
#' @param member_weights A numeric vector with a weight of at least 0 for each
#'   member, in order or by name. The default is equal weights.
#' @return A model of class `copse_voting` or, given learners and no data, a
#'   learner. The model has no held-out predictions, so estimate its performance
#'   with [cross_validate()].
#' @examples
#' three <- list(
#'   tree = cart(max_depth = 3), linear = linear_model(),
#'   near = nearest_neighbors()
#' )
#' voting(Species ~ ., iris, learners = three, vote = "hard")
#'
#' fitted <- list(
#'   weight = linear_model(mpg ~ wt, mtcars),
#'   engine = cart(mpg ~ hp + cyl, mtcars, max_depth = 2)
#' )
#' predict(voting(learners = fitted, member_weights = c(2, 1)), head(mtcars))
#' @export
voting <- function(formula = NULL, data = NULL, ..., x = NULL, y = NULL,
                   learners = NULL, vote = "soft", member_weights = NULL,
                   weights = NULL, class_weights = NULL, groups = NULL,
                   task = NULL, positive = NULL, seed = NULL, threads = NULL,
                   cluster = NULL, progress = NULL) {
  check_dots_empty()
  given <- given_in(environment())
  check_members_are_named(formula)
  learners <- as_named_learners(learners, fitted = TRUE)
  fitted <- Filter(Negate(is_learner), learners)
  if (length(fitted) > 0) {
    check_only_fitted(learners, given, list(class_weights, task))
    learners <- lapply(fitted, `[[`, "learner")
  }
  learner <- new_learner("voting", "Voting")
  if (length(fitted) > 0) {
    return(join_fitted(learner, fitted))
  }
  fit_if_given(learner, given)
}

#' @export
check_settings.copse_voting_learner <- function(learner) {
  check_vote(learner$settings$vote)
  voting_weights(learner$settings)
}

#' @export
abilities.copse_voting_learner <- function(learner) {
  new_abilities(
    all_tasks,
    columns = learner$settings$vote == "soft", offset = TRUE
  )
}

# Checked, in the members' order, and summing to 1.
voting_weights <- function(settings) {
  names <- names(as_named_learners(settings$learners))
  weights <- settings$member_weights %||% rep(1, length(names))
  valid <- is.numeric(weights) && length(weights) == length(names) &&
    all(is.finite(weights) & weights >= 0) && any(weights > 0) &&
    (is.null(names(weights)) || setequal(names(weights), names))
  if (!valid) {
    stop_argument(
      "member_weights", "a number of at least 0 for each member, not all 0",
      weights, sprintf("The members are %s.", enumerate(quote_name(names)))
    )
  }
  if (!is.null(names(weights))) weights <- weights[names]
  unname(weights / sum(weights))
}

#' @export
train.copse_voting_learner <- function(learner, set, run) {
  learners <- as_named_learners(learner$settings$learners)
  new_ensemble(
    learner, set, train_members(learners, set, run), "copse_voting",
    member_weights = voting_weights(learner$settings)
  )
}

#' @export
describe_structure.copse_voting <- function(model) {
  c(Members = paste0(format_count(member_count(model)), describe_vote(model)))
}

# A vote of fitted models has no digest, so it asks each of its members.
#' @export
learnt_from.copse_voting <- function(model, table, hashes, run) {
  if (!is.null(model$digest)) {
    return(NextMethod())
  }
  any(vapply(seq_len(member_count(model)), function(i) {
    own <- table_columns(table, member_columns(model, i))
    learnt_from(member(model, i), own, fingerprints(own, run), run)
  }, NA))
}
