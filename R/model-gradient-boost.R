#' Gradient boosting
#'
#' Starts from the best constant. Each round fits a small tree, or any other
#' learner, to what the loss still asks for, and adds it, scaled by the
#' `learning_rate`.
#'
#' With `rounds` given, this is one plain model on all rows, with nothing random
#' unless a setting asks for it. The defaults that the arguments name are for
#' that. With `rounds = NULL` it chooses all that you left unset, to be as
#' accurate as it can, and prints what it chose.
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
#' | `"cox"` | [Survival][copse-survival] (the default) | Curves | Log hazard |
#' | `"aft"` | Survival, by accelerated failure | Curves | Log median time |
#' | `"rank"` | [Ranking][copse-responses] | A score | The same |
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
#' classes `y` is 1 for the `positive` one and else 0, and the score is the log
#' odds. Otherwise the score is the prediction, or its `link`. Early stopping
#' integrates the derivatives to follow the loss. The model does not keep the
#' function, so [learning_curve()] on new data, [importance()] and
#' [grid_search()] go by the task's usual loss.
#'
#' @section Early stopping:
#' Given `validation` or `folds`, or with `rounds = NULL`, boosting stops once
#' the held-out loss has not fallen for `patience` rounds, and keeps the rounds
#' up to the best. With `folds`, each fold has a model, all stop together, and
#' the result is their mean on the scale of the link. If the folds leave some
#' rows unlearnt, as [forward_folds()] do, the result is instead one model on
#' all rows. Rows that you hold out by `validation` are never learnt. `groups`
#' are held out whole. The held-out score is slightly optimistic, since it chose
#' the round.
#'
#' @section What `rounds = NULL` chooses:
#' `effort` says how much time to spend. Any other setting that you give holds.
#'
#' | `effort` | Time, roughly | Shapes of tree | Stops on folds up to |
#' |---|---|---|---|
#' | `"quick"` | 1 | 1 | 2,000 rows |
#' | `"normal"` | 3 | 2 | 10,000 rows |
#' | `"thorough"` | 15 | 3 | 50,000 rows |
#'
#' **Rounds.** It tries up to 5,000, and stops once they gain next to nothing.
#' There are 5 folds, or 10 for the smallest tables. A table too long for folds
#' holds out a tenth of its rows, or 25,000 at most, unless that would have
#' under 100 outside the commonest class. A second model then learns from all
#' the rows for as many rounds, and the result is the mean of the two.
#' `"thorough"` joins such a model to its folds as well.
#'
#' **Shapes.** No one shape of tree suits every table. It boosts large trees,
#' small ones, and ones with random cuts, whose sizes grow with the rows, and
#' drops a shape that falls behind. Their raw scores are then averaged with the
#' weights, in tenths, that have the least held-out loss. The result is still
#' one sum of trees, and its element `shapes` lists each one's `weight`,
#' `rounds` and `settings`; `summary()` shows the heaviest one's. There is one
#' shape with your own loss or on [shards()], and one fewer with more than ten
#' classes. Beside this function's arguments, a shape has:
#' * `gradient_share`: at most about this share of the rows chooses a tree's
#'   splits, drawn by the size of their gradients. All give its leaves' values.
#' * `random_rounds`: for so many rounds at first, the cuts are random.
#' * `vector_leaves`: whether one tree serves all the classes, with a value for
#'   each in a leaf. It does whenever they are more than two, and for several
#'   responses.
#' * `large_factors`: whether it splits on factors of more than 255 levels. If
#'   those have features, only one further shape does, and none if `"quick"`.
#'
#' **Features.** Except on [shards()], trees may also split on these:
#' * For a date or a time: the hour, the weekday (1 is Monday), the day of the
#'   month and the day of the year, if the data span one and a half of that
#'   cycle. Times are read in the time zone that they had in training. A column
#'   that is `monotone` has no such parts.
#' * For a factor of 25 levels or more: each level's mean response, or its share
#'   of each class, if these differ by more than chance. An offset is taken out
#'   first, and a rare level's mean is shrunk towards that of all rows. In
#'   training, a row gets its level's mean over other rows and other `groups`.
#' * For a factor of more than 255 levels: those means in any case, each level's
#'   number of rows, and its *effect*, which is the mean of what the other
#'   columns leave unexplained.
#'
#' With more than ten classes, factors have no features.
#'
#' Importance, SHAP values and partial dependence are still those of your own
#' columns. Only `print()`, [tree_table()] and its plot name the features.
#'
#' @section Large factors and long tables:
#' A factor must beat what its levels would gain by chance, as in
#' [random_forest()], if `rounds = NULL` or it has more than 255 levels. So many
#' levels are also ordered as if each had 20 more rows with no gradient.
#'
#' From 8,192 rows on, splits are chosen from gradients that are rounded to
#' about 1/400 of their mean size, unless a few rows or weights dwarf the rest.
#' The values of the leaves always come from exact sums.
#'
#' @inheritParams cart
#' @inheritParams copse-learners
#' @param rounds A whole number up to 1,000,000, or `NULL`. With early stopping,
#'   it is the most rounds to try.
#' @param learning_rate A number above 0 and up to 10. The default is 0.1.
#' @param loss A string or a function: see below.
#' @param link For your own `loss`, a string: `"identity"`, `"log"` or
#'   `"logit"`, if the score is the response, its logarithm or its log odds. If
#'   it is unset and the loss seems to need one, that gives a warning.
#' @param method A string. `"newton"` splits on the fall in the loss's
#'   second-order approximation. `"gradient"` is Friedman's algorithm, which
#'   fits the negative gradient by least squares. Both give each leaf its best
#'   value: for log losses one Newton step, times `(K - 1) / K` for `K > 2`
#'   classes. With a `learner`, `"gradient"` scales each member by such a step.
#' @param effort A string: `"quick"`, `"normal"` or `"thorough"`. It says how
#'   much time `rounds = NULL` spends on accuracy, and so cannot go with
#'   `rounds` or a `learner`.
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
#'   times their squares. The defaults are 0 and 1 (for `"gradient"`, 0). Under
#'   a log link `l2` weighs as that many rows whose response is the mean of
#'   those above 0, so the response's unit does not matter. For the absolute,
#'   Huber and quantile losses they only guide the splits.
#' @param min_gain A number, at least 0: how much a split must lower that sum.
#' @param mtry A whole number: how many columns each node draws at random and
#'   searches. The default is all. Of any features it draws the same share.
#' @param random_cuts `TRUE` or `FALSE` (the default): whether each column
#'   offers one cut, at a random row or between random sets of levels, and not
#'   its best. That needs more rounds, and gives smoother fits.
#' @param sample_fraction,feature_fraction Numbers above 0 and up to 1: the
#'   share of the rows (or `groups`) and of the columns that each round draws.
#' @param monotone A numeric vector named by predictor: 1 if the prediction (or
#'   the `positive` class's probability) may only rise with it, -1 if only fall.
#'   A column's direction covers terms like `log(x)`. A term that need not rise
#'   or fall with it, like `sin(x)` or `I(x / z)`, is refused unless it is named
#'   here too. One that turns only outside the training range gives a warning.
#'   An `offset()` is added as it is.
#' @param interactions A list of character vectors. Predictors may interact only
#'   within one of them, so `list()` gives an additive model. A term belongs
#'   wherever all its columns do.
#' @param validation The rows to stop on: a number between 0 and 1 for a share
#'   of the data, a data frame with the response and any column of `weights`, or
#'   `list(x = , y = )`. They also serve for intervals, sets and calibration.
#' @param folds In place of `validation`, a whole number, a column, a vector of
#'   labels, a list or an `rset`: see [copse-folds].
#' @param patience A whole number, by default 50. With `rounds = NULL` the
#'   default depends on the rate, and tiny gains count as none.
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
#'
#'   Ibragimov and Gusev (2019). Minimal variance sampling in stochastic
#'   gradient boosting. \doi{10.48550/arXiv.1910.13204}
#'
#'   Iosipoi and Vakhrushev (2022). SketchBoost: fast gradient boosted decision
#'   tree for multioutput problems. \doi{10.48550/arXiv.2211.12858}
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
                           link = NULL, method = "newton", effort = "normal",
                           learner = NULL, max_depth = NULL, max_leaves = NULL,
                           min_split = NULL, min_leaf = NULL, max_bins = NULL,
                           l1 = NULL, l2 = NULL, min_gain = NULL, mtry = NULL,
                           random_cuts = NULL, sample_fraction = NULL,
                           feature_fraction = NULL, monotone = NULL,
                           interactions = NULL, validation = NULL, folds = NULL,
                           patience = NULL, quantiles = NULL, power = NULL,
                           checkpoint = NULL, checkpoint_every = NULL,
                           weights = NULL, class_weights = NULL, groups = NULL,
                           task = NULL, positive = NULL, seed = NULL,
                           threads = NULL, cluster = NULL, progress = NULL) {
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
    columns = boosts_vectors(learner$settings),
    offset = TRUE, size = "rounds", stops_early = stops_early(learner$settings),
    makes_features =
      if (chooses_shapes(learner$settings)) c("date_parts", "target_means"),
    stops_on_folds = TRUE,
    sequential = TRUE, run_settings = c("checkpoint", "checkpoint_every"),
    not_kept = list(loss = identity, validation = 0.5),
    formerly = list(effort = "normal")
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
  model <- run_job(boosting_job(learner, set, run), run)
  if (model$loss$own) warn_unstated_link(learner$settings, set)
  model
}

# Whether its trees can have a step for each of several responses in a leaf.
boosts_vectors <- function(settings) {
  !calls_back(settings) && is.null(settings$monotone) &&
    all(named_loss(settings) %in% c("squared", "softmax", "logistic"))
}

calls_back <- function(settings) {
  is.function(settings$loss) || !is.null(settings$learner)
}
