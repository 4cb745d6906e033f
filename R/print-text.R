# Fits text into a width. `measure` gives the widths of strings: in columns on
# the console, and in inches on a plot.

console_width <- function(text) nchar(text, "width")

# Escapes the labels that would break a line or a graphics device.
printable <- function(text) {
  text <- enc2utf8(as.character(text))
  odd <- !validUTF8(text) | grepl("[\001-\037\177]", text, useBytes = TRUE)
  text[odd] <- encodeString(text[odd])
  replace(text, is.na(text), "NA")
}

# No line is longer, so no more characters than this are ever measured.
longest_line <- 500

# The place of the last of ever wider strings that fits, or else 1. It bisects,
# because a graphics device is slow to measure.
last_that_fits <- function(strings, width, measure) {
  low <- 1
  high <- length(strings)
  while (low < high) {
    middle <- ceiling((low + high) / 2)
    if (measure(strings[middle]) <= width) low <- middle else high <- middle - 1
  }
  low
}

# Cuts from the middle, because long names often differ only at one end.
shorten <- function(text, width, measure = console_width) {
  for (i in which(measure(text) > width)) {
    count <- nchar(text[i])
    kept <- seq(0, min(count - 1, longest_line))
    versions <- paste0(
      substring(text[i], 1, ceiling(kept / 2)), "...",
      substring(text[i], count + 1 - kept %/% 2)
    )
    text[i] <- versions[last_that_fits(versions, width, measure)]
  }
  text
}

# The lines of one string, at `most` so many. Unlike strwrap(), it also breaks
# text that has no spaces, such as Chinese.
wrap_text <- function(text, width, measure = console_width, most = Inf) {
  lines <- character()
  while (nchar(text) > 1 && measure(text) > width) {
    if (length(lines) == most - 1) {
      return(c(lines, shorten(text, width, measure)))
    }
    end <- line_end(text, width, measure)
    lines <- c(lines, trimws(substr(text, 1, end), "right"))
    text <- trimws(substring(text, end + 1), "left")
  }
  c(lines, text)
}

line_end <- function(text, width, measure) {
  starts <- substring(text, 1, seq_len(min(nchar(text), longest_line)))
  last <- last_that_fits(starts, width, measure)
  spaces <- which(endsWith(starts, " "))
  spaces <- spaces[spaces > 1 & spaces <= last + 1]
  if (length(spaces) > 0) {
    return(max(spaces))
  }
  underscores <- which(endsWith(starts[seq_len(last)], "_"))
  if (any(underscores > last / 2)) max(underscores) else last
}

# Starts the first line with `prefix`, and indents the others by `indent`.
write_wrapped <- function(text, prefix = "", indent = console_width(prefix)) {
  if (writes_markdown()) {
    return(write_paragraph(text, prefix))
  }
  lines <- wrap_text(printable(text), max(getOption("width") - indent, 15))
  margins <- c(prefix, rep(strrep(" ", indent), length(lines) - 1))
  writeLines(paste0(margins, lines))
}

write_heading <- function(text) {
  if (writes_markdown()) {
    return(write_block(paste0("**", as_markdown(text), "**")))
  }
  writeLines(cli::style_bold(wrap_text(text, getOption("width"))))
}

# The words above a table.
write_caption <- function(text) {
  if (writes_markdown()) {
    # Without the comment, Pandoc would give the caption to the table before.
    write_block(c("<!-- -->", "", paste("Table:", as_markdown(text))))
  } else {
    write_wrapped(text)
  }
}
