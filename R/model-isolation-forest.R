#' Find unusual rows with an isolation forest
#'
#' Each tree cuts a small sample of the rows at random, until they are apart. An
#' unusual row is cut off in few steps. Its *anomaly score* is
#' \eqn{2^{-d / c}}{2^(-d / c)}, where \eqn{d} is its mean depth in the trees,
#' and \eqn{c} that of a typical row. So scores run from 0 to 1, and those well
#' above 0.5 are unusual.
#'
#' A number is cut anywhere between its extremes, and a factor between random
#' sets of its levels. A rare, new or rarely missing label counts as unusual. A
#' missing number counts as neither usual nor unusual. Values beyond those of
#' training count as the extremes do, so a column that was constant counts for
#' nothing.
#'
#' [shap()] says which columns make a row unusual, and `importance(fit, data =
#' )` sums that up. [partial_dependence()] and [proximity()] work too.
#'
#' @inheritParams cart
#' @param formula A formula with no response, such as `~ .` or `~ . - id`.
#' @param x In place of `formula` and `data`: a data frame, matrix or
#'   `dgCMatrix`.
#' @param trees A whole number: how many trees to grow.
#' @param sample_size A whole number, at least 2: how many rows each tree draws,
#'   if there are so many.
#' @return A model of class `copse_isolation_forest` or, without data, a
#'   learner. `predict(fit, newdata)` gives the scores of new rows, and
#'   `predict(fit)` those of the training rows. `plot(fit)` shows how those are
#'   spread.
#' @references Liu, Ting and Zhou (2008). Isolation forest. In *Eighth IEEE
#'   International Conference on Data Mining*.
#' @examples
#' fit <- isolation_forest(~., airquality, seed = 1)
#' fit
#' plot(fit)
#' oddest <- airquality[which.max(predict(fit)), ]
#' oddest
#' reasons(shap(fit, oddest), direction = "raises")
#' @export
isolation_forest <- function(formula = NULL, data = NULL, ..., x = NULL,
                             trees = 300, sample_size = 256, seed = NULL,
                             threads = NULL, progress = NULL) {
  check_dots_empty()
  fit_if_given(
    new_learner("isolation_forest", "Isolation forest"),
    given_alone(formula, data, x)
  )
}

#' @export
check_settings.copse_isolation_forest_learner <- function(learner) {
  check_count(learner$settings$trees, "trees", max = max_members)
  check_count(learner$settings$sample_size, "sample_size", min = 2)
}

#' @export
abilities.copse_isolation_forest_learner <- function(learner) {
  new_abilities("unsupervised")
}

#' @export
training_job.copse_isolation_forest_learner <- function(learner, set, run) {
  finish <- function(grown, run) {
    config <- list(criterion = "squared_error", mtry = 1)
    model <- new_model(
      learner, set, list(trees = grown$trees, config = config),
      c("copse_isolation_forest", averaged_trees)
    )
    model$scores <- predict_scores(model, set$table, run["threads"])[, 1]
    model
  }
  list(
    kind = "isolation", table = set$table, count = learner$settings$trees,
    sample_size = min(learner$settings$sample_size, set$table$rows),
    seed = set$seed, finish = finish
  )
}

#' @export
predict.copse_isolation_forest <- function(object, newdata, ...) {
  if (!missing(newdata)) {
    return(NextMethod())
  }
  check_dots_empty()
  check_not_slim(object, "the training rows' scores")
  read_model(object)$scores
}

#' @export
validate_model.copse_isolation_forest <- function(model) {
  NextMethod()
  check_parts(
    scores = isTRUE(model[["slim"]]) || are_finite(model$scores, model$rows)
  )
}

# Its splits are random, so they say nothing of the columns.
#' @export
impurity_shares.copse_isolation_forest <- function(model, run) NULL

#' @export
describe_structure.copse_isolation_forest <- function(model) {
  if (is.null(model$scores)) {
    return(describe_trees(model$trees))
  }
  highest <- utils::head(order(-model$scores), 3)
  c(describe_trees(model$trees), Scores = sprintf(
    "median %.3f; the highest are %s, in rows %s", stats::median(model$scores),
    enumerate(sprintf("%.3f", model$scores[highest])), enumerate(highest)
  ))
}

#' @export
chart_of.copse_isolation_forest <- function(x, ...) {
  check_not_slim(x, "the training rows' scores")
  options <- plot_options(
    list(...),
    main = "Anomaly scores of the training rows", xlab = "Anomaly score",
    ylab = "Rows", col = tint(category_colours[1], 0.75)
  )
  bins <- graphics::hist(x$scores, 40, plot = FALSE)
  new_chart(options, list(
    new_layer(
      "boxes",
      x = utils::head(bins$breaks, -1), xend = bins$breaks[-1], y = 0,
      yend = bins$counts, col = options$col
    ),
    new_layer("rug", x = utils::tail(sort(x$scores), 50), col = greys$ink)
  ))
}
