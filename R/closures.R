# A function that is saved or sent takes along every variable of the frames that
# it was made in, which may hold the user's data.

# The function with only the variables that it names. One for which `leave(fn)`
# holds stays as it is. `enclosing` pairs the functions that are being copied
# with their copies, for those that call themselves.
minimal_closure <- function(x, leave = function(fn) FALSE, enclosing = list()) {
  frames <- if (rlang::is_closure(x)) local_frames(environment(x))
  if (length(frames) == 0 || isS4(x) || leave(x)) {
    return(x)
  }
  known <- Find(function(pair) identical(pair$original, x), enclosing)
  if (!is.null(known)) {
    return(known$copy)
  }
  own <- new.env(parent = topenv(environment(x)))
  copy <- rlang::set_env(rlang::zap_srcref(x), own)
  enclosing <- c(enclosing, list(list(original = x, copy = copy)))
  wanted <- names_read_by(x)
  for (frame in rev(frames)) {
    values <- values_in(frame, wanted)
    list2env(lapply(values, minimal_closure, leave, enclosing), own)
  }
  copy
}

# The `wanted` variables of a frame, and any S3 methods there for those.
values_in <- function(frame, wanted) {
  names <- names(frame)
  names <- names[names %in% wanted | sub("[.].*", "", names) %in% wanted]
  do.call(c, c(list(list()), lapply(names, function(name) {
    # An argument may be missing, or fail.
    value <- tryCatch(list(get(name, frame)), error = function(e) NULL)
    if (length(value) > 0 && (name %in% wanted || is.function(value[[1]]))) {
      stats::setNames(value, name)
    }
  })))
}

# The environments below the global one, or a package's.
local_frames <- function(env) {
  if (!identical(env, topenv(env)) && !identical(env, emptyenv())) {
    c(env, local_frames(parent.env(env)))
  }
}

# Unlike outside_names(), this looks within formulas and quoted code too.
names_read_by <- function(fn) {
  own <- c(names(formals(fn)), codetools::findFuncLocals(formals(fn), body(fn)))
  union(unlist(outside_names(fn)), setdiff(all.names(body(fn)), own))
}

# Whether a function changes its frames, or may read what it does not name.
needs_its_frames <- function(fn) {
  any(names_read_by(fn) %in% c(
    "<<-", "...", "assign", "do.call", "environment", "eval", "exists", "get",
    "get0", "match.fun", "mget", "parent.env", "as.formula", "reformulate"
  ))
}

# A learner, or any value, whose functions of the user's are minimal.
without_frames <- function(x) {
  if (is_learner(x)) {
    x$settings[] <- lapply(x$settings, without_frames)
  } else if (rlang::is_bare_list(x)) {
    x[] <- lapply(x, without_frames)
  }
  minimal_closure(x, needs_its_frames)
}
