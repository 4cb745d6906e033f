# Formula expansion. stats::terms() takes quadratic time and overflows the stack
# on wide tables, and all we need is a list of terms.

# Returns the response's expression, and the predictors as parallel vectors:
# `labels`, `calls` (NULL for a plain column) and whether each was `named`
# rather than matched by the dot. The dot leaves out the `reserved` columns.
# `no_intercept` is TRUE after `- 1` or `+ 0`, which means nothing to a tree,
# and `offsets` lists the `offset()` calls.
expand_formula <- function(formula, columns, reserved = character()) {
  if (length(formula) != 3) {
    stop_copse("formula", "The formula has no response.", "Write `y ~ .`.")
  }
  response <- formula[[2]]
  dot <- columns[!columns %in% c(all.vars(response), reserved)]
  terms <- expand_sum(formula[[3]], dot)
  locate_columns(setdiff(terms$removed, c(dot, NA)), columns, "data")
  if (term_label(response) %in% terms$labels) {
    stop_copse("formula", sprintf(
      "The response %s is also among the predictors.",
      quote_name(term_label(response))
    ))
  }
  computed <- which(lengths(terms$calls) > 0)
  offsets <- computed[vapply(terms$calls[computed], is_offset, NA)]
  kept <- !seq_along(terms$labels) %in% offsets
  c(lapply(terms[c("labels", "calls", "named")], `[`, kept), list(
    response = response, no_intercept = terms$no_intercept,
    offsets = terms$calls[offsets]
  ))
}

term_label <- function(expr) {
  if (is.symbol(expr)) as.character(expr) else deparse1(expr)
}

column_terms <- function(labels, named) {
  list(
    labels = labels,
    calls = vector("list", length(labels)),
    named = rep(named, length(labels))
  )
}

# Also returns `removed`: the plain columns after a minus sign, to be checked,
# because a misspelling there would silently leave a column in.
expand_sum <- function(expr, dot) {
  parts <- list()
  added <- logical()
  # A long sum nests to the left, so walk that side in a loop.
  while (!is.null(expr)) {
    is_sum <- is.call(expr) && rlang::is_call(expr, c("+", "-"))
    i <- length(parts) + 1
    parts[[i]] <- expand_term(if (is_sum) expr[[length(expr)]] else expr, dot)
    added[i] <- !is_sum || identical(expr[[1]], quote(`+`))
    expr <- if (is_sum && length(expr) == 3) expr[[2]]
  }
  combine_terms(rev(parts), rev(added))
}

combine_terms <- function(parts, added) {
  gather <- function(field) do.call(c, lapply(parts, `[[`, field))
  labels <- as.character(gather("labels"))
  no_intercept <- unlist(Map(`==`, lapply(parts, `[[`, "no_intercept"), added))
  calls <- gather("calls")
  added <- rep(added, lengths(lapply(parts, `[[`, "labels")))
  # A term stands from its first addition after its last removal.
  last_removal <- rev(which(!added))[match(labels, rev(labels[!added]))]
  standing <- added & (is.na(last_removal) | seq_along(labels) > last_removal)
  kept <- which(standing)[!duplicated(labels[standing])]
  list(
    labels = labels[kept],
    calls = calls[kept],
    no_intercept = no_intercept[length(no_intercept)],
    named = labels[kept] %in% labels[standing & gather("named")],
    removed = c(gather("removed"), labels[!added & lengths(calls) == 0])
  )
}

expand_term <- function(expr, dot) {
  if (identical(expr, quote(.))) {
    column_terms(dot, named = FALSE)
  } else if (is.symbol(expr)) {
    column_terms(as.character(expr), named = TRUE)
  } else if (is.numeric(expr) && expr %in% 0:1) {
    c(column_terms(character(), named = FALSE), no_intercept = expr == 0)
  } else if (rlang::is_call(expr, "(")) {
    expand_sum(expr[[2]], dot)
  } else if (rlang::is_call(expr, c("+", "-"))) {
    expand_sum(expr, dot)
  } else {
    check_term_is_supported(expr)
    list(labels = term_label(expr), calls = list(expr), named = TRUE)
  }
}

check_term_is_supported <- function(expr) {
  way_out <- if (!is.call(expr)) {
    "Write a column's name without quotes, or between backticks."
  } else if (rlang::is_call(expr, c(":", "*", "^", "/", "%in%", "|"))) {
    c(
      "List the columns with `+`. Trees find interactions by themselves.",
      "For a product or other arithmetic, write `I(a * b)`."
    )
  } else if (rlang::is_call(expr, "$")) {
    "Name the column alone, and pass its data frame as `data`."
  }
  if (!is.null(way_out)) {
    stop_term(term_label(expr), "is not supported", way_out)
  }
}

stop_term <- function(label, problem, ..., parent = NULL) {
  stop_copse(
    "formula", sprintf("The term %s %s.", quote_name(label), problem), ...,
    parent = parent
  )
}
