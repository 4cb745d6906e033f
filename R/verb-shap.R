#' SHAP values: what each predictor adds to a prediction
#'
#' A row's SHAP values share out the difference between its prediction and the
#' model's baseline among the predictors. Each gets its Shapley value: the mean
#' change that learning it makes, over all orders of learning them.
#'
#' For a model that is a sum or mean of copse's trees, the values are exact. A
#' predictor that is not yet known sends the row down both sides of its splits,
#' as the weight of the training rows went. This is TreeSHAP, computed by
#' Gauss-Legendre quadrature, so that deep trees lose no accuracy. A booster's
#' baseline is thus its mean raw score over those rows, by their case weights
#' and without any offset. It is nearly so if rows were held out.
#'
#' Any other model gets an estimate, and says so. That includes stacks, a vote
#' with a booster of classes, AdaBoost in regression and a booster of several
#' quantiles. Each of the `samples` starts from a row of `background` and takes
#' the row's own values in random order. Every second sample takes the last
#' one's start and its order in reverse. So the baseline is an estimate too,
#' from `samples / 2` rows that are chosen to span the predictions. Estimates
#' add up to the prediction just as exact values do.
#'
#' @section Scale:
#' Exact values are on the scale of `predict(type = "link")`: a forest's
#' probabilities, or a booster's log odds, before any calibration. Estimates are
#' of the probabilities or the response. Of two classes, only the positive one
#' is explained. An offset counts as one more predictor.
#'
#' @inheritParams cart
#' @param object A fitted model.
#' @param newdata A data frame, matrix or `dgCMatrix` of the rows to explain.
#' @param interactions `TRUE` or `FALSE`: whether to divide exact values further
#'   among pairs of predictors.
#' @param background For an estimate: a data frame, matrix or `dgCMatrix` of
#'   typical rows, such as the training data. The default is `newdata`, if that
#'   has at least 20 rows.
#' @param samples For an estimate: a whole number. Each takes one prediction for
#'   every row and predictor.
#' @return A list of class `copse_shap`, with:
#'   * `data`: a data frame of the rows' predictors, as the model read them.
#'   * `values`: a matrix with a row for each row and a column for each
#'     predictor. With three or more classes, it is an array with a third index
#'     for the class.
#'   * `baseline`: a number, or one for each class. It and a row's values add up
#'     to the prediction.
#'   * `scale`: a string that names that prediction.
#'   * `exact`: `TRUE` or `FALSE`.
#'   * `interactions`: `NULL`, or an array by row, predictor, predictor and any
#'     class. It is symmetric, and sums over either predictor to `values`.
#'
#'   `as.data.frame()` gives the `shap` value of each `row`, `variable` and any
#'   `class`.
#' @references Lundberg and others (2020). From local explanations to global
#'   understanding with explainable AI for trees.
#'   \doi{10.1038/s42256-019-0138-9}
#' @seealso [plot.copse_shap()] for pictures, and [importance()] with
#'   `method = "shap"`.
#' @examples
#' fit <- gradient_boost(mpg ~ wt + hp + factor(cyl), mtcars, rounds = 30)
#' explained <- shap(fit, head(mtcars, 3))
#' explained
#' plot(explained, row = 1)
#' explained$baseline + rowSums(explained$values)
#' predict(fit, head(mtcars, 3))
#'
#' near <- nearest_neighbors(Species ~ ., iris)
#' shap(near, iris[71, ], background = iris, seed = 1)$values[1, , ]
#' @export
shap <- function(object, newdata, ..., interactions = FALSE, background = NULL,
                 samples = 100, seed = NULL, threads = NULL, progress = NULL) {
  check_dots_empty()
  object <- read_model(object)
  if (missing(newdata)) stop_needs_data("newdata")
  check_flag(interactions, "interactions")
  warn_labels_only(object)
  check_count(samples, "samples", min = 2, max = 1e5)
  run <- new_run(threads)
  read <- function(rows, argument) {
    encode_new_data(as_table(rows, argument), object, argument, run["threads"])
  }
  table <- read(newdata, "newdata")
  check_shap_size(table, object, interactions)
  run <- with_progress(run, progress, "SHAP values")
  predictor <- predictor_of(object)
  scale <- exact_scale(predictor)
  found <- if (is.null(scale)) {
    if (interactions) {
      stop_copse("argument", "`interactions` need a sum or mean of trees.")
    }
    typical <- table
    if (!is.null(background)) typical <- read(background, "background")
    check_background(typical, given = !is.null(background))
    sampled_shap(predictor, table, typical, samples, choose_seed(seed), run)
  } else {
    if (!is.null(background)) {
      stop_copse(
        "argument", "This model's values are exact, and take no `background`."
      )
    }
    caveat <- if (!is.null(predictor$calibration)) ", before calibration"
    found <- exact_shap(predictor, table, interactions, run)
    c(found, scale = paste0(scale, caveat))
  }
  new_shap(found, object, table, exact = !is.null(scale))
}

check_background <- function(table, given) {
  if (table$rows < if (given) 1 else 20) {
    stop_copse(
      "argument", "This model's values are estimated against typical rows.",
      "Explain at least 20 rows, or give `shap()` such rows as `background`."
    )
  }
}

check_shap_size <- function(table, model, interactions) {
  cells <- max(table$rows, 1) * length(table$names)^(1 + interactions) *
    length(main_outputs(model$response))
  check_limit(cells, "value")
}
