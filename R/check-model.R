check_model <- function(model, argument = "object") {
  check_can_predict(model, argument)
  check_whole_model(model)
}

# Checks what predictions rely on in R, in time that does not grow with the
# trees. The core checks each part of a tree as it reaches it.
check_can_predict <- function(model, argument = "object") {
  if (inherits(model, "copse_learner")) {
    stop_copse(
      "argument", "This is a learner, which has not been fitted.",
      "Fit it first, with `fit(learner, formula, data)`."
    )
  }
  if (!inherits(model, "copse_model")) {
    stop_argument(argument, "a fitted copse model", model)
  }
  check_format(model)
  for (part in names(part_checks)) {
    if (!isTRUE(part_checks[[part]](model[[part]], model))) {
      stop_damaged_part(part)
    }
  }
}

stop_damaged_part <- function(part) {
  stop_damaged(sprintf("its part `%s` is not as it was made", part))
}

check_format <- function(model) {
  if (!is.list(model) || !is_number(model$format) || model$format < 1) {
    stop_damaged("it has no format number")
  }
  if (model$format > model_format) {
    stop_copse(
      "newer_format",
      sprintf(
        "The model has format %s, and this copse reads formats up to %d.",
        format(model$format), model_format
      ),
      "Update copse."
    )
  }
}

is_type <- function(type) {
  if (!is.list(type) || !rlang::is_string(type$kind, names(kinds))) {
    return(FALSE)
  }
  switch(type$kind,
    category = ,
    ordered = is.character(type$levels),
    time = is.character(type$zone),
    duration = rlang::is_string(type$units, duration_units),
    TRUE
  )
}

duration_units <- c("secs", "mins", "hours", "days", "weeks")

# Whether `x` is a list with these fields, each of the `typeof()` given.
has_fields <- function(x, ...) {
  types <- c(...)
  is.list(x) && identical(vapply(x[names(types)], typeof, ""), types)
}

is_input <- function(type) {
  if (is.list(type) && identical(type$kind, "factor")) {
    is.character(type$levels) && rlang::is_bool(type$ordered)
  } else {
    identical(type, list(kind = "text")) || is_type(type)
  }
}

is_term <- function(term) {
  has_fields(
    term,
    label = "character", call = "language", inputs = "list", bindings = "list"
  ) && is_text(term$label) && rlang::is_named(term$inputs) &&
    all(vapply(term$inputs, is_input, NA))
}

# Whether every element that is not NULL passes `check`.
all_present <- function(x, check) all(vapply(x[lengths(x) > 0], check, NA))

is_sound_schema <- function(schema, model) {
  has_fields(
    schema,
    names = "character", types = "list", terms = "list", missing = "integer"
  ) && all(lengths(schema) == length(schema$names)) &&
    all_present(schema$types, is_type) && all_present(schema$terms, is_term)
}

is_sound_response <- function(response, model) {
  named <- has_fields(response, name = "character", task = "character") &&
    all_present(response[c("term", "offset")], is_term)
  if (named && identical(response$task, "classification")) {
    is.character(response$classes) && length(response$classes) > 1 &&
      length(response$values) == length(response$classes) &&
      is_sound_threshold(response$threshold)
  } else {
    named && identical(response$task, "regression") && is_type(response$type)
  }
}

is_sound_held_out <- function(held_out, model) {
  if (!has_fields(held_out, scores = "double", fingerprints = "double")) {
    return(is.null(held_out))
  }
  shape <- c(model$rows, output_count(model$response))
  rlang::is_string(held_out$kind) && is.numeric(held_out$y) &&
    identical(dim(held_out$scores), shape) &&
    all(lengths(held_out[c("y", "fingerprints")]) == model$rows) &&
    (is.null(held_out$weights) ||
       (is.double(held_out$weights) && length(held_out$weights) == model$rows))
}

part_checks <- list(
  learner = function(x, model) is.list(x) && rlang::is_string(x$title),
  rows = function(x, model) is_number(x),
  origin = function(x, model) is.list(x),
  schema = is_sound_schema,
  response = is_sound_response,
  held_out = is_sound_held_out,
  calibration = is_sound_calibration
)
