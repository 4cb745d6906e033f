#' Nearest neighbours
#'
#' For each new row, finds the `k` nearest training rows and predicts their mean
#' response, or their class shares. A larger `k` gives a smoother fit.
#'
#' The distance is Euclidean, and the search is exact. Two different levels of a
#' factor add 2 to the squared distance, as one-hot (dummy) columns would. An
#' ordered factor is replaced by its rank, and a missing value by the training
#' mean or the most common level. Ties go to the earlier training row. Case
#' weights apply to the neighbours' votes, and do not affect distances.
#'
#' The model stores the training predictors. Prediction needs 12 bytes per cell
#' (rows times columns), even for sparse data. The limit is 2^31 cells.
#'
#' @inheritParams cart
#' @param k A whole number: how many neighbours to use. If there are fewer
#'   training rows, all are used.
#' @param standardize `TRUE` or `FALSE`: whether numeric columns are divided by
#'   their standard deviation, so that their units do not matter.
#' @param kernel A string. `"uniform"` weights all neighbours equally.
#'   `"distance"` weights them by 1 / distance or, if there are exact matches,
#'   uses only the exact matches.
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
