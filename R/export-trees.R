# The trees of a program's step (see src/tree/tree.h), as plain vectors.

# For each split: its `column`, whether it is `missing_left`, its `threshold` or
# else its left `levels`, and its `left` and `right` node. Nodes are numbered
# through all the splits and then all the leaves. Each tree has its `root`, and
# each leaf the `value` that it adds to the step's output.
tree_nodes_of <- function(step) {
  trees <- step$trees
  check_limit(length(trees$rows), "leaf", 2e6, "Export fewer or smaller trees.")
  starts <- trees$starts
  tree_of <- function(array) {
    rep(seq_len(ncol(starts) - 1), diff(starts[array, ]))
  }
  splits <- length(trees$thresholds)
  node <- function(link, tree) {
    ifelse(
      link >= 0, starts["thresholds", tree] + link + 1,
      splits + starts["rows", tree] - link
    )
  }
  links <- matrix(trees$links, 3)
  tree <- tree_of("thresholds")
  by_level <- links[1, ] %/% 2 %% 2 == 1
  levels <- vector("list", splits)
  levels[by_level] <- lapply(
    (starts["level_sets", tree] + trees$thresholds + 1)[by_level], level_set,
    trees$level_sets
  )
  list(
    column = links[1, ] %/% 4 + 1, missing_left = links[1, ] %% 2 == 1,
    threshold = replace(trees$thresholds, by_level, NA), levels = levels,
    left = node(links[2, ], tree), right = node(links[3, ], tree),
    root = node(
      -(diff(starts["thresholds", ]) == 0), seq_len(ncol(starts) - 1)
    ),
    value = leaf_values(step, tree_of) * (step$factors[tree_of("rows")] %||% 1)
  )
}

# The levels, from 1, of the set that starts at a `place` (see level_set.h).
level_set <- function(place, sets) {
  items <- sets[place + seq_len(abs(sets[place]))]
  if (sets[place] < 0) items + 1L else which(intToBits(items) == 1)
}

leaf_values <- function(step, tree_of) {
  trees <- step$trees
  sizes <- rep(1, length(trees$rows))
  ends <- trees$entry_ends
  tree <- tree_of("entry_ends")
  sizes[tree_of("rows") %in% tree] <-
    ends - c(0, ends)[seq_along(ends)] * duplicated(tree)
  leaf <- rep(seq_along(sizes), sizes)
  output <- sequence(sizes)
  values <- trees$values
  listed <- tree_of("values") %in% tree_of("outputs")
  check_parts(
    trees = length(values) == length(leaf) && !anyNA(values) &&
      sum(listed) == length(trees$outputs) &&
      all(trees$outputs %in% (seq_len(step$outputs) - 1))
  )
  output[listed] <- trees$outputs + 1
  if (step$reading == "vote") {
    ranked <- order(leaf, -values, output)
    values <- replace(0 * values, ranked[!duplicated(leaf[ranked])], 1)
  } else {
    values <- read_member(values, step$reading)
  }
  own <- output == step$output
  replace(numeric(length(sizes)), leaf[own], values[own])
}

# Calls `visit(splits)` on those whose children have all been visited, until all
# have.
from_leaves_up <- function(nodes, visit) {
  done <- c(logical(length(nodes$left)), rep(TRUE, length(nodes$value)))
  open <- seq_along(nodes$left)
  while (length(open) > 0) {
    ready <- done[nodes$left[open]] & done[nodes$right[open]]
    check_parts(trees = any(ready))
    visit(open[ready])
    done[open[ready]] <- TRUE
    open <- open[!ready]
  }
}

# For each node: the value that all its leaves have, or NA.
node_values <- function(nodes) {
  values <- c(rep(NA_real_, length(nodes$left)), nodes$value)
  from_leaves_up(nodes, function(i) {
    left <- values[nodes$left[i]]
    values[i] <<- ifelse(left == values[nodes$right[i]], left, NA)
  })
  values
}
