# A tree's splits in words.

most_labels_shown <- 8

# For each node, what sends a row to it from its parent.
node_conditions <- function(nodes, schema) {
  conditions <- rep(NA_character_, length(nodes$parent))
  # What is known of the rows at each node: by column, the levels still
  # possible, and the columns that can no longer be missing.
  possible <- vector("list", length(conditions))
  present <- vector("list", length(conditions))
  digits <- 6 + vapply(split(nodes$threshold, nodes$column), shared_digits, 0)
  for (i in which(!is.na(nodes$column))) {
    j <- nodes$column[i]
    key <- as.character(j)
    children <- c(i + 1L, nodes$right[i])
    type <- column_type(schema, j)
    possible[children] <- possible[i]
    if (is.na(nodes$threshold[i])) {
      sides <- level_sides(nodes$left_levels[[i]], possible[[i]][[key]], type)
      for (side in seq_along(sides$labels)) {
        possible[[children[side]]][key] <- sides$labels[side]
      }
      tests <- sides$tests
    } else {
      tests <- threshold_tests(nodes$threshold[i], type, digits[[key]])
    }
    takes_missing <- c(nodes$missing_left[i], !nodes$missing_left[i])
    if (schema$missing[j] > 0 && !j %in% present[[i]]) {
      tests <- mention_missing(tests, takes_missing)
    }
    present[children] <- present[i]
    present[[children[!takes_missing]]] <- union(present[[i]], j)
    conditions[children] <- paste(schema$names[j], tests)
  }
  conditions
}

# A tree table whose conditions have numbers of so many `digits`, if any are
# given.
round_conditions <- function(nodes, digits) {
  check_count(digits, "digits", max = 15, optional = TRUE)
  needed <- c("condition", "parent", "node", "variable", "threshold")
  if (is.null(digits) || !all(needed %in% names(nodes))) {
    return(nodes)
  }
  parent <- match(nodes$parent, nodes$node)
  threshold <- nodes$threshold[parent]
  tests <- substring(nodes$condition, nchar(nodes$variable[parent]) + 2)
  parts <- regmatches(tests, regexec("^(<=|>) ([^ ]+)(.*)", tests))
  for (i in which(lengths(parts) > 0)) {
    # A date or an ordered label is not the threshold's own number.
    shown <- suppressWarnings(as.double(parts[[i]][3]))
    if (isTRUE(abs(shown - threshold[i]) <= 1e-4 * abs(shown))) {
      number <-
        format(signif(threshold[i], digits), digits = 15, scientific = 4)
      nodes$condition[i] <- paste0(
        nodes$variable[parent[i]], " ", parts[[i]][2], " ", number,
        parts[[i]][4]
      )
    }
  }
  nodes
}

# A test is NA on a side that no present value takes.
mention_missing <- function(tests, takes_missing) {
  if (anyNA(tests)) {
    return(ifelse(takes_missing, "is missing", "is not missing"))
  }
  paste0(tests, ifelse(takes_missing, " or missing", ""))
}

# The `tests` of a factor's split and, unless they are very many, the `labels`
# that can reach each side.
level_sides <- function(left, possible, type) {
  possible <- possible %||% type$levels
  left_test <- label_test(left)
  if (length(possible) > length(left) + most_labels_shown) {
    right_test <- if (is.na(left_test)) "" else sub("^is", "is not", left_test)
    return(list(tests = c(left_test, right_test), labels = list(left)))
  }
  right <- setdiff(possible, left)
  list(tests = c(left_test, label_test(right)), labels = list(left, right))
}

label_test <- function(labels) {
  if (length(labels) == 0) {
    NA_character_
  } else if (length(labels) == 1) {
    paste("is", quote_if_unclear(labels))
  } else {
    shown <- quote_if_unclear(utils::head(labels, most_labels_shown))
    hidden <- length(labels) - length(shown)
    more <- if (hidden > 0) paste(format_count(hidden), "more")
    sprintf("is in {%s}", paste(c(shown, more), collapse = ", "))
  }
}

# Quotes the labels that could be misread as part of the sentence or the list.
quote_if_unclear <- function(labels) {
  unclear <- grepl("[,{}\"]|^ | $|^not |missing$", labels, useBytes = TRUE)
  ifelse(unclear, quote_text(labels), printable(labels))
}

threshold_tests <- function(threshold, type, digits) {
  if (threshold == Inf) {
    c("", NA)
  } else if (type$kind == "logical") {
    c("is FALSE", "is TRUE")
  } else {
    paste(c("<=", ">"), format_threshold(threshold, type, digits))
  }
}

format_threshold <- function(threshold, type, digits) {
  switch(type$kind,
    ordered = quote_if_unclear(type$levels[floor(threshold)]),
    date = format(decode_column(floor(threshold), type)),
    time = format_time(threshold, type),
    duration = paste(format_cut(threshold, digits), type$units),
    format_cut(threshold, digits)
  )
}

format_time <- function(seconds, type) {
  # format() truncates, so half of the last digit is added to make it round.
  time <- decode_column(seconds + 5e-7, type)
  sub("\\.?0+ ([^ ]*)$", " \\1", format(time, "%F %H:%M:%OS6", usetz = TRUE))
}
