# Data on which to judge a model. Training rows are recognized by their
# fingerprints, so that the model can be judged on its held-out predictions.

fingerprints <- function(table, run) call_core(core_fingerprints(table, run))

# A number for a whole set of rows, in any order. The sum is exact.
digest_rows <- function(fingerprints) sum(fingerprints %% 2^21)

# Returns the encoded `table` and `y`, the `weights`, and `training_rows`: each
# row's number in training (NA for a new row), or NULL if held-out predictions
# are not to be used. `basis` says which, for the user, and `notable` whether
# that is more than "on the rows given". Unless the `stored` predictions will
# do, a model must have bags to make held-out ones afresh.
evaluation_set <- function(model, data, y, weights, run, stored = FALSE) {
  table <- as_table(data, "data")
  y <- response_in(table, y, model$response)
  weights <- read_per_row(weights, table, "weights")$values %||%
    weights_in(table, model$origin$weights_column)
  used <- seq_len(table$rows)
  if (is.null(y)) {
    check_weights(weights)
  } else {
    used <- usable_rows(y, weights, model$response$name)
  }
  set <- list(
    table = encode_new_data(table, model$schema, "data", run, used),
    y = if (!is.null(y)) encode_response(y[used], model$response)
  )
  weights <- weights[used]
  set <- c(set, recognize_rows(model, set, run))
  if (is.null(y) && (is.null(set$training_rows) || anyNA(set$training_rows))) {
    stop_no_response(model$response)
  }
  set <- with_training_values(set, model, weights)
  if (!stored && !is.null(set$training_rows) && is.null(model[["plan"]])) {
    set$training_rows <- NULL
    set$basis <- flattering_basis
  }
  set
}

flattering_basis <- "on the training rows, which flatters the model"

# The response of new data, or NULL if they have none.
response_in <- function(table, y, response) {
  if (!is.null(y)) {
    as_response_vector(y, table$rows)
  } else if (any(response$column %in% table$names)) {
    table_column(select_columns(table, response$column, "data"), 1)
  } else if (!is.null(response$term) &&
               all(names(response$term$inputs) %in% table$names)) {
    evaluate_term(response$term, table, "data")
  }
}

weights_in <- function(table, column) {
  if (any(column %in% table$names)) {
    table_column(select_columns(table, column, "data"), 1)
  }
}

stop_no_response <- function(response) {
  in_data <- !is.null(response$column) || !is.null(response$term)
  stop_copse(
    "missing_column",
    if (in_data) {
      sprintf("`data` lacks the response %s.", quote_name(response$name))
    } else {
      "The response of these rows is needed."
    },
    "Give it as `y`."
  )
}

# Training rows bring their own response and weights, unless others are given.
with_training_values <- function(set, model, weights) {
  held_out <- model$held_out
  rows <- set$training_rows
  if (is.null(weights) && !is.null(rows) && !is.null(held_out$weights)) {
    # A row of weight 0 was no part of training, and so seems new.
    if (sum(is.na(rows)) > length(model$origin$dropped)) {
      stop_copse(
        "argument",
        "`data` has new rows beside the training rows, which had weights.",
        "Give `weights` for all of them."
      )
    }
    weights <- replace(held_out$weights[rows], is.na(rows), 0)
  }
  set$y <- set$y %||% held_out$y[rows]
  set$weights <- weights
  set
}

recognize_rows <- function(model, set, run) {
  prints <- fingerprints(set$table, run)
  held_out <- model$held_out
  given <- sprintf("on the %s given", count_of(length(prints), "row"))
  if (is.null(held_out)) {
    seen <- identical(digest_rows(prints), model$digest)
    return(list(notable = seen, basis = if (seen) flattering_basis else given))
  }
  rows <- match_once(
    complex(real = prints, imaginary = set$y %||% 0),
    complex(
      real = held_out$fingerprints,
      imaginary = if (is.null(set$y)) 0 else held_out$y
    )
  )
  found <- sum(!is.na(rows))
  # New rows can equal training rows by chance. Holding out just those would
  # pick them by their response, so it takes all of one side to count.
  if (found > 0 && found %in% c(length(rows), model$rows)) {
    basis <- sprintf(
      "on %s predictions for %s",
      held_out$kind, count_of(found, "training row")
    )
    if (anyNA(rows)) {
      basis <- paste(basis, "among", count_of(length(rows), "row"))
    }
    return(list(training_rows = rows, basis = basis, notable = TRUE))
  }
  if (found > 0) {
    given <- sprintf(
      "%s; %s of them equal training rows, and were not held out",
      given, format_count(found)
    )
  }
  list(basis = given, notable = found > 0)
}

# Like match(), but the k-th copy of a value goes to its k-th copy in `table`.
match_once <- function(x, table) {
  with_copy_number <- function(first) {
    sorted <- order(first)
    copy <- integer(length(first))
    copy[sorted] <- sequence(rle(first[sorted])$lengths)
    complex(real = first, imaginary = copy)
  }
  match(
    with_copy_number(match(x, table, nomatch = 0L)),
    with_copy_number(match(table, table))
  )
}

# The scores of an evaluation set's rows as a function of their table, held out
# where the rows are training rows.
scorer_for <- function(model, set, run) {
  if (is.null(set$training_rows)) {
    function(table) predict_scores(model, table, run)
  } else {
    held_out_scorer(model, set$training_rows, run)
  }
}
