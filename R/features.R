# Features are columns that a model makes from the user's, one from each. Its
# trees split on the columns that are `kept`, and then on those that are `made`.
# NULL stands for no features. A made one has its `kind`, the `column` that it
# is made from, a `label`, and what else its kind needs.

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
  made <- do.call(c, lapply(open, function(j) {
    c(date_parts(set, j), level_features(set, j, target))
  }))
  if (length(made) == 0) {
    return(NULL)
  }
  sources <- vapply(made, `[[`, 0L, "column")
  replaced <- sources[set$table$levels[sources] > most_split_levels]
  list(kept = setdiff(seq_len(column_count(set)), replaced), made = made)
}

# Learns the features from a set. Returns them, and the set's own `table`, in
# which no row's mean includes the row.
learn_features <- function(features, set, target) {
  own <- vector("list", length(features$made))
  for (i in seq_along(own)) {
    learn <- feature_kinds[[features$made[[i]]$kind]]$learn
    if (is.null(learn)) next
    learnt <- learn(features$made[[i]], set, target)
    features$made[[i]]$values <- learnt$values
    own[[i]] <- learnt$own
  }
  list(features = features, table = feature_table(features, set$table, own))
}

# The table that the trees read. Any column that is `given` is not made again.
feature_table <- function(features, table, given = NULL) {
  if (is.null(features)) {
    return(table)
  }
  made <- lapply(seq_along(features$made), function(i) {
    feature <- features$made[[i]]
    given[[i]] %||% feature_kinds[[feature$kind]]$values(
      feature, table_column(table, feature$column)
    )
  })
  append_columns(
    table_columns(table, features$kept), character(length(made)), made
  )
}

# For each column that the trees read, the user's column that it comes from.
feature_sources <- function(features, columns) {
  if (is.null(features)) {
    return(seq_len(columns))
  }
  c(features$kept, vapply(features$made, `[[`, 0L, "column"))
}

# Adds up values of the trees' columns by the user's.
sum_by_source <- function(values, features, columns) {
  if (is.null(features)) {
    return(values)
  }
  sources <- factor(feature_sources(features), seq_len(columns))
  unname(vapply(split(values, sources), sum, 0))
}

# The names and types of the columns that the trees read.
feature_schema <- function(features, schema) {
  if (is.null(features)) {
    return(schema)
  }
  schema <- lapply(schema, `[`, feature_sources(features))
  made <- length(features$kept) + seq_along(features$made)
  labels <- vapply(features$made, `[[`, "", "label")
  schema$names[made] <- sprintf("%s (%s)", schema$names[made], labels)
  schema$types[made] <- schema$terms[made] <- list(NULL)
  schema
}

are_features <- function(features, schema) {
  columns <- length(schema$names)
  is_feature <- function(feature) {
    is.integer(feature$column) && length(feature$column) == 1 &&
      are_indices(feature$column, columns) && is_text(feature$label) &&
      feature_kinds[[feature$kind]]$is_valid(
        feature, column_type(schema, feature$column)
      )
  }
  is.null(features) || is.integer(features$kept) &&
    all(features$kept %in% seq_len(columns)) &&
    all(vapply(features$made, is_feature, NA))
}

describe_features <- function(features, schema) {
  if (!is.null(features)) {
    sources <- unique(vapply(features$made, `[[`, 0L, "column"))
    paste(
      format_count(length(features$made)), "made from",
      enumerate(quote_name(schema$names[sources]))
    )
  }
}
