#' @rdname print.copse_model
#' @export
print.copse_cart <- function(x, ..., max_nodes = 63, digits = NULL) {
  check_count(max_nodes, "max_nodes", infinite = TRUE)
  NextMethod()
  if (isTRUE(attr(x$trees, "slim"))) {
    return(invisible(x))
  }
  nodes <- round_conditions(tree_table(x), digits)
  shown <- top_of_tree(nodes, max_nodes)
  writeLines("")
  write_wrapped(sprintf(
    "Each node shows its %s; * marks a leaf.",
    if (!is.null(attr(nodes, "classes"))) {
      "commonest class (share, rows)"
    } else if (is_survival(x$response)) {
      paste(sub("^the ", "", score_scale(x$response)), "(rows)")
    } else {
      "mean (rows)"
    }
  ))
  if (has_weights(nodes)) write_wrapped(paste0(weights_note, "."))
  write_rules(shown)
  if (nrow(shown) < nrow(nodes)) {
    write_wrapped(sprintf(
      "Not shown: %s below those marked \"...\". See `max_nodes` in print().",
      count_of(nrow(nodes) - nrow(shown), "node")
    ))
  }
  invisible(x)
}

weights_note <- "Predictions are from weighted rows"

has_weights <- function(nodes) {
  weight <- nodes[["weight"]]
  !is.null(weight) && any(abs(weight - nodes[["rows"]]) > 1e-4 * weight)
}

# As many whole levels of a tree table as have at most `max_nodes` nodes.
top_of_tree <- function(nodes, max_nodes) {
  levels_that_fit <- sum(cumsum(tabulate(nodes$depth + 1)) <= max_nodes)
  nodes[nodes$depth < levels_that_fit, ]
}

write_rules <- function(nodes) {
  rows <- count_of(nodes$rows, "row")
  outcome <- if (is.null(attr(nodes, "classes"))) {
    sprintf("%s (%s)", node_means(nodes), rows)
  } else {
    sprintf("%s (%s, %s)", class_labels(nodes), largest_shares(nodes), rows)
  }
  ending <- ifelse(nodes$left %in% nodes$node, "", " ...")
  ending[nodes$leaf] <- " *"
  rules <- paste0(name_root(nodes$condition), ": ", outcome, ending)
  for (i in seq_along(rules)) {
    # A rule's further lines stand deeper than its children, to tell them apart.
    margin <- strrep("  ", nodes$depth[i])
    if (writes_markdown()) {
      # In a block of lines, Pandoc keeps the indentation.
      writeLines(paste0("| ", margin, margin, as_markdown(rules[i])))
    } else {
      write_wrapped(rules[i], margin, indent = nchar(margin) + 5)
    }
  }
}

name_root <- function(conditions) {
  replace(conditions, is.na(conditions), "all rows")
}

# The columns with the predictions or, for several 0/1 responses, the shares.
mean_columns <- function(nodes) {
  responses <- attr(nodes, "responses")
  if (is.null(responses)) {
    return("prediction")
  }
  shares <- paste0("prob_", responses)
  if (all(shares %in% names(nodes))) {
    shares
  } else {
    paste0("prediction_", responses)
  }
}

# As text. Of several responses, the first three are named.
node_means <- function(nodes) {
  columns <- mean_columns(nodes)
  means <- lapply(unname(as.list(nodes)[utils::head(columns, 3)]), format_means)
  if (length(columns) == 1) {
    return(means[[1]])
  }
  named <-
    Map(paste, printable(attr(nodes, "responses"))[seq_along(means)], means)
  do.call(paste, c(unname(named), if (length(columns) > 3) "...", sep = ", "))
}

share_columns <- function(nodes) sprintf("prob_%s", attr(nodes, "classes"))

# A matrix with a row for each node and a column for each class.
class_shares <- function(nodes) {
  do.call(cbind, unname(as.list(nodes)[share_columns(nodes)]))
}

class_labels <- function(nodes) printable(nodes$prediction)

largest_shares <- function(nodes) {
  format_share(apply(class_shares(nodes), 1, max))
}
