# Responses of several parts: `Surv()` and `cbind()`. Until they are encoded,
# their values are a data frame of basic columns. In a formula each part is read
# by itself, so it keeps its type, and survival need not be installed.

# The named expressions for the parts of a formula's response, or NULL.
part_expressions <- function(expr) {
  if (rlang::is_call(expr, "Surv", ns = c("", "survival"))) {
    return(survival_expressions(expr))
  }
  if (rlang::is_call(expr, "cbind", ns = c("", "base")) && length(expr) > 2) {
    parts <- as.list(expr)[-1]
    unnamed <- !nzchar(rlang::names2(parts))
    names(parts)[unnamed] <- vapply(parts[unnamed], term_label, "")
    parts
  }
}

survival_expressions <- function(expr) {
  given <- tryCatch(
    as.list(match.call(function(time, time2, event, type) NULL, expr))[-1],
    error = function(e) stop_term(term_label(expr), "failed", parent = e)
  )
  check_censoring(given[["type"]] %||% "right")
  parts <- given[intersect(c("time", "time2", "event"), names(given))]
  if (is.null(given[["time"]])) stop_term(term_label(expr), "has no time")
  names <- c(if (length(parts) == 3) "entry", "time", "event")
  structure(parts, names = names[seq_along(parts)], survival = TRUE)
}

check_censoring <- function(type) {
  if (rlang::is_string(type, c("mstate", "mright", "mcounting"))) {
    stop_competing_risks("The response has a factor of states as its event.")
  }
  if (!rlang::is_string(type, c("right", "counting"))) {
    stop_copse(
      "response",
      "Interval censoring and left censoring are not supported.",
      "Give `Surv(time, event)` or `Surv(entry, time, event)`."
    )
  }
}

# These mean more to survival's models than the columns that they would be here.
check_no_survival_specials <- function(calls) {
  for (call in calls) {
    if (rlang::is_call(call, c("strata", "cluster", "frailty", "tt"))) {
      stop_term(
        term_label(call), "is not supported",
        "Give clusters as `groups`, and strata as a forest's predictor."
      )
    }
  }
}

new_parts <- function(columns, survival = FALSE) {
  if (anyDuplicated(names(columns))) {
    stop_copse("response", sprintf(
      "The response has more than one column called %s.",
      quote_name(names(columns)[duplicated(names(columns))][1])
    ))
  }
  parts <- list2DF(columns)
  if (isTRUE(survival)) class(parts) <- c("copse_times", class(parts))
  parts
}

are_times <- function(values) inherits(values, "copse_times")

# A column of the data, or `y`, as a basic column or as parts.
as_response_values <- function(x, name, rows) {
  if (inherits(x, "Surv")) {
    check_censoring(attr(x, "type"))
    columns <- lapply(seq_len(ncol(x)), function(j) unclass(x)[, j])
    names(columns) <- utils::tail(c("entry", "time", "event"), ncol(x))
    columns$event <- columns$event == 1
    return(new_parts(lapply(columns, unname), survival = TRUE))
  }
  if (length(dim(x)) != 2 || ncol(x) < 2 || isS4(x)) {
    return(as_basic(x, name, rows))
  }
  names <- colnames(x) %||% character(ncol(x))
  names[!nzchar(names)] <- paste0(name, seq_along(names))[!nzchar(names)]
  columns <- lapply(seq_along(names), function(j) {
    as_basic(if (is.data.frame(x)) x[[j]] else x[, j], names[j], rows)
  })
  new_parts(stats::setNames(columns, names))
}

# A model that could read its response would learn only to copy it. The time of
# entry is known beforehand, and so may be a predictor.
warn_parts_in_predictors <- function(values, table, predictors) {
  columns <- table$vectors[table$names %in% predictors]
  names(columns) <- table$names[table$names %in% predictors]
  parts <- if (are_times(values)) values["time"] else values
  copies <- Filter(function(x) {
    is.numeric(x) && !is.object(x) && any(vapply(parts, function(part) {
      is.numeric(part) && identical(as.double(x), as.double(part))
    }, NA))
  }, columns)
  if (length(copies) > 0) {
    warn_copse(
      "response_in_predictors",
      sprintf(
        "The predictor %s is the same as a part of the response.",
        quote_name(names(copies)[1])
      ),
      "Remove it, or the model will learn only to copy it."
    )
  }
}

# A named list with a vector, or with each column of a matrix.
spread_columns <- function(name, x) {
  if (!is.matrix(x)) {
    return(stats::setNames(list(x), name))
  }
  stats::setNames(matrix_columns(x), paste(name, colnames(x), sep = "_"))
}

matrix_columns <- function(x) {
  x <- unname(unclass(x))
  if (is.matrix(x)) lapply(seq_len(ncol(x)), function(j) x[, j]) else list(x)
}
