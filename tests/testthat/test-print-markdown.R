test_that("models and tables knit as tables, and their text stays text", {
  skip_if_not_installed("rmarkdown")
  skip_if_not(rmarkdown::pandoc_available())
  label <- "*a*|<b>$x$ [c](d) --e\\f ...1 x://y `q`"
  data <- data.frame(x = 1:40, y = rep(c(label, "z"), each = 20))
  fit <- random_forest(y ~ x, data, trees = 20, seed = 1)
  path <- withr::local_tempfile(fileext = ".md")
  chunk <- c(
    "```{r, echo = FALSE}", "fit", "confusion_table(fit)", "tree_table(fit)",
    "```"
  )
  writeLines(
    knitr::knit(text = chunk, quiet = TRUE, envir = environment()), path
  )
  rmarkdown::pandoc_convert(
    path, "html", "markdown+autolink_bare_uris", path, options = "--wrap=none"
  )
  html <- paste(readLines(path), collapse = "\n")
  expect_length(gregexpr("<table", html)[[1]], 3)
  expect_mentions(html, c(
    "<caption>Confusion matrix, on out-of-bag predictions</caption>",
    ">*a*|&lt;b&gt;$x$ [c](d) --e\\f ...1 x://y `q`<"
  ))
  # The model's own table, which comes first, has no caption to take.
  expect_no_match(sub("</table>.*", "", html), "<caption>")
  expect_no_match(html, "NULL")
})

test_that("a knitted confusion table has every class, in blocks that fit", {
  data <- data.frame(x = 1:24, y = paste("class", LETTERS[1:12]))
  counts <- confusion_table(cart(y ~ x, data), data, held_out = FALSE)
  rlang::local_bindings(markdown = TRUE, .env = printing)
  lines <- utils::capture.output(print(counts))
  headings <- grep("truth", lines, value = TRUE)
  expect_identical(
    unlist(regmatches(headings, gregexpr("class .", headings))), unique(data$y)
  )
  expect_lte(max(nchar(headings)), 80)
})
