#' AdaBoost
#'
#' Fits a weak learner round after round. Each round gives more weight to the
#' rows that the last member got wrong. The members then vote, and a more
#' accurate member has a larger vote.
#'
#' @section The algorithms:
#' Rows start with equal weights, or with their case weights. A member's `error`
#' \eqn{e} is the weighted share of the rows that it misclassifies. There are
#' \eqn{K} classes, and \eqn{\nu}{nu} is the `learning_rate`.
#'
#' * **`"samme"`** gives the member a vote of
#'   \deqn{\alpha = \nu \left(\log\frac{1 - e}{e} + \log(K - 1)\right)}{
#'   alpha = nu * (log((1 - e) / e) + log(K - 1))}
#'   and multiplies the weight of each misclassified row by
#'   \eqn{\exp(\alpha)}{exp(alpha)}. With two classes this is Freund and
#'   Schapire's AdaBoost. Texts that code the classes as -1 and 1 halve
#'   \eqn{\alpha}{alpha}, which gives the same weights and predicted classes.
#' * **`"m1"`** is the same without \eqn{\log(K - 1)}{log(K - 1)}. It needs
#'   errors below 1/2, which weak members seldom reach with many classes.
#' * **`"real"`** (SAMME.R) adds up \eqn{\nu}{nu} times the logarithms of the
#'   members' class probabilities, which count as at least 1e-15.
#' * **`"r2"`** is for regression. A row's loss \eqn{l} is its absolute residual
#'   divided by the largest one, and \eqn{e} is the weighted mean of those. The
#'   vote \eqn{\alpha}{alpha} is as for `"m1"`, and each row's weight is
#'   multiplied by \eqn{\exp(-\alpha (1 - l))}{exp(-alpha * (1 - l))}. The model
#'   predicts the median of its members, weighted by their votes.
#'
#' Class probabilities are the softmax of the classes' total votes. After many
#' rounds they are overconfident: see [calibrate_probabilities()].
#'
#' @section When it stops:
#' Boosting ends before `rounds` in two cases, and the model prints which.
#'
#' * A member makes no error. It then outvotes all the others.
#' * A member is too weak: its error is at least \eqn{1 - 1/K}, or 1/2 for
#'   `"m1"` and `"r2"`. That member is left out. If the very first member is too
#'   weak, a classifier cannot be fitted, and a regression keeps that one
#'   member.
#'
#' [learning_curve()] gives each round's `error` and `alpha`, and
#' [row_weights()] draws the rounds.
#'
#' @inheritParams cart
#' @inheritParams copse-learners
#' @param learner A [learner][copse-learners]: what to fit in each round. The
#'   default is a stump, `cart(max_depth = 1)`, for classes, and
#'   `cart(max_depth = 4)` for regression. A learner that takes no weights gets
#'   a weighted resample.
#' @param rounds A whole number up to 1,000,000: the most members to fit.
#' @param learning_rate A number above 0 and up to 10, which scales every vote.
#' @param algorithm A string: `"samme"`, the default for classes, `"m1"` or
#'   `"real"`; or `"r2"`, for regression.
#' @param stop_weak `TRUE` or `FALSE`. With `FALSE`, `"m1"` and `"samme"` go on
#'   past a member that is too weak, which gets a negative `alpha`. That shows
#'   the plateau of `"m1"` on many classes, as in Zhu et al.'s first figure. It
#'   is for teaching: such a model can be worse than its first member.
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
#' plot(adaboost(mag ~ ., quakes))
#' @export
adaboost <- function(formula = NULL, data = NULL, ..., x = NULL, y = NULL,
                     learner = NULL, rounds = 50, learning_rate = 1,
                     algorithm = NULL, stop_weak = TRUE, weights = NULL,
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
  check_is_learner(settings$learner %||% cart(), "`learner`")
  check_flag(settings$stop_weak, "stop_weak")
  check_count(settings$rounds, "rounds", max = max_members)
  check_learning_rate(settings$learning_rate)
  check_choice(
    settings$algorithm, "algorithm", unlist(algorithms),
    optional = TRUE
  )
}

