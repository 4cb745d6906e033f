# A formula's `offset()`. The response keeps it as a term, and an encoded table
# has its values as `offset`, so that they follow the rows into folds and bags.

is_offset <- function(expr) rlang::is_call(expr, "offset", n = 1)

# One term for the sum of the `offset()` calls, or NULL if there are none.
learn_offset <- function(calls, table, env) {
  if (length(calls) == 0) {
    return(NULL)
  }
  parts <- lapply(calls, function(one) call("(", one[[2]]))
  term <- new_term(Reduce(function(a, b) call("+", a, b), parts), table, env)
  term$label <- paste(vapply(calls, term_label, ""), collapse = " + ")
  check_row_by_row(term, table, evaluate_term(term, table, "data"))
  term
}

# The values for some `rows` of the user's table, or NULL.
offset_values <- function(term, table, argument, rows = seq_len(table$rows)) {
  if (is.null(term)) {
    return(NULL)
  }
  values <- evaluate_term(term, table, argument)[rows]
  if (is.object(values) || is.character(values)) {
    stop_term(term$label, "must be plain numbers")
  }
  bad <- sum(!is.finite(values))
  if (bad > 0) {
    stop_term(
      term$label, paste("is missing or infinite in", count_of(bad, "row")),
      "An offset cannot be guessed. Fill it in, or leave those rows out."
    )
  }
  as.double(values)
}

without_offset <- function(set) {
  set$response$offset <- NULL
  set$table$offset <- NULL
  set
}
