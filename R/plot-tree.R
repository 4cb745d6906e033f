# Draws a tree table as a diagram.

plot_tree <- function(nodes, depth, style, options) {
  styles <- list(
    full = list(fit = fit_boxes, draw = draw_boxes),
    compact = list(fit = fit_compact, draw = draw_compact)
  )
  check_choice(style, "style", names(styles), optional = TRUE)
  styles <- styles[style %||% TRUE]
  check_count(depth, "depth", min = 0, infinite = TRUE, optional = TRUE)
  nodes <- as_rooted(nodes)
  options$sub <- options[["sub"]] %||% if (isTRUE(attr(nodes, "boosted"))) {
    paste("A row's leaf adds to", leaves_add_to(nodes))
  } else if (has_weights(nodes)) {
    weights_note
  }
  with_page(options, function(width, height) {
    upper <- draw_heading(options, width, height)
    inner <- width - 2 * page_margin
    # The depth depends on the room, so the key and the note on depth are first
    # measured as they would be for the whole tree.
    key <- layout_key(class_key(nodes, options[["col"]]), inner)
    note <- note_block(depth_note(nodes, nodes), width)
    lower <- page_margin + key$height + note$height + line_height(0.6)
    wanted <- nodes[nodes$depth <= (depth %||% Inf), ]
    depths <- vapply(styles, function(style) {
      legible_depth(wanted, inner, upper - lower, style$fit)
    }, 0)
    style <- styles[[which.max(depths)]]
    shown <- nodes[nodes$depth <= (depth %||% max(depths)), ]
    layout <- layout_tree(shown, inner, upper - lower, style$fit)
    if (is.null(layout)) stop_no_room("Enlarge it, or lower `depth`.")
    layout$x <- layout$x + page_margin
    layout$top <- layout$top + lower

    colours <- class_key(shown, options[["col"]])
    draw_branches(shown, layout)
    style$draw(shown, layout, colours$by_class %||% options[["col"]])
    if (nrow(shown) < nrow(nodes)) {
      note <- note_block(depth_note(shown, nodes), width)
      draw_block(note, width / 2, page_margin + note$height)
    }
    draw_key(layout_key(colours, inner), width / 2, lower - line_height(0.4))
  })
}

# The rows in order, with depth counted from the topmost.
as_rooted <- function(nodes) {
  check_plottable(nodes, c(
    "node", "parent", "left", "right", "depth", "leaf", "condition", "variable",
    "rows", "impurity", mean_columns(nodes), share_columns(nodes)
  ))
  if (sum(!nodes$parent %in% nodes$node) != 1 || anyNA(nodes$node) ||
        anyDuplicated(nodes$node)) {
    stop_copse(
      "argument", "The rows of `x` must be the connected nodes of one tree.",
      "To show less of a tree, plot all of its table and set `depth`."
    )
  }
  nodes <- nodes[order(nodes$node), ]
  nodes$depth <- nodes$depth - nodes$depth[1]
  nodes
}

depth_note <- function(shown, nodes) {
  sprintf(
    "Showing %s of %s; dotted branches go on.",
    format_count(nrow(shown)), count_of(nrow(nodes), "node")
  )
}

draw_branches <- function(nodes, layout) {
  bottom <- layout$top - layout$height
  child <- seq_len(nrow(nodes))[-1]
  parent <- match(nodes$parent[child], nodes$node)
  fork <- bottom[parent] - layout$gap / 2
  x <- layout$x
  graphics::segments(
    c(x[parent], x[parent], x[child]), c(bottom[parent], fork, fork),
    c(x[parent], x[child], x[child]), c(fork, fork, layout$top[child]),
    col = greys$line
  )
  reach <- c(left = -1, right = 1) * layout$width / 5
  for (side in names(reach)) {
    i <- which(lacks_child(nodes, side))
    graphics::segments(
      x[i], bottom[i], x[i] + reach[side], bottom[i] - line_height(layout$cex),
      col = greys$note, lty = "12"
    )
  }
}

draw_boxes <- function(nodes, layout, colours) {
  left <- layout$x - layout$width / 2
  right <- left + layout$width
  bottom <- layout$top - layout$height
  body <- layout$top - layout$header
  fills <- node_fills(nodes, colours)
  graphics::rect(left, bottom, right, body, col = fills, border = NA)
  graphics::rect(left, body, right, layout$top, col = greys$panel, border = NA)
  if (layout$bar > 0) draw_mixes(class_shares(nodes), colours, layout)
  graphics::rect(
    left, bottom, right, layout$top,
    border = ifelse(nodes$leaf, "grey15", greys$line),
    lwd = ifelse(nodes$leaf, 1.6, 0.7) * min(1, layout$cex / legible_cex)
  )

  line <- line_height(layout$cex)
  write <- function(x, y, text, font = 1) {
    graphics::text(x, y, text, cex = layout$cex, font = font, col = "black")
  }
  counts <- lengths(layout$conditions)
  above_middle <- (rep(counts, counts) + 1) / 2 - sequence(counts)
  write(
    rep(layout$x, counts),
    rep(body + layout$header / 2, counts) + above_middle * line,
    unlist(layout$conditions)
  )
  first <- body - (layout$padding + line) / 2
  write(layout$x, first, layout$predictions, font = 2)
  write(layout$x, first - line, layout$rows)
  write(layout$x, first - 2 * line, layout$impurities %||% "")
}

# Deeper for a purer class, a larger mean or a longer step, and always pale
# enough for text.
node_fills <- function(nodes, colours) {
  if (!is.null(attr(nodes, "classes"))) {
    shares <- class_shares(nodes)
    purity <- apply(shares, 1, max)
    return(tint(colours[max.col(shares, "first")], 0.3 * purity^2))
  }
  colours <- rep_len(colours %||% category_colours, 2)
  values <- as.double(nodes[[mean_columns(nodes)[1]]])
  is_step <- isTRUE(attr(nodes, "boosted"))
  sizes <- if (is_step) abs(values) else values - min(values)
  strength <- if (max(sizes) > 0) sizes / max(sizes) else 0.5 * !is_step
  tint(colours[1 + (is_step & values > 0)], 0.06 + 0.44 * strength)
}

# Classes of one colour are drawn as one stretch, with the grey ones last.
draw_mixes <- function(shares, colours, layout) {
  left <- layout$x - layout$width / 2
  bottom <- layout$top - layout$height
  for (colour in unique(colours[order(colours == greys$other)])) {
    share <- rowSums(shares[, colours == colour, drop = FALSE])
    right <- left + layout$width * share
    graphics::rect(
      left, bottom, right, bottom + layout$bar,
      col = ifelse(share > 0, colour, NA), border = NA
    )
    left <- right
  }
}

# The colours `by_class`, and the key's `labels` and `colours`.
class_key <- function(nodes, palette) {
  classes <- attr(nodes, "classes")
  if (is.null(classes)) {
    return(NULL)
  }
  palette <- palette %||% palette_for(length(classes))
  prominence <- apply(class_shares(nodes), 2, max)
  named <- sort(utils::head(order(-prominence), length(palette)))
  by_class <- rep(greys$other, length(classes))
  by_class[named] <- palette[seq_along(named)]
  others <- length(classes) - length(named)
  list(
    by_class = by_class,
    labels = c(classes[named], if (others > 0) count_of(others, "other")),
    colours = c(by_class[named], if (others > 0) greys$other)
  )
}
