# The compact style of a tree: a split shows only its condition, and a leaf its
# prediction and rows. See plot-tree-layout.R.

fit_compact <- function(nodes, slots, width, height, cex) {
  line <- 0.85 * line_height(cex)
  padding <- 0.25 * line
  room <- min(width / (max(slots) + 1) - 2 * padding, 17 * line)
  text <- if (room > 2 * line) compact_text(nodes, room, cex)
  if (is.null(text)) {
    return(NULL)
  }
  heights <- tapply(lengths(text$lines), nodes$depth, max) * line + padding
  places <- place_levels(
    nodes, slots, as.vector(heights), max(text$widths) + 2 * padding, width,
    height, line, 0.5 * line
  )
  if (!is.null(places)) {
    places$height <- lengths(text$lines) * line + padding
    c(text, places, list(line = line, padding = padding, cex = cex))
  }
}

# Each node's `lines` and their `widths`, or NULL if a number would be cut.
compact_text <- function(nodes, room, cex) {
  plain <- text_measure(cex)
  bold <- text_measure(cex, font = 2)
  left <- match(nodes$left, nodes$node)
  asks <- !is.na(left)
  variables <- printable(nodes$variable)
  tests <- substring(printable(nodes$condition[left]), nchar(variables) + 2)
  rows <- if (is.null(attr(nodes, "classes"))) {
    count_of(nodes$rows, "row")
  } else {
    paste(largest_shares(nodes), "of", format_count(nodes$rows))
  }
  predictions <- prediction_lines(nodes, room, bold, brief = TRUE)
  answers <- pmax(bold(predictions), plain(rows))
  # A name keeps enough letters to be recognized.
  names <- pmin(plain(variables), plain("nnnnnnnn"))
  numbers <- plain(c("", cut_points(tests[asks])))
  if (max(answers[!asks], names[asks], numbers) > room) {
    return(NULL)
  }
  lines <- Map(c, predictions, rows, USE.NAMES = FALSE)
  lines[asks] <-
    Map(condition_lines, variables[asks], tests[asks], room, list(plain))
  widths <- vapply(lines, function(own) max(plain(own)), 0)
  list(
    lines = lines, asks = asks, widths = ifelse(asks, widths, answers),
    cuts = sum(grepl("...", unlist(lines), fixed = TRUE))
  )
}

draw_compact <- function(nodes, layout, colours) {
  ends <- !layout$asks
  half <- layout$widths / 2 + layout$padding
  graphics::rect(
    (layout$x - half)[ends], (layout$top - layout$height)[ends],
    (layout$x + half)[ends], layout$top[ends],
    col = node_fills(nodes, colours)[ends], border = greys$note,
    lwd = ifelse(nodes$leaf, 1, 0.5)[ends]
  )
  counts <- lengths(layout$lines)
  number <- sequence(counts)
  graphics::text(
    rep(layout$x, counts),
    rep(layout$top, counts) - layout$padding / 2 - (number - 0.5) * layout$line,
    unlist(layout$lines),
    cex = layout$cex, font = 1 + (number == 1 & rep(ends, counts)),
    col = "black"
  )
  # The root's branches say which way the answers go.
  children <- match(c(nodes$left[1], nodes$right[1]), nodes$node)
  y <- layout$top[1] - layout$height[1] - layout$gap / 2 + 0.3 * layout$line
  for (side in which(!is.na(children))) {
    graphics::text(
      layout$x[children[side]], y, c("yes", "no")[side],
      adj = c(c(1.2, -0.3)[side], 0.5), cex = layout$cex, font = 3,
      col = greys$note
    )
  }
}
