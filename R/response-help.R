#' Time to an event
#'
#' With `Surv(time, event)` as its response, a model predicts survival curves.
#' The survival package need not be attached. `vignette("survival")` has a whole
#' analysis.
#'
#' @section The response:
#' Write `Surv(time, event)`, or `Surv(entry, time, event)` if rows came under
#' observation late. A `Surv` object also serves, as `y` or as a column. Times
#' are numbers or durations, from 0. The event is `TRUE` or 1, or 2 if the codes
#' are 1 and 2. Otherwise say which it is, as in `status == "dead"`. The dot of
#' a formula leaves out every column that the response reads. Give a subject
#' with several rows as `groups`.
#'
#' Competing risks, and left or interval censoring, are refused. So are negative
#' times, data with no event, `offset()`, `strata()` and `cluster()`.
#'
#' @section Models:
#' | Model | Its curves |
#' |---|---|
#' | [cart()] | Kaplan-Meier's in each leaf, with log-rank splits |
#' | [random_forest()], [extra_trees()] | The mean of such trees' |
#' | [gradient_boost()] | Proportional hazards, or log-logistic for `"aft"` |
#' | [linear_model()] | Those of Cox's model, with a ridge penalty |
#' | `learner(survival::coxph)` | Proportional hazards |
#' | [bagging()], [voting()] | The mean of the members' |
#' | [stacking()], [auto_ensemble()] | The mean with the least Brier score |
#'
#' Give a single tree a `min_leaf` of 20 or so, as a leaf of one row has no
#' useful curve. Its inner nodes show the mean of their leaves' predictions.
#'
#' A stack's `final` learner reads the members' mean times. Proportional hazards
#' use Efron's correction for ties. A booster that stops on folds fits its
#' baseline to the held-out scores, and `predict(members = )` keeps that of all
#' the rounds. Its `monotone` is the direction of the predicted time, under
#' either loss.
#'
#' @section Predictions:
#' | `type` | Is |
#' |---|---|
#' | `"response"` | The mean time, up to the last time seen in training |
#' | `"survival"` | The chances to survive, in a column for each of `times` |
#' | `"quantile"` | The first times by which those shares have had the event |
#' | `"risk"` | The time lost, which is that last time less the mean |
#' | `"link"` | The log hazard ratio, log median time or else mean time |
#'
#' Curves start at 1 and never rise. They step at the times of the training
#' events, or at 2,000 of them if there are more, and stay level after the last.
#' A quantile that a curve never reaches is `NA`. With delayed entry, a curve is
#' conditional on surviving to the first entries. [survival_curves()] gives
#' curves as a table that plots.
#'
#' @section Scores and explanations:
#' `"concordance"` is Harrell's, by the predicted mean time.
#' `"integrated_brier"` is Graf's Brier score, averaged over the deciles of the
#' training events' times. It weighs rows by the inverse of their chance of
#' being followed so long, which is the training data's and counts as at least
#' 0.05. So it assumes that censoring does not depend on the predictors.
#' Permutation importance and learning curves of forests use that score.
#'
#' [shap()] explains a booster's link, and any other model's mean time.
#' [partial_dependence()] shows the mean time, or survival at some `times`.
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
#' They are all numbers, or all labels of 0 and 1. `y` may be such a matrix or
#' data frame. A row that lacks any of them is dropped. Unlike in [glm()], two
#' columns are never successes and failures.
#'
#' A tree, a forest or a booster has a value for each response in every leaf.
#' That is quicker than separate fits, and about as accurate if the responses
#' depend on the same columns. Numbers are divided by their standard deviation
#' first, so their units do not matter. Any other learner fits one model to each
#' response, as does a booster with `monotone`, a `learner`, or other than its
#' default loss. [members()] returns those models.
#'
#' `predict()` returns a matrix with a named column for each response. For
#' labels, `type = "prob"` gives the chances of 1. [score()] returns the mean of
#' a metric and then each response's own. Searches go by the mean, so prefer a
#' metric without units, such as the default. [shap()] and
#' [partial_dependence()] explain each response. Intervals, quantiles, sets,
#' calibration, thresholds, `class_weights` and offsets are for one response at
#' a time.
#'
#' @section Ranking:
#' The response is a row's relevance: a grade from 0 to 30, or an ordered
#' factor. `groups` gives its query. Name a column for that, so that [score()]
#' and [importance()] find it in other data. The method is LambdaMART, and
#' [bagging()] and [voting()] can average such boosters. Predictions are scores
#' that mean something only within a query, where the highest comes first.
#'
#' The metric `"ndcg"` is the normalized discounted cumulative gain of a query's
#' whole list, with a gain of `2^grade - 1` and a discount of `log2(1 + place)`.
#' Rows that tie share their places. It is averaged over the queries that have a
#' relevant row, each with the mean weight of its rows.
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
