# Where a tree's boxes go, and what they say. Boxes have one width, and one
# height on each level. Lengths are in inches, and `nodes` is a tree table whose
# root has depth 0.

# Text smaller than this share of the device's own size is hard to read.
legible_cex <- 0.58

# The deepest top of the tree that fits in legible text.
legible_depth <- function(nodes, width, height, fit) {
  cex <- min(Filter(function(cex) cex >= legible_cex, text_sizes()))
  for (depth in seq_len(max(nodes$depth))) {
    top <- nodes[nodes$depth <= depth, ]
    if (is.null(fit(top, node_slots(top), width, height, cex))) {
      return(depth - 1)
    }
  }
  max(nodes$depth)
}

# Largest first, and in whole points because pdf() rounds to those.
text_sizes <- function() {
  points <- font_points()
  seq(max(ceiling(points), 2), 2) / points
}

# The layout with the largest text that fits, or NULL. Smaller text is better
# while it is legible and saves a label from being shortened.
layout_tree <- function(nodes, width, height, fit) {
  slots <- node_slots(nodes)
  best <- NULL
  for (cex in text_sizes()) {
    if (!is.null(best) && (best$cuts == 0 || cex < legible_cex)) break
    layout <- fit(nodes, slots, width, height, cex)
    if (isTRUE(layout$cuts < (best$cuts %||% Inf))) best <- layout
  }
  best
}

# Each node's place from the left, in box widths. As in Reingold and Tilford
# (1981), two subtrees stand as close as their outlines allow, which keeps a
# lopsided tree narrow.
node_slots <- function(nodes) {
  parents <- match(nodes$parent, nodes$node)
  children <- matrix(match(c(nodes$left, nodes$right), nodes$node), ncol = 2)
  slots <- numeric(nrow(nodes))
  # The leftmost and rightmost places on each level, relative to the node.
  lows <- highs <- vector("list", nrow(nodes))
  for (i in rev(seq_along(slots))) {
    pair <- children[i, ]
    common <- seq_len(min(lengths(lows[pair])))
    apart <- 1 + max(0, highs[pair][[1]][common] - lows[pair][[2]][common])
    shifts <- c(-apart, apart) / 2
    slots[pair[!is.na(pair)]] <- shifts[!is.na(pair)]
    lows[[i]] <- join_outlines(Map(`+`, lows[pair], shifts))
    highs[[i]] <- join_outlines(rev(Map(`+`, highs[pair], shifts)))
  }
  for (i in seq_along(slots)[-1]) slots[i] <- slots[i] + slots[parents[i]]
  slots - min(slots)
}

# A parent, the first outline, and the second where it reaches further down.
join_outlines <- function(outlines) {
  far <- outlines[[2]]
  c(0, outlines[[1]], far[seq_along(far) > length(outlines[[1]])])
}

# The layout at one size of text, or NULL if it does not fit. `cuts` counts the
# labels that were shortened.
fit_boxes <- function(nodes, slots, width, height, cex) {
  line <- line_height(cex)
  padding <- 0.3 * line
  columns <- max(slots) + 1
  room <- min(width / columns - 3 * padding, 17 * line)
  text <- if (room > 3 * line) box_text(nodes, room, cex)
  if (is.null(text)) {
    return(NULL)
  }
  level <- nodes$depth + 1
  headers <- as.vector(tapply(lengths(text$conditions), level, max))
  headers <- headers * line + padding
  bar <- if (is.null(attr(nodes, "classes"))) 0 else 0.55 * line
  heights <- headers + (2 + !is.null(text$impurities)) * line + padding + bar
  places <- place_levels(
    nodes, slots, heights, text$width + 2 * padding, width, height, line, line
  )
  if (!is.null(places)) {
    c(text[names(text) != "width"], places, list(
      header = headers[level], bar = bar, padding = padding, cex = cex
    ))
  }
}

# Where boxes go whose levels have these `heights`, and at `least` some gap
# between them. NULL if they do not fit.
place_levels <- function(nodes, slots, heights, box_width, width, height, line,
                         least) {
  level <- nodes$depth + 1
  gaps <- length(heights) - 1
  goes_on <- lacks_child(nodes, "left") | lacks_child(nodes, "right")
  spare <- height - sum(heights) - any(goes_on) * line
  if (spare < gaps * least) {
    return(NULL)
  }
  gap <- min(spare / max(gaps, 1), 4 * line)
  tops <- height - (spare - gaps * gap) / 2 - cumsum(c(0, heights + gap))
  pitch <- min(width / (max(slots) + 1), 1.6 * box_width)
  list(
    x = width / 2 + (slots - max(slots) / 2) * pitch, top = tops[level],
    width = box_width, height = heights[level], gap = gap
  )
}

