# What every plot starts with: its options, a page measured in inches, and a
# heading. Text is measured before it is drawn, so that none is clipped.

page_margin <- 0.12

# The `...` given to the calling method, over its own defaults.
plot_options <- function(given, ...) {
  arguments <- setdiff(names(formals(sys.function(sys.parent()))), "...")
  settings <- names(graphics::par(no.readonly = TRUE))
  unknown <- setdiff(rlang::names2(given), c(own_options, settings))
  if (length(unknown) > 0) {
    stop_unknown_argument(unknown[1], c(arguments[-1], own_options))
  }
  options <- list(...)
  options[names(given)] <- given
  if (!is.null(options[["log"]])) {
    check_choice(options$log, "log", c("", "x", "y", "xy"))
  }
  options
}

# The options that plots read for themselves. The others are for par().
own_options <- c("main", "sub", "xlab", "ylab", "xlim", "ylim", "log", "col")

# Starts a page, calls `draw` with its width and height, and restores par().
with_page <- function(options, draw) {
  settings <- options[setdiff(names(options), own_options)]
  old <- graphics::par(no.readonly = TRUE)[c(names(settings), "xpd", "mar")]
  on.exit(graphics::par(old))
  graphics::par(c(settings, list(xpd = NA, mar = rep(0, 4))))
  grDevices::dev.hold()
  on.exit(grDevices::dev.flush(), add = TRUE)
  graphics::plot.new()
  size <- graphics::par("pin")
  graphics::plot.window(c(0, size[1]), c(0, size[2]), xaxs = "i", yaxs = "i")
  draw(size[1], size[2])
}

stop_no_room <- function(...) {
  stop_copse("no_room", "The plot does not fit on this device.", ...)
}

# Stops unless a table, which may be a subset, has what its plot needs.
check_plottable <- function(x, columns) {
  absent <- setdiff(columns, names(x))
  if (length(absent) > 0) {
    stop_copse(
      "argument",
      sprintf("The plot needs %s in `x`.", enumerate(quote_name(absent)))
    )
  }
  if (nrow(x) == 0) stop_copse("argument", "`x` has no rows to plot.")
}

# A function that gives the widths of strings, in inches.
text_measure <- function(cex = 1, font = 1) {
  function(text) graphics::strwidth(text, "inches", cex = cex, font = font)
}

font_points <- function() graphics::par("ps") * graphics::par("cex")

line_height <- function(cex = 1) 1.25 * cex * font_points() / 72

# Wrapped text, with the `height` that it will take. A plotmath expression is
# left whole; only the user can have asked for one.
text_block <- function(text, width, cex = 1, font = 1, col = NULL) {
  if (is.language(text)) {
    lines <- as.expression(text)
  } else {
    lines <- unlist(lapply(
      title_lines(text), wrap_text, width, text_measure(cex, font), most = 3
    ))
  }
  list(
    lines = lines, cex = cex, font = font, col = col %||% graphics::par("col"),
    height = length(lines) * line_height(cex)
  )
}

title_lines <- function(text) {
  printable(unlist(strsplit(as_utf8(as.character(text)), "\n", fixed = TRUE)))
}

note_block <- function(text, width) {
  text_block(text, width - 2 * page_margin, cex = 0.8, col = greys$note)
}

# Draws a block centred on `middle`, from its `start`: downwards, or to the
# right if it is `turned`.
draw_block <- function(block, middle, start, turned = FALSE) {
  if (length(block$lines) == 0) {
    return(invisible())
  }
  offsets <- (seq_along(block$lines) - 0.5) * line_height(block$cex)
  middle <- rep(middle, length(offsets))
  graphics::text(
    if (turned) start + offsets else middle,
    if (turned) middle else start - offsets,
    block$lines,
    cex = block$cex, font = block$font, col = block$col, srt = 90 * turned
  )
}

# Draws `main` and `sub`, and returns the height that is left below them.
draw_heading <- function(options, width, height) {
  style <- graphics::par("cex.main", "font.main", "col.main")
  main <- text_block(
    options[["main"]], width - 2 * page_margin,
    style$cex.main, style$font.main, style$col.main
  )
  top <- height - page_margin
  for (block in list(main, note_block(options[["sub"]], width))) {
    draw_block(block, width / 2, top)
    top <- top - block$height
  }
  top - page_margin
}