#' @export
abilities.copse_adaboost_learner <- function(learner) {
  new_abilities(
    names(algorithms),
    size = "rounds", sequential = TRUE, formerly = list(stop_weak = TRUE),
    usual_learner = usual_weak_learner
  )
}

# Its depth is marked, so that it can follow the task even after a search has
# changed the tree's other settings.
usual_weak_learner <- function() {
  tree <- cart()
  tree$settings$max_depth <- structure(1, usual = TRUE)
  tree
}

# A stump's errors on numbers soon pass 1/2, which ends the boosting.
with_weak_learner <- function(learner, set) {
  weak <- learner$settings$learner %||% usual_weak_learner()
  if (isTRUE(attr(weak$settings[["max_depth"]], "usual"))) {
    weak$settings$max_depth <- if (set$response$task == "regression") 4 else 1
  }
  learner$settings$learner <- weak
  learner
}

#' @export
implied_task.copse_adaboost_learner <- function(learner) {
  regresses <- identical(learner$settings$algorithm, "r2")
  if (regresses) "regression" else NextMethod()
}

#' @export
training_job.copse_adaboost_learner <- function(learner, set, run) {
  learner <- with_weak_learner(learner, set)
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
  if (!settings$stop_weak && !algorithm %in% c("m1", "samme")) {
    stop_copse("argument", "`stop_weak = FALSE` is for \"m1\" and \"samme\".")
  }
  finish <- function(result, run) {
    stopped <- c("rounds", "perfect", "chance")[result$ending]
    if (result$alphas[1] == 0 && stopped == "chance") {
      check_nothing_to_learn(result, algorithm, set, run)
    }
    parts <- list(
      member_weights = result$alphas,
      present = present_classes(set$y, set$response),
      algorithm = algorithm, errors = result$errors, stopped = stopped,
      last_error = result$last_error
    )
    classes <- c("copse_adaboost", "copse_boosted", class)
    model <- new_model(learner, set, c(parts_of(result), parts), classes)
    if (algorithm == "r2") {
      return(with_median_curve(model, set, run["threads"]))
    }
    with_curve(model, result$curve, "on the training rows")
  }
  list(
    kind = "adaboost", table = set$table, algorithm = algorithm,
    response = c(
      core_response(set$y, set$fit_weights, set$response),
      list(case_weights = set$weights)
    ),
    learning_rate = settings$learning_rate, rounds = settings$rounds,
    stop_weak = settings$stop_weak, finish = finish
  )
}

# Each round needs every row's median anew, so this takes a sample of the rows.
# Very long models, and members of other models, go without.
with_median_curve <- function(model, set, run) {
  rows <- sampled_rows(set$table$rows, NULL, 2000)
  loss <- model$errors * NA
  if (length(loss) <= 1000 && !is.null(set$signature)) {
    part <- slice_set(set[c("table", "y", "weights")], rows)
    loss <- loss_by_member(model, part, run)
  }
  sampled <- if (length(rows) < set$table$rows) {
    paste(format_count(length(rows)), "of")
  }
  with_curve(
    model, loss, paste(c("on", sampled, "the training rows"), collapse = " ")
  )
}

# A first member no better than chance is an error, unless all rows have the
# same predictors.
check_nothing_to_learn <- function(result, algorithm, set, run) {
  hashes <- fingerprints(set$table, run["threads"])
  if (any(hashes != hashes[1])) {
    stop_copse(
      "weak_learner",
      sprintf(
        "The first member's error is %.3f, which is too high to boost.",
        result$last_error
      ),
      "Give a stronger `learner`, such as a deeper `cart()`.",
      if (algorithm == "m1" && length(set$response$classes) > 2) {
        c(
          "\"m1\" needs errors below 1/2, unless `stop_weak = FALSE`.",
          "\"samme\" only needs to beat chance."
        )
      }
    )
  }
}
