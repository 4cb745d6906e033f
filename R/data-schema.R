# A schema is what training taught about the predictors, one element per
# column in each of: `names`; `types` (NULL for plain numbers); `terms` (NULL
# unless computed); and `missing`, the count of missing values.

# Returns what new_schema() does, and the encoded training `table`.
learn_schema <- function(table, predictors, env, run) {
  computed <- learn_terms(table, predictors, env)
  x <- computed$table
  types <- column_types(x)
  is_identifier <- logical(length(types))
  for (j in which(level_counts(types) > 0 & !predictors$named)) {
    is_identifier[j] <- is_like_identifier(x$vectors[[j]], types[[j]]$levels)
  }
  learnt <- new_schema(x$names, types, computed$terms, x$vectors, is_identifier)
  x <- table_columns(x, !is_identifier)
  learnt$table <- encode_columns(x, learnt$schema)$table
  learnt$schema$missing <- call_core(core_count_missing(learnt$table, run))
  learnt
}

column_types <- function(table) {
  types <- vector("list", length(table$names))
  special <- special_columns(table)
  replace(types, special, lapply(table$vectors[special], type_of))
}

# Returns the `schema` of the columns that are not `left_out`, as yet without
# `missing`, and the `problems` to warn of in their `values`.
new_schema <- function(names, types, terms, values, left_out) {
  problems <- unlist(lapply(which(level_counts(types) > 0), function(j) {
    if (is.null(terms[[j]]) || !is.factor(values[[j]])) {
      text_problems(values[[j]], types[[j]]$levels, names[j], !left_out[j])
    }
  }))
  if (all(left_out)) {
    stop_copse(
      "formula", "There are no predictors.",
      if (length(names) > 0) left_out_note(names), abridge(problems)
    )
  }
  schema <- list(names = names, types = types, terms = terms)
  list(
    schema = lapply(schema, `[`, !left_out), left_out = names[left_out],
    problems = problems
  )
}

# Each column's number of levels, ordered or not. Zero for numbers.
level_counts <- function(types) {
  typed <- which(lengths(types) > 0)
  counts <- lengths(lapply(types[typed], `[[`, "levels"))
  replace(integer(length(types)), typed, counts)
}

column_count <- function(model) length(model$schema$names)

# The predictors' `terms`, and the `table` of their values.
learn_terms <- function(table, predictors, env) {
  terms <- predictors$calls
  computed <- which(lengths(terms) > 0)
  terms[computed] <- lapply(terms[computed], new_term, table, env)
  x <- gather_columns(table, predictors$labels, terms, "data")
  for (j in computed) check_row_by_row(terms[[j]], table, x$vectors[[j]])
  list(terms = terms, table = x)
}

check_row_by_row <- function(term, table, values, ...) {
  if (!is_row_by_row(term, table, values, ...)) {
    stop_term(
      term$label, "cannot be computed from one row alone",
      "A row's prediction would depend on the rows predicted with it.",
      "Compute it as a column of the data first."
    )
  }
}

# `learnt` is what new_schema() returns.
report_columns <- function(learnt, other_problems = NULL) {
  warn_text_problems(c(other_problems, learnt$problems))
  if (length(learnt$left_out) > 0) {
    inform_copse("left_out", left_out_note(learnt$left_out))
  }
}

left_out_note <- function(names) {
  sprintf(
    "Left out %s: mostly distinct labels, like identifiers. %s",
    enumerate(quote_name(names)), "Name a column in the formula to keep it."
  )
}

# The predictors in order, as basic columns.
gather_columns <- function(table, names, terms, argument) {
  computed <- lengths(terms) > 0
  x <- select_columns(table, names[!computed], argument)
  if (!any(computed)) {
    return(x)
  }
  values <- lapply(terms[computed], evaluate_term, table, argument)
  x <- append_columns(x, names[computed], values)
  table_columns(x, order(c(which(!computed), which(computed))))
}

# Returns the encoded table, and by column the `unseen` labels that it had.
encode_columns <- function(x, schema) {
  labels <- call_core(core_encode_labels(x$vectors, schema$types))
  unseen <- vector("list", length(schema$names))
  for (j in seq_along(unseen)[labels$unread | labels$unmatched]) {
    type <- column_type(schema, j)
    column <- table_column(x, j)
    if (labels$unread[j]) {
      labels$vectors[[j]] <- encode_column(column, type, x$names[j])
    }
    if (has_levels(type)) {
      unseen[[j]] <- unseen_labels(column, labels$vectors[[j]])
    }
  }
  x$vectors <- labels$vectors
  x$levels <- labels$levels
  list(table = x, unseen = unseen)
}

column_type <- function(schema, j) {
  if (length(schema$types[[j]]) > 0) schema$types[[j]] else number_type
}

# Some `rows` of new data as the model's table, with a warning for what training
# never saw.
encode_new_data <- function(table, model, argument, run,
                            rows = seq_len(table$rows)) {
  schema <- model$schema
  kept <- columns_to_read(model, table)
  if (!is.null(kept)) {
    part <- list(schema = lapply(schema, `[`, kept), response = model$response)
    return(
      widened(encode_new_data(table, part, argument, run, rows), schema, kept)
    )
  }
  x <- gather_columns(table, schema$names, schema$terms, argument)
  # All rows come first, so that an error numbers them as the user does.
  encoded <- encode_columns(x, schema)
  if (length(rows) < x$rows) {
    encoded <- encode_columns(table_rows(x, rows), schema)
  }
  unseen <- lengths(encoded$unseen)
  if (any(unseen > 0)) warn_unseen_labels(encoded$unseen, schema)
  missing <- call_core(core_count_missing(encoded$table, run))
  missing <- (missing - unseen) * (schema$missing == 0)
  if (any(missing > 0)) warn_new_missing(missing, schema)
  offset <- model$response$offset
  encoded$table$offset <- offset_values(offset, table, argument, rows)
  encoded$table
}

warn_unseen_labels <- function(unseen, schema) {
  affected <- which(lengths(unseen) > 0)
  labels <- lapply(unseen[affected], unique)
  levels <- lapply(schema$types[affected], `[[`, "levels")
  column_of <- function(texts) rep(seq_along(texts), lengths(texts))
  key_of <- function(texts) paste(column_of(texts), fold_text(unlist(texts)))
  near <- unlist(levels)[match(key_of(labels), key_of(levels))]
  hints <- ifelse(is.na(near), "", sprintf(" (for %s?)", quote_text(near)))
  hinted <- order(is.na(near))
  shown <- split(
    paste0(quote_text(unlist(labels)), hints)[hinted], column_of(labels)[hinted]
  )
  details <- sprintf(
    "%s in %s: %s.",
    quote_name(schema$names[affected]),
    count_of(lengths(unseen)[affected], "row"),
    vapply(shown, enumerate, "", most = 4)
  )
  warn_copse(
    "unseen_level",
    "Labels that training never saw are treated as missing.", abridge(details)
  )
}

warn_new_missing <- function(missing, schema) {
  affected <- which(missing > 0)
  warn_copse(
    "new_missing",
    sprintf(
      "Values are missing in %s, which had none missing in training.",
      enumerate(sprintf(
        "%s (%s)",
        quote_name(schema$names[affected]), count_of(missing[affected], "row")
      ))
    ),
    "The model treats them as typical values. Fill them in if you know better."
  )
}
