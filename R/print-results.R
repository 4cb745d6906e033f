# The tables that verbs return. Each is a data frame with a class of its own, and
# says in attributes what its `measure` is and on what `basis` it was taken.

new_result <- function(columns, class, ...) {
  structure(list2DF(columns), class = c(class, "copse_result", "data.frame"), ...)
}

#' @export
print.copse_result <- function(x, digits = 3, ...) {
  heading <- paste(c(attr(x, "measure"), attr(x, "basis")), collapse = ", ")
  if (nzchar(heading)) write_wrapped(heading)
  print_rows(x, digits)
  invisible(x)
}

#' @export
print.copse_tree_table <- function(x, digits = 3, ...) {
  # `condition` says in words what these columns hold.
  details <- c(
    "left", "right", "depth", "variable", "threshold", "left_levels", "missing"
  )
  hidden <- if ("condition" %in% names(x)) intersect(details, names(x))
  print_rows(x[setdiff(names(x), hidden)], digits)
  if (length(hidden) > 0) {
    write_wrapped(sprintf("Not shown: %s.", enumerate(hidden, most = Inf)))
  }
  invisible(x)
}

# Long tables show both ends, as a learning curve needs.
print_rows <- function(x, digits, most = 40) {
  table <- as.data.frame(x)
  hidden <- nrow(table) - most
  if (hidden > 0) table <- table[-(most - 10 + seq_len(hidden)), , drop = FALSE]
  text <- format(table, digits = digits, justify = "left", scientific = 3)
  if (hidden > 0) {
    first <- seq_len(most - 10)
    text <- rbind(text[first, , drop = FALSE], "...", text[-first, , drop = FALSE])
  }
  print(text, row.names = FALSE)
  if (hidden > 0) {
    write_wrapped(sprintf(
      "%s not shown; `as.data.frame()` prints them all.", count_of(hidden, "row")
    ))
  }
}

write_wrapped <- function(text, indent = 0) {
  writeLines(strwrap(text, getOption("width"), exdent = indent))
}
