# A program's steps as nodes of an ONNX graph. Every value is a column of
# doubles.

onnx_operators <- c(
  "+" = "Add", "-" = "Sub", "*" = "Mul", "/" = "Div", exp = "Exp", log = "Log",
  sqrt = "Sqrt", floor = "Floor", abs = "Abs", "<" = "Less",
  "<=" = "LessOrEqual", "==" = "Equal"
)

# `zero` has a row for each row.
onnx_step <- function(step, args, graph, zero) {
  add <- graph$add
  as_double <- function(x) add("Cast", x, to = onnx_types[["double"]])
  # The value, but missing wherever one of the `sources` is.
  passing_missing <- function(value, sources) {
    for (x in sources) value <- add("Where", c(add("IsNaN", x), x, value))
    value
  }
  switch(step$op,
    input = if (has_levels(step$type)) {
      # It needs a key, and the empty one is never a level.
      levels <- c(step$type$levels, "")
      number <- add(
        "LabelEncoder", step$name,
        keys_strings = levels, values_int64s = as.list(seq_along(levels)),
        default_int64 = 0
      )
      add(
        "Gather", c(graph$constant(c(NaN, seq_along(levels[-1]), NaN)), number)
      )
    } else {
      step$name
    },
    constant = graph$constant(step$value),
    "<" = ,
    "<=" = ,
    "==" = passing_missing(
      as_double(add(onnx_operators[[step$op]], args)), args
    ),
    "if" = passing_missing(
      add("Where", c(add("Equal", c(args[1], graph$constant(1))), args[-1])),
      args[1]
    ),
    missing = as_double(add("IsNaN", args)),
    sum = Reduce(function(a, b) add("Add", c(a, b)), args),
    interval = {
      rows <- add("Add", c(args, zero))
      passed <- add("LessOrEqual", c(graph$constant(c(-Inf, step$cuts)), rows))
      axis <- add("Constant", character(), value_ints = list(1))
      passing_missing(add("ReduceSum", c(as_double(passed), axis)), args)
    },
    lookup = onnx_look_up(c(NaN, step$values), args, graph),
    trees = onnx_trees(step, args, graph, zero),
    add(onnx_operators[[step$op]], args)
  )
}

# The first of the `values` is for a missing number.
onnx_look_up <- function(values, number, graph) {
  add <- graph$add
  number <- add("Where", c(add("IsNaN", number), graph$constant(0), number))
  number <- add("Cast", number, to = onnx_types[["integer"]])
  add("Gather", c(graph$constant(values), number))
}

onnx_trees <- function(step, args, graph, zero) {
  nodes <- tree_nodes_of(step)
  values <- node_values(nodes)
  # A tree that is one leaf has no node to be its root.
  constants <- values[nodes$root]
  start <-
    graph$add("Add", c(args[1], graph$constant(sum(constants, na.rm = TRUE))))
  splits <- which(is.na(values))
  if (length(splits) == 0) {
    return(start)
  }
  used <- sort(unique(nodes$column[splits]))
  columns <- vapply(args[used + 1], \(x) graph$add("Add", c(x, zero)), "")
  children <- list(true = nodes$left[splits], false = nodes$right[splits])
  leaves <- setdiff(unlist(children), splits)
  place <- replace(
    values, c(splits, leaves), c(seq_along(splits), seq_along(leaves)) - 1
  )
  is_set <- is.na(nodes$threshold[splits])
  members <- lapply(
    nodes$levels[splits[is_set]], \(x) c(if (length(x) > 0) x else 0, NaN)
  )
  attributes <- list(
    n_targets = 1, tree_roots = list(place[nodes$root[is.na(constants)]]),
    nodes_featureids = list(match(nodes$column[splits], used) - 1),
    # These stand for BRANCH_LEQ and BRANCH_MEMBER.
    nodes_modes = onnx_tensor(as.raw(6 * is_set)),
    nodes_splits = onnx_tensor(replace(nodes$threshold[splits], is_set, 0)),
    nodes_missing_value_tracks_true = list(nodes$missing_left[splits] + 0),
    nodes_truenodeids = list(place[children$true]),
    nodes_trueleafs = list(children$true %in% leaves + 0),
    nodes_falsenodeids = list(place[children$false]),
    nodes_falseleafs = list(children$false %in% leaves + 0),
    leaf_targetids = list(numeric(length(leaves))),
    leaf_weights = onnx_tensor(values[leaves])
  )
  if (any(is_set)) attributes$membership_values <- onnx_tensor(unlist(members))
  sums <- rlang::exec(
    graph$add, "TreeEnsemble", graph$add("Concat", columns, axis = 1),
    !!!attributes
  )
  graph$add("Add", c(start, sums))
}
