# How an imputer fills the gaps of a table, and of the user's data.

gaps_in <- function(table) {
  lapply(
    seq_along(table$names), function(j) which(is.na(table_column(table, j)))
  )
}

# The columns that have gaps and can be filled, with the fullest in training
# first. So a row's values do not depend on the other rows.
fill_order <- function(gaps, starts, missing = lengths(gaps)) {
  intersect(order(missing), which(lengths(gaps) > 0 & !is.na(starts)))
}

filled_with <- function(table, gaps, values) {
  for (j in which(lengths(gaps) > 0)) {
    table$vectors[[j]] <- replace(table_column(table, j), gaps[[j]], values[j])
  }
  table
}

refill <- function(table, j, rows, forest, run) {
  if (length(rows) > 0 && !is.null(forest)) {
    scores <-
      predict_scores(forest, table_rows(table_columns(table, -j), rows), run)
    table$vectors[[j]][rows] <- predicted_y(scores, forest$response)
  }
  table
}

# The user's `data`, of which `table` is the encoded form, without its gaps.
completed <- function(model, data, table, run) {
  gaps <- gaps_in(table)
  incomplete <- fill_order(gaps, model$starts, model$schema$missing)
  table <- filled_with(table, gaps, model$starts)
  for (j in rep(incomplete, 3)) {
    table <- refill(table, j, gaps[[j]], model$forests[[j]], run)
  }
  data <- unshared(data)
  names <- as_table(data, "data")$names
  for (j in incomplete) {
    k <- match(table$names[j], names)
    given <- if (is.matrix(data)) data[, k] else data[[k]]
    # A column that is wholly missing has no type of its own.
    if (isTRUE(model$whole[j]) && is.logical(given)) given <- as.integer(given)
    column <- with_values(
      given, table$vectors[[j]],
      column_type(model$schema, j), table$names[j]
    )
    if (is.matrix(data)) data[, k] <- column else data[[k]] <- column
  }
  data
}

# The user's column `x` with these encoded `numbers` in its gaps.
with_values <- function(x, numbers, type, name) {
  gaps <- is_missing(as_basic(x, name, length(numbers)))
  if (is.integer(x) || type$kind %in% c("logical", "date")) {
    numbers <- round(numbers)
  }
  values <- decode_column(numbers, type)
  if (is.logical(x) && all(gaps)) {
    return(values)
  }
  fill_gaps(x, gaps, values[gaps])
}

fill_gaps <- function(x, gaps, values) {
  if (is.character(x) || is.factor(x) || is.factor(values)) {
    values <- as.character(values)
  }
  if (is.factor(x)) levels(x) <- union(levels(x), values)
  if (is.integer(x) && !is.factor(x) && !is.object(values)) {
    values <- as.integer(values)
  }
  x[gaps] <- values
  x
}
