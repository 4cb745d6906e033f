# Computed terms, such as `log(fare)`. A term keeps all that it needs to give
# the same values on new data, in another R process: its call, the types of the
# columns it reads, and copies of the other things that it names.

new_term <- function(call, table, env) {
  label <- term_label(call)
  columns <- intersect(all.vars(call), table$names)
  if (length(columns) == 0) {
    locate_columns(all.vars(call), table$names, "data")
    stop_term(label, "uses no column of the data")
  }
  inputs <- select_columns(table, columns, "data")
  others <- setdiff(all.vars(call), columns)
  term <- list(
    label = label,
    call = call,
    inputs = lapply(seq_along(columns), function(j) {
      input_type(table_column(inputs, j))
    }),
    bindings = c(
      capture_bindings(others, env),
      capture_bindings(called_names(call), env, "function")
    )
  )
  names(term$inputs) <- columns
  # Fixes what `scale()` and the like learn from the training rows.
  bare <- run_term(term, term_inputs(term, table, "data"))
  term$call <- stats::makepredictcall(bare, call)
  term
}

called_names <- function(expr) {
  if (!is.call(expr)) {
    return(character())
  }
  callee <- if (is.symbol(expr[[1]])) as.character(expr[[1]])
  unique(c(callee, unlist(lapply(Filter(is.call, as.list(expr)), called_names))))
}

# Terms see text as typed and factors with all their levels.
input_type <- function(x) {
  if (is.character(x)) {
    list(kind = "text")
  } else if (is.factor(x)) {
    list(kind = "factor", levels = levels(x), ordered = is.ordered(x))
  } else {
    type_of(x)
  }
}

term_inputs <- function(term, table, argument) {
  columns <- names(term$inputs)
  selected <- select_columns(table, columns, argument)
  inputs <- lapply(seq_along(columns), function(j) {
    x <- table_column(selected, j)
    type <- term$inputs[[j]]
    switch(type$kind,
      text = as.character(x),
      factor = factor(
        x, union(type$levels, labels_in(as.character(x))),
        ordered = type$ordered
      ),
      decode_column(as.double(encode_column(x, type, columns[j])), type)
    )
  })
  stats::setNames(inputs, columns)
}

run_term <- function(term, inputs) {
  withCallingHandlers(
    eval(term$call, inputs, restore_bindings(term$bindings)),
    error = function(e) stop_term(term$label, "failed", parent = e)
  )
}

evaluate_term <- function(term, table, argument) {
  inputs <- term_inputs(term, table, argument)
  if (table$rows == 0) {
    return(logical())
  }
  as_basic(run_term(term, inputs), term$label, table$rows)
}

# Whether a row's value stays the same among other rows, as it does not in
# `rank(x)` or `x - mean(x)`. Tried on single rows and on each half.
is_row_by_row <- function(term, table, values) {
  inputs <- term_inputs(term, table, "data")
  comparable <- function(x) if (is.numeric(x)) as.double(x) else as.character(x)
  agrees <- function(i) {
    part <- run_term(term, lapply(inputs, `[`, i))
    part <- as_basic(part, term$label, length(i))
    known <- !is.na(values[i])
    identical(!is.na(part), known) && (!any(known) || isTRUE(
      all.equal(comparable(part[known]), comparable(values[i][known]))
    ))
  }
  rows <- seq_len(table$rows)
  singles <- unique(round(seq(1, table$rows, length.out = 20)))
  subsets <- c(as.list(singles), split(rows, rows > table$rows / 2))
  tryCatch(
    suppressWarnings(all(vapply(subsets, agrees, NA))),
    copse_error = function(e) FALSE
  )
}
