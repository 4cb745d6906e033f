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

# Those that a term makes labels of, which have no values in between.
labelled_inputs <- function(model) {
  terms <- model$schema$terms[level_counts(model$schema$types) > 0]
  unlist(lapply(terms, function(term) names(term$inputs)))
}

# The model's columns of `data`, after any warning that they earn.
read_inputs <- function(model, data, run) {
  table <- as_table(data, "data")
  needed <- input_names(list(
    schema = lapply(model$schema, `[`, columns_to_read(model, table) %||% TRUE),
    response = model$response
  ))
  present <- intersect(input_names(model), table$names)
  table <- select_columns(table, union(present, needed), "data")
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

# A list of inputs in the types that they had in training, with text as factors.
input_columns <- function(model, table, names) {
  lapply(stats::setNames(nm = names), function(name) {
    x <- table_column(table, locate_columns(name, table$names, "data"))
    j <- match(name, model$schema$names)
    if (is.na(j)) {
      return(if (is.character(x)) labels_as_factor(x) else x)
    }
    type <- column_type(model$schema, j)
    decode_column(encode_column(x, type, name), type)
  })
}

# Up to `count` of a column's values: all that it has, or else the commonest
# labels or a spread of its numbers. Numbers are at equal steps instead if
# `even`, since a model also predicts between whole ones.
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
  if (length(distinct) <= if (even && !is.logical(x)) 1 else count) {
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
# point after point. It names the terms that the grid makes missing as `lost`.
table_at <- function(model, inputs, points, run) {
  count <- length(points[[1]])
  table <- table_rows(inputs, rep(seq_len(inputs$rows), count))
  j <- match(names(points), table$names)
  table$vectors[j] <- lapply(points, rep, each = inputs$rows)
  table$in_matrix[j] <- NA
  # read_inputs() has given the data's own warnings.
  encode <- function(x) suppressWarnings(encode_new_data(x, model, "data", run))
  table <- encode(table)
  given <- encode(inputs)
  lost <- Filter(function(j) {
    any(is.na(table_column(table, j)) & !is.na(table_column(given, j)))
  }, which(lengths(model$schema$terms) > 0))
  c(table, list(lost = table$names[lost]))
}

warn_lost_terms <- function(names) {
  if (length(names) > 0) {
    warn_copse(
      "new_missing",
      sprintf(
        "On part of the grid, %s has no value that the model knows.",
        enumerate(quote_name(names), "or")
      ),
      "The model treats it as missing there."
    )
  }
}

# One row with each column's lower median, or its commonest label.
typical_row <- function(table) {
  values <- lapply(seq_along(table$names), function(j) {
    x <- table_column(table, j)
    x <- x[!is_missing(x)]
    if (is.character(x) || (is.factor(x) && !is.ordered(x))) {
      x[which.max(tabulate(match(x, x)))]
    } else {
      sort(x)[max(ceiling(length(x) / 2), 1)]
    }
  })
  new_table(1L, table$names, values)
}

sampled_rows <- function(count, weights, most) {
  check_weights(weights)
  rows <- which(rep_len(weights %||% 1, count) > 0)
  sort(utils::head(rows[core_shuffle(length(rows), 1L, 0)], most))
}

# The numbers up to `count`, in batches that make a prediction worth its
# overhead, if each stands for so many `cells` of a table.
in_batches <- function(count, cells) {
  split(seq_len(count), seq_len(count) %/% ceiling(2e6 / cells))
}
