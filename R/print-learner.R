#' @export
print.copse_learner <- function(x, ...) {
  writeLines(cli::style_bold(paste(x$title, "learner, not fitted")))
  write_settings(Filter(Negate(is.null), x$settings))
  invisible(x)
}

write_settings <- function(settings) {
  values <- vapply(settings, deparse1, "", control = "niceNames")
  commas <- rep(c(",", ""), c(length(values) - 1, 1))
  cat(paste0(names(values), " = ", values, commas), fill = TRUE)
}
