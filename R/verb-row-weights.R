#' The weights that AdaBoost gave the rows
#'
#' Replays a fit of [adaboost()], to show how the rows that members got wrong
#' gained weight. Rows that stay heavy are hard, or wrongly labelled.
#'
#' With `variables`, `plot()` draws the classic figure of AdaBoost. Each round
#' has a panel, whose background shows what that round's member predicts, and
#' whose title gives its weighted error. A row's area shows its weight, and its
#' shape and colour its class. A black outline marks a row that the member
#' misclassified. The last panel shows the vote of all the model's members. Any
#' other predictors are held as in [decision_regions()]. The figure is clearest
#' for up to 100 rows, and 3 or 5 rounds.
#'
#' Without `variables`, each row's weight is a line, for the 200 rows that get
#' heaviest.
#'
#' @inheritParams add_members
#' @param object A model from [adaboost()].
#' @param rounds A vector of whole numbers: the rounds wanted. By default all,
#'   or with `variables` the first six. With `variables` the limit is 12.
#' @param variables A character vector: two of the predictors to plot the rows
#'   by, or `NULL`.
#' @return A data frame of class `copse_row_weights`, with `print()` and
#'   [`plot()`][plot.copse_model] methods. For each `round` and `row` of the
#'   data, it has the `weight` that the round's member was fitted with, which
#'   has mean 1, the `truth`, that member's `prediction`, and any `variables`.
#' @examples
#' fit <- adaboost(Species ~ Petal.Length + Sepal.Width, iris, rounds = 20)
#' plot(row_weights(fit, iris))
#' plot(row_weights(fit, iris, 1:5, c("Petal.Length", "Sepal.Width")))
#' @export
row_weights <- function(object, data, rounds = NULL, variables = NULL, ...,
                        y = NULL, weights = NULL, groups = NULL,
                        threads = NULL) {
  check_dots_empty()
  object <- read_model(object)
  check_not_slim(object, "row weights")
  if (!inherits(object, "copse_adaboost") || is.null(object$signature)) {
    stop_copse("argument", "Row weights need a model from `adaboost()` itself.")
  }
  if (missing(data)) stop_needs_data("data")
  mapped <- !is.null(variables)
  if (mapped) check_variables(variables, object, 2)
  rounds <- as_stages(rounds, "rounds", object, if (mapped) 12 else max_members)
  rounds <- rounds %||% seq_len(min(member_count(object), if (mapped) 6))
  cells <- length(rounds) * as.double(object$rows)
  check_limit(cells, "weight", 1e8, "Name fewer `rounds`.")
  run <- new_run(threads)
  model <- undecorated(object)
  set <- rebuild_set(model, data, y, enquo(weights), enquo(groups), run)
  seen <- replay_rounds(model, set, rounds, run)
  columns <- list(
    round = rep(rounds, each = set$table$rows), row = set$row_numbers,
    weight = unlist(seen$weights), truth = decode_response(set$y, set$response),
    prediction = decode_response(unlist(seen$predictions), set$response)
  )
  inputs <- select_columns(as_table(data, "data"), variables, "data")
  places <- input_columns(model, table_rows(inputs, set$row_numbers), variables)
  names(places) <- distinct_from(variables, names(columns))
  new_result(
    lapply(c(columns, places), rep, length.out = length(columns$round)),
    "copse_row_weights",
    measure = "AdaBoost's row weights", variables = names(places),
    response = set$response$name, classes = set$response$classes,
    maps = if (mapped) round_maps(model, data, set, variables, rounds, run)
  )
}

# The `predictions` at the `points` of a grid, by the member of each of the
# `rounds` and then by all. Also the `final` ones for the set's `rows`.
round_maps <- function(model, data, set, variables, rounds, run) {
  inputs <- suppressWarnings(read_inputs(model, data, run))
  observed <- input_columns(model, inputs, variables)
  plane <- plane_table(model, inputs, observed, 80, run)
  predicted <- function(predictor, table = plane$table) {
    present_scores(predict_scores(predictor, table, run), model, "response")
  }
  predictors <- c(lapply(rounds, member_predictor, model = model), list(model))
  list(
    points = plane$points, rounds = rounds, count = member_count(model),
    predictions = lapply(predictors, predicted), basis = slice_note(inputs),
    errors = model$errors[rounds], rows = set$row_numbers,
    final = predicted(model, set$table)
  )
}

# The core's own loop, given the model's members in place of new ones. Returns
# lists of the `weights` and the `predictions` in the `rounds`.
replay_rounds <- function(model, set, rounds, run) {
  seen <- list(weights = list(), predictions = list())
  round <- 0L
  job <- adaboost_job(model$learner, set, NULL, NULL)
  job$rounds <- max(rounds)
  job$fit_member <- function(weights) {
    round <<- round + 1L
    scores <- predict_scores(member_predictor(model, round), set$table, run)
    for (i in which(rounds == round)) {
      seen$weights[[i]] <<- weights / mean(weights)
      seen$predictions[[i]] <<- predicted_y(scores, set$response)
    }
    scores
  }
  run_in_core(job, run)
  if (round < max(rounds)) stop_damaged("its members do not fit its rounds")
  seen
}
