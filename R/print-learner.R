#' @export
print.copse_learner <- function(x, ...) {
  write_heading(paste(x$title, "learner, not fitted"))
  write_settings(Filter(Negate(is.null), x$settings))
  write_wrapped("Fit it with `fit(learner, formula, data)`.")
  invisible(x)
}

write_settings <- function(settings) {
  values <- vapply(settings, describe_setting, "")
  commas <- ifelse(seq_along(values) < length(values), ",", "")
  settings <- sprintf("%s = %s%s", names(values), values, commas)
  if (writes_markdown()) {
    write_paragraph(paste(settings, collapse = " "))
  } else {
    cat(settings, fill = TRUE)
  }
}

describe_setting <- function(value) {
  if (is_learner(value)) {
    describe_learner(value)
  } else if (is_not_kept(value)) {
    "<not kept>"
  } else if (is_reference(value)) {
    paste0(value$package, "::", value$name)
  } else if (is.function(value)) {
    "<function>"
  } else if (is.object(value) || is.array(value) || length(value) > 12) {
    sprintf("<%s>", class(value)[1])
  } else if (is_fold_list(value)) {
    sprintf("<%s>", count_of(length(value), "fold"))
  } else if (is.list(value)) {
    sprintf("list(%s)", describe_arguments(value))
  } else {
    deparse1(value, control = "niceNames")
  }
}

is_fold_list <- function(x) {
  is.list(x) && all(c("train", "test") %in% names(x[1][[1]]))
}

describe_arguments <- function(values) {
  names <- rlang::names2(values)
  described <- vapply(values, describe_setting, "")
  toString(paste0(names, ifelse(nzchar(names), " = ", ""), described))
}

# The call that would make a learner, without what is at its default.
describe_learner <- function(learner) UseMethod("describe_learner")

#' @export
describe_learner.copse_learner <- function(learner) {
  sprintf("%s(%s)", learner$name, describe_arguments(changed_settings(learner)))
}

changed_settings <- function(learner) {
  settings <- learner$settings
  defaults <- default_settings(learner)
  is_default <- vapply(names(settings), function(name) {
    isTRUE(all.equal(settings[[name]], eval(defaults[[name]])))
  }, NA)
  settings[!is_default]
}
