# Summaries of some sources' rows, any two of which merge into one. Each has:
#
#   rows      the counts of rows to use, named by the number of their source
#   hashes    of those rows, named likewise
#   columns   for each predictor, a summary of one column
#   response  such a summary, with `moments`. Its `counts` are a matrix of rows
#             and weight, unless its values are too `many`
#   weights   their least and their greatest
#
# That of a column has its `type`, the number of a `source` of that type, and
# its count of `missing` values. It tallies its `values`, labels or numbers,
# with their `counts`, unless so many labels are `unlisted` as an identifier's.
# A factor has the levels that were `declared`.

most_summarized <- 4096

summarize_rows <- function(rows, number, named, max_bins, run) {
  x <- rows$table
  types <- column_types(x)
  schema <- list(names = x$names, types = types)
  encoded <- encode_columns(x, schema)$table
  numbers <- call_core(core_summarize_numbers(encoded, max_bins, run))
  missing <- call_core(core_count_missing(encoded, run))
  columns <- lapply(seq_along(types), function(j) {
    type <- column_type(schema, j)
    tally <- if (has_levels(type)) {
      tally_labels(x$vectors[[j]], type$levels, named[j])
    } else {
      thin_tally(numbers[[j]])
    }
    if (missing[j] == x$rows) type <- NULL
    c(list(type = type, source = number, missing = missing[j]), tally)
  })
  list(
    rows = stats::setNames(x$rows, number),
    hashes = stats::setNames(rows$hash, number),
    columns = columns, weights = range(rows$weights %||% 1),
    response = summarize_response(rows$y, rows$weights, number)
  )
}

tally_labels <- function(x, labels, named) {
  # Their list would be as long as the rows.
  if (!named && length(labels) > 1e4 && is_like_identifier(x, labels)) {
    return(list(unlisted = as.double(length(labels))))
  }
  list(values = labels, counts = label_counts(x, labels), declared = levels(x))
}

summarize_response <- function(y, weights, number) {
  weights <- weights %||% rep(1, length(y))
  type <- type_of(y)
  numbers <- as.double(if (has_levels(type)) 0 else y)
  values <- type$levels %||% unique(numbers)
  mean <- sum(weights * numbers) / sum(weights)
  summary <- list(
    type = type, source = number, missing = 0, declared = levels(y),
    integers = is.integer(y), moments = c(
      rows = length(y), weight = sum(weights), mean = mean,
      squares = sum(weights * (numbers - mean)^2),
      above_0 = sum(weights[numbers > 0])
    )
  )
  if (length(values) > most_summarized && !has_levels(type)) {
    # These are enough to check the numbers, and to show that they are no class.
    values <- c(range(values), values[1:3])
    return(c(summary, list(values = values, many = TRUE)))
  }
  place <- match(if (has_levels(type)) y else numbers, values)
  counts <- cbind(rows = tabulate(place), weight = c(rowsum(weights, place)))
  c(summary, list(values = values, counts = counts))
}

# Ascending numbers, of which each stands for those that were dropped below it.
thin_tally <- function(tally) {
  if (length(tally$values) <= most_summarized) {
    return(tally)
  }
  reached <- cumsum(tally$counts)
  bucket <- floor((reached - tally$counts) * most_summarized / max(reached))
  # The widest gaps set off tails and rare codes, which need bins of their own.
  gaps <- order(-diff(tally$values))[1:256]
  ends <- which(!duplicated(bucket, fromLast = TRUE))
  last <- sort(unique(c(ends, gaps, gaps + 1)))
  list(values = tally$values[last], counts = diff(c(0, reached[last])))
}

# `names` has those of the `columns`, the `response` and the `sources`.
merge_summaries <- function(a, b, names) {
  if (is.null(a) || is.null(b)) {
    return(a %||% b)
  }
  merge <- function(a, b, name) merge_columns(a, b, name, names$sources)
  response <- merge(a$response, b$response, names$response)
  response$moments <- merge_moments(a$response$moments, b$response$moments)
  response$integers <- a$response$integers && b$response$integers
  list(
    rows = c(a$rows, b$rows), hashes = c(a$hashes, b$hashes),
    columns = Map(merge, a$columns, b$columns, names$columns),
    response = response, weights = range(a$weights, b$weights)
  )
}

merge_moments <- function(a, b) {
  both <- a + b
  share <- b[["weight"]] / both[["weight"]]
  gap <- b[["mean"]] - a[["mean"]]
  both[["mean"]] <- a[["mean"]] + share * gap
  both[["squares"]] <- both[["squares"]] + a[["weight"]] * share * gap^2
  both
}

merge_columns <- function(a, b, name, sources) {
  missing <- as.double(a$missing) + b$missing
  if (is.null(a$type) || is.null(b$type)) {
    return(replace(if (is.null(a$type)) b else a, "missing", missing))
  }
  check_types_agree(a, b, name, sources)
  a$missing <- missing
  a$declared <- merge_levels(a$declared, b$declared)
  unlisted <- sum(a$unlisted, b$unlisted)
  if (unlisted > 0) {
    return(c(a[c("type", "source", "missing")], unlisted = unlisted))
  }
  many <- Filter(function(one) isTRUE(one$many), list(a, b))
  if (length(many) > 0) {
    values <- c(range(a$values, b$values), many[[1]]$values[3:5])
    return(replace(a, c("values", "many"), list(values, TRUE)))
  }
  replace(a, c("values", "counts"), merge_tallies(a, b))
}

# NULL means text's order, which levels that were only sorted keep.
merge_levels <- function(a, b) {
  if (is.null(a) || is.null(b)) {
    NULL
  } else if (has_in_order(b, a)) {
    b
  } else if (has_in_order(a, b) || is.unsorted(a) || is.unsorted(b)) {
    union(a, b)
  }
}

has_in_order <- function(all, some) identical(intersect(all, some), some)

merge_tallies <- function(a, b) {
  all <- c(a$values, b$values)
  values <- unique(all)
  if (is.numeric(values)) values <- sort(values)
  counts <- rbind(as.matrix(a$counts), as.matrix(b$counts)) + 0
  counts <- unname(rowsum(counts, match(all, values)))
  if (ncol(counts) > 1) {
    return(list(values = values, counts = counts))
  }
  tally <- list(values = values, counts = c(counts))
  if (is.numeric(values)) thin_tally(tally) else tally
}

check_types_agree <- function(a, b, name, sources) {
  nested <- has_in_order(a$declared, b$declared) ||
    has_in_order(b$declared, a$declared)
  describe <- function(one) {
    order <- if (one$type$kind == "ordered" && !nested) {
      paste0("(", paste(one$declared, collapse = " < "), ")")
    }
    paste(c(kinds[[one$type$kind]], one$type$units, order), collapse = " ")
  }
  if (describe(a) != describe(b)) {
    stop_copse(
      "column",
      sprintf(
        "Column %s has %s in source %s, but %s in source %s.", quote_name(name),
        describe(a), sources[a$source], describe(b), sources[b$source]
      ),
      "Make `read` convert it, so that it is the same in every source."
    )
  }
}

# A column's labels, as a factor if its sources agree on the levels.
summarized_labels <- function(column) {
  if (is.null(column$declared)) {
    return(column$values)
  }
  ordered <- column$type$kind == "ordered"
  factor(column$values, column$declared, ordered = ordered)
}
