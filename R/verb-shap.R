#' SHAP values: what each predictor adds to a prediction
#'
#' SHAP values explain individual predictions. `shap(fit, newdata)` gives each
#' predictor \eqn{j}{j} a contribution \eqn{\phi_j}{phi[j]} to each row's
#' prediction:
#' \deqn{f(x) = \phi_0 + \sum_j \phi_j}{prediction = baseline + sum(phi[j])}
#' The baseline \eqn{\phi_0}{phi[0]} is the model's average prediction. A
#' contribution is a Shapley value: the change in the expected prediction when
#' the predictor's value becomes known, averaged over all orders of the
#' predictors.
#'
#' **Exact values** are computed for a sum or mean of copse's trees, by
#' TreeSHAP. At a split on a predictor that is not yet known, the row goes down
#' both branches, in proportion to their training weight. A booster's baseline
#' is thus its mean raw score on the training rows, with case weights and
#' without any offset (approximately, if rows were held out). Gauss-Legendre
#' quadrature keeps the values accurate for deep trees.
#'
#' **Estimates** are computed for any other model, and are labelled as such.
#' This includes stacks, a vote with a classification booster, AdaBoost in
#' regression and a booster of several quantiles. Each of the `samples` starts
#' from a row of `background` and switches the predictors, in random order, to
#' the values of the row being explained. Samples come in pairs, with the same
#' start and opposite orders. So the baseline is also an estimate, from
#' `samples / 2` rows chosen to span the predictions. Estimates add up to the
#' prediction just as exact values do.
#'
#' @section Scale:
#' Exact values are on the scale of `predict(type = "link")`: a forest's
#' probabilities, or a booster's log odds, before any calibration. Estimates are
#' on the scale of the probabilities or the response. With two classes, only the
#' positive class is explained. An offset counts as one more predictor.
#'
#' @inheritParams cart
#' @param object A fitted model.
#' @param newdata A data frame, matrix or `dgCMatrix` of the rows to explain.
#' @param interactions `TRUE` or `FALSE`: whether to also split exact values
#'   into interaction values for pairs of predictors.
#' @param background For an estimate: a data frame, matrix or `dgCMatrix` of
#'   typical rows, such as the training data. The default is `newdata`, if it
#'   has at least 20 rows.
#' @param samples For an estimate: a whole number of random samples. Each sample
#'   costs one prediction per row and predictor.
#' @return A list of class `copse_shap`, with:
#'   * `data`: a data frame of the rows' predictors, as the model read them.
#'   * `values`: a matrix of SHAP values, with a row for each row of `newdata`
#'     and a column for each predictor. With three or more classes, or several
#'     responses, an array whose third index is the class or response.
#'   * `baseline`: a number, or one for each of those. The baseline plus a row's
#'     values equals the row's prediction.
#'   * `scale`: a string that names the scale of that prediction.
#'   * `exact`: `TRUE` or `FALSE`.
#'   * `interactions`: `NULL`, or an array by row, predictor, predictor and any
#'     class. It is symmetric, and summing over either predictor gives `values`.
#'
#'   `as.data.frame()` gives the `shap` value of each `row`, `variable` and any
#'   `class` or `response`.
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
