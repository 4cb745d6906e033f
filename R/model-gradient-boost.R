#' Gradient boosting
#'
#' Gradient boosting builds a model as a sum of small trees. It starts from the
#' constant that minimizes the loss. Each round then fits a tree (or any other
#' learner) to the negative gradient of the loss, which for squared error is the
#' residuals, and adds the tree to the model:
#' \deqn{F_m(x) = F_{m-1}(x) + \eta f_m(x)}{F[m](x) = F[m-1](x) + eta * f[m](x)}
#' Here \eqn{F}{F} is the raw score, \eqn{f_m}{f[m]} the tree of round
#' \eqn{m}{m}, and \eqn{\eta}{eta} the `learning_rate`.
#'
#' Usually `gradient_boost(y ~ ., data)` is enough. With the default
#' `rounds = NULL`, copse chooses the number of rounds by early stopping,
#' chooses every other setting that you left unset, and prints its choices.
#'
#' If you give `rounds`, you get one plain model, fitted to all rows, with no
#' randomness unless a setting asks for it. The defaults listed under Arguments
#' apply to this plain model. See [copse-glossary] for the terms used here.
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
#' With a regression loss, a 0/1 response is treated as a number. The Huber loss
#' is quadratic up to the 90% quantile of each round's absolute residuals and
#' linear beyond, and is reported as the absolute error. With several
#' `quantiles`, the predictions are sorted so that they never cross.
#' `predict(type = "quantile")` returns the quantiles, and `predict()` returns
#' the median, which is fitted as well.
#'
#' An `offset()` in the formula is added on the link scale, as in [glm()]:
#' `claims ~ age + offset(log(years))`, with `loss = "poisson"`.
#'
#' A custom loss is a `function(y, score)` that returns a list of the `gradient`
#' and the `hessian`: the first and second derivatives of the loss with respect
#' to each row's score, without weights. For two classes, `y` is 1 for the
#' `positive` class and 0 otherwise, and the score is the log odds. Otherwise
#' the score is the prediction, on the scale of `link`. Early stopping tracks
#' the loss by integrating the derivatives. The model does not store the
#' function, so [learning_curve()] on new data, [importance()] and
#' [grid_search()] use the task's usual loss.
#'
#' @section Early stopping:
#' Early stopping guards against overfitting. Boosting stops once the loss on
#' held-out rows has not improved for `patience` rounds, and keeps the rounds up
#' to the best one. It is used with `rounds = NULL`, `validation` or `folds`.
#'
#' * With `validation`, the model is never trained on the held-out rows.
#' * With `folds`, one model is trained per fold and all stop at the same round.
#'   The result is their mean on the link scale. If some rows are in no fold's
#'   training set, as with [forward_folds()], the result is instead one model
#'   fitted to all rows.
#'
#' The rows of a group (see `groups`) are held out together. The held-out score
#' is slightly optimistic, because the same rows chose the number of rounds.
#'
#' @section What `rounds = NULL` chooses:
#' `effort` sets how much time to spend. Settings that you give are respected.
#'
#' | `effort` | Relative time, roughly | Tree shapes | Uses folds up to |
#' |---|---|---|---|
#' | `"quick"` | 1 | 1 | 2,000 rows |
#' | `"normal"` | 3 | 2 | 10,000 rows |
#' | `"thorough"` | 15 | 3 | 50,000 rows |
#'
#' **Rounds.** Up to 5,000 rounds are tried, until the held-out loss barely
#' improves. The loss is measured by cross-validation with 5 folds, or 10 for
#' the smallest data sets. Above the row limit in the table, a validation set
#' replaces the folds: a tenth of the rows, 25,000 at most, provided that 100 or
#' more of its rows would be outside the most common class. A second model is
#' then fitted to all rows for the same number of rounds, and the two models are
#' averaged. `"thorough"` also adds such a model to those of its folds.
#'
#' **Shapes.** A *shape* is a set of tree settings. No shape suits all data, so
#' copse boosts large trees, small trees and trees with random cuts, all larger
#' when there are more rows, and drops a shape that falls behind. The shapes'
#' raw scores are averaged with the weights, in steps of 0.1, that minimize the
#' held-out loss. The result is still one sum of trees. Its element `shapes`
#' lists each shape's `weight`, `rounds` and `settings`, and `summary()` shows
#' the shape with the largest weight. There is one shape with a custom loss or
#' on [shards()], and one fewer than in the table with more than ten classes.
#' Besides this function's arguments, a shape has these settings:
#' * `gradient_share`: splits are chosen from a sample of at most about this
#'   share of the rows, drawn by the size of their gradients. Leaf values use
#'   all rows.
#' * `random_rounds`: the number of initial rounds that use random cuts.
#' * `vector_leaves`: whether one tree serves all classes, with a value per
#'   class in each leaf. True for more than two classes or several responses.
#' * `large_factors`: whether trees split on factors of more than 255 levels. If
#'   such factors have derived features (see below), only one extra shape splits
#'   on the factors themselves, and none with `"quick"`.
#'
#' **Features.** Except on [shards()], trees may also split on derived features:
#' * For a date or a time: the hour, the weekday (1 is Monday), the day of the
#'   month and the day of the year, each if the data span 1.5 of its cycles.
#'   Times are read in the time zone of the training data. A column named in
#'   `monotone` gets no such features.
#' * For a factor of 25 levels or more: each level's mean response or class
#'   shares (*target encoding*), if the levels differ by more than chance. Any
#'   offset is removed first, and a rare level's mean is shrunk towards the
#'   overall mean. A training row's mean comes from other rows and other
#'   `groups`, so that its own response does not leak in.
#' * For a factor of more than 255 levels: the target encoding in any case, each
#'   level's number of rows, and each level's *effect*, which is its mean
#'   residual given the other columns.
#'
#' With more than ten classes, factors get no derived features.
#'
#' Importance, SHAP values and partial dependence refer to your original
#' columns. Only `print()`, [tree_table()] and its plot name derived features.
#'
#' @section Large factors and long tables:
#' A factor with many levels can fit noise. So if `rounds = NULL`, or the factor
#' has more than 255 levels, a split on it must gain more than expected by
#' chance, as in [random_forest()]. More than 255 levels are also smoothed when
#' sorted for a split, as if each had 20 extra rows with zero gradient.
#'
#' With 8,192 rows or more, splits are chosen from gradients that are rounded to
#' about 1/400 of their mean size, unless a few rows or weights dwarf the rest.
#' Leaf values always come from exact sums.
#'
#' @inheritParams cart
#' @inheritParams copse-learners
#' @param rounds A whole number up to 1,000,000: the number of boosting rounds
#'   or, with early stopping, the maximum. `NULL` chooses it automatically.
#' @param learning_rate A number above 0 and up to 10, which multiplies each
#'   tree's contribution. Smaller rates need more rounds. The default is 0.1.
#' @param loss A string or a function: the loss to minimize. See "Losses".
#' @param link For a custom `loss`, a string: `"identity"`, `"log"` or
#'   `"logit"`, if the score is the response, its logarithm or its log odds. You
#'   get a warning if `link` is unset and the loss seems to need one.
#' @param method A string. `"newton"` chooses splits by a second-order
#'   approximation of the loss, from gradients and hessians. `"gradient"` is
#'   Friedman's algorithm, which fits the negative gradient by least squares.
#'   For squared error and log losses, a leaf then takes one Newton step:
#'   \eqn{-G/(H+\lambda)}{-G / (H + l2)}, from the sums of its rows' gradients
#'   and hessians, where \eqn{\lambda}{l2} is `l2`. With `K > 2` classes the
#'   hessians are multiplied by `K / (K - 1)`. With a `learner`, `"gradient"`
#'   scales each member by such a step.
#' @param effort A string: `"quick"`, `"normal"` or `"thorough"`. It sets how
#'   much time `rounds = NULL` spends on accuracy, and so cannot be combined
#'   with `rounds` or a `learner`.
#' @param learner `NULL` for the built-in trees, or a regression
#'   [learner][copse-learners] to boost instead. Tree settings do not apply to a
#'   `learner`.
#' @param max_depth,max_leaves Whole numbers or `Inf`: limits on each tree's
#'   size. Trees grow best split first, by default to 31 leaves or, if
#'   `max_depth` is given, to that depth.
#' @param min_split,min_leaf Whole numbers: the fewest rows that a node needs to
#'   be split, and the fewest in a leaf. The default `min_leaf` is 5% of the
#'   rows, up to 20.
#' @param max_bins A whole number or `Inf`: the most bins per numeric column, as
#'   in [cart()]. The default is 255.
#' @param l1,l2 Numbers, at least 0: L1 (lasso) and L2 (ridge) regularization,
#'   which shrink the leaf values \eqn{v}{v} towards 0. A tree minimizes the
#'   loss, summed over rows with weights scaled to mean 1, plus
#'   \eqn{l_1\sum|v|+(l_2/2)\sum{v^2}}{l1 * sum(|v|) + l2 / 2 * sum(v^2)}. The
#'   defaults are `l1 = 0` and `l2 = 1` (0 for `method = "gradient"`). With a
#'   log link, `l2` acts like `l2` extra rows in each leaf, whose observed and
#'   predicted response is the mean of the positive responses, so the unit of
#'   the response does not matter. For the absolute, Huber and quantile losses,
#'   the penalties affect only the splits.
#' @param min_gain A number, at least 0: how much a split must lower the
#'   penalized loss (see `l1` and `l2`).
#' @param mtry A whole number: how many randomly drawn columns each node
#'   searches for a split. The default is all. Derived features are drawn in the
#'   same proportion.
#' @param random_cuts `TRUE` or `FALSE` (the default): whether to try one random
#'   split per column (at a random row's value, or between random sets of
#'   levels) instead of the best. Random cuts need more rounds, and give
#'   smoother fits.
#' @param sample_fraction,feature_fraction Numbers above 0 and up to 1: the
#'   share of the rows (or `groups`) and of the columns sampled in each round.
#' @param monotone A numeric vector of monotonic constraints, named by
#'   predictor: 1 if the prediction (or the `positive` class's probability) may
#'   only rise with the predictor, -1 if it may only fall. A column's constraint
#'   also covers terms like `log(x)`. A term that need not be monotonic in the
#'   column, like `sin(x)` or `I(x / z)`, is an error unless the term is named
#'   here too. A term that changes direction only outside the training range
#'   gives a warning. An `offset()` is not constrained.
#' @param interactions A list of character vectors of predictor names.
#'   Predictors may interact only if they are in the same vector, so `list()`
#'   gives an additive model. A term belongs to each vector that has all its
#'   columns.
#' @param validation The validation set for early stopping: a number between 0
#'   and 1 for the share of the data to hold out, a data frame with the response
#'   and any column of `weights`, or `list(x = , y = )`. These rows are also
#'   used for intervals, class sets and calibration.
#' @param folds Cross-validation folds for early stopping, in place of
#'   `validation`: a whole number, a column, a vector of labels, a list or an
#'   `rset`. See [copse-folds].
#' @param patience A whole number: stop after this many rounds without
#'   improvement. The default is 50. With `rounds = NULL` the default depends on
#'   the learning rate, and tiny improvements do not count.
#' @param quantiles A numeric vector of probabilities between 0 and 1: the
#'   quantiles to fit. Implies `loss = "quantile"`, whose default is 0.5.
#' @param power A number between 1 and 2, for the Tweedie loss: the variance is
#'   proportional to the mean raised to this power. The default is 1.5.
#' @param checkpoint,checkpoint_every For [shards()]: a string that names a file
#'   to save progress in and to resume from, and a whole number of rounds
#'   between saves, by default 25.
#' @return A model of class `copse_gradient_boost` or, without data, a learner.
#'   `predict(fit, data, "link", members = 0)` gives the starting constant, and
#'   `members = m` gives the raw score after `m` rounds. Each of its [members()]
#'   predicts that constant plus its own round's step, without the other rounds.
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
