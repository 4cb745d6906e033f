# New data for a model that has dropped some of its columns.

# NULL for all. A model that has dropped columns reads them only if they are
# there, to know its training rows by, and its predictor never does.
columns_to_read <- function(model, table) {
  if (!inherits(model, "copse_selection")) {
    return(.subset2(model, "only_columns"))
  }
  if (!all(input_names(model) %in% table$names)) kept_columns(model)
}

# The encoded columns `kept` of a schema, among the others as missing values.
widened <- function(table, schema, kept) {
  absent <- seq_along(schema$names)[-kept]
  blank <- rep(list(rep(NA_real_, table$rows)), length(absent))
  table <- append_columns(table, schema$names[absent], blank)
  table_columns(table, order(c(kept, absent)))
}

# The table as predict() sees it.
without_dropped <- function(table, model) {
  if (!inherits(model, "copse_selection")) {
    return(table)
  }
  kept <- kept_columns(model)
  widened(table_columns(table, kept), model$schema, kept)
}
