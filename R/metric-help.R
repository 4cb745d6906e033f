#' Metrics
#'
#' The metrics that [score()], [cross_validate()] and [grid_search()] know by
#' name. All honour case weights.
#'
#' | Name | Task | Better | Meaning |
#' |---|---|---|---|
#' | `"accuracy"` | classes | higher | The share of rows predicted right |
#' | `"balanced_accuracy"` | classes | higher | That share, averaged by class |
#' | `"log_loss"` | classes | lower | Mean of -log(probability of the truth) |
#' | `"brier"` | classes | lower | Squared error, summed over the classes |
#' | `"auc"` | classes | higher | The area under the ROC curve |
#' | `"f1"` | classes | higher | The harmonic mean of precision and recall |
#' | `"precision"` | classes | higher | Right, of the predicted positives |
#' | `"recall"` | classes | higher | The share of positives found: sensitivity |
#' | `"specificity"` | classes | higher | The share of negatives found |
#' | `"pr_auc"` | classes | higher | Average precision, over all thresholds |
#' | `"ks"` | classes | higher | Kolmogorov-Smirnov's gap between the classes |
#' | `"mcc"` | classes | higher | Matthews' correlation coefficient |
#' | `"kappa"` | classes | higher | Cohen's agreement beyond chance |
#' | `"rmse"` | regression | lower | The root mean squared error |
#' | `"mae"` | regression | lower | The mean absolute error |
#' | `"mape"` | regression | lower | The mean absolute error in percent |
#' | `"coverage"` | regression | neither | The share within their interval |
#' | `"r_squared"` | regression | higher | 1 minus squared error over variance |
#' | `"pinball"` | regression | lower | The loss of predicted quantiles |
#' | `"deviance"` | regression | lower | The mean deviance of the model's loss |
#' | `"concordance"` | [survival][copse-survival] | higher | Harrell's C |
#' | `"integrated_brier"` | survival | lower | The squared error of the curves |
#' | `"ndcg"` | [ranking][copse-responses] | higher | Relative gain |
#'
#' Of two classes, the *positive* one is the model's: the second level, as in
#' [glm()], unless `positive` says otherwise. With more classes, a metric that
#' is about a positive class takes each against the rest and averages, or takes
#' only `positive`.
#' `"log_loss"` raises probabilities to at least 1e-15. `"brier"` runs from 0 to
#' 2, and for two classes is twice the score that counts one class only. A
#' metric that the rows leave undefined, such as `"auc"` on one class, is `NaN`.
#' So is one that goes class by class, if no row of some class was held out.
#'
#' `"pinball"` is the mean over the `quantiles` that a booster was fitted to,
#' and otherwise that of the median, which is half of `"mae"`. `"deviance"` is
#' the Poisson, gamma or Tweedie deviance if that is the model's `loss`, and
#' otherwise the squared error. An ensemble has the loss that its members share.
#' [cross_validate()] judges all its learners by the first one's that has such a
#' loss, and takes a single prediction for each quantile.
#'
#' `"coverage"` is that of the 95% prediction interval or, for a booster fitted
#' to `quantiles`, of the outermost two. It needs new data or
#' [cross_validate()]. `"mape"` is not finite if a response is 0.
#'
#' @section Your own metric:
#' A metric can be a function that returns one number. It receives the true and
#' the predicted response, both in the response's own type. It gets more if it
#' has arguments with these names:
#'
#' | Argument | Receives |
#' |---|---|
#' | `weights` | The case weights. It must have this if the rows have any |
#' | `prob` | The matrix of probabilities |
#' | `interval` | `fit`, `lwr` and `upr`, at the default of its `level` |
#' | `quantiles` | A matrix of quantiles, at the default of its `probs` |
#' | `survival` | The curves, at the deciles of the training events' times |
#' | `query` | In ranking, the number of each row's query |
#'
#' Without `level` or `probs`, those of [predict()][predict.copse_model] hold.
#' @return Each metric is one number.
#' @examples
#' fit <- random_forest(mpg ~ ., mtcars, seed = 1)
#' worst <- function(truth, prediction) max(abs(truth - prediction))
#' score(fit, metric = list("rmse", worst = worst))
#'
#' width <- function(truth, interval, level = 0.8) {
#'   mean(interval[, "upr"] - interval[, "lwr"])
#' }
#' cross_validate(
#'   random_forest(), mpg ~ ., mtcars, metric = list(width = width)
#' )
#' @name copse-metrics
NULL
