# What stands in for a response in a model that has none.

lacks_response <- function(response) inherits(response, "copse_unsupervised")

is_unsupervised <- function(learner) {
  identical(abilities(learner)$tasks, "unsupervised")
}

check_has_response <- function(response, what) {
  if (lacks_response(response)) {
    stop_copse(
      "argument", sprintf("%s needs a response, and this model has none.", what)
    )
  }
}

# As training_set(), from `~ .` and `data`, or from `x` alone.
set_without_response <- function(given, run) {
  if (inherits(given$data, "formula") || is.data.frame(given$formula)) {
    given[c("formula", "data")] <- given[c("data", "formula")]
  }
  formula <- given$formula %||% (~.)
  valid <- all(
    inherits(formula, "formula"), length(formula) == 2, is.null(given$y),
    is.null(given$data) != is.null(given$x)
  )
  if (!valid) {
    stop_copse(
      "argument", "This model takes data without a response.",
      "Give a formula like `~ .` and `data`, or `x` alone."
    )
  }
  if (!rlang::quo_is_null(given$weights) || !rlang::quo_is_null(given$groups)) {
    stop_copse("argument", "This model takes no `weights` or `groups`.")
  }
  data <- given$data %||% given$x
  table <- as_table(data, "data")
  if (table$rows < 2) stop_copse("argument", "`data` needs at least two rows.")
  terms <- expand_formula(call("~", NULL, formula[[2]]), table$names)
  check_column_names(terms$labels)
  for (offset in terms$offsets) {
    stop_term(term_label(offset), "is not supported")
  }
  learnt <- learn_schema(table, terms, environment(formula) %||% baseenv(), run)
  report_columns(learnt)
  set <- new_training_set(
    learnt$table, NULL, learnt$schema,
    new_response("unsupervised", list(name = "anomaly score")),
    origin = list(left_out = learnt$left_out)
  )
  set$data <- data
  set
}

#' @export
response_traits.copse_unsupervised <- function(response) {
  list(types = character(), leaf_link = "anomaly")
}

#' @export
is_learnt.copse_unsupervised <- function(response) TRUE

#' @export
decode_response.copse_unsupervised <- function(y, response) y

#' @export
predicted_y.copse_unsupervised <- function(scores, response) scores[, 1]

#' @export
stop_wrong_type.copse_unsupervised <- function(response, type) {
  check_has_response(response, describe_type(type))
}

#' @export
score_scale.copse_unsupervised <- function(response) "the anomaly score"

#' @export
describe_task.copse_unsupervised <- function(response) "unsupervised learning"

#' @export
describe_response.copse_unsupervised <- function(response) NULL
