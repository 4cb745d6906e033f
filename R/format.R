# Every verb takes its model through read_model(), which brings a model of an
# earlier format up to date, and stops if it is damaged.

model_format <- 2L

# Unless it is to check the `whole` model, it checks only what all predictions
# rely on. predictor_of() then checks the rest of what they read, and the core
# each part of a tree as it reaches it, so the time does not grow with the
# number of trees.
read_model <- function(model, argument = "object", whole = TRUE) {
  if (is_learner(model)) {
    stop_copse(
      "argument", "This is a learner, which has not been fitted.",
      "Fit it first, with `fit(learner, formula, data)`."
    )
  }
  if (!is_model(model)) stop_argument(argument, "a fitted copse model", model)
  model <- migrate(model)
  if (may_be_packed(model)) model <- map_models(model, unpack_parts)
  # `$` is much quicker without a class, and a prediction may read many members.
  parts <- unclass(undecorated(model))
  check_parts(
    rows = is_whole(parts$rows) && parts$rows >= 0 && parts$rows < 2^53,
    origin = is.list(parts$origin),
    schema = is_schema(parts$schema),
    response = is_response(parts$response),
    held_out = is.null(parts$held_out) || is_held_out(parts$held_out, parts)
  )
  if (!is.null(parts[["threshold"]])) {
    stop_copse(
      "argument", "The model was given a `threshold`, but has none to change.",
      "Remove it, and call `set_threshold()`. That result's can be changed."
    )
  }
  learner <- with_all_settings(parts$learner)
  if (!identical(learner, parts$learner)) model$learner <- learner
  if (whole) {
    validate_model(model)
    model$learner <- up_to_date(model$learner)
  }
  model
}

# The checked `model` and its `predictor`. Checks take longer than predicting a
# row, so the last model's are kept, but weakly, since it may be large.
# R copies a model that is kept before it changes it.
read_to_predict <- function(model) {
  read <- if (!is.null(last_read$kept)) rlang::wref_key(last_read$kept)
  if (is.null(read) || !rlang::is_reference(read$given, model)) {
    read <- new.env(parent = emptyenv())
    read$given <- model
    read$model <- read_model(model, whole = FALSE)
    read$predictor <- predictor_of(read$model)
    last_read$kept <- rlang::new_weakref(read)
  }
  read
}

last_read <- new.env(parent = emptyenv())

# Reads a model that is held by another.
read_nested <- function(model, whole = FALSE) {
  if (!is_model(model)) stop_damaged("a member is no model")
  read_model(model, whole = whole)
}

migrate <- function(model) {
  format <- if (is.list(model)) .subset2(model, "format")
  if (!is_whole(format) || format < 1) stop_damaged("it has no format number")
  if (format > model_format) {
    stop_newer(sprintf(
      "The model has format %s, and this copse reads formats up to %d.",
      format(format), model_format
    ))
  }
  # The i-th takes a model of format i, and all that it holds, to the next.
  migrations <- list(from_format_1)
  for (step in migrations[seq_along(migrations) >= format]) {
    fail <- function(e) report_as_damage(e, "it is not as its format has it")
    model <- withCallingHandlers(step(model), error = fail, warning = fail)
  }
  model
}

stop_newer <- function(problem) {
  stop_copse("newer_format", problem, "Update copse.")
}

# Each argument is a condition, named after the part of a model that it is
# about. They are evaluated in turn, so each may rely on those before it.
check_parts <- function(...) {
  fail <- function(condition = NULL) {
    what <- sprintf("its part `%s` is not as it was made", ...names()[i])
    report_as_damage(condition, what)
  }
  withCallingHandlers(
    for (i in seq_len(...length())) if (!isTRUE(...elt(i))) fail(),
    error = fail, warning = fail
  )
}

# Damage can make any code fail or warn, so checks need not guard against that.
# Running out of memory or time is no sign of it.
report_as_damage <- function(condition, what) {
  named <- c("copse_error_damaged_model", "copse_error_newer_format")
  passes <- inherits(condition, named) || !is.null(condition) &&
    is_r_error(condition, c(out_of_memory, out_of_time))
  if (!passes) stop_damaged(what)
}
