#' Gradient boosting
#'
#' Starts from the best constant. Each round fits a small tree, or any other
#' learner, to what the loss still asks for, and adds it, scaled by the
#' `learning_rate`.
#'
#' With `rounds` given, this is one plain model on all rows, with nothing random
#' unless a setting asks for it; the defaults given below are for that. With
#' `rounds = NULL` it chooses what you left unset, to be as accurate as it can,
#' and prints what it chose.
#'
#' @section Losses:
#' | `loss` | For | Predicts | `type = "link"` |
#' |---|---|---|---|
#' | `"squared"` | Numbers (the default) | The mean | The same |
#' | `"absolute"` | Numbers with outliers | The median | The same |
#' | `"huber"` | Numbers with outliers | Between the two | The same |
#' | `"quantile"` | Numbers | `quantiles` | The same |
#' | `"poisson"` | Counts | The mean | Its logarithm |
#' | `"gamma"` | Positive amounts | The mean | Its logarithm |
#' | `"tweedie"` | Amounts with zeros | The mean | Its logarithm |
#' | `"logistic"` | Two classes (the default) | Probabilities | Log odds |
#' | `"exponential"` | Two classes, as AdaBoost | Probabilities | Log odds |
#' | `"softmax"` | More classes (the default) | Probabilities | Logits |
#'
#' A regression loss makes a 0/1 response a quantity. Huber's loss is squared up
#' to the 90% quantile of each round's absolute residuals, and is reported as
#' the absolute error. Several quantiles are sorted so that they never cross:
#' `predict(type = "quantile")` gives them, and `predict()` the median, which is
#' fitted beside them.
#'
#' `offset()` in the formula is added on the scale of the link, as in [glm()]:
#' `claims ~ age + offset(log(years))`, with `loss = "poisson"`.
#'
#' Your own loss is a `function(y, score)` that returns a list of the `gradient`
#' and the `hessian` with respect to each row's score, without weights. For two
#' classes `y` is 0 or 1 and the score is the log odds; otherwise the score is
#' the prediction. Early stopping integrates the derivatives to follow the loss.
#' The model does not keep the function, so on new data [learning_curve()] gives
#' the task's default loss.
#'
#' @section Early stopping:
#' Given `validation` or `folds`, or with `rounds = NULL`, boosting stops once
#' the held-out loss has not fallen for `patience` rounds, and keeps the rounds
#' up to the best. With `folds`, each fold has a model, all stop together, and
#' the result is their mean on the scale of the link. If the folds leave some
#' rows unlearnt, as [forward_folds()] do, the result is instead one model on
#' all rows. Rows held out by a `validation` share are never learnt. `groups`
#' are held out whole. The held-out score is slightly optimistic, since it chose
#' the round.
#'
#' @section What `rounds = NULL` chooses:
#' It tries up to 5,000 rounds. By default it stops on 10 folds up to 500 rows,
#' on 5 up to 20,000, and beyond that on a tenth of the rows, or 25,000 at most.
#' If those would have under 100 rows outside the commonest class, it keeps to
#' the 5 folds.
#'
#' No one shape of tree suits every table, so it boosts three: small trees with
#' the best cuts, small ones with random cuts, and larger ones with random cuts.
#' Their size and penalties grow with the rows, and any setting that you give
#' holds for all three. Each stops on its own. Their raw scores are then
#' averaged with the weights, in tenths, that have the least held-out loss. The
#' result is still one sum of trees, and its element `shapes` lists each one's
#' `weight`, `rounds` and `settings`. Where rows times columns times classes
#' times folds exceed 20 million, or with your own loss, there is one shape.
#'
#' A factor with many levels must also beat what its levels would gain by
#' chance, as in [random_forest()].
#'
#' @inheritParams cart
#' @inheritParams copse-learners
#' @param rounds A whole number up to 1,000,000, or `NULL`. With early stopping,
#'   it is the most rounds to try.
#' @param learning_rate A number above 0 and up to 10. The default is 0.1.
#' @param loss A string or a function: see below.
#' @param method A string. `"newton"` splits on the fall in the loss's
#'   second-order approximation. `"gradient"` is Friedman's algorithm, which
#'   fits the negative gradient by least squares. Both give each leaf its best
#'   value: for log losses one Newton step, times `(K - 1) / K` for `K > 2`
#'   classes. With a `learner`, `"gradient"` scales each member by such a step.
#' @param learner `NULL` for the built-in trees, or a [learner][copse-learners]
#'   for regression, to which the trees' settings do not apply.
#' @param max_depth,max_leaves Whole numbers or `Inf`. Trees grow best split
#'   first, by default to 31 leaves or, if `max_depth` is given, to that depth.
#' @param min_split,min_leaf Whole numbers: the fewest rows that a node needs to
#'   be split, and the fewest in a leaf. The default `min_leaf` is a twentieth
#'   of the rows, up to 20.
#' @param max_bins A whole number or `Inf`, as in [cart()]. The default is 255.
#' @param l1,l2 Numbers, at least 0. The loss, summed over rows of mean weight
#'   1, is penalized by `l1` times the leaves' absolute values and `l2 / 2`
#'   times their squares. The defaults are 0 and 1 (for `"gradient"`, 0). For
#'   the Poisson and Tweedie losses `l2` weighs as that much response, so lower
#'   it for tiny rates. For the absolute, Huber and quantile losses they only
#'   guide the splits.
#' @param min_gain A number, at least 0: how much a split must lower that sum.
#' @param mtry A whole number: how many columns each node draws at random and
#'   searches. The default is all.
#' @param random_cuts `TRUE` or `FALSE` (the default): whether each column
#'   offers one cut, at a random row or between random sets of levels, and not
#'   its best. That needs more rounds, and gives smoother fits.
#' @param sample_fraction,feature_fraction Numbers above 0 and up to 1: the
#'   share of the rows (or `groups`) and of the columns that each round draws.
#' @param monotone A numeric vector named by predictor: 1 if the prediction (or
#'   the second class's probability) may only rise with it, -1 if only fall.
#' @param interactions A list of character vectors. Predictors may interact only
#'   within one of them, so `list()` gives an additive model.
#' @param validation The rows to stop on: a number between 0 and 1 for a share
#'   of the data, a data frame with the response, or `list(x = , y = )`.
#' @param folds In place of `validation`, a whole number, a vector of labels, a
#'   list or an `rset`: see [copse-folds].
#' @param patience A whole number, by default 50.
#' @param quantiles A numeric vector of shares between 0 and 1, for the quantile
#'   loss, which it implies. The default is 0.5.
#' @param power A number between 1 and 2, for the Tweedie loss: the variance
#'   grows as this power of the mean. The default is 1.5.
#' @param checkpoint,checkpoint_every For [shards()]: a string that names a file
#'   to save progress in and to resume from, and a whole number of rounds
#'   between saves, by default 25.
#' @return A model of class `copse_gradient_boost` or, without data, a learner.
#'   Each of its [members()] is the starting constant plus one round.
#' @references Friedman (2001). Greedy function approximation: a gradient
#'   boosting machine. \doi{10.1214/aos/1013203451}
#' @seealso [add_members()] to continue a fit.
#' @examples
#' fit <- gradient_boost(Species ~ ., iris, seed = 1)
#' fit
#' plot(fit)
#'
#' bands <- gradient_boost(mpg ~ wt + hp, mtcars,
#'   rounds = 50, quantiles = c(0.1, 0.5, 0.9), monotone = c(wt = -1)
#' )
#' predict(bands, head(mtcars), type = "quantile")
#'
#' squared <- function(y, score) list(gradient = score - y, hessian = 1)
#' gradient_boost(mpg ~ ., mtcars, rounds = 20, loss = squared)
#' @export
gradient_boost <- function(formula = NULL, data = NULL, ..., x = NULL, y = NULL,
                           rounds = NULL, learning_rate = NULL, loss = NULL,
                           method = "newton", learner = NULL, max_depth = NULL,
                           max_leaves = NULL, min_split = NULL, min_leaf = NULL,
                           max_bins = NULL, l1 = NULL, l2 = NULL,
                           min_gain = NULL, mtry = NULL, random_cuts = NULL,
                           sample_fraction = NULL, feature_fraction = NULL,
                           monotone = NULL, interactions = NULL,
                           validation = NULL, folds = NULL, patience = NULL,
                           quantiles = NULL, power = NULL, checkpoint = NULL,
                           checkpoint_every = NULL, weights = NULL,
                           class_weights = NULL, groups = NULL, task = NULL,
                           seed = NULL, threads = NULL, cluster = NULL,
                           progress = NULL) {
  check_dots_empty()
  fit_if_given(new_learner("gradient_boost", "Gradient boosting"))
}