lacks_child <- function(nodes, side) {
  !is.na(nodes[[side]]) & !nodes[[side]] %in% nodes$node
}

# The boxes' lines, no wider than `room`, or NULL if a number would be cut.
box_text <- function(nodes, room, cex) {
  plain <- text_measure(cex)
  bold <- text_measure(cex, font = 2)
  rows <- count_of(nodes$rows, "row")
  impurities <- sprintf(
    ifelse(nodes$impurity >= 1e3 & nodes$impurity < 1e6, "%s %.0f", "%s %.3g"),
    attr(nodes, "measure") %||% "impurity", nodes$impurity
  )
  if (isTRUE(attr(nodes, "boosted"))) impurities <- NULL
  conditions <- printable(name_root(nodes$condition))
  variables <- printable(nodes$variable[match(nodes$parent[-1], nodes$node)])
  tests <- substring(conditions[-1], nchar(variables) + 2)
  if (max(plain(c(rows, impurities, cut_points(tests)))) > room) {
    return(NULL)
  }
  predictions <- prediction_lines(nodes, room, bold)
  if (max(bold(predictions)) > room) {
    return(NULL)
  }
  lines <- c(
    list(wrap_text(conditions[1], room, plain, most = 4)),
    lapply(seq_along(tests), function(i) {
      condition_lines(variables[i], tests[i], room, plain)
    })
  )
  shortened <- grepl("...", c(unlist(lines), predictions), fixed = TRUE)
  list(
    conditions = lines, predictions = predictions, rows = rows,
    impurities = impurities, cuts = sum(shortened),
    width = max(plain(c(unlist(lines), rows, impurities)), bold(predictions))
  )
}

cut_points <- function(tests) {
  unbreakable <- "^(<=|>) [-0-9][-+0-9.e]*|[0-9]{2}:[0-9]{2}:[0-9.]+"
  unlist(regmatches(tests, gregexpr(unbreakable, tests)))
}

# The variable's name never takes room from the test. It shares a line with it
# if that saves a line and leaves the comparison beside its number.
condition_lines <- function(variable, test, room, measure) {
  test <- drop_labels(test, room, measure)
  apart <- c(
    shorten(variable, room, measure), wrap_text(test, room, measure, most = 3)
  )
  joined <- wrap_text(paste(variable, test), room, measure, most = 4)
  unbroken <- startsWith(joined[1], paste(variable, "")) &&
    !grepl(" (<=|>)$", joined[1])
  if (unbroken && length(joined) < length(apart)) joined else apart
}

# Fits a set of levels into three lines by leaving out whole labels.
drop_labels <- function(test, room, measure) {
  last_label <- ", [^,]*(, [.]{3})?[}]( or missing)?$"
  while (length(wrap_text(test, room, measure, most = 4)) > 3) {
    shorter <- sub(last_label, ", ...}\\2", test)
    if (shorter == test) break
    test <- shorter
  }
  test
}

prediction_lines <- function(nodes, room, measure, brief = FALSE) {
  if (!is.null(nodes[["favours"]])) {
    return(paste(printable(nodes$favours), sprintf("%+.2g", nodes$prediction)))
  }
  if (isTRUE(attr(nodes, "boosted"))) {
    verbs <- if (brief) "" else ifelse(nodes$leaf, "adds ", "on average ")
    # Steps below a node can cancel, but for rounding. Adding 0 turns -0 to 0.
    steps <- ifelse(nodes$leaf, nodes$prediction, zapsmall(nodes$prediction, 5))
    return(sprintf("%s%+.3g", verbs, steps + 0))
  }
  if (is.null(attr(nodes, "classes"))) {
    return(paste0(if (!brief) "mean ", node_means(nodes)))
  }
  shares <- if (brief) "" else sprintf(" (%s)", largest_shares(nodes))
  labels <- class_labels(nodes)
  # A class keeps enough letters to be recognized, even if the box is too small.
  label_room <- max(room - max(measure(shares)), measure("nnnnnnnn"))
  paste0(shorten(labels, label_room, measure), shares)
}
