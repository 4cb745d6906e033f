# What a model knows of its response: its `name`; the `column` or `term` that
# gives it in new data, if any; the `task`; and either the `classes` as labels
# and as `values` of the response's own type, or the numeric `type`. It may also
# have an `offset`.

# Squares of larger or smaller numbers leave the range of a double.
largest_response <- 1e100

# The response that a formula names: its `values`, and its `source`.
read_response <- function(expr, table, env) {
  name <- term_label(expr)
  if (!is.call(expr)) {
    values <- table_column(select_columns(table, name, "data"), 1)
    return(list(values = values, source = list(name = name, column = name)))
  }
  term <- new_term(expr, table, env)
  values <- evaluate_term(term, table, "data")
  # `y > median(y)` would mean something else in other data.
  replayable <- is_row_by_row(term, table, values)
  list(values = values, source = list(name = name, term = if (replayable) term))
}

as_response_vector <- function(y, rows) {
  if (is.data.frame(y) && ncol(y) == 1) y <- y[[1]]
  if (NROW(y) != rows) {
    stop_copse("response", sprintf(
      "`y` has %s, but the predictors have %s.",
      count_of(NROW(y), "value"), count_of(rows, "row")
    ))
  }
  as_basic(y, "y", rows)
}

# Which rows have a response, with a warning that counts the others.
rows_with_response <- function(y, name) {
  missing <- is_missing(y)
  if (!all(missing)) warn_dropped_rows(sum(missing), name)
  !missing
}

warn_dropped_rows <- function(count, name) {
  if (count > 0) {
    warn_copse("missing_response", sprintf(
      "Dropped %s in which the response %s is missing.",
      count_of(count, "row"), quote_name(name)
    ))
  }
}

learn_response <- function(y, source, task) {
  type <- type_of(y)
  if (!has_levels(type)) check_finite_response(y, source$name)
  task <- task %||% default_task(y, type, source$name)
  if (task == "regression") {
    type <- regression_type(y, type, source)
    return(c(source, list(task = task, type = type)))
  }
  values <- class_values(y, type)
  if (length(values) < 2 || length(unique(y)) < 2) {
    stop_copse(
      "response",
      sprintf(
        "The response %s has only one class, %s.",
        quote_name(source$name), quote_text(y[1])
      ),
      if (is.numeric(y)) "If it is a quantity, set `task = \"regression\"`."
    )
  }
  c(source, list(task = task, classes = as.character(values), values = values))
}

class_values <- function(y, type) {
  if (is.factor(y)) {
    labels <- levels(y)[!is_blank(levels(y))]
    factor(labels, labels, ordered = is.ordered(y))
  } else if (is.character(y)) {
    type$levels
  } else {
    # Numbers that print alike, as 0.3 and 0.1 + 0.2 do, are one class.
    values <- y[!duplicated(y)]
    values <- values[order(values)]
    values[!duplicated(as.character(values))]
  }
}

default_task <- function(y, type, name) {
  if (type$kind != "number") {
    is_class <- has_levels(type) || type$kind == "logical"
    return(if (is_class) "classification" else "regression")
  }
  others <- y[y != 0 & y != 1]
  if (length(others) == 1 && length(y) > 20 && all(0:1 %in% y)) {
    warn_copse(
      "suspect_response",
      sprintf(
        "The response %s is 0 or 1 in every row but one, which has %s.",
        quote_name(name), format(others)
      ),
      "So this is a regression. If that row is a total or a slip, remove it.",
      "If it is meant, set `task = \"regression\"`."
    )
  }
  if (length(others) == 0) "classification" else "regression"
}

regression_type <- function(y, type, source) {
  if (has_levels(type)) {
    stop_copse(
      "response",
      sprintf(
        "Regression needs numbers, but the response %s holds labels like %s.",
        quote_name(source$name), quote_text(y[1])
      ),
      "Convert it to numbers, or drop the setting that asks for regression."
    )
  }
  size <- max(abs(range(as.double(y))))
  if (size > largest_response || (size > 0 && size < 1 / largest_response)) {
    stop_copse(
      "limit",
      sprintf(
        "The response %s reaches %g in size, and the limits are %g and %g.",
        quote_name(source$name), size, 1 / largest_response, largest_response
      ),
      "Rescale it."
    )
  }
  if (type$kind == "logical") number_type else type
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

is_classification <- function(response) response$task == "classification"

# Class numbers from 1, or doubles.
encode_response <- function(y, response) {
  if (!is_classification(response)) {
    numbers <- as.double(encode_column(y, response$type, response$name))
    check_finite_response(numbers, response$name)
    return(numbers)
  }
  codes <- encode_labels(y, response$classes)
  if (anyNA(codes)) {
    stop_copse(
      "response",
      sprintf(
        "The response %s has the value %s, which is not a class of the model.",
        quote_name(response$name), quote_text(y[is.na(codes)][1])
      ),
      sprintf("The classes are %s.", enumerate(quote_text(response$classes)))
    )
  }
  codes
}

decode_response <- function(y, response) {
  if (is_classification(response)) {
    response$values[y]
  } else {
    decode_column(y, response$type)
  }
}

# The numbers of the classes that have rows in a set.
present_in <- function(set) {
  which(tabulate(set$y, length(set$response$classes)) > 0)
}

# For numbers that copse itself makes up, such as a booster's steps.
number_response <- list(
  name = "step", task = "regression", type = list(kind = "number")
)

# The response as the core takes it.
core_response <- function(y, weights, response) {
  list(
    values = if (is_classification(response)) y - 1 else y,
    weights = weights,
    classes = length(response$classes)
  )
}
