# Data on which to judge a model. Training rows are recognized by their
# fingerprints, so that the model can be judged on its held-out predictions.

fingerprints <- function(table, run) call_core(core_fingerprints(table, run))

# A number for a whole set of rows, in any order.
digest_rows <- function(fingerprints) core_digest(list(fingerprints), FALSE)

# Whether one argument holds rows with their response.
is_rows <- function(x) {
  length(dim(x)) == 2 || (is.list(x) && setequal(names(x), c("x", "y")))
}

# Rows with their response, read as a model or a training set says. Returns the
# encoded `table` and `y`, which is NULL if they have none, their `weights` and
# their `groups`.
read_rows <- function(model, data, y, weights, run, argument,
                      groups = quo(NULL)) {
  table <- as_table(data, argument)
  y <- response_in(table, y, model$response)
  weights <- case_weights_in(table, weights, model)
  groups <- read_per_row(groups, table, "groups")$values %||%
    column_if_any(table, model$origin$groups_column)
  used <- seq_len(table$rows)
  if (is.null(y)) {
    check_weights(weights)
  } else {
    used <- usable_rows(y, weights, model$response$name)
  }
  list(
    table = encode_new_data(table, model, argument, run, used),
    y = if (!is.null(y)) encode_response(y[used], model$response),
    weights = weights[used], groups = groups[used]
  )
}

# Returns the encoded `table` and `y`, the `weights`, and `training_rows`: each
# row's number in training (NA for a new row), or NULL if held-out predictions
# are not to be used. `basis` says which, for the user, and `notable` whether
# that is more than "on the rows given". It `flatters` if it has training rows
# that cannot be held out. Unless the `stored` predictions will do, a model must
# have bags to make held-out ones afresh.
evaluation_set <- function(model, data, y, weights, run, stored = FALSE,
                           argument = "data") {
  set <- read_rows(model, data, y, weights, run, argument)
  set <- c(set, recognize_rows(model, set, run))
  all_known <- !is.null(set$training_rows) && !anyNA(set$training_rows)
  if (is.null(set$y) && !all_known) stop_no_response(model$response, argument)
  set <- with_training_values(set, model, set$weights)
  if (!stored && !is.null(set$training_rows) && is.null(model[["plan"]])) {
    set$training_rows <- NULL
    set[c("basis", "flatters")] <- list(flattering_basis, TRUE)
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

# Those that the quosure gives, or else the column that weighted the fit.
case_weights_in <- function(table, weights, model) {
  read_per_row(weights, table, "weights")$values %||%
    column_if_any(table, model$origin$weights_column)
}

column_if_any <- function(table, column) {
  if (any(column %in% table$names)) {
    table_column(select_columns(table, column, "data"), 1)
  }
}

stop_no_response <- function(response, argument = "data") {
  in_data <- !is.null(response$column) || !is.null(response$term)
  stop_copse(
    "missing_column",
    if (in_data) {
      name <- quote_name(response$name)
      sprintf("`%s` lacks the response %s.", argument, name)
    } else if (response$name != "y") {
      sprintf("%s depends on other rows.", quote_name(response$name))
    } else {
      "The response of these rows is needed."
    },
    if (argument == "data") {
      "Give it as `y`."
    } else {
      sprintf("Give `%s = list(x = , y = )`.", argument)
    }
  )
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
  set$y <- set$y %||% held_out$y[rows]
  set$weights <- weights
  set
}

recognize_rows <- function(model, set, run) {
  prints <- fingerprints(set$table, run)
  held_out <- model$held_out
  given <- sprintf("on the %s given", count_of(length(prints), "row"))
  if (is.null(held_out)) {
    seen <- learnt_from(model, set$table, prints, run)
    return(list(
      notable = seen, flatters = seen,
      basis = if (seen) flattering_basis else given
    ))
  }
  known <- complex(
    real = held_out$fingerprints,
    imaginary = if (is.null(set$y)) 0 else held_out$y
  )
  rows <- match_once(complex(real = prints, imaginary = set$y %||% 0), known)
  found <- count_beyond_chance(rows, known)
  # Holding out just some matching rows would pick them by their response, so it
  # takes all of one side to count.
  if (found > 0 && found %in% c(length(rows), model$rows)) {
    scored <- sum(!is.na(held_out$scores[rows, 1]))
    basis <- sprintf(
      "on %s predictions for %s", held_out$kind,
      some_of(scored, found, "training row")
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
  list(basis = given, notable = found > 0, flatters = found > 0)
}

# How many `rows` matched, or 0 if as many new rows might have. A new row equals
# a known one about as often as the known ones have a twin (Good and Turing).
count_beyond_chance <- function(rows, known) {
  found <- sum(!is.na(rows))
  chance <- mean(known %in% known[duplicated(known)])
  luck <- stats::pbinom(found - 1, length(rows), chance, lower.tail = FALSE)
  if (luck < 1e-4 || all(c(length(rows), length(known)) == found)) found else 0
}

# Whether these are all the rows that a model, or a fitted voter, learnt from.
learnt_from <- function(model, table, prints, run) {
  if (!inherits(model, "copse_voting") || !is.null(model$digest)) {
    return(identical(digest_rows(prints), model$digest))
  }
  any(vapply(seq_len(member_count(model)), function(i) {
    own <- table_columns(table, member_columns(model, i))
    learnt_from(member(model, i), own, fingerprints(own, run), run)
  }, NA))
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

# The encoded response of a table, with NA where it is missing or absent.
known_response <- function(table, response) {
  y <- response_in(table, NULL, response)
  known <- which(!is_missing(y))
  replace(rep(NA, table$rows), known, encode_response(y[known], response))
}
