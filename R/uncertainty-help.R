#' Intervals, class sets and quantiles
#'
#' [predict()][predict.copse_model] can report how uncertain a prediction is:
#' use `interval = "prediction"` in regression, and `type = "set"` in
#' classification. Both use *conformal prediction*, which is based on the
#' model's errors on held-out rows.
#'
#' Forests, bagged models, stacks, tuned models and boosters with early stopping
#' store such errors. For any other model, pass `calibration`: rows that were
#' not used in training. Make sure of this yourself, because such a model
#' recognizes only its complete training set.
#'
#' The guarantee is on average (*marginal coverage*): among many new rows that
#' resemble the held-out rows, a share `level` is covered. It does not hold for
#' each row or class, nor for data that have drifted. Rows count by their case
#' weights. At least `level / (1 - level)` held-out rows are needed, so 19 for
#' 0.95, and more if their weights are uneven.
#'
#' @section Intervals:
#' `interval = "prediction"` gives `fit`, `lwr` and `upr`: an interval for a new
#' response, which is wider where the data are noisier:
#' \deqn{\hat{y}(x) \pm q \, s(x)}{fit +/- q * s(x)}
#' The scale \eqn{s(x)}{s(x)} comes from a small forest that predicts the size
#' of the held-out errors from the predictors and the prediction. Each held-out
#' error is divided by its out-of-bag scale, and \eqn{q}{q} is the `level`
#' quantile of these absolute ratios.
#'
#' The small forest is trusted only as far as it predicts the errors out of bag,
#' so constant noise gives a nearly constant width. It uses up to 10,000 rows,
#' and with fewer than 40 the width is constant. With a log link, `lwr` is at
#' least 0.
#'
#' @section Confidence intervals:
#' `interval = "confidence"` shows how much the prediction of a forest or of
#' [bagging()] would vary from one training sample to another. It is an interval
#' for the mean prediction over such samples, and ignores bias. So where a
#' forest flattens a slope or a peak, the interval covers the true mean far less
#' often than `level`. `vignette("benchmarks")` reports both coverages. The
#' interval is symmetric, which does not suit a response that is nearly always
#' 0.
#'
#' A forest's prediction is a weighted mean of the training responses. Its
#' variance is estimated as \eqn{\sum_i(w_ir_i)^2}{sum((w * r)^2)} over the rows
#' or `groups`, with weights \eqn{w}{w} and residuals \eqn{r}{r}. Up to twice
#' this amount is added for the variation in the splits, a factor that was set
#' by simulation. Bagging of other learners uses the variance of the members, as
#' the bootstrap does. So does a forest saved by copse 0.1.0, whose intervals
#' are therefore too wide.
#'
#' @section Class sets:
#' `type = "set"` gives each row a set of plausible classes, as a logical
#' matrix. A class is in the set if its probability reaches a cut-off, chosen so
#' that the true class reaches it in a share `level` of the held-out rows. The
#' predicted class is always included, so a model whose accuracy exceeds `level`
#' covers more. A rare class may never appear in the sets. With
#' `by_class = TRUE`, each class has its own cut-off and is covered at `level`.
#'
#' @section Quantiles:
#' `type = "quantile"` gives the `quantiles` of the response for each row:
#'
#' * A [random_forest()] or [extra_trees()] acts as a quantile regression
#'   forest. Each leaf stores one of its responses, drawn by weight. A row gets
#'   the quantiles of the values in the leaves that it reaches, so extreme
#'   quantiles need many trees.
#' * A [gradient_boost()] model that was fitted to `quantiles` predicts them
#'   directly.
#' * Any other model, and any model given `calibration`, adds the quantiles of
#'   its held-out errors to the prediction, scaled as for an interval.
#'
#' The first two methods follow the shape of each row's distribution, but do not
#' guarantee coverage.
#' @return [predict()][predict.copse_model] returns intervals, sets and
#'   quantiles as a matrix with a row for each row of `newdata`.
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
