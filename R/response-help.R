#' Time to an event
#'
#' Survival analysis models the time until an event, when some times are
#' *censored*: the event had not happened when observation ended. Use
#' `Surv(time, event)` as the response, and the model predicts survival curves.
#' The survival package need not be attached. `vignette("survival")` has a
#' complete analysis.
#'
#' @section The response:
#' Write `Surv(time, event)`, or `Surv(entry, time, event)` for delayed entry
#' (left truncation). An existing `Surv` object also works, as `y` or as a
#' column. Times are numbers or durations, starting from 0. An event is coded as
#' `TRUE` or 1, or as 2 if the codes are 1 and 2. For other codes write a
#' condition, such as `status == "dead"`. The `.` in a formula leaves out all
#' columns used in the response. If a subject has several rows, pass the subject
#' as `groups`.
#'
#' Competing risks, left or interval censoring, negative times, data with no
#' event, `offset()`, `strata()` and `cluster()` all give an error.
#'
#' @section Models:
#' | Model | Its curves |
#' |---|---|
#' | [cart()] | A Kaplan-Meier curve in each leaf, with log-rank splits |
#' | [random_forest()], [extra_trees()] | The mean of the trees' curves |
#' | [gradient_boost()] | Proportional hazards, or log-logistic for `"aft"` |
#' | [linear_model()] | Cox regression, with a ridge penalty |
#' | `learner(survival::coxph)` | Proportional hazards |
#' | [bagging()], [voting()] | The mean of the members' curves |
#' | [stacking()], [auto_ensemble()] | The blend with the lowest Brier score |
#'
#' Give a single tree a `min_leaf` of about 20, because a leaf of one row has no
#' useful curve. Inner nodes show the mean of their leaves' predictions.
#'
#' A stack's `final` learner gets the members' mean times as predictors.
#' Proportional hazards models use Efron's correction for ties. A booster with
#' early stopping on folds fits its baseline hazard to the held-out scores.
#' `predict(members = )` keeps the baseline of the full model. With either loss,
#' `monotone` constrains the predicted time, not the hazard.
#'
#' @section Predictions:
#' | `type` | Is |
#' |---|---|
#' | `"response"` | The restricted mean time, up to the last training time |
#' | `"survival"` | Survival probabilities, with a column for each of `times` |
#' | `"quantile"` | Quantiles of the event time, such as the median |
#' | `"risk"` | The time lost: the last training time minus the mean time |
#' | `"link"` | The log hazard ratio, log median time or else mean time |
#'
#' Curves start at 1 and never rise. They step down at the training event times
#' (at most 2,000 of them), and are flat after the last. A quantile that a curve
#' never reaches is `NA`. With delayed entry, a curve is conditional on
#' surviving to the earliest entry times. [survival_curves()] returns curves as
#' a table that you can plot.
#'
#' @section Scores and explanations:
#' `"concordance"` is Harrell's C, computed from the predicted mean time.
#' `"integrated_brier"` is Graf's Brier score, averaged over the deciles of the
#' training event times. It weights each row by the inverse of its probability
#' of being still uncensored, which is estimated from the training data and
#' floored at 0.05. So it assumes that censoring does not depend on the
#' predictors. Permutation importance and learning curves of forests use the
#' integrated Brier score.
#'
#' [shap()] explains a booster's link, and any other model's mean time.
#' [partial_dependence()] shows the mean time, or survival at given `times`.
#' @return Models with the `task` `"survival"`.
#' @examples
#' set.seed(1)
#' trial <- data.frame(dose = runif(300), age = runif(300, 40, 80))
#' relapse <- rexp(300, exp(trial$age / 20 - 2 * trial$dose - 4))
#' trial$years <- pmin(relapse, 5)
#' trial$relapsed <- relapse <= 5
#'
#' fit <- random_forest(Surv(years, relapsed) ~ ., trial, seed = 1)
#' fit
#' predict(fit, trial[1:3, ], type = "survival", times = c(1, 3))
#' plot(survival_curves(fit, trial, by = dose > 0.5))
#' @name copse-survival
NULL

#' Several responses, and ranking
#'
#' @description
#' `cbind(a, b) ~ .` predicts several responses at once, and
#' `gradient_boost(loss = "rank")` orders the rows of each query.
#'
#' @section Several responses:
#' The responses must be all numeric, or all 0/1 labels (multi-label
#' classification). Write `cbind(a, b) ~ .`, or give `y` as a matrix or data
#' frame. A row with any missing response is dropped. Unlike in [glm()], two
#' columns never mean successes and failures.
#'
#' A tree, a forest or a booster stores a value for each response in every leaf.
#' This is faster than separate fits, and about as accurate if the responses
#' depend on the same columns. Numeric responses are first divided by their
#' standard deviation, so their units do not matter. Any other learner fits one
#' model per response, as does a booster with `monotone`, a `learner`, or a
#' non-default loss. [members()] returns these separate models.
#'
#' `predict()` returns a matrix with a named column for each response. For
#' labels, `type = "prob"` gives the probabilities of 1. [score()] returns a
#' metric's mean over the responses, and then its value for each. Searches
#' optimize the mean, so prefer a metric without units, such as the default.
#' [shap()] and [partial_dependence()] explain each response. Intervals,
#' quantiles, sets, calibration, thresholds, `class_weights` and offsets need a
#' model of a single response.
#'
#' @section Ranking:
#' A ranking model orders the rows within each *query*, such as the results of
#' one search. The response is a row's relevance: a grade from 0 to 30, or an
#' ordered factor. `groups` gives the query. Give it as a column name, so that
#' [score()] and [importance()] can find the queries in other data. The method
#' is LambdaMART, and [bagging()] and [voting()] can average such boosters.
#' Predictions are scores, comparable only within a query: the highest ranks
#' first.
#'
#' The metric `"ndcg"` is the normalized discounted cumulative gain of a query's
#' whole list: the sum of `(2^grade - 1) / log2(1 + rank)`, divided by the same
#' sum for the ideal order. Tied rows share their ranks. The metric is averaged
#' over the queries that have a relevant row, each weighted by the mean weight
#' of its rows.
#' @return Models that predict a matrix, or with the `task` `"ranking"`.
#' @examples
#' both <- random_forest(cbind(mpg, hp) ~ ., mtcars, seed = 1)
#' predict(both, head(mtcars))
#' score(both)
#'
#' set.seed(1)
#' results <-
#'   data.frame(query = gl(60, 10), match = runif(600), age = runif(600))
#' results$grade <- round(3 * results$match * runif(600, 0.5, 1))
#' ranker <- gradient_boost(grade ~ ., results, loss = "rank", groups = query)
#' score(ranker)
#' @name copse-responses
NULL
