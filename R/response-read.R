# Finds the response in the user's data, and decides which kind it is.

# The response that a formula names: its `values`, and its `source`.
read_response <- function(expr, table, env) {
  name <- term_label(expr)
  if (!is.call(expr)) {
    source <- list(name = name, column = name)
    return(
      list(values = response_in(table, NULL, source, TRUE), source = source)
    )
  }
  parts <- part_expressions(expr)
  if (!is.null(parts)) {
    read <- lapply(parts, read_response, table, env)
    values <- Map(
      \(part) as_basic(part$values, part$source$name, table$rows), read
    )
    return(list(
      values = new_parts(values, attr(parts, "survival")),
      source = list(name = name, parts = lapply(read, `[[`, "source"))
    ))
  }
  term <- new_term(expr, table, env)
  values <- evaluate_term(term, table, "data")
  # `y > median(y)` would mean something else in other data.
  replayable <- is_row_by_row(term, table, values)
  list(values = values, source = list(name = name, term = if (replayable) term))
}

read_given_response <- function(y, rows) {
  if (is.data.frame(y) && ncol(y) == 1) y <- y[[1]]
  if (NROW(y) != rows) {
    stop_copse("response", sprintf(
      "`y` has %s, but the predictors have %s.",
      count_of(NROW(y), "value"), count_of(rows, "row")
    ))
  }
  as_response_values(y, "y", rows)
}

warn_dropped_rows <- function(count, name) {
  if (count > 0) {
    warn_copse("missing_response", sprintf(
      "Dropped %s in which the response %s is missing.",
      count_of(count, "row"), quote_name(name)
    ))
  }
}

# Each value of `y` stands for so many `rows`.
learn_response <- function(y, source, task, rows = NULL) {
  if (are_times(y) && !identical(task %||% "survival", "survival")) {
    stop_copse(
      "response",
      sprintf("The response %s is a time to event.", quote_name(source$name)),
      sprintf("Drop the `task` or the `loss` that asks for %s.", task)
    )
  }
  if (are_times(y) || identical(task, "survival")) {
    return(learn_values(new_response("survival", source), y))
  }
  if (is.data.frame(y)) {
    return(learn_columns(y, source, task))
  }
  type <- type_of(y)
  if (!has_levels(type)) check_finite_response(y, source$name)
  if (has_levels(type) && is.null(task)) check_labels(y, type, source, rows)
  task <- task %||% default_task(y, type, source$name)
  learn_values(new_response(task, source), y)
}

check_labels <- function(y, type, source, rows) {
  labels <- type$levels
  counts <- label_counts(y, labels)
  if (!is.null(rows)) counts <- rows[match(labels, y)]
  check_labels_are_classes(y, labels, counts, source$name)
  # Otherwise the warning on its text names the cause.
  if (!is_arranged(y) && length(text_problems(y, labels, "")) == 0) {
    warn_stray_labels(labels, counts, source$name)
  }
}

# Whether the `others` among numbers that are mostly 0 or 1 seem not to belong.
are_stray <- function(others, y) {
  # Counts would have a 2 before any larger number.
  are_codes <- length(others) <= length(y) / 100 &&
    !any(others > 0 & others < 4)
  stray <- length(others) == 1 || length(others) > 1 && are_codes
  stray && length(y) > 20 && all(0:1 %in% y)
}

default_task <- function(y, type, name) {
  if (type$kind != "number") {
    is_class <- has_levels(type) || type$kind == "logical"
    return(if (is_class) "classification" else "regression")
  }
  others <- y[y != 0 & y != 1]
  if (are_stray(others, y)) {
    warn_copse(
      "suspect_response",
      sprintf(
        "The response %s is 0 or 1 but for %s, with %s.", quote_name(name),
        count_of(length(others), "row"), enumerate(format(unique(others)))
      ),
      "So this is a regression. If that is a total or a code, remove it.",
      "If it is meant, set `task = \"regression\"`."
    )
  }
  if (length(others) == 0) "classification" else "regression"
}

check_finite_response <- function(y, name) {
  infinite <- sum(is.infinite(y))
  if (infinite > 0) {
    stop_copse(
      "response",
      sprintf(
        "The response %s is infinite in %s.",
        quote_name(name), count_of(infinite, "row")
      ),
      "Remove those rows. If they come from `log(0)`, consider `log1p()`."
    )
  }
}

response_problems <- function(y, response) {
  if (is.character(y) || is.factor(y)) {
    text_problems(y, response$classes, response$name)
  }
}

# The response of new data. If they lack it, that is NULL, unless it is
# `required`.
response_in <- function(table, y, response, required = FALSE) {
  column <- response[["column"]]
  if (!is.null(y)) {
    read_given_response(y, table$rows)
  } else if (required || any(column %in% table$names)) {
    x <- table_column(table, locate_columns(column, table$names, "data"))
    as_response_values(x, column, table$rows)
  } else if (!is.null(response$term) &&
               all(names(response$term$inputs) %in% table$names)) {
    evaluate_term(response$term, table, "data")
  } else if (!is.null(response[["parts"]])) {
    values <- lapply(response$parts, response_in, table = table, y = NULL)
    if (!any(vapply(values, is.null, NA))) {
      new_parts(values, is_survival(response))
    }
  }
}

is_in_data <- function(source) {
  parts <- source[["parts"]]
  !is.null(source[["column"]] %||% source$term) ||
    length(parts) > 0 && all(vapply(parts, is_in_data, NA))
}

stop_no_response <- function(response, argument = "data") {
  stop_copse(
    "missing_column",
    if (is_in_data(response)) {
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

# The encoded response of a table, with NA where it is missing or absent.
known_response <- function(table, response) {
  y <- response_in(table, NULL, response)
  known <- which(!is_missing(y))
  if (length(known) == 0) {
    return(rep(NA, table$rows))
  }
  encoded <- encode_response(take_rows(y, known), response)
  take_rows(encoded, match(seq_len(table$rows), known))
}
