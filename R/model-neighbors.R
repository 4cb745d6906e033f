#' Nearest neighbours
#'
#' Predicts the mean response, or each class's share, among the `k` training
#' rows nearest to a row. The search is exact. Of rows that are equally near,
#' those earlier in the training data are taken.
#'
#' Distance is Euclidean. Two different levels of a factor add 2 to its square,
#' as their indicator columns would, and an ordered factor counts as its rank. A
#' missing value counts as the training mean, or the commonest level. Case
#' weights weigh the neighbours' votes, and do not change who is nearest.
#'
#' The model keeps the training predictors. To predict, it needs 12 bytes for
#' each of their cells, sparse or not, and the limit is 2^31 cells.
#'
#' @inheritParams cart
#' @param k A whole number: how many neighbours. With fewer rows, all are used.
#' @param standardize `TRUE` or `FALSE`: whether numeric columns are divided by
#'   their standard deviation, so that their units do not matter.
#' @param kernel A string. With `"uniform"` all neighbours count alike. With
#'   `"distance"` they count by 1 / distance, and exact matches count alone.
#' @return A model of class `copse_nearest_neighbors` or, without data, a
#'   [learner][copse-learners].
#' @examples
#' fit <- nearest_neighbors(Species ~ ., iris, k = 7)
#' predict(fit, iris[c(1, 71, 120), ], type = "prob")
#'
#' grid_search(nearest_neighbors(), mpg ~ ., mtcars, list(k = 1:5), seed = 1)
#' @export
nearest_neighbors <- function(formula = NULL, data = NULL, ..., x = NULL,
                              y = NULL, k = 5, standardize = TRUE,
                              kernel = "uniform", weights = NULL,
                              class_weights = NULL, groups = NULL, task = NULL,
                              positive = NULL, seed = NULL, threads = NULL,
                              progress = NULL) {
  check_dots_empty()
  fit_if_given(new_learner("nearest_neighbors", "Nearest neighbours"))
}

#' @export
check_settings.copse_nearest_neighbors_learner <- function(learner) {
  check_count(learner$settings$k, "k")
  check_flag(learner$settings$standardize, "standardize")
  check_choice(learner$settings$kernel, "kernel", c("uniform", "distance"))
}

#' @export
abilities.copse_nearest_neighbors_learner <- function(learner) {
  new_abilities(fills_missing = TRUE)
}

#' @export
train.copse_nearest_neighbors_learner <- function(learner, set, run) {
  cells <- set$table$rows * as.double(column_count(set))
  check_limit(cells, "cell", 2^31, "Give neighbours fewer rows or columns.")
  neighbors <- list(
    table = copy_table(set$table), y = set$y, weights = set$fit_weights,
    moments = column_moments(set$table, NULL, run["threads"])
  )
  parts <- list(neighbors = neighbors)
  new_model(learner, set, parts, "copse_nearest_neighbors")
}

# A copy of just the table's columns, which nothing can change by reference, as
# data.table would.
copy_table <- function(table) {
  columns <- lapply(seq_along(table$names), function(j) {
    table_column(table, j) + 0
  })
  owned <- new_table(table$rows, table$names, columns)
  owned$levels <- table$levels
  owned
}

neighbor_count <- function(model) min(model$learner$settings$k, model$rows)

#' @export
predictor_of.copse_nearest_neighbors <- function(model) {
  kept <- model$neighbors
  check_parts(
    learner = is_whole((settings <- model$learner$settings)$k) &&
      rlang::is_bool(settings$standardize),
    rows = is_number(model$rows),
    neighbors = is_encoded(kept$y, model$response)
  )
  neighbors <- c(kept[c("table", "moments")], list(
    response = core_response(kept$y, kept$weights, model$response),
    k = neighbor_count(model), standardize = settings$standardize,
    by_distance = identical(settings$kernel, "distance")
  ))
  opaque_predictor(model, function(table, run) {
    check_finite_columns(table, run)
    call_core(core_neighbor_scores(neighbors, table, run))
  })
}

#' @export
describe_structure.copse_nearest_neighbors <- function(model) {
  c(Model = sprintf(
    "k = %s, %s kernel",
    format_count(neighbor_count(model)), model$learner$settings$kernel
  ))
}
