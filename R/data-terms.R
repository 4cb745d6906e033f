# Computed terms, such as `log(fare)`. A term keeps all that it needs to give
# the same values on new data, in another R process: its call, the types of the
# columns it reads, and copies of the other things that it names.

new_term <- function(call, table, env) {
  label <- term_label(call)
  columns <- term_columns(call, table$names)
  inputs <- select_columns(table, columns, "data")
  call <- fold_constants(rlang::zap_srcref(call), columns, env)
  uses <- outside_names(call)
  uses$variables <- setdiff(uses$variables, columns)
  term <- list(
    label = label,
    call = call,
    inputs = lapply(seq_along(columns), function(j) {
      input_type(table_column(inputs, j))
    }),
    bindings = capture_bindings(uses, env)
  )
  names(term$inputs) <- columns
  # Its warnings are given when it is evaluated for its values.
  suppressWarnings(learn_from_rows(term, term_inputs(term, table, "data")))
}

term_columns <- function(call, names) {
  variables <- outside_names(call)$variables
  columns <- intersect(variables, names)
  if (length(columns) == 0) {
    check_term_is_supported(call)
    locate_columns(variables, names, "data")
    stop_term(term_label(call), "uses no column of the data")
  }
  columns
}

# Fixes what `scale()` and the like learn from the training rows, and marks the
# factors that the term reads by position, as `as.integer(f)` does.
learn_from_rows <- function(term, inputs) {
  values <- run_term(term, inputs)
  call <- stats::makepredictcall(values, term$call)
  term[c("call", "learnt")] <- list(call, !identical(call, term$call))
  for (name in names(Filter(is.factor, inputs))) {
    x <- inputs[[name]]
    reversed <- replace(inputs, name, list(factor(x, rev(levels(x)))))
    term$inputs[[name]]$by_position <- !gives_values(term, reversed, values)
  }
  term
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
      factor = as_input_factor(x, type, columns[j]),
      decode_column(as.double(encode_column(x, type, columns[j])), type)
    )
  })
  stats::setNames(inputs, columns)
}

# A new label can be read as text, but it has no position among the levels.
as_input_factor <- function(x, type, name) {
  levels <- type$levels
  if (isTRUE(type$by_position)) {
    unseen <- unseen_labels(x, match(x, levels))
    if (length(unseen) > 0) {
      warn_unseen_labels(list(unseen), list(names = name, types = list(type)))
    }
  } else {
    levels <- union(levels, labels_in(as.character(x)))
  }
  factor(x, levels, ordered = type$ordered)
}

run_term <- function(term, inputs) {
  # A calling handler would have no stack left after an endless recursion.
  tryCatch(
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

# Whether the term, on these inputs, works and gives `expected`.
gives_values <- function(term, inputs, expected) {
  comparable <- function(x) {
    x <- as_basic(x, term$label, length(inputs[[1]]))
    if (is.factor(x) || is.character(x)) as.character(x) else as.double(x)
  }
  agrees <- function(found, expected) {
    known <- !is.na(expected)
    identical(!is.na(found), known) &&
      (!any(known) || isTRUE(all.equal(found[known], expected[known], 1e-11)))
  }
  tryCatch(
    agrees(
      comparable(suppressWarnings(run_term(term, inputs))),
      comparable(expected)
    ),
    copse_error = function(e) FALSE
  )
}

# Whether a row's value stays the same among other rows, as it does not in
# `rank(x)` or `x - mean(x)`. Tried on single rows, on each half, and `also` on
# a list of other sets of rows.
is_row_by_row <- function(term, table, values, also = NULL) {
  inputs <- term_inputs(term, table, "data")
  rows <- seq_len(table$rows)
  singles <- unique(c(
    round(seq(1, table$rows, length.out = 20)),
    unlist(lapply(inputs, edge_case_rows))
  ))
  subsets <- c(as.list(singles), split(rows, rows > table$rows / 2), also)
  all(vapply(subsets, function(i) {
    gives_values(term, lapply(inputs, `[`, i), values[i])
  }, NA)) && fills_row_by_row(term, inputs)
}

# New data may have missing values where training has none, and a term may fill
# them in from the other rows.
fills_row_by_row <- function(term, inputs) {
  some <- lapply(inputs, utils::head, 100)
  first_value <- function(inputs) {
    as.vector(suppressWarnings(run_term(term, inputs))[1])
  }
  all(vapply(seq_along(some), function(j) {
    some[[j]][1] <- NA
    tryCatch(
      is.na(first_value(lapply(some, `[`, 1))) == is.na(first_value(some)),
      # That is reported if new data ever cause it.
      copse_error = function(e) TRUE
    )
  }, NA))
}

# Filling in and capping touch only missing and extreme values.
edge_case_rows <- function(x) {
  extremes <- if (is.double(x)) c(which.min(x), which.max(x))
  c(utils::head(which(is.na(x)), 1), extremes)
}
