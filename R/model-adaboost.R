#' AdaBoost
#'
#' Fits a learner again and again, each time giving more weight to the rows that
#' the last member got wrong, and lets the members vote by how well they did.
#'
#' @section The algorithms:
#' Rows start at their case weights, scaled to sum to 1. A member's `error` is
#' the weighted share of rows that it misclassifies, and `K` counts the classes.
#'
#' * **`"samme"`** gives the member a vote of `alpha = learning_rate *
#'   (log((1 - error) / error) + log(K - 1))`, and multiplies the weights of the
#'   rows that it missed by `exp(alpha)`. With two classes this is Freund and
#'   Schapire's AdaBoost.
#' * **`"m1"`** is the same without `log(K - 1)`. It needs errors below 1/2,
#'   which weak members seldom reach on many classes.
#' * **`"real"`** (SAMME.R) adds up `learning_rate` times the logarithms of the
#'   members' probabilities, which count as at least 1e-15.
#' * **`"r2"`**, for regression, takes as a row's miss its absolute error over
#'   the largest, and predicts the members' median, weighted by `alpha`.
#'
#' The probabilities are the softmax of each class's sum, so the class with the
#' largest sum is the most probable. After many rounds they are overconfident.
#'
#' A perfect member outvotes the others, and ends the loop. One whose error is
#' `1 - 1 / K` or more (1/2 for `"m1"` and `"r2"`) ends it too, but is left out;
#' if that is the first, it is an error, except that `"r2"` keeps it alone. The
#' model prints why it stopped, and [learning_curve()] has each round's `error`
#' and `alpha`.
#'
#' @inheritParams cart
#' @inheritParams copse-learners
#' @param learner A [learner][copse-learners]: what to fit in each round. One
#'   that takes no weights gets a weighted resample.
#' @param rounds A whole number up to 1,000,000: the most members to fit.
#' @param learning_rate A number above 0 and up to 10, which scales every vote.
#' @param algorithm A string: `"samme"`, the default for classes, `"m1"` or
#'   `"real"`; or `"r2"`, for regression.
#' @return A model of class `copse_adaboost` or, without data, a learner. The
#'   model's element `stopped` is `"rounds"`, `"perfect"` or `"chance"`.
#' @references Freund and Schapire (1997). A decision-theoretic generalization
#'   of on-line learning and an application to boosting.
#'   \doi{10.1006/jcss.1997.1504}
#'
#'   Zhu, Zou, Rosset and Hastie (2009). Multi-class AdaBoost.
#'   \doi{10.4310/SII.2009.v2.n3.a8}
#'
#'   Drucker (1997). Improving regressors using boosting techniques.
#'   *Proceedings of the 14th International Conference on Machine Learning*.
#' @examples
#' fit <- adaboost(Species ~ ., iris, rounds = 20)
#' fit
#' head(learning_curve(fit))
#' plot(fit)
#'
#' adaboost(mpg ~ ., mtcars, learner = cart(max_depth = 3))
#' @export
adaboost <- function(formula = NULL, data = NULL, ..., x = NULL, y = NULL,
                     learner = cart(max_depth = 1), rounds = 50,
                     learning_rate = 1, algorithm = NULL, weights = NULL,
                     class_weights = NULL, groups = NULL, task = NULL,
                     positive = NULL, seed = NULL, threads = NULL,
                     cluster = NULL, progress = NULL) {
  check_dots_empty()
  fit_if_given(new_learner("adaboost", "AdaBoost"))
}

algorithms <- list(classification = c("samme", "m1", "real"), regression = "r2")

#' @export
check_settings.copse_adaboost_learner <- function(learner) {
  settings <- learner$settings
  check_is_learner(settings$learner, "`learner`")
  check_count(settings$rounds, "rounds", max = max_members)
  check_learning_rate(settings$learning_rate)
  check_choice(
    settings$algorithm, "algorithm", unlist(algorithms),
    optional = TRUE
  )
}

#' @export
abilities.copse_adaboost_learner <- function(learner) {
  new_abilities(names(algorithms), size = "rounds", sequential = TRUE)
}

#' @export
implied_task.copse_adaboost_learner <- function(learner) {
  regresses <- identical(learner$settings$algorithm, "r2")
  if (regresses) "regression" else NextMethod()
}

#' @export
training_job.copse_adaboost_learner <- function(learner, set, run) {
  tree <- learner$settings$learner
  if (!abilities(tree)$core_tree) {
    return(NULL)
  }
  label <- "The boosted tree"
  own <- with_error_context(label, member_set(set, tree, set$seed))
  config <- with_error_context(label, tree_config(tree$settings, own))
  job <- adaboost_job(learner, set, "copse_trees", function(result) {
    list(trees = result$trees, config = config)
  })
  c(job, list(settings = config, seed = own$seed))
}

#' @export
train.copse_adaboost_learner <- function(learner, set, run) {
  members <- list()
  job <- adaboost_job(learner, set, "copse_ensemble", function(result) {
    list(members = members[seq_along(result$alphas)])
  })
  job$fit_member <- function(weights) {
    round <- length(members) + 1
    members[[round]] <<- train_round(
      learner$settings$learner, reweighted_set(set, weights), round, round, run
    )
    predict_scores(members[[round]], set$table, run["threads"])
  }
  run_job(job, run)
}

# `parts_of(result)` returns the members as a model of class `class` has them.
adaboost_job <- function(learner, set, class, parts_of) {
  settings <- learner$settings
  algorithm <- choose_by_task(
    settings$algorithm, "algorithm", algorithms[[set$response$task]],
    set$response
  )
  finish <- function(result, run) {
    stopped <- c("rounds", "perfect", "chance")[result$ending]
    if (result$alphas[1] == 0) check_nothing_to_learn(result, set, run)
    parts <- list(
      member_weights = result$alphas,
      present = present_classes(set$y, set$response),
      algorithm = algorithm, errors = result$errors, stopped = stopped,
      last_error = result$last_error
    )
    classes <- c("copse_adaboost", "copse_boosted", class)
    model <- new_model(learner, set, c(parts_of(result), parts), classes)
    # "r2" has no curve, as each round would need every row's median anew.
    loss <- if (algorithm == "r2") result$errors * NA else result$curve
    with_curve(model, loss, "on the training rows")
  }
  list(
    kind = "adaboost", table = set$table, algorithm = algorithm,
    response = c(
      core_response(set$y, set$fit_weights, set$response),
      list(case_weights = set$weights)
    ),
    learning_rate = settings$learning_rate, rounds = settings$rounds,
    finish = finish
  )
}

# A first member no better than chance is an error, unless all rows have the
# same predictors.
check_nothing_to_learn <- function(result, set, run) {
  hashes <- fingerprints(set$table, run["threads"])
  if (any(hashes != hashes[1])) {
    stop_copse(
      "weak_learner",
      sprintf(
        "The first member's error is %.3f, which is too high to boost.",
        result$last_error
      ),
      "Give a stronger `learner`, such as `cart(max_depth = 3)`.",
      if (length(set$response$classes) > 2) {
        "\"m1\" needs errors below 1/2; \"samme\" only needs to beat chance."
      }
    )
  }
}
