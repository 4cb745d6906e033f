# Conditions for check_parts(), on the parts that many models have.

are_finite <- function(x, count = length(x)) {
  is.numeric(x) && length(x) == count && all(is.finite(x))
}

are_text <- function(x, count = length(x)) {
  is.character(x) && length(x) == count && !anyNA(x)
}

is_text <- function(x) are_text(x, 1)

# Whether `x` has only whole numbers from 1 to `count`.
are_indices <- function(x, count) is.numeric(x) && all(x %in% seq_len(count))

# Whether every element that is not NULL passes `check`.
all_present <- function(x, check) {
  given <- lengths(x) > 0
  !any(given) || all(vapply(x[given], check, NA))
}

# A data frame with these columns of numbers, and of text.
is_table_of <- function(x, numbers, text = character()) {
  is.data.frame(x) && all(lengths(x) == nrow(x)) &&
    all(vapply(x[numbers], is.numeric, NA), vapply(x[text], are_text, NA))
}

is_type <- function(type) {
  rlang::is_string(type$kind, names(kinds)) && switch(type$kind,
    category = ,
    ordered = is.character(type$levels),
    time = is.character(type$zone),
    duration = rlang::is_string(type$units, duration_units),
    TRUE
  )
}

duration_units <- c("secs", "mins", "hours", "days", "weeks")

is_input <- function(type) {
  if (identical(type$kind, "factor")) {
    is.character(type$levels) && rlang::is_bool(type$ordered)
  } else {
    identical(type, list(kind = "text")) || is_type(type)
  }
}

is_term <- function(term) {
  all(
    is_text(term$label), is.call(term$call), is.list(term$bindings),
    rlang::is_named(term$inputs), vapply(term$inputs, is_input, NA)
  )
}

is_schema <- function(schema) {
  all(
    are_text(schema$names), lengths(schema) == length(schema$names),
    is.integer(schema$missing), schema$missing >= 0,
    is.list(schema$types), all_present(schema$types, is_type),
    is.list(schema$terms), all_present(schema$terms, is_term)
  )
}

is_response <- function(response) {
  parts <- unclass(response)
  is_text(parts$task) &&
    class(response)[1] %in% paste0("copse_", c(parts$task, "columns")) &&
    is_source(parts) && is_learnt(response)
}

is_source <- function(source) {
  is_text(source$name) && all_present(source[c("term", "offset")], is_term) &&
    all_present(source[["parts"]], is_source)
}

is_held_out <- function(held_out, model) {
  are_scored(held_out, model$rows, model$response) &&
    is.double(held_out$fingerprints) &&
    length(held_out$fingerprints) == model$rows
}

are_validation_rows <- function(x, model) {
  are_scored(x, NROW(x$y), model$response) && is_encoded(x$y, model$response) &&
    are_finite(x$scores) && are_finite(x$weights %||% 1)
}

are_scored <- function(x, rows, response) {
  all(
    is_text(x$kind), is.double(x$scores),
    identical(dim(x$scores), c(rows, output_count(response))),
    is.numeric(x$y), NROW(x$y) == rows,
    is.double(x$weights %||% 1), is.integer(x[["groups"]] %||% 1L),
    lengths(x[c("weights", "groups")]) %in% c(0, rows)
  )
}

# Whether `present` is what present_classes() could have returned.
are_present_classes <- function(present, response) {
  (length(present) > 0 || is.null(response$classes)) &&
    (identical(present, sort(present_classes(present, response))) ||
       identical(present, 2:1) && length(response$classes) == 2)
}
