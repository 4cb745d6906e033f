# Prints a data frame within the console's width.
#
# `formats` has functions, by column name, that replace the usual formatting.
# `spare` lists groups of columns to leave out, in turn, while the table is too
# wide. If it still is, long text wraps and the last columns are left out.
print_rows <- function(x, digits, formats = list(), spare = list()) {
  check_count(digits, "digits", max = 15)
  shown <- rows_shown(nrow(x))
  cells <- Map(function(column, name) {
    formatter <- formats[[name]] %||% function(x) format_column(x, digits)
    text <- formatter(column[shown[!is.na(shown)]])
    printable(c(name, replace(rep("...", length(shown)), !is.na(shown), text)))
  }, x, names(x))
  flush_left <- !vapply(x, is.numeric, NA)
  widths <- column_widths(cells, flush_left, spare)
  kept <- widths > 0
  write <- if (writes_markdown()) write_pipe_table else write_cells
  if (any(kept)) write(cells[kept], widths[kept], flush_left[kept])
  left_out <- c(
    if (anyNA(shown)) count_of(nrow(x) - sum(!is.na(shown)), "row"),
    if (!all(kept)) enumerate(names(x)[!kept], most = 12)
  )
  if (nrow(x) == 0) writeLines("No rows.")
  if (length(left_out) > 0) {
    write_wrapped(paste0(
      "Not shown: ", paste(left_out, collapse = "; "), ".",
      if (!writes_markdown()) " `as.data.frame()` prints everything."
    ))
  }
}

# A table of counts by `truth` and `prediction`.
print_counts <- function(counts) {
  counts <- round(counts, 1)
  if (!writes_markdown()) {
    return(print(counts))
  }
  columns <- c(list(rownames(counts)), matrix_columns(unclass(counts)))
  names <- c("truth / predicted", colnames(counts))
  cells <- Map(\(name, column) printable(c(name, column)), names, columns)
  # Long labels wrap. As at the console, the columns that still do not fit go on
  # in another block.
  widths <- vapply(cells, function(text) max(console_width(text)), 0)
  widths <- pmin(widths, getOption("width") %/% 3)
  room <- getOption("width") - widths[1]
  for (block in runs_within(widths[-1] + 2, room)) {
    own <- c(1, block + 1)
    write_pipe_table(cells[own], widths[own], own == 1)
  }
}

# The places of `sizes`, in the fewest even runs of `most` or so.
runs_within <- function(sizes, most) {
  each <- sum(sizes) / ceiling(sum(sizes) / most)
  split(seq_along(sizes), (cumsum(sizes) - sizes / 2) %/% each)
}

# Long tables show both ends, as a learning curve needs. NA marks the gap.
rows_shown <- function(count) {
  if (count <= 40) seq_len(count) else c(1:20, NA, count - 4:0)
}

format_column <- function(x, digits) {
  if (is.list(x)) {
    vapply(x, toString, "")
  } else if (is.double(x) && !is.object(x)) {
    format_aligned(x, digits)
  } else if (is.character(x)) {
    x
  } else {
    trimws(format(x, digits = digits))
  }
}

# The width of each column, and 0 for one that is left out.
column_widths <- function(cells, flush_left, spare) {
  room <- getOption("width") + 1
  used <- function(widths) sum(widths + (widths > 0))
  widths <- vapply(cells, function(text) max(console_width(text), 1), 0)
  for (group in spare) {
    unwanted <- names(cells) %in% group
    if (used(widths) > room && !all(unwanted)) widths[unwanted] <- 0
  }
  narrowest <- ifelse(flush_left, pmin(widths, room %/% 3), widths)
  widths[cumsum(narrowest + (narrowest > 0)) > room] <- 0
  while (used(widths) > room) {
    widest <- which.max(widths * flush_left)
    widths[widest] <- min(widths[widest] - 1, room)
  }
  widths
}

write_cells <- function(cells, widths, flush_left) {
  for (row in seq_along(cells[[1]])) {
    lines <- Map(wrap_text, lapply(cells, `[`, row), widths)
    height <- max(lengths(lines))
    padded <- Map(pad_cell, lines, widths, height, flush_left)
    writeLines(trimws(do.call(paste, unname(padded)), "right"))
  }
}

pad_cell <- function(lines, width, height, flush_left) {
  lines <- c(lines, character(height - length(lines)))
  gap <- strrep(" ", pmax(0, width - console_width(lines)))
  if (flush_left) paste0(lines, gap) else paste0(gap, lines)
}
