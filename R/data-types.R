# The types of column that copse understands. A type is a list with a `kind`,
# and with what it takes to read other data of that kind in the same way.

basic_classes <- c("factor", "Date", "POSIXct", "difftime")

# A column as a plain vector or one of `basic_classes`.
as_basic <- function(x, name, rows) {
  if (inherits(x, "AsIs")) oldClass(x) <- setdiff(oldClass(x), "AsIs")
  if (inherits(x, "hardhat_case_weights")) x <- unclass(x)
  if (is.object(x)) x <- without_foreign_class(x, name)
  usable <- typeof(x) %in% c("double", "integer", "logical", "character") &&
    (!is.object(x) || inherits(x, basic_classes))
  if (!usable || length(x) != rows) {
    stop_unusable_column(x, name, rows)
  }
  if (is.object(x)) unname(x) else as.vector(x)
}

without_foreign_class <- function(x, name) {
  if (inherits(x, "integer64")) {
    rounded_integers(x, name)
  } else if (inherits(x, c("haven_labelled", "labelled")) && !is.factor(x)) {
    without_value_labels(x)
  } else if (inherits(x, "POSIXlt")) {
    as.POSIXct(x)
  } else if (inherits(x, c("ITime", "Duration", "Period", "Interval"))) {
    .difftime(as.double(x), "secs")
  } else if (is.character(x) || inherits(x, "ts") && NCOL(x) == 1) {
    as.vector(unclass(x))
  } else {
    x
  }
}

rounded_integers <- function(x, name) {
  rlang::check_installed("bit64", "to read an <integer64> column.")
  # It warns whenever it rounds, which does no harm while they stay distinct.
  numbers <- suppressWarnings(as.double(x))
  large <- which(abs(numbers) >= 2^53)
  lost <- length(unique(as_labels(x[large]))) - length(unique(numbers[large]))
  if (lost > 0) {
    warn_copse(
      "merged_values",
      sprintf(
        "%s has integers beyond 2^53, of which %s can no longer be told apart.",
        quote_name(name), format_count(lost + 1)
      ),
      "If they are labels, use `as.character()`. If not, subtract the least."
    )
  }
  numbers
}

# Values that are only to be told apart, which large integers are as text.
as_labels <- function(x) {
  if (!inherits(x, "integer64")) {
    return(x)
  }
  rlang::check_installed("bit64", "to read an <integer64> column.")
  as.character(x)
}

without_value_labels <- function(x) {
  values <- as.vector(unclass(x))
  # SPSS files declare some values to mean "missing".
  declared <- values %in% attr(x, "na_values")
  range <- attr(x, "na_range")
  if (!is.null(range)) {
    declared <- declared | (values >= range[1] & values <= range[2])
  }
  replace(values, which(declared), NA)
}

stop_unusable_column <- function(x, name, rows) {
  problem <- if (NCOL(x) > 1) {
    sprintf("holds %s columns of its own", format_count(NCOL(x)))
  } else if (is.atomic(x) && length(x) != rows) {
    paste("has", count_of(length(x), "value"), "for", count_of(rows, "row"))
  } else {
    sprintf("has class <%s>, which copse cannot use", class(x)[1])
  }
  stop_copse(
    "column",
    sprintf("Column %s %s.", quote_name(name), problem),
    "Give one number, logical, text, factor, date, time or duration per row."
  )
}

type_of <- function(x) {
  if (is.factor(x) || is.character(x)) {
    kind <- if (is.ordered(x)) "ordered" else "category"
    list(kind = kind, levels = labels_in(x))
  } else if (is.logical(x)) {
    # A file's empty column is read as logical, whatever it holds elsewhere.
    list(kind = if (all(is.na(x))) "empty" else "logical")
  } else if (inherits(x, "Date")) {
    list(kind = "date")
  } else if (inherits(x, "POSIXct")) {
    list(kind = "time", zone = attr(x, "tzone")[1] %||% "")
  } else if (inherits(x, "difftime")) {
    list(kind = "duration", units = units(x))
  } else {
    number_type
  }
}

number_type <- list(kind = "number")

kinds <- c(
  number = "numbers", logical = "TRUE and FALSE", category = "labels",
  ordered = "ordered labels", date = "dates", time = "date-times",
  duration = "durations", empty = "no values"
)

has_levels <- function(type) type$kind %in% c("category", "ordered")

is_blank <- function(text) {
  is.na(text) | !grepl("[^ \t\r\n]", text, useBytes = TRUE)
}

is_missing <- function(x) {
  if (is.data.frame(x)) {
    Reduce(`|`, lapply(x, is_missing))
  } else if (is.factor(x)) {
    is.na(x) | is_blank(levels(x))[as.integer(x)]
  } else if (is.character(x)) {
    is_blank(x)
  } else {
    is.na(x)
  }
}

any_missing <- function(x) {
  # Counting a factor's levels takes no memory, as anyNA() would.
  if (is.factor(x)) {
    sum(tabulate(x, nlevels(x))[!is_blank(levels(x))]) < length(x)
  } else if (is.data.frame(x)) {
    any(vapply(x, any_missing, NA))
  } else {
    anyNA(x) || is.character(x) && any(is_blank(unique(x)))
  }
}

# The labels that occur: in a factor's own order, or by Unicode code point.
labels_in <- function(x) {
  if (is.factor(x)) {
    labels <- levels(x)[tabulate(x, nlevels(x)) > 0]
  } else {
    labels <- unique(x)
    labels <- labels[order(as_bytes(labels), method = "radix")]
  }
  labels[!is_blank(labels)]
}

# Text as UTF-8 bytes. Unmarked text, as read.csv() gives, is left as it is:
# translating it would give escapes in the C locale, and so another order.
as_bytes <- function(text) {
  marked <- Encoding(text) == "latin1"
  text[marked] <- enc2utf8(text[marked])
  Encoding(text) <- "bytes"
  text
}

# Numbers back in the type that they were encoded from.
decode_column <- function(numbers, type) {
  switch(type$kind,
    category = ,
    ordered = factor(
      numbers, seq_along(type$levels), type$levels,
      ordered = type$kind == "ordered"
    ),
    logical = as.logical(numbers),
    date = .Date(numbers),
    time = .POSIXct(numbers, type$zone),
    duration = .difftime(numbers, type$units),
    numbers
  )
}

# Text and logicals as factors, so that as.double() numbers any column.
labels_as_factor <- function(values) {
  if (is.logical(values)) values <- as.character(values)
  if (is.character(values)) factor(values, labels_in(values)) else values
}
