# Features are columns that a model makes from the user's. Its trees, or its
# inner model, read the user's columns and then these. A model has a list of
# them, or NULL. Each has its `kind`, the `column` or columns that it is made
# from, a `label`, and what else its kind needs. A booster's have one column.

# For each kind: the `family` that with_features() knows it by, a feature's
# `values(feature, table)`, whether one `is_valid(feature, its columns' types)`,
# its `name(its columns' names, label)`, and how to `learn` one that needs the
# response.
new_feature_kind <- function(family, values, is_valid, learn = NULL,
                             name = \(x, label) sprintf("%s (%s)", x, label)) {
  as.list(environment())
}

feature_kinds <- list(
  date_part = new_feature_kind(
    "date_parts",
    \(feature, table) {
      date_part_values(feature, table_column(table, feature$column))
    },
    is_date_part
  ),
  level_count =
    new_feature_kind("target_means", feature_level_values, has_level_values),
  level_mean = new_feature_kind(
    "target_means", feature_level_values, has_level_values, learn_level_mean
  ),
  cross = new_feature_kind(
    "crosses", feature_level_values, is_cross, learn_level_mean,
    name = \(x, label) sprintf("%s (%s)", paste(x, collapse = " by "), label)
  ),
  arithmetic = new_feature_kind(
    "arithmetic", arithmetic_values, is_arithmetic,
    name = \(x, label) paste(x[1], label, x[2])
  ),
  group_mean = new_feature_kind(
    "group_means", group_values, is_group_mean,
    name = \(x, label) sprintf("%s less its %s by %s", x[1], label, x[2])
  )
)

feature_values <- function(feature, table) {
  feature_kinds[[feature$kind]]$values(feature, table)
}

# The features worth making from a set's columns, apart from the `fixed` ones.
# `target` is what target_of() returns. They are yet to be learnt.
choose_features <- function(set, target, fixed = NULL) {
  open <- setdiff(which(lengths(set$schema$types) > 0), fixed)
  features <- do.call(c, lapply(open, function(j) {
    c(date_parts(set, j), level_features(set, j, target))
  }))
  if (length(features) > 0) features
}

# Learns the features from a set. Returns the `features`, and the set's `own`
# values of each, in which no row's mean includes the row.
learn_each <- function(features, set, target) {
  own <- vector("list", length(features))
  for (i in seq_along(features)) {
    learn <- feature_kinds[[features[[i]]$kind]]$learn
    learnt <- if (!is.null(learn)) learn(features[[i]], set, target)
    if (!is.null(learn)) features[[i]]$values <- learnt$values
    own[[i]] <- learnt$own %||% feature_values(features[[i]], set$table)
  }
  list(features = features, own = own)
}

# The table with the features, whose values are `made` here unless given.
feature_table <- function(features, table,
                          made = lapply(features, feature_values, table)) {
  if (is.null(features)) {
    return(table)
  }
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
  names <- vapply(features, function(feature) {
    name_of <- feature_kinds[[feature$kind]]$name
    name_of(schema$names[feature$column], feature$label)
  }, "")
  distinct_from(names, schema$names)
}

# The schema of the columns that the trees read.
feature_schema <- function(features, schema) {
  numbers <- vector("list", length(features))
  # A missing label has its own value, whereas a missing date has no parts.
  missing <- vapply(features, function(feature) {
    if (is.null(feature$values)) max(schema$missing[feature$column]) else 0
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
    is.integer(column) && are_indices(column, length(schema$names)) &&
      is_text(feature$label) &&
      is_valid(feature, lapply(column, column_type, schema = schema))
  }, NA))
}
