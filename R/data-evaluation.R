# Data on which to evaluate a model.

# Whether one argument holds rows with their response.
is_rows <- function(x) {
  length(dim(x)) == 2 || (is.list(x) && setequal(names(x), c("x", "y")))
}

# Rows with their response, read as a model or a training set says. Returns the
# encoded `table` and `y`, which is NULL if they have none, their `weights`,
# their `groups`, and the numbers of those that are `used`.
read_rows <- function(model, data, y, weights, run, argument,
                      groups = quo(NULL)) {
  check_has_response(model$response, "This function")
  table <- as_table(data, argument)
  y <- response_in(table, y, model$response)
  weights <- case_weights_in(table, weights, model)
  groups <- read_per_row(groups, table, "groups")$values %||%
    column_if_any(table, model$origin$groups_column, as_labels)
  used <- seq_len(table$rows)
  if (is.null(y)) {
    check_weights(weights)
  } else {
    used <- usable_rows(y, weights, model$response$name)
  }
  list(
    table = encode_new_data(table, model, argument, run, used),
    y = if (!is.null(y)) {
      encode_rows(take_rows(y, used), groups[used], model$response)
    },
    weights = weights[used], groups = groups[used], used = used
  )
}

# Returns the encoded `table` and `y`, the `weights`, and `training_rows`: each
# row's number in training (NA for a new row), or NULL if held-out predictions
# are not to be used. `basis` says which, for the user, and `notable` whether
# that is more than "on the rows given". It is `in_sample` with training rows
# that cannot be held out. Unless the `stored` predictions will do, a model must
# have bags to make held-out ones afresh.
evaluation_set <- function(model, data, y, weights, run, stored = FALSE,
                           argument = "data", groups = quo(NULL)) {
  set <- read_rows(model, data, y, weights, run, argument, groups)
  set <- c(set, recognize_rows(model, set, run))
  all_known <- !is.null(set$training_rows) && !anyNA(set$training_rows)
  if (is.null(set$y) && !all_known) stop_no_response(model$response, argument)
  set <- with_training_values(set, model, set$weights)
  if (stored) set else without_stored_scores(set, model)
}

without_stored_scores <- function(set, model) {
  if (is.null(model[["plan"]])) in_sample(set) else set
}

# The set, with any training rows to be predicted as others are.
in_sample <- function(set) {
  if (!is.null(set$training_rows)) {
    set$training_rows <- NULL
    set[c("basis", "in_sample")] <- list(in_sample_basis, TRUE)
  }
  set
}

# Those that the quosure gives, or else the column that weighted the fit.
case_weights_in <- function(table, weights, model) {
  read_per_row(weights, table, "weights")$values %||%
    column_if_any(table, model$origin$weights_column)
}

column_if_any <- function(table, column, ...) {
  if (any(column %in% table$names)) named_column(table, column, ...)
}

# Training rows bring their own response and weights, unless others are given.
with_training_values <- function(set, model, weights) {
  held_out <- model$held_out
  rows <- set$training_rows
  if (is.null(weights) && !is.null(rows) && !is.null(held_out$weights)) {
    # A row of weight 0 was no part of training, and so seems new.
    if (!sum(is.na(rows)) %in% c(0, model$origin$weightless)) {
      stop_copse(
        "argument",
        "`data` has new rows beside the training rows, which had weights.",
        "Give `weights` for all of them."
      )
    }
    weights <- replace(held_out$weights[rows], is.na(rows), 0)
  }
  set$y <- set$y %||% take_rows(held_out$y, rows)
  set$weights <- weights
  set
}

# The model's predictor for an evaluation set. It scores each training row with
# only the members that did not draw it.
predictor_for <- function(model, set, run) {
  predictor <- predictor_of(model)
  if (is.null(set$training_rows)) {
    return(predictor)
  }
  out_of_bag(predictor, plan_of(model), set$training_rows, run)
}
