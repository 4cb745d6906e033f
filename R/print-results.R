# The tables that verbs return. Each is a data frame with a class of its own,
# and says in attributes what its `measure` is and on what `basis` it was taken.
# It may have a `note` to print below.

new_result <- function(columns, class, ...) {
  class <- c(class, "copse_result", "data.frame")
  # data.table could change a model's own vectors through the table.
  structure(list2DF(rlang::duplicate(columns)), class = class, ...)
}

# A data frame forgets its attributes when columns are chosen, as by subset().
#' @export
`[.copse_result` <- function(x, ...) {
  part <- NextMethod()
  if (is.data.frame(part)) {
    lost <- setdiff(names(attributes(x)), names(attributes(part)))
    attributes(part)[lost] <- attributes(x)[lost]
  }
  part
}

#' @export
print.copse_result <- function(x, digits = 3, ...) {
  write_result_heading(x)
  print_rows(x, digits, list(p_value = format_p, p_adjusted = format_p), list(
    c("first", "second")
  ))
  for (note in attr(x, "note")) write_wrapped(note)
  invisible(x)
}

write_result_heading <- function(x) {
  heading <- paste(c(attr(x, "measure"), attr(x, "basis")), collapse = ", ")
  if (nzchar(heading)) write_caption(heading)
}

#' @export
print.copse_tree_table <- function(x, digits = 3, ...) {
  blank_if_na <- function(x) ifelse(is.na(x), "", x)
  formats <- list(
    parent = blank_if_na, left = blank_if_na, right = blank_if_na,
    variable = blank_if_na, missing = blank_if_na, condition = name_root,
    threshold = function(x) ifelse(is.na(x), "", vapply(x, format_cut, ""))
  )
  is_boosted <- isTRUE(attr(x, "boosted"))
  if (is.null(attr(x, "classes")) && !is_boosted) {
    formats$prediction <- format_means
  }
  # `condition` and `parent` say what these columns hold.
  repeated <- if ("condition" %in% names(x)) {
    c("left", "right", "variable", "threshold", "left_levels", "missing")
  }
  spare <- list(
    repeated, c("depth", if (!has_weights(x)) "weight"), share_columns(x),
    "weight", c("parent", "leaf")
  )
  shown <- round_conditions(x, if (!missing(digits)) digits)
  if (writes_markdown()) shown[intersect(repeated, names(x))] <- NULL
  measure <- attr(x, "measure")
  if (is_boosted) {
    write_caption(paste(
      paste0(attr(x, "title"), ":"), "its leaves add to", leaves_add_to(x)
    ))
    shown$impurity <- NULL
  } else if ("impurity" %in% names(x) && !is.null(measure)) {
    write_caption(sprintf("Nodes of a tree, with %s as impurity", measure))
  }
  print_rows(shown, digits, formats, spare)
  invisible(x)
}

# Of a booster's tree table.
leaves_add_to <- function(nodes) {
  output <- quote_text(attr(nodes, "adds_to"))
  paste(c("the raw score", sprintf("of %s", output)), collapse = " ")
}
