#' The nodes of a tree
#'
#' @param object A fitted tree, or an ensemble whose members are trees.
#' @param tree A whole number: which tree. In each round, [gradient_boost()] has
#'   one for each fold and, within that, each class or quantile.
#' @inheritParams cart
#' @return A data frame of class `copse_tree_table`, with `print()` and
#'   [`plot()`][plot.copse_model] methods. It has a row for each node, parents
#'   before children and left before right, and these columns:
#'   * `node`, `parent`, `left`, `right`: node numbers, `NA` where there is
#'     none.
#'   * `depth`: 0 at the root. `leaf`: whether the node is a leaf.
#'   * `condition`: what sends a row from the parent to this node, in words,
#'     with the column's own units and labels. Long numbers and lists are
#'     shortened.
#'   * `variable`: the column that the node splits on.
#'   * `threshold`: values up to this go left. It counts days for a date,
#'     seconds for a date-time, and levels for an ordered factor.
#'   * `left_levels`: for a factor or text, a list of the labels that go left.
#'   * `missing`: the side that missing values take, `"left"` or `"right"`.
#'   * `rows`, `weight`: its training rows, counting repeated draws, and their
#'     weight, on a scale where the mean row weighs 1.
#'   * `impurity`: Gini impurity, entropy in bits, or variance.
#'   * `prediction` and, for each class, its share as `prob_<class>`.
#'
#'   In a tree of [gradient_boost()], `prediction` is what a leaf adds to the
#'   raw score, `weight` is the sum of the hessians, and `impurity` is the
#'   variance of the leaves below.
#' @examples
#' nodes <- tree_table(cart(Species ~ ., iris, max_depth = 2))
#' nodes
#' nodes$threshold
#' @export
tree_table <- function(object, tree = 1, ...) {
  check_dots_empty()
  check_model(object)
  object <- unadjusted(object)
  if (inherits(object, "copse_trees")) {
    check_count(tree, "tree", max = tree_count(object))
  } else {
    check_count(tree, "tree", max = member_count(object))
    object <- as_single_tree(member(object, tree))
    tree <- 1
  }
  nodes <- tree_nodes(object, tree)
  schema <- object$schema
  response <- object$response
  if (inherits(object, "copse_gradient_boost")) {
    response <- number_response
    nodes$values <- cbind(rowSums(nodes$values))
  }
  shares <- if (is_classification(response)) nodes$values else cbind(1)
  if (!isTRUE(all(shares >= 0, abs(rowSums(shares) - 1) < 1e-6))) {
    stop_damaged("its leaves' shares do not add up")
  }
  number <- seq_along(nodes$parent)
  leaf <- is.na(nodes$right)
  nodes$left_levels <- label_left_levels(nodes, schema)

  columns <- list(
    node = number,
    parent = nodes$parent,
    left = ifelse(leaf, NA_integer_, number + 1L),
    right = nodes$right,
    depth = nodes$depth,
    leaf = leaf,
    condition = node_conditions(nodes, schema),
    variable = schema$names[nodes$column],
    threshold = nodes$threshold,
    left_levels = nodes$left_levels,
    missing = c("right", "left")[nodes$missing_left + 1],
    rows = nodes$rows,
    weight = nodes$weight,
    impurity = nodes$impurity,
    prediction = decode_response(best_guess(nodes$values, response), response)
  )
  columns <- c(columns, probability_columns(nodes$values, response))
  new_result(
    columns, "copse_tree_table",
    classes = response$classes,
    measure = impurity_names[[object$tree_settings$criterion]]
  )
}

as_single_tree <- function(model) {
  check_model(model)
  if (!inherits(model, "copse_cart")) {
    stop_copse(
      "argument",
      sprintf(
        "That model or member is no single tree, but: %s.", model$learner$title
      ),
      "`members()` takes an ensemble apart."
    )
  }
  model
}

impurity_names <- c(
  gini = "Gini", entropy = "entropy", gain_ratio = "entropy",
  squared_error = "variance"
)

label_left_levels <- function(nodes, schema) {
  labels <- nodes$left_levels
  for (i in which(!is.na(nodes$column) & is.na(nodes$threshold))) {
    levels <- column_type(schema, nodes$column[i])$levels
    labels[[i]] <- as.character(levels[labels[[i]] + 1])
  }
  labels
}
