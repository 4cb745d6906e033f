# Copies of the variables and functions that a formula's term names, so that a
# model holds no environment. Base R and packages' exports need no copy.

# The `variables` and `functions` that code takes from outside itself. Unlike
# all.vars(), this knows that `a$b` and `function(b) b` read no variable `b`.
outside_names <- function(code) {
  if (!is.function(code)) code <- as.function(list(code), baseenv())
  # It warns of matters of style in the user's code.
  suppressWarnings(codetools::findGlobals(code, merge = FALSE))
}

# `enclosing` are the functions being copied, outermost first.
capture_bindings <- function(uses, env, enclosing = list()) {
  capture <- function(names, mode) {
    found <- Filter(function(name) exists(name, env, mode = mode), names)
    values <- mget(found, env, mode, inherits = TRUE)
    Filter(length, Map(capture_value, values, found, list(enclosing)))
  }
  list(
    functions = capture(uses$functions, "function"),
    variables = capture(uses$variables, "any")
  )
}

capture_value <- function(value, name, enclosing) {
  in_base <- !is.null(value) && identical(value, get0(name, baseenv()))
  # A function that calls itself finds itself where it is restored.
  if (in_base || any(vapply(enclosing, identical, NA, value))) {
    return(NULL)
  }
  value <- by_reference(value)
  if (is.function(value) && holds_environment(value)) {
    return(capture_function(value, enclosing))
  }
  if (holds_environment(value)) {
    stop_copse(
      "formula",
      sprintf(
        "The formula uses %s, which is tied to this R session.",
        quote_name(name)
      ),
      "Compute the term as a column of the data first."
    )
  }
  list(value = value)
}

capture_function <- function(fn, enclosing) {
  bare <- rlang::zap_srcref(fn)
  environment(bare) <- baseenv()
  list(
    closure = bare,
    bindings = capture_bindings(
      outside_names(bare), environment(fn), c(enclosing, fn)
    )
  )
}

# Whether saving `x` would save an environment or a pointer along with it.
holds_environment <- function(x) {
  if (is.function(x)) {
    return(!is.primitive(x) && !isNamespace(environment(x)))
  }
  parts <- c(if (is.list(x)) unclass(x), attributes(x))
  # The names and class of a value have no parts of their own.
  parts <- Filter(Negate(is.character), parts)
  typeof(x) %in% c("environment", "externalptr") ||
    any(vapply(parts, holds_environment, NA))
}

# Functions and variables get a layer each, as one name can stand for both.
restore_bindings <- function(bindings, parent = baseenv()) {
  env <- parent
  for (layer in bindings) {
    env <- new.env(parent = env)
    for (name in names(layer)) {
      env[[name]] <- restore_value(layer[[name]], env)
    }
  }
  env
}

restore_value <- function(binding, env) {
  if (is.null(binding$closure)) {
    return(dereference(binding$value))
  }
  rlang::set_env(binding$closure, restore_bindings(binding$bindings, env))
}

# Replaces each part of a call that reads outside variables but no column by its
# value, so that `x - mean(train$x)` keeps one number and not all of `train`.
fold_constants <- function(call, columns, env) {
  # These give names a meaning of their own.
  if (rlang::is_call(call, c("function", "{", "~", "quote", "with", "local"))) {
    return(call)
  }
  for (i in setdiff(which(vapply(as.list(call), is.call, NA)), 1)) {
    variables <- outside_names(call[[i]])$variables
    value <- if (length(variables) > 0 && !any(variables %in% columns)) {
      # A part that fails is reported if the term ever evaluates it.
      tryCatch(eval(call[[i]], env), error = function(e) NULL)
    }
    plain <- is.atomic(value) && !is.null(value)
    call[[i]] <- if (plain) value else fold_constants(call[[i]], columns, env)
  }
  call
}
