# Signs that a table holds more than its data: a row of totals, a stray label
# among the classes, or the numbers of the rows.

# Such a column, or one that shows such a row, lies at either end of a table.
# These are the ones of plain numbers there.
end_columns <- function(set) {
  count <- column_count(set)
  ends <- union(seq_len(min(count, 10)), seq(max(count - 4, 1), count))
  schema <- set$schema
  plain <- lengths(schema$types[ends]) + lengths(schema$terms[ends]) == 0
  ends[plain & !isS4(set$table$matrix)]
}

# `numbers` are those of the set's rows in the user's data.
warn_totals <- function(set, numbers) {
  rows <- c(1, set$table$rows)
  totalled <- NULL
  if (is.vector(set$y, "double")) {
    rows <- c(rows, which.max(set$y), which.min(set$y))
    row <- total_among(set$y, rows)
    # One such value among 0 and 1 has a warning of its own.
    if (!is.null(row) && !all(set$y[-row] %in% 0:1)) {
      totalled <- set$response$name
    }
  }
  some <- setdiff(seq_len(min(set$table$rows, 50)), rows)
  for (j in end_columns(set)) {
    # Few columns pass this, so few are read in full.
    size <- \(i) max(abs(table_column(set$table, j, i)), 0, na.rm = TRUE)
    if (!is.null(totalled) || size(rows) <= size(some)) next
    row <- total_among(table_column(set$table, j), rows)
    if (!is.null(row)) totalled <- set$schema$names[j]
  }
  if (!is.null(totalled)) {
    warn_copse(
      "suspect_row",
      sprintf(
        "Row %s looks like a total: its %s is the sum of all the other rows'.",
        format_count(numbers[row]), quote_name(totalled)
      ),
      "Remove it, or the model will learn from it as from any row."
    )
  }
}

# The one of `rows` whose value is the sum of all the others, or NULL.
total_among <- function(x, rows) {
  row <- rows[which.max(abs(x[rows]))]
  total <- as.double(x[row])
  is_total <- is.finite(total) &&
    abs(2 * total - sum(x, 0, na.rm = TRUE)) <= 1e-4 * abs(total) &&
    sum(x != 0, na.rm = TRUE) > 6 &&
    sum(abs(x) >= abs(total), na.rm = TRUE) == 1
  if (isTRUE(is_total)) row
}

# Stops if a response's `labels`, with these `counts` of rows, are no classes.
check_labels_are_classes <- function(y, labels, counts, name) {
  problem <- if (length(labels) > many_labels) misread_text(y, labels)
  # Whole numbers may well be codes for classes.
  misread <- length(labels) > 200 && !is.null(problem) &&
    any(grepl("\\D", labels, useBytes = TRUE))
  if (misread || has_too_many_labels(counts)) {
    stop_copse(
      "response",
      sprintf(
        "The response %s has %s in %s, which are too many for classes.",
        quote_name(name), count_of(length(labels), "distinct label"),
        count_of(sum(counts), "row")
      ),
      sprintf("It %s.", problem),
      "If it holds quantities, convert it to numbers or dates.",
      "If each label is a class, set `task = \"classification\"`."
    )
  }
}

warn_stray_labels <- function(labels, counts, name) {
  stray <- counts <= 3
  if (sum(stray) %in% 1:3 && sum(!stray) > 1 &&
        min(counts[!stray]) >= 10 * max(counts[stray])) {
    warn_copse(
      "suspect_response",
      sprintf(
        "The response %s has %s only because of %s, in %s.", quote_name(name),
        count_of(length(labels), "class", "classes"),
        enumerate(quote_text(labels[stray])),
        count_of(sum(counts[stray]), "row")
      ),
      "If that is a total, a heading or a slip, remove it.",
      "If it is meant, set `task = \"classification\"`."
    )
  }
}

# A sentence if a column that was not `named` numbers rows that are sorted by
# the response. It then seems to predict them, also when they are held out.
row_number_doubt <- function(set, named) {
  if (column_count(set) < 2) {
    return(NULL)
  }
  numbers_sorted_rows <- function(j) {
    numbers_rows(set$table, j) && looks_sorted(
      take_rows(set$y, order(table_column(set$table, j))), set$response
    )
  }
  columns <- end_columns(set)
  names <- set$schema$names
  j <- Find(numbers_sorted_rows, columns[!names[columns] %in% named])
  if (!is.null(j)) {
    paste(
      quote_name(names[j]),
      "only numbers rows that are sorted by the response,",
      "so scores will not hold for new rows."
    )
  }
}

# Whether column j has distinct whole numbers that lie close together.
numbers_rows <- function(table, j) {
  are_numbers <- function(x) {
    all(is.finite(x), x == round(x)) && !anyDuplicated(x) &&
      diff(range(as.double(x))) < 10 * table$rows
  }
  table$rows >= 30 && are_numbers(table_column(table, j, 1:30)) &&
    are_numbers(table_column(table, j))
}

warn_row_numbers <- function(doubt) {
  if (!is.null(doubt)) {
    warn_copse(
      "row_numbers", doubt,
      "Remove the column. If it is meant, name it in the formula."
    )
  }
}

looks_sorted <- function(y, response) {
  if (is.matrix(y)) {
    outcomes <- if (is_survival(response)) y[, "time", drop = FALSE] else y
    return(any(apply(outcomes, 2, looks_sorted, number_response())))
  }
  classes <- present_classes(y, response)
  if (is.null(classes)) {
    steps <- sign(diff(y))
    return(sum(steps != 0) > 2 && abs(sum(steps)) >= 0.9 * sum(steps != 0))
  }
  # How often the class would change from row to row, in a random order.
  expected <- length(y) * (1 - sum((tabulate(y) / length(y))^2))
  sum(diff(y) != 0) < expected / 8
}
