# Signs, in a text or factor column, that the data were not read as meant.

many_labels <- 20

label_counts <- function(x, labels) {
  if (is.factor(x)) {
    return(tabulate(x, nlevels(x))[match(labels, levels(x))])
  }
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
  problems <- c(misread_text(x, labels), if (kept) similar_labels(labels))
  sprintf("%s %s.", quote_name(name), problems)
}

# NULL, or how to end a sentence on labels that seem meant as numbers or dates.
misread_text <- function(x, labels) {
  if (!any(grepl("[0-9]", labels, useBytes = TRUE))) {
    return(NULL)
  }
  many <- length(labels) > many_labels
  plain <- !is.na(suppressWarnings(as.double(as_utf8(labels))))
  if (!all(plain)) {
    # Of very many labels, a spread of them tells as much.
    some <- seq(1, length(labels), length.out = min(length(labels), 2000))
    some <- sort(union(round(some), which(!plain)[1]))
    if (any(grepl("[0-9]", labels[some], useBytes = TRUE))) {
      misread_digits(x, labels[some], plain[some], length(labels))
    }
  } else if (is.character(x) && many) {
    "is text, but all its values are numbers"
  }
}

# The same for some `labels` of `total`, of which not all are `plain` numbers.
misread_digits <- function(x, labels, plain, total) {
  text <- trimws(as_utf8(labels))
  # A factor was made on purpose, so a few numeric labels in one are no sign.
  counts <- if (is.character(x)) label_counts(x, labels) else 0 * plain
  mostly <- function(holds) {
    max(mean(holds), sum(counts[holds]) / max(sum(counts), 1)) >= 0.9
  }
  lone <- "^[-+(]?\\p{Sc}?[0-9][0-9.,]* ?[%)\\p{Sc}]?$"
  if (mostly(plain | grepl(lone, text, perl = TRUE))) {
    return(sprintf(
      "is nearly all numbers, but is text because of values like %s",
      quote_text(labels[!plain][1])
    ))
  }
  shaped <- if (length(labels) > many_labels && !is_arranged(x)) {
    Find(mostly, quantity_shapes(text, total))
  }
  if (!is.null(shaped)) {
    sprintf(
      "is text, but looks like dates or numbers, as in %s",
      quote_text(labels[shaped][ceiling(sum(shaped) / 2)])
    )
  }
}

# Whether it is a factor with an order of its own, which no reader would give.
is_arranged <- function(x) {
  labels <- if (is.factor(x)) labels_in(x) else character()
  is.ordered(x) || is.unsorted(labels) &&
    !identical(labels_in(labels), labels) &&
    !identical(intersect(as.character(unique(x)), labels), labels)
}

# Amounts, measures and dates are digits among a few words that recur, such as
# units or months. Returns, for labels that begin with the number and for those
# that begin with a word, which they are. A code is a word that is joined to a
# whole number, as "C85" is, or is followed by a count from about 1.
quantity_shapes <- function(text, total) {
  matches <- function(pattern) grepl(pattern, text, perl = TRUE)
  some <- text[matches("[0-9]")]
  some <- some[round(seq(1, length(some), length.out = 300))]
  words <- unique(unlist(strsplit(some, "\\P{L}+", perl = TRUE)))
  if (length(words) > 30) {
    return(list())
  }
  number_first <- matches("^\\P{L}*[0-9]")
  counted <- matches("^\\D+[0-9]+$")
  counts <- as.double(gsub("\\D", "", text[counted], perl = TRUE))
  are_codes <- any(matches("^\\D+0[0-9]+$")) || length(counts) > 0 &&
    (min(counts) <= 10 && max(counts) <= 5 * total ||
       min(counts) >= 1e4 && nchar(min(counts)) == nchar(max(counts)))
  apart <- matches("^\\D*\\h\\D*[0-9]|[-/][0-9]{1,2}[-/]([0-9]{2}){1,2}\\b") |
    matches("[0-9][.,:][0-9]") & length(words) <= 4
  list(number_first, !number_first & apart & !(counted & are_codes))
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
    "Each distinct text is its own category. If that is wrong, clean the data.",
    if (any(grepl("like dates or numbers", problems, fixed = TRUE))) {
      c(
        "Convert it with `as.Date()`, `as.POSIXct()` or `as.numeric()`.",
        "If the labels are meant, put `factor()` around it in the formula."
      )
    }
  )
}

abridge <- function(lines, most = 8) {
  if (length(lines) <= most) {
    return(lines)
  }
  c(lines[seq_len(most)], sprintf("And %d more.", length(lines) - most))
}
