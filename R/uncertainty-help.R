#' Intervals, class sets and quantiles
#'
#' [predict()][predict.copse_model] can say how far off a prediction may be. It
#' goes by the model's errors on rows that it did not learn from, which is
#' *conformal prediction*. Forests, bags, stacks, tuned models and boosters that
#' stop early keep such errors. For any other, give `calibration`: rows that
#' were left out of the fit. Such a model can recognize its training data only
#' as a whole, so it is for you to keep those rows apart.
#'
#' The promise is about the average: of many new rows that are like the
#' held-out ones, a share `level` is covered. It does not hold for each row or
#' class, nor for data that have drifted. Rows count by their case weights. A
#' `level` needs at least `level / (1 - level)` rows, so 19 for 0.95, and more
#' if their weights are uneven.
#'
#' @section Intervals:
#' `interval = "prediction"` gives `fit`, `lwr` and `upr`. The interval is wider
#' where the data are noisier: a small forest learns the size of the held-out
#' errors from the predictors and the prediction. Each error is divided by that
#' forest's out-of-bag estimate of it, and the `level` quantile of these ratios
#' sets the width. The forest counts only as far as it predicts errors out of
#' bag, so even noise gives a nearly even width. It sees up to 10,000 rows, and
#' with fewer than 40 the width is constant. Under a log link, `lwr` is at least
#' 0.
#'
#' @section Confidence intervals:
#' `interval = "confidence"` says how much the mean of a forest or of
#' [bagging()] would vary if it were fitted to other such data. It is an
#' interval for the mean of those fits. It does not allow for bias, so where a
#' forest flattens a slope or a peak, it covers the true mean far less often.
#' `vignette("benchmarks")` has both coverages. It is symmetric, which does not
#' suit a response that is nearly always 0.
#'
#' A forest's prediction is a weighted mean of the training responses, and its
#' variance is taken as the sum of (weight times residual) squared, over the
#' rows or `groups`. Up to twice as much again is added for the choice of
#' splits, a factor that was set by simulation. A bag of other learners uses the
#' variance of its members, as the bootstrap does. So does a forest that was
#' saved by copse 0.1.0, for which that is too wide.
#'
#' @section Class sets:
#' `type = "set"` gives a logical matrix that says which classes are in each
#' row's set. A class is in it if its probability reaches a cut-off that the
#' true class reached in a share `level` of the held-out rows. The predicted
#' class is always in it, so a model that is right more often than `level`
#' covers more. Such sets may never hold a rare class. With `by_class = TRUE`
#' each class has its own cut-off, and is covered at the `level`.
#'
#' @section Quantiles:
#' `type = "quantile"` gives the `quantiles` of the response for each row:
#'
#' * A [random_forest()] or [extra_trees()] is a quantile regression forest.
#'   Each leaf keeps one of its responses, drawn by weight, and these are the
#'   quantiles of the leaves that a row reaches. So extreme ones need many
#'   trees.
#' * A [gradient_boost()] model that was fitted to `quantiles` gives those.
#' * Any other model, and any model given `calibration`, adds the quantiles of
#'   its held-out errors, scaled as for an interval.
#'
#' The first two follow the shape of each row's distribution but promise no
#' coverage.
#' @return [predict()][predict.copse_model] returns each of these as a matrix
#'   with a row for each row of `newdata`.
#' @references Lei and others (2018). Distribution-free predictive inference for
#'   regression. \doi{10.1080/01621459.2017.1307116}
#'
#'   Sadinle, Lei and Wasserman (2019). Least ambiguous set-valued classifiers
#'   with bounded error levels. \doi{10.1080/01621459.2017.1395341}
#'
#'   Meinshausen (2006). Quantile regression forests. *Journal of Machine
#'   Learning Research* 7, 983-999.
#' @seealso [calibrate_probabilities()], [set_threshold()]
#' @examples
#' ozone <- airquality[!is.na(airquality$Ozone), ]
#' fit <- random_forest(Ozone ~ ., ozone, seed = 1)
#' days <- data.frame(
#'   Solar.R = 200, Wind = c(15, 5), Temp = c(60, 90), Month = 7, Day = 1
#' )
#' predict(fit, days, interval = "prediction", level = 0.9)
#' predict(fit, days, type = "quantile", quantiles = c(0.05, 0.95))
#'
#' # A linear model holds nothing out, so keep some rows aside.
#' aside <- seq(1, 116, by = 3)
#' line <- linear_model(Ozone ~ ., ozone[-aside, ])
#' predict(line, days, interval = "prediction", calibration = ozone[aside, ])
#'
#' flowers <- random_forest(Species ~ ., iris, seed = 1)
#' predict(flowers, iris[c(1, 71), ], type = "set", level = 0.99)
#' @name copse-uncertainty
NULL
