#' The nodes of a tree
#'
#' Lists a tree's splits and leaves as a data frame, which plots as a diagram.
#'
#' In R Markdown, leave the result to print by itself. It becomes a table that
#' fits the page, which `knitr::kable()` of all its columns does not.
#'
#' @param object A fitted tree, or an ensemble whose members are trees.
#' @param tree A whole number: which tree. A [gradient_boost()] with `rounds`
#'   given has one tree in each round, or with three or more classes one for
#'   each class, in their order. Otherwise a round can have more, and the table
#'   says which round its tree is from.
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
#'   In a tree of [gradient_boost()], a leaf's `prediction` is what it adds to
#'   the raw score, with the learning rate applied. Where the booster averages
#'   the models of several folds or shapes, that includes the model's share, so
#'   with five folds a leaf adds a fifth of its step. Above the leaves,
#'   `prediction` and `impurity` are the weighted mean and variance of the
#'   leaves below. `weight` is the sum of the hessians (times `K / (K - 1)` for
#'   `K > 2` classes).
#'
#'   A booster's tree that serves several classes has what it adds to each as
#'   `step_<class>`. Its `prediction` is the largest of those, and `favours`
#'   names that class. A `variable` such as `"sold (day of year)"` is a feature
#'   that the booster made from a column.
#' @examples
#' nodes <- tree_table(cart(Species ~ ., iris, max_depth = 2))
#' nodes
#' nodes$threshold
#' @export
tree_table <- function(object, tree = 1, ...) {
  check_dots_empty()
  nodes <- tree_nodes(undecorated(read_model(object)), tree)
  schema <- nodes$schema
  response <- nodes$response
  shares <- if (is.null(response$classes)) cbind(1) else nodes$values
  check_parts(
    trees = nodes$weight[1] > 0 &&
      all(shares >= 0, abs(rowSums(shares) - 1) < 1e-6)
  )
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
    impurity = nodes$impurity
  )
  columns <- c(
    columns,
    spread_columns(
      "prediction", present_scores(nodes$values, nodes, "response")
    ),
    probability_columns(nodes$values, response), nodes$more_columns
  )
  new_result(
    columns, "copse_tree_table",
    boosted = nodes[["boosted"]], adds_to = nodes[["adds_to"]],
    title = nodes[["title"]], classes = response$classes,
    responses = names(response[["each"]]),
    measure = unlist(trait_by_task("criteria"))[[nodes$criterion]]
  )
}

# The nodes of a tree as the core lists them, with the `schema`, `response` and
# `criterion` that they speak of, and any `more_columns` for their table.
tree_nodes <- function(model, tree) UseMethod("tree_nodes")

#' @export
tree_nodes.copse_trees <- function(model, tree) {
  check_not_slim(model, "the nodes of a tree")
  check_count(tree, "tree", max = tree_count(model$trees))
  criterion <- model$config$criterion
  predictor <- predictor_of(model)
  nodes <- call_core(core_tree_nodes(
    model$trees, tree, tree_column_count(model), predictor$outputs, criterion
  ))
  if (inherits(predictor, "copse_tree_mean")) {
    nodes$values <- as_scores(nodes$values, predictor)
  }
  schema <- feature_schema(model[["features"]], model$schema)
  c(nodes, list(schema = schema), model["response"], criterion = criterion)
}

#' @export
tree_nodes.copse_model <- function(model, tree) {
  check_count(tree, "tree", max = member_count(model))
  part <- undecorated(member(model, tree))
  if (part$learner$name != "cart") {
    stop_copse(
      "argument",
      sprintf(
        "That model or member is no single tree, but: %s.", part$learner$title
      ),
      "`members()` takes an ensemble apart."
    )
  }
  tree_nodes(part, 1)
}

label_left_levels <- function(nodes, schema) {
  labels <- nodes$left_levels
  for (i in which(!is.na(nodes$column) & is.na(nodes$threshold))) {
    levels <- column_type(schema, nodes$column[i])$levels
    labels[[i]] <- as.character(levels[labels[[i]] + 1])
  }
  labels
}
