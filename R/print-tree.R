#' @rdname print.copse_model
#' @export
print.copse_cart <- function(x, ..., max_nodes = 63) {
  check_count(max_nodes, "max_nodes", infinite = TRUE)
  NextMethod()
  nodes <- tree_table(x)
  shown <- top_of_tree(nodes, max_nodes)
  classes <- x$response$classes
  legend <- if (is.null(classes)) {
    "condition: mean (rows)"
  } else {
    "condition: class (its share, rows)"
  }
  writeLines(c("", paste0(legend, "; * marks a leaf"), tree_rules(shown, classes)))
  if (nrow(shown) < nrow(nodes)) {
    write_wrapped(sprintf(
      "%s below those marked ... are not shown; print with `max_nodes = Inf`.",
      count_of(nrow(nodes) - nrow(shown), "node")
    ))
  }
  invisible(x)
}

# As many whole levels of a tree table as have at most `max_nodes` nodes.
top_of_tree <- function(nodes, max_nodes) {
  levels_that_fit <- sum(cumsum(tabulate(nodes$depth + 1)) <= max_nodes)
  nodes[nodes$depth < levels_that_fit, ]
}

tree_rules <- function(nodes, classes) {
  rows <- count_of(nodes$rows, "row")
  outcome <- if (is.null(classes)) {
    sprintf("%s (%s)", format_means(nodes$prediction), rows)
  } else {
    share <- do.call(pmax, unname(as.list(nodes)[paste0("prob_", classes)]))
    sprintf("%s (%.0f%%, %s)", as.character(nodes$prediction), 100 * share, rows)
  }
  ending <- ifelse(nodes$leaf, " *", ifelse(nodes$left %in% nodes$node, "", " ..."))
  paste0(
    strrep("  ", nodes$depth),
    ifelse(is.na(nodes$parent), "all rows", nodes$condition),
    ": ", outcome, ending
  )
}

# With digits enough to tell the nodes apart.
format_means <- function(means) {
  if (is.object(means)) {
    return(trimws(format(means, digits = 4)))
  }
  spread <- diff(range(means))
  extra <- if (spread > 0) floor(log10(max(abs(means)) / spread)) else 0
  digits <- min(15, 4 + max(extra, 0))
  vapply(means, format, "", digits = digits, scientific = 4)
}
