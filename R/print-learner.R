#' @export
print.copse_learner <- function(x, ...) {
  write_heading(paste(x$title, "learner, not fitted"))
  write_settings(Filter(Negate(is.null), x$settings))
  write_wrapped("Fit it with `fit(learner, formula, data)`.")
  invisible(x)
}

write_settings <- function(settings) {
  values <- vapply(settings, deparse1, "", control = "niceNames")
  commas <- ifelse(seq_along(values) < length(values), ",", "")
  cat(sprintf("%s = %s%s", names(values), values, commas), fill = TRUE)
}
