# In R Markdown, print() runs as usual, but its headings, paragraphs and tables
# are written as Pandoc's Markdown.

printing <- new.env(parent = emptyenv())

writes_markdown <- function() isTRUE(printing$markdown)

knit_as_markdown <- function(x, inline = FALSE, ...) {
  if (inline || !identical(knitr::opts_knit$get("out.format"), "markdown")) {
    return(knitr::normal_print(x))
  }
  rlang::local_bindings(markdown = TRUE, .env = printing)
  knitr::asis_output(
    paste(c("", utils::capture.output(print(x)), "", ""), collapse = "\n")
  )
}

# nolint start: object_name_linter.

#' @exportS3Method knitr::knit_print
knit_print.copse_model <- function(x, ...) knit_as_markdown(x, ...)

#' @exportS3Method knitr::knit_print
knit_print.copse_result <- function(x, ...) knit_as_markdown(x, ...)

#' @exportS3Method knitr::knit_print
knit_print.copse_summary <- function(x, ...) knit_as_markdown(x, ...)

#' @exportS3Method knitr::knit_print
knit_print.copse_shap <- function(x, ...) knit_as_markdown(x, ...)

# nolint end

# Users' text must stay text, so every sign that Pandoc might read is escaped.
# So is a sign or number that would start a list.
as_markdown <- function(text) {
  signs <- paste(
    r"{[][\\`*_{}<>#|$@^~&!"']}", "(?<=-)-", "(?<=[.])[.]", ":(?=[^ ])",
    "^[-+:](?![0-9])",
    sep = "|"
  )
  text <- gsub(sprintf("(%s)", signs), r"(\\\1)", printable(text), perl = TRUE)
  sub("^([0-9]+)([.)]) ", r"(\1\\\2 )", text)
}

write_block <- function(lines) writeLines(c("", lines, ""))

write_paragraph <- function(text, prefix = "") {
  if (prefix != "* ") prefix <- as_markdown(trimws(prefix, "left"))
  write_block(paste0(prefix, with_code_spans(text)))
}

# Our sentences put names in backticks, and users' labels in quotes.
with_code_spans <- function(text) {
  text <- printable(text)
  span <- r"{"[^"]*"(*SKIP)(*FAIL)|(?<![^ (])`[\w.()]+`(?![^ .,;:)])}"
  spans <- gregexpr(span, text, perl = TRUE)
  between <- regmatches(text, spans, invert = TRUE)
  regmatches(text, spans, invert = TRUE) <- lapply(between, as_markdown)
  text
}

# Each of the `cells` is a column, with its name first. If a line is longer than
# 72, Pandoc shares the page's width out by the dashes, and wraps the cells.
write_pipe_table <- function(cells, widths, flush_left) {
  is_narrow <- sum(widths + 1) < 72
  dashes <- strrep("-", if (is_narrow) pmax(widths - 1, 1) else widths + 2)
  rules <- ifelse(flush_left, paste0(":", dashes), paste0(dashes, ":"))
  columns <- Map(\(text, rule) append(as_markdown(text), rule, 1), cells, rules)
  write_block(paste0("|", do.call(paste, c(unname(columns), sep = "|")), "|"))
}
