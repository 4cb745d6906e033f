# Small pieces of prose for messages and printed output.

# Bytes that are no text in any known encoding are written as "<e9>".
as_utf8 <- function(x) iconv(enc2utf8(x), "UTF-8", "UTF-8", sub = "byte")

quote_name <- function(x) paste0("`", x, "`")

quote_text <- function(x) encodeString(as.character(x), quote = "\"")

format_count <- function(n) formatC(n, format = "f", digits = 0, big.mark = ",")

count_of <- function(n, singular, plural = paste0(singular, "s")) {
  paste(format_count(n), ifelse(n == 1, singular, plural))
}

# "3 of 10 rows", or "10 rows".
some_of <- function(some, all, noun) {
  paste(c(if (some < all) c(format_count(some), "of"), count_of(all, noun)),
    collapse = " "
  )
}

# "a, b and c", or "a, b and 7 more".
enumerate <- function(items, last = "and", most = 6) {
  n <- length(items)
  if (n > most) {
    others <- paste(format_count(n - most + 1), "more")
    items <- c(items[seq_len(most - 1)], others)
    n <- most
  }
  if (n < 2) {
    return(paste(items, collapse = ""))
  }
  paste(paste(items[-n], collapse = ", "), last, items[n])
}

# A short description of what was passed, for "must be ..., not <this>".
describe_value <- function(x) {
  if (is.null(x)) {
    "NULL"
  } else if (!is.atomic(x) || is.object(x) || is.array(x)) {
    sprintf("an object of class <%s>", class(x)[1])
  } else if (length(x) != 1) {
    sprintf("%s of type %s", count_of(length(x), "value"), typeof(x))
  } else if (is.character(x)) {
    quote_text(x)
  } else {
    format(x, digits = 15)
  }
}

# Text without its letter case and spaces, to find labels that were meant alike.
fold_text <- function(x) {
  tolower(gsub("[\\s\\h]", "", as_utf8(x), perl = TRUE))
}

# The candidate that `word` is most likely a misspelling of, or NULL.
nearest_word <- function(word, candidates) {
  if (length(candidates) == 0) {
    return(NULL)
  }
  distances <- utils::adist(fold_text(word), fold_text(candidates))[1, ]
  # Letters in the wrong order count as one slip.
  sorted <- \(x) lapply(strsplit(fold_text(x), ""), sort, method = "radix")
  shuffled <- sorted(candidates) %in% sorted(word)
  distances[shuffled] <- pmin(distances[shuffled], 1)
  best <- which.min(distances)
  if (isTRUE(distances[best] <= nchar(fold_text(word)) / 3)) candidates[best]
}

did_you_mean <- function(quoted) sprintf("Did you mean %s?", quoted)

suggest_name <- function(word, candidates) {
  nearest <- nearest_word(word, candidates)
  if (!is.null(nearest)) did_you_mean(quote_name(nearest))
}

# The names, with a number added to any that is `taken` or repeated.
distinct_from <- function(names, taken) {
  utils::tail(make.unique(c(taken, names), "_"), length(names))
}

capitalize <- function(x) paste0(toupper(substr(x, 1, 1)), substring(x, 2))
