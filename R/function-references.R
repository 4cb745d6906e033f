# A copy of a package's function would call that package's internals, which its
# next version may lack. So what is saved names the function instead.

# A reference if `x` is a function that a package exports, and otherwise `x`.
by_reference <- function(x) {
  home <- if (rlang::is_closure(x)) topenv(environment(x))
  if (!isNamespace(home)) {
    return(x)
  }
  exports <- sort(getNamespaceExports(home), method = "radix")
  name <- Find(function(name) identical(get0(name, home), x), exports)
  if (is.null(name)) {
    return(x)
  }
  package <- getNamespaceName(home)[[1]]
  structure(list(package = package, name = name), class = "copse_reference")
}

is_reference <- function(x) inherits(x, "copse_reference")

dereference <- function(x) {
  if (is_reference(x)) getExportedValue(x$package, x$name) else x
}
