# Features (see features.R) that are made from two or more columns.

operators <- list("-" = `-`, "+" = `+`, "*" = `*`, "/" = `/`)

arithmetic_values <- function(feature, table) {
  x <- lapply(feature$column, \(j) as.double(table_column(table, j)))
  # A divisor that nears or passes 0 must not turn the ratio round.
  least <- feature$least_divisor
  if (!is.null(least)) x[[2]][which(x[[2]] / least < 1)] <- least
  values <- operators[[feature$label]](x[[1]], x[[2]])
  replace(values, !is.finite(values), NA)
}

is_arithmetic <- function(feature, types) {
  length(types) == 2 && feature$label %in% names(operators) &&
    are_finite(feature$least_divisor %||% 1, 1)
}

# For each pair of these columns, what makes sense of their values. Only numbers
# of like spread are added, and only one that keeps its sign divides.
arithmetic_features <- function(set, columns) {
  x <- lapply(columns, \(j) as.double(table_column(set$table, j)))
  x <- lapply(x, \(values) values[is.finite(values)])
  spread <- vapply(x, stats::sd, 0)
  divides <- vapply(x, \(values) all(values > 0) || all(values < 0), NA)
  least <- vapply(x, \(values) c(values[which.min(abs(values))], 1)[1] / 10, 0)
  kind_of <- \(j) column_type(set$schema, j)$kind
  kinds <- vapply(columns, kind_of, "")
  pairs <- which(upper.tri(diag(length(columns))), arr.ind = TRUE)
  unlist(recursive = FALSE, Map(pairs[, 1], pairs[, 2], f = function(a, b) {
    alike <- isTRUE(abs(log(spread[a] / spread[b])) < log(8)) &&
      kinds[a] == kinds[b]
    plain <- all(kinds[c(a, b)] == "number")
    made <- function(operator, order = c(a, b)) {
      feature <-
        list(kind = "arithmetic", column = columns[order], label = operator)
      if (operator == "/") feature$least_divisor <- least[order[2]]
      list(feature)
    }
    c(
      if (alike) made("-"), if (alike && plain) made("+"), if (plain) made("*"),
      if (plain && divides[b]) made("/"),
      if (plain && divides[a]) made("/", c(b, a))
    )
  }))
}

# A number less its mean among the rows with the same level of a factor. It has
# those means as `values`, as a level's feature does.
group_values <- function(feature, table) {
  x <- lapply(feature$column, table_column, table = table)
  values <- x[[1]] - level_values(feature$values, x[[2]])
  replace(values, !is.finite(values), NA)
}

is_group_mean <- function(feature, types) {
  length(types) == 2 && has_level_values(feature, types[2])
}

group_features <- function(set, numbers, factors) {
  pairs <- expand.grid(number = numbers, factor = factors)
  Map(pairs$number, pairs$factor, f = function(j, by) {
    x <- as.double(table_column(set$table, j))
    known <- is.finite(x)
    count <- set$table$levels[by] + 1L
    level <- level_numbers(set, by)[known]
    # One row of the overall mean keeps a rare level's from being its own value.
    totals <- core_sum_by(x[known], level, count) + sum(x[known] / sum(known))
    list(
      kind = "group_mean", column = c(j, by), label = "mean",
      values = totals / (tabulate(level, count) + 1)
    )
  })
}

# A cross is a factor with a level for each combination of some columns. Each
# column has its `cuts`, so a number counts by its range. The combinations that
# training saw are its `keys`. Its feature is a level's mean.
cross_keys <- function(feature, table) {
  keys <- 0
  for (i in seq_along(feature$column)) {
    cuts <- feature$cuts[[i]]
    part <- findInterval(table_column(table, feature$column[i]), cuts)
    keys <- keys * (length(cuts) + 2) + replace(part, is.na(part), -1L)
  }
  keys
}

is_cross <- function(feature, types) {
  length(feature$cuts) == length(types) && are_finite(feature$keys) &&
    !any(vapply(feature$cuts, is.unsorted, NA)) &&
    are_finite(feature$values, length(feature$keys) + 1)
}

# Midway between the values, or between some of them if they are many.
cuts_of <- function(table, j, count) {
  if (table$levels[j] > 0) {
    return(seq_len(table$levels[j] - 1) + 0.5)
  }
  x <- table_column(table, j)
  x <- sort(as.double(x[is.finite(x)]), method = "radix")
  values <- unique(x)
  cuts <- values[-1] / 2 + values[-length(values)] / 2
  if (length(cuts) <= 32) {
    return(cuts)
  }
  places <- findInterval(x[seq_len(count - 1) * length(x) / count], values)
  cuts[unique(pmin(places, length(cuts)))]
}

# The crosses of each of the `bases`, which are among the columns, with one
# more.
cross_features <- function(set, columns, bases) {
  count <- min(max(round(set$table$rows^0.25), 3), 16)
  cuts <- lapply(columns, cuts_of, table = set$table, count = count)
  bases <- lapply(bases, match, columns)
  sets <- lapply(bases, \(base) {
    lapply(setdiff(seq_along(columns), base), \(i) sort(c(base, i)))
  })
  lapply(unique(unlist(sets, recursive = FALSE)), function(own) {
    list(kind = "cross", column = columns[own], cuts = cuts[own])
  })
}

# The mean response in each of a cross's combinations.
cross_means <- function(feature, set) {
  feature$keys <- unique(cross_keys(feature, set$table))
  means <- level_means(set, feature$column, adjusted = FALSE)
  lapply(means, \(mean) replace(mean, names(feature), feature))
}