#' @export
check_settings.copse_gradient_boost_learner <- function(learner) {
  settings <- learner$settings
  check_count(settings$rounds, "rounds", max = max_members, optional = TRUE)
  check_learning_rate(settings$learning_rate, optional = TRUE)
  check_choice(settings$method, "method", c("newton", "gradient"))
  check_share(settings$sample_fraction, "sample_fraction")
  check_share(settings$feature_fraction, "feature_fraction")
  check_loss_settings(settings)
  check_boosted_tree_settings(settings)
  check_stopping_settings(settings)
  check_checkpoint_settings(settings)
}

#' @export
abilities.copse_gradient_boost_learner <- function(learner) {
  new_abilities(
    unique(vapply(losses, `[[`, "", "task")),
    offset = TRUE, size = "rounds", stops_early = stops_early(learner$settings),
    sequential = TRUE, run_settings = c("checkpoint", "checkpoint_every"),
    not_kept = list(loss = NULL, validation = 0.5)
  )
}

# Its `learner` fits numbers whatever the task, and so has no say in it. Nor
# does a loss for classes, which would make a class of every distinct number.
#' @export
implied_task.copse_gradient_boost_learner <- function(learner) {
  tasks <- lapply(losses[named_loss(learner$settings)], `[[`, "task")
  unname(unlist(setdiff(tasks, "classification")))
}

#' @export
training_job.copse_gradient_boost_learner <- function(learner, set, run) {
  if (!calls_back(learner$settings)) boosting_job(learner, set, run)
}

#' @export
train.copse_gradient_boost_learner <- function(learner, set, run) {
  run_job(boosting_job(learner, set, run), run)
}

calls_back <- function(settings) {
  is.function(settings$loss) || !is.null(settings$learner)
}
