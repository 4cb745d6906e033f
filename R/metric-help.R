#' Metrics
#'
#' A metric measures how well a model predicts. Pass one of these names as
#' `metric` to [score()], [cross_validate()] or [grid_search()]. All metrics use
#' case weights.
#'
#' | Name | Task | Better | Meaning |
#' |---|---|---|---|
#' | `"accuracy"` | classes | higher | The share of rows predicted correctly |
#' | `"error_rate"` | classes | lower | The share misclassified |
#' | `"balanced_accuracy"` | classes | higher | Recall, averaged over classes |
#' | `"log_loss"` | classes | lower | Mean of -log(probability of the truth) |
#' | `"brier"` | classes | lower | Squared error, summed over the classes |
#' | `"auc"` | classes | higher | The area under the ROC curve |
#' | `"f1"` | classes | higher | The harmonic mean of precision and recall |
#' | `"precision"` | classes | higher | True positives / predicted positives |
#' | `"recall"` | classes | higher | The share of positives found: sensitivity |
#' | `"specificity"` | classes | higher | The share of negatives found |
#' | `"pr_auc"` | classes | higher | Average precision, over all thresholds |
#' | `"ks"` | classes | higher | The Kolmogorov-Smirnov statistic |
#' | `"mcc"` | classes | higher | Matthews' correlation coefficient |
#' | `"kappa"` | classes | higher | Cohen's agreement beyond chance |
#' | `"rmse"` | regression | lower | The root mean squared error |
#' | `"mae"` | regression | lower | The mean absolute error |
#' | `"mape"` | regression | lower | The mean absolute error in percent |
#' | `"coverage"` | regression | neither | The share of rows in their interval |
#' | `"r_squared"` | regression | higher | 1 - mean squared error / variance |
#' | `"pinball"` | regression | lower | The loss of predicted quantiles |
#' | `"deviance"` | regression | lower | The mean deviance of the model's loss |
#' | `"concordance"` | [survival][copse-survival] | higher | Harrell's C |
#' | `"integrated_brier"` | survival | lower | The squared error of the curves |
#' | `"ndcg"` | [ranking][copse-responses] | higher | Quality of the order |
#'
#' With two classes, the *positive* class is the model's: the second level, as
#' in [glm()], unless you set `positive`. With more classes, a metric such as
#' `"recall"` is computed for each class against the rest and averaged or, if
#' you set `positive`, for that class only.
#'
#' * `"log_loss"` clips probabilities below at 1e-15.
#' * `"brier"` runs from 0 to 2. For two classes it is twice the Brier score
#'   that counts only one class.
#' * `"mape"` is not finite if a response is 0.
#' * `"coverage"` refers to the 95% prediction interval or, for a booster fitted
#'   to `quantiles`, to the outermost two. It needs new data or
#'   [cross_validate()].
#' * `"pinball"` is averaged over the `quantiles` that a booster was fitted to.
#'   For other models it is the loss of the median, which is half of `"mae"`.
#' * `"deviance"` is the Poisson, gamma or Tweedie deviance if the model has
#'   that `loss`, and otherwise the squared error.
#'
#' For `"pinball"` and `"deviance"`, an ensemble uses the loss that its members
#' share. [cross_validate()] scores all learners by the loss of the first
#' learner that has such a loss. A learner with a single prediction uses it for
#' every quantile.
#'
#' A metric is `NaN` where it is undefined, such as `"auc"` on rows of one
#' class. A per-class metric is also `NaN` if some class has no held-out row.
#'
#' @section Your own metric:
#' A metric can be a function that returns one number. Its first two arguments
#' receive the true and the predicted response, both in the response's own type.
#' To receive more, give the function arguments with these names:
#'
#' | Argument | Receives |
#' |---|---|
#' | `weights` | The case weights. Required if the rows have weights |
#' | `prob` | The matrix of probabilities |
#' | `interval` | `fit`, `lwr` and `upr`, at your function's default `level` |
#' | `quantiles` | A matrix of quantiles, at your function's default `probs` |
#' | `survival` | The curves, at the deciles of the training event times |
#' | `query` | In ranking, the number of each row's query |
#'
#' If the function has no argument `level` or `probs`, the defaults of
#' [predict()][predict.copse_model] are used.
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
