# What models without thresholds share: they refuse infinite values, and put the
# training centre in place of missing ones.

check_finite_columns <- function(table, run) {
  counts <- call_core(core_count_infinite(table, run))
  if (any(counts > 0)) {
    j <- which(counts > 0)[1]
    stop_copse(
      "column",
      sprintf(
        "Column %s is infinite in %s, which only trees can use.",
        quote_name(table$names[j]), count_of(counts[j], "row")
      ),
      "Replace `Inf` and `-Inf` with `NA` or a finite value."
    )
  }
}

# A matrix with a column for each of the table's, and the rows `centre`, `scale`
# (0 if it is constant) and `density`. See src/data/moments.h.
column_moments <- function(table, weights, run) {
  check_finite_columns(table, run)
  moments <- call_core(core_moments(table, weights, run))
  rownames(moments) <- c("centre", "scale", "density")
  moments
}

# The ranks of an ordered factor's levels are no measure of their effects.
with_ordered_as_factors <- function(table, schema) {
  table$levels <- level_counts(schema$types)
  table
}
