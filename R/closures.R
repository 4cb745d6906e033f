# A function that is saved or sent takes along every variable of the frames that
# it was made in, which may hold the user's data.

# The function with only the variables that it names. `inspect()` sees each
# function that is reached. `enclosing` pairs those that are being copied with
# their copies, for any that call themselves.
minimal_closure <- function(x, inspect = identity, enclosing = list()) {
  frames <- if (rlang::is_closure(x) && !isS4(x)) local_frames(environment(x))
  if (length(frames) == 0) {
    return(x)
  }
  known <- Find(function(pair) identical(pair$original, x), enclosing)
  if (!is.null(known)) {
    return(known$copy)
  }
  inspect(x)
  owns <- Reduce(
    function(frame, parent) new.env(parent = parent), frames,
    topenv(environment(x)),
    right = TRUE, accumulate = TRUE
  )
  copy <- rlang::set_env(rlang::zap_srcref(x), owns[[1]])
  enclosing <- c(enclosing, list(list(original = x, copy = copy)))
  wanted <- names_read_by(x)
  for (i in seq_along(frames)) {
    values <- values_in(frames[[i]], wanted)
    list2env(lapply(values, minimal_closure, inspect, enclosing), owns[[i]])
  }
  copy
}

# The environments below the global one, or a package's.
local_frames <- function(env) {
  if (!identical(env, topenv(env)) && !identical(env, emptyenv())) {
    c(env, local_frames(parent.env(env)))
  }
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

# Every name that a function could read from outside, also in a formula or in
# text. Its arguments are its own, as is what it sets before any other mention.
names_read_by <- function(fn) {
  own <- names(formals(fn))
  read <- names_in(formals(fn))
  code <- body(fn)
  for (step in if (rlang::is_call(code, "{")) as.list(code) else list(code)) {
    sets <- rlang::is_call(step, c("<-", "=")) && is.symbol(step[[2]])
    read <- union(read, setdiff(names_in(if (sets) step[[3]] else step), own))
    if (sets) own <- c(own, as.character(step[[2]]))
  }
  union(read, outside_names(fn)$functions)
}

names_in <- function(code) {
  if (is.call(code) || is.pairlist(code)) {
    unlist(lapply(as.list(code), names_in))
  } else if (is.character(code)) {
    c(code, unlist(strsplit(as_utf8(code), "[^[:alnum:]._]+")))
  } else if (is.symbol(code)) {
    as.character(code)
  }
}

# A learner, or any value, whose functions of the user's are minimal. They may
# share their frames, so all keep them if one changes its own, or may read what
# it does not name.
without_frames <- function(x) {
  needs_frames <- FALSE
  inspect <- function(fn) {
    needs_frames <<- needs_frames || any(names_read_by(fn) %in% c(
      "<<-", "...", "assign", "environment", "eval", "exists", "get", "get0",
      "mget", "parent.env"
    ))
  }
  visit <- function(x) {
    if (is_learner(x)) {
      x$settings[] <- lapply(x$settings, visit)
    } else if (rlang::is_bare_list(x)) {
      x[] <- lapply(x, visit)
    }
    minimal_closure(x, inspect)
  }
  minimal <- visit(x)
  if (needs_frames) x else minimal
}
