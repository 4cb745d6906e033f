# Signs, in a text or factor column, that the data were not read as meant.

many_labels <- 20

label_counts <- function(x, labels) {
  tabulate(encode_labels(x, labels), length(labels))
}

# Such a column lets a tree memorize rows, which costs accuracy on new ones.
is_like_identifier <- function(x, labels) {
  length(labels) > many_labels && has_too_many_labels(label_counts(x, labels))
}

has_too_many_labels <- function(counts) {
  length(counts) > max(many_labels, sum(counts) / 2)
}

# A sentence for each suspicion about a column. Numbers read as text matter
# even in a column that is not `kept`, as they may be why it looks like an id.
text_problems <- function(x, labels, name, kept = TRUE) {
  problems <- c(
    numbers_as_text(x, labels), dates_as_text(x, labels),
    if (kept) similar_labels(labels)
  )
  sprintf("%s %s.", quote_name(name), problems)
}

numbers_as_text <- function(x, labels) {
  trimmed <- trimws(as_utf8(labels))
  plain <- !is.na(suppressWarnings(as.double(trimmed)))
  numeric <- plain | grepl("^[-+]?[$\u00a3\u20ac]?[0-9][0-9.,]* ?%?$", trimmed)
  if (!any(numeric)) {
    return(NULL)
  }
  if (all(plain)) {
    if (is.character(x) && length(labels) > many_labels) {
      return("is text, but all its values are numbers")
    }
    return(NULL)
  }
  # A factor was made on purpose, so a few numeric labels in one are no sign.
  by_row <- if (is.character(x)) {
    stats::weighted.mean(numeric, label_counts(x, labels))
  }
  if (max(mean(numeric), by_row) >= 0.9) {
    sprintf(
      "is nearly all numbers, but is text because of values like %s",
      quote_text(labels[!plain][1])
    )
  }
}

dates_as_text <- function(x, labels) {
  pattern <- "^([0-9]{4}([-/.][0-9]{1,2}){2}|([0-9]{1,2}[-/.]){2}[0-9]{4})"
  dated <- is.character(x) && length(labels) > many_labels &&
    all(grepl(pattern, labels, useBytes = TRUE))
  if (dated) {
    "is text, but looks like dates; `as.Date()` or `as.POSIXct()` orders them"
  }
}

similar_labels <- function(labels) {
  folded <- fold_text(labels)
  second <- anyDuplicated(folded)
  if (second > 0) {
    sprintf(
      "has labels that differ only in case or spaces, like %s and %s",
      quote_text(labels[match(folded[second], folded)]),
      quote_text(labels[second])
    )
  }
}

warn_text_problems <- function(problems) {
  if (length(problems) == 0) {
    return(invisible())
  }
  warn_copse(
    "suspect_text",
    paste(abridge(problems), collapse = "\n"),
    "Each distinct text is its own category. If that is wrong, clean the data."
  )
}

abridge <- function(lines, most = 8) {
  if (length(lines) <= most) {
    return(lines)
  }
  c(lines[seq_len(most)], sprintf("And %d more.", length(lines) - most))
}
