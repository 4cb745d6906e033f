# Features are columns that a model makes from the user's, one from each. Its
# trees read the user's columns and then these. A model has a list of them, or
# NULL. Each has its `kind`, the `column` that it is made from, a `label`, and
# what else its kind needs.

# For each kind: a feature's `values(feature, x)` for its column's, whether one
# `is_valid(feature, type)`, and how to `learn` one that needs the response.
level_feature_kind <- list(
  values = function(feature, x) level_values(feature$values, x),
  is_valid = has_level_values
)
feature_kinds <- list(
  date_part = list(values = date_part_values, is_valid = is_date_part),
  level_count = level_feature_kind,
  level_mean = c(level_feature_kind, learn = learn_level_mean)
)

# The features worth making from a set's columns, apart from the `fixed` ones.
# `target` is what target_of() returns. They are yet to be learnt.
choose_features <- function(set, target, fixed = NULL) {
  open <- setdiff(which(lengths(set$schema$types) > 0), fixed)
  features <- do.call(c, lapply(open, function(j) {
    c(date_parts(set, j), level_features(set, j, target))
  }))
  if (length(features) > 0) features
}

# Learns the features from a set. Returns them, and the set's own `table`, in
# which no row's mean includes the row.
learn_features <- function(features, set, target) {
  own <- vector("list", length(features))
  for (i in seq_along(features)) {
    learn <- feature_kinds[[features[[i]]$kind]]$learn
    if (is.null(learn)) next
    learnt <- learn(features[[i]], set, target)
    features[[i]]$values <- learnt$values
    own[[i]] <- learnt$own
  }
  list(features = features, table = feature_table(features, set$table, own))
}

# The table that the trees read. Any column that is `given` is not made again.
feature_table <- function(features, table, given = NULL) {
  if (is.null(features)) {
    return(table)
  }
  made <- lapply(seq_along(features), function(i) {
    feature <- features[[i]]
    given[[i]] %||% feature_kinds[[feature$kind]]$values(
      feature, table_column(table, feature$column)
    )
  })
  append_columns(table, character(length(made)), made)
}

# For each column that the trees read, which of the user's it comes from.
feature_sources <- function(features, columns) {
  c(seq_len(columns), vapply(features, `[[`, 0L, "column"))
}

# Adds up values of the trees' columns by the user's.
sum_by_source <- function(values, features, columns) {
  c(rowsum(as.double(values), feature_sources(features, columns)))
}

feature_names <- function(features, schema) {
  vapply(features, function(feature) {
    sprintf("%s (%s)", schema$names[feature$column], feature$label)
  }, "")
}

# The schema of the columns that the trees read.
feature_schema <- function(features, schema) {
  numbers <- vector("list", length(features))
  # A missing label has its own value, whereas a missing date has no parts.
  missing <- vapply(features, function(feature) {
    if (is.null(feature$values)) schema$missing[feature$column] else 0
  }, 0)
  list(
    names = c(schema$names, feature_names(features, schema)),
    types = c(schema$types, numbers), terms = c(schema$terms, numbers),
    missing = c(schema$missing, missing)
  )
}

are_features <- function(features, schema) {
  all(vapply(features, function(feature) {
    column <- feature$column
    is_valid <- feature_kinds[[feature$kind]]$is_valid
    is.integer(column) && isTRUE(column %in% seq_along(schema$names)) &&
      is_text(feature$label) && is_valid(feature, column_type(schema, column))
  }, NA))
}
