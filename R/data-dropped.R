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

# The set as predict() sees it, so that its rows are known by the kept columns.
as_model_sees <- function(set, model, run) {
  if (inherits(model, "copse_selection")) {
    kept <- kept_columns(model)
    set$table <- widened(table_columns(set$table, kept), model$schema, kept)
    if (!is.null(set$fingerprints)) {
      set$fingerprints <- fingerprints(set$table, run["threads"])
    }
  }
  set
}

# In format 1, the digest is of all the columns.
#' @export
learnt_from.copse_selection <- function(model, table, hashes, run) {
  seen <- as_model_sees(list(table = table, fingerprints = hashes), model, run)
  digests <- lapply(list(seen$fingerprints, hashes), digest_rows)
  any(vapply(digests, identical, NA, model$digest))
}
