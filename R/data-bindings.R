# Copies of the variables and functions that a formula's term names, so that a
# model holds no environment. Base R needs no copy, and a package's function is
# kept by name.

capture_bindings <- function(names, env, mode = "any", enclosing = list()) {
  bindings <- lapply(names, function(name) {
    value <- get0(name, env, mode)
    in_base <- identical(value, get0(name, baseenv()))
    # A function that calls itself finds itself where it is restored.
    recursive <- any(vapply(enclosing, identical, NA, value))
    if (is.null(value) || in_base || recursive) {
      NULL
    } else if (is.function(value)) {
      capture_function(value, name, enclosing)
    } else {
      list(value = value)
    }
  })
  Filter(Negate(is.null), stats::setNames(bindings, names))
}

capture_function <- function(fn, name, enclosing) {
  home <- environment(fn)
  if (is.null(home)) {
    return(list(value = fn))
  }
  if (isNamespace(home) && identical(get0(name, home), fn)) {
    return(list(package = getNamespaceName(home)[[1]], name = name))
  }
  bare <- utils::removeSource(fn)
  environment(bare) <- baseenv()
  uses <- codetools::findGlobals(bare, merge = FALSE)
  enclosing <- c(enclosing, fn)
  list(closure = bare, bindings = c(
    capture_bindings(uses$variables, home, "any", enclosing),
    capture_bindings(uses$functions, home, "function", enclosing)
  ))
}

restore_bindings <- function(bindings, parent = baseenv()) {
  env <- new.env(parent = parent)
  for (name in names(bindings)) {
    binding <- bindings[[name]]
    env[[name]] <- if (!is.null(binding$package)) {
      get(binding$name, asNamespace(binding$package))
    } else if (!is.null(binding$closure)) {
      rlang::set_env(binding$closure, restore_bindings(binding$bindings, env))
    } else {
      binding$value
    }
  }
  env
}
