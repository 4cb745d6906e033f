# Predictions with some columns of the user's data set to the values of a grid.
# These are columns as the user has them, from which any terms are computed.

# The columns that a model reads.
input_names <- function(model) {
  schema <- model$schema
  computed <- lengths(schema$terms) > 0
  terms <- c(schema$terms[computed], list(model$response$offset))
  inputs <- lapply(terms, function(term) names(term$inputs))
  unique(c(schema$names[!computed], unlist(inputs)))
}

# Those columns of `data`, after any warning that they earn.
read_inputs <- function(model, data, run) {
  table <- select_columns(as_table(data, "data"), input_names(model), "data")
  if (table$rows == 0) stop_copse("argument", "`data` has no rows.")
  encode_new_data(table, model, "data", run)
  table
}

check_variables <- function(variables, model, counts) {
  if (!is.character(variables) || !length(variables) %in% counts ||
        anyDuplicated(variables)) {
    wanted <- enumerate(c("one", "two")[counts], "or")
    stop_argument("variables", paste(wanted, "names of columns"), variables)
  }
  check_known_names(variables, input_names(model), "variables", "column")
}

check_known_names <- function(names, known, argument, noun) {
  for (name in setdiff(names, known)) {
    stop_copse(
      "argument",
      sprintf(
        "`%s` names %s, which is not a %s of the model.",
        argument, quote_name(name), noun
      ),
      suggest_name(name, known) %||%
        sprintf("It has %s.", enumerate(quote_name(known), most = 12))
    )
  }
}

# An input in the type that it had in training, with labels as a factor.
input_column <- function(model, table, name) {
  x <- table_column(table, match(name, table$names))
  j <- match(name, model$schema$names)
  if (is.na(j)) {
    return(if (is.character(x)) as_plotted(x) else x)
  }
  type <- column_type(model$schema, j)
  decode_column(encode_column(x, type, name), type)
}

# Up to `count` of a column's values: all that it has, or else the commonest
# labels or a spread of its numbers. Those are at equal steps instead if `even`,
# unless they are few and whole.
grid_values <- function(x, name, count, even = FALSE) {
  x <- x[is.finite(x)]
  if (length(x) == 0) {
    stop_copse("column", sprintf("Column %s has no values.", quote_name(name)))
  }
  distinct <- x[!duplicated(x)]
  if (is.factor(x)) {
    counts <- tabulate(match(x, distinct))
    return(sort(utils::head(distinct[order(-counts)], count)))
  }
  whole <- all(as.double(distinct) %% 1 == 0)
  if (length(distinct) <= if (even && !whole) 1 else count) {
    return(sort(distinct))
  }
  if (even) {
    return(min(x) + (max(x) - min(x)) * seq(0, 1, length.out = count))
  }
  # Quantiles alone would leap over a long tail.
  x <- sort(x)
  along <- as.double(x) - as.double(x[1])
  along <- along / max(along) + seq(0, 1, length.out = length(x))
  values <- x[findInterval(seq(0, 2, length.out = count), along)]
  values[!duplicated(values)]
}

# Every combination of the named `values`, with the first varying fastest.
combinations <- function(values) {
  Map(`[`, values, expand.grid(lapply(unname(values), seq_along)))
}

# The model's table for every row of `inputs` at each of the `points` of a grid,
# point after point.
table_at <- function(model, inputs, points, run) {
  count <- length(points[[1]])
  table <- table_rows(inputs, rep(seq_len(inputs$rows), count))
  j <- match(names(points), table$names)
  table$vectors[j] <- lapply(points, rep, each = inputs$rows)
  table$in_matrix[j] <- NA
  # read_inputs() has given them once.
  suppressWarnings(
    encode_new_data(table, model, "data", run),
    classes = "copse_warning"
  )
}
