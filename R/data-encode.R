# Reading a basic column as numbers, in the way that its training type says.

encode_column <- function(x, type, name) {
  if (has_levels(type)) {
    return(encode_labels(x, type$levels))
  }
  if (type$kind == "empty") {
    return(rep(NA_real_, length(x)))
  }
  if (is.factor(x)) x <- as.character(x)
  if (is.character(x)) {
    return(parse_text(x, type, name))
  }
  given <- type_of(x)$kind
  if (given == "duration" && type$kind == "duration") {
    return(as.double(x, units = type$units))
  }
  if (given != type$kind && !can_stand_for(x, given, type$kind)) {
    stop_changed_type(name, type, kinds[[given]])
  }
  as.vector(x)
}

# Whether values of one kind can be read as another.
can_stand_for <- function(x, given, wanted) {
  present <- x[!is.na(x)]
  length(present) == 0 ||
    (setequal(c(given, wanted), c("logical", "number")) &&
       all(present %in% 0:1))
}

stop_changed_type <- function(name, type, found) {
  stop_copse(
    "column",
    sprintf(
      "Column %s held %s in training, but now has %s.",
      quote_name(name), kinds[[type$kind]], found
    ),
    "Convert the column to the type it had, with `NA` for missing values."
  )
}

parse_text <- function(text, type, name) {
  trimmed <- trimws(as_utf8(text))
  numbers <- switch(type$kind,
    number = suppressWarnings(as.double(trimmed)),
    logical = as.logical(trimmed),
    date = parse_iso_dates(trimmed),
    # Text has no time zone or units to go by.
    rep(NA_real_, length(text))
  )
  bad <- which(is.na(numbers) & !trimmed %in% c(NA, "", "NA", "NaN"))
  if (length(bad) > 0) {
    stop_changed_type(name, type, sprintf(
      "the text %s in row %s", quote_text(text[bad[1]]), format_count(bad[1])
    ))
  }
  numbers
}

parse_iso_dates <- function(text) {
  text[!grepl("^[0-9]{4}-[0-9]{2}-[0-9]{2}$", text)] <- NA
  as.double(as.Date(text, "%Y-%m-%d"))
}

# Each value's place among `levels`: NA if it is missing or unknown.
encode_labels <- function(x, levels) {
  if (is.factor(x)) {
    return(match(levels(x), levels)[x])
  }
  # read.csv() turns the labels "01" into 1, and "F" into FALSE.
  if (!is.object(x) && !is.character(x)) {
    read <- if (is.logical(x)) as.logical else as.double
    values <- suppressWarnings(read(levels))
    if (!anyDuplicated(values, incomparables = NA)) {
      places <- match(x, values, incomparables = c(NA, NaN))
      unmatched <- which(is.na(places) & !is.na(x))
      places[unmatched] <- match(as.character(x[unmatched]), levels)
      return(places)
    }
  }
  match(as.character(x), levels)
}

# The values that encode_labels() did not find, leaving out the missing ones.
unseen_labels <- function(x, codes) {
  if (!anyNA(codes)) {
    return(character())
  }
  labels <- as.character(x[is.na(codes) & !is.na(x)])
  labels[!is_blank(labels)]
}
