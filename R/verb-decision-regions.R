#' What a model predicts across two variables
#'
#' Predicts on an even grid over two variables, and plots that as a map behind
#' the rows of `data`. Any other predictor is held at its median or commonest
#' label, so the map is then one slice of the model, and says so.
#'
#' @inheritParams partial_dependence
#' @param data A data frame, matrix or `dgCMatrix` with the predictors and, to
#'   colour its rows, the response. Up to 2,000 rows are drawn.
#' @param variables A character vector: two columns of `data`. It can be left
#'   out if the model reads only two.
#' @param members A vector of up to 12 whole numbers. Each gets a panel, for the
#'   model's first so many members.
#' @param grid A whole number up to 1,000: the most values for each variable.
#' @return A data frame of class `copse_decision_regions`, with `print()` and
#'   [`plot()`][plot.copse_model] methods. It has a column for each variable,
#'   the count of `members`, and the `prediction`.
#' @examples
#' fit <- adaboost(Species ~ Petal.Length + Sepal.Width, iris)
#' plot(decision_regions(fit, iris))
#' plot(decision_regions(fit, iris, members = c(1, 2, 10, 50)))
#' @export
decision_regions <- function(object, data, variables = NULL, ...,
                             members = NULL, grid = 100, threads = NULL) {
  check_dots_empty()
  object <- read_model(object)
  if (missing(data)) stop_needs_data("data")
  if (!inherits(object$response, single_responses)) {
    stop_copse(
      "argument",
      sprintf("Regions are not for %s.", describe_task(object$response)),
      "Give two variables to `partial_dependence()`."
    )
  }
  inputs <- input_names(object)
  variables <- variables %||% if (length(inputs) == 2) inputs
  check_variables(variables, object, 2)
  check_count(grid, "grid", min = 2, max = 1000)
  counts <- as_stages(members, "members", object) %||% member_count(object)
  run <- new_run(threads)
  inputs <- read_inputs(object, data, run)
  observed <- input_columns(object, inputs, variables)
  plane <- plane_table(object, inputs, observed, grid, run)
  points <- plane$points
  table <- plane$table
  stages <- predict_stages(object, table, run, counts)

  found <- list(
    members = rep(counts, each = table$rows),
    prediction = present_scores(do.call(rbind, stages), object, "response")
  )
  names(found) <- distinct_from(names(found), variables)
  response <- object$response
  truth <- known_response(as_table(data, "data"), response)
  rows <- sampled_rows(inputs$rows, NULL, 2000)
  new_result(
    c(lapply(points, rep, length(counts)), found), "copse_decision_regions",
    measure = paste("Predicted", response$name),
    basis = slice_note(inputs),
    response = response$name, classes = response$classes,
    staged = !is.null(members), observed = lapply(observed, `[`, rows),
    truth = truth[rows]
  )
}

# The `points` of a grid over the `observed` columns, and the model's `table`
# there, with its other inputs at typical values.
plane_table <- function(model, inputs, observed, grid, run) {
  even <- !names(observed) %in% labelled_inputs(model)
  points <-
    combinations(Map(grid_values, observed, names(observed), grid, even))
  table <- table_at(model, typical_row(inputs), points, run)
  warn_lost_terms(table$lost)
  list(points = points, table = table)
}

slice_note <- function(inputs) {
  if (length(inputs$names) > 2) {
    "with the other predictors at their median or commonest value"
  }
}

# NULL, or ascending numbers of a model's members.
as_stages <- function(counts, argument, model, most = 12) {
  if (is.null(counts)) {
    return(NULL)
  }
  if (!is.numeric(counts) || length(counts) == 0 || length(counts) > most) {
    wanted <- paste("up to", count_of(most, "whole number"))
    stop_argument(argument, wanted, counts)
  }
  for (count in counts) check_count(count, argument, max = member_count(model))
  as.integer(sort(unique(counts)))
}
