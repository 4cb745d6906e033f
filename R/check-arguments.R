# Each check passes NULL where `optional`, and otherwise stops with a message
# that names the argument and what it got.

stop_argument <- function(name, wanted, value, ...) {
  stop_copse(
    "argument",
    sprintf("`%s` must be %s, not %s.", name, wanted, describe_value(value)),
    ...
  )
}

is_number <- function(x) {
  is.numeric(x) && !is.object(x) && length(x) == 1 && !is.na(x)
}

check_count <- function(x, name, min = 1, max = .Machine$integer.max,
                        infinite = FALSE, optional = FALSE) {
  if (optional && is.null(x)) {
    return(invisible())
  }
  whole <- is_whole(x) && x >= min
  if (!whole || (x > max && !(infinite && x == Inf))) {
    stop_count(x, name, min, max, infinite, too_large = whole)
  }
}

is_whole <- function(x) is_number(x) && x == round(x)

stop_count <- function(x, name, min, max, infinite, too_large) {
  range <- if (too_large || max < .Machine$integer.max) {
    sprintf("from %s to %s", format_count(min), format_count(max))
  } else {
    sprintf("of at least %s", format_count(min))
  }
  wanted <- paste0("a whole number ", range, if (infinite) ", or Inf")
  stop_argument(name, wanted, x)
}

check_non_negative <- function(x, name) {
  if (!(is_number(x) && is.finite(x) && x >= 0)) {
    stop_argument(name, "a number of at least 0", x)
  }
}

check_share <- function(x, name, ...) {
  if (!is.null(x) && !(is_number(x) && x > 0 && x <= 1)) {
    stop_argument(name, "a share above 0 and up to 1", x, ...)
  }
}

check_flag <- function(x, name, optional = FALSE) {
  if (!(rlang::is_bool(x) || (optional && is.null(x)))) {
    stop_argument(name, "TRUE or FALSE", x)
  }
}

check_choice <- function(x, name, choices, optional = FALSE) {
  if ((optional && is.null(x)) || rlang::is_string(x, choices)) {
    return(invisible())
  }
  nearest <- if (rlang::is_string(x)) nearest_word(x, choices)
  stop_argument(
    name, enumerate(quote_text(choices), "or", most = 12), x,
    if (!is.null(nearest)) did_you_mean(quote_text(nearest))
  )
}

check_seed <- function(seed) {
  check_count(seed, "seed", min = -.Machine$integer.max, optional = TRUE)
}

check_limit <- function(count, noun, most = 1e9,
                        way_out = "Ask for fewer rows or values at a time.") {
  if (count > most) {
    problem <- sprintf(
      "That is %s; the limit is %s.", count_of(count, noun), format_count(most)
    )
    stop_copse("limit", problem, way_out)
  }
}

stop_needs_data <- function(argument, ...) {
  stop_copse(
    "argument",
    sprintf("`%s` is needed: a model keeps no predictors.", argument), ...
  )
}

has_unique_names <- function(x) rlang::is_named(x) && !anyDuplicated(names(x))

check_at_most_predictors <- function(count, name, set) {
  columns <- column_count(set)
  if (count > columns) {
    stop_argument(
      name,
      sprintf("at most the number of predictors, %s", format_count(columns)),
      count,
      if (length(set$origin$left_out) > 0) left_out_note(set$origin$left_out)
    )
  }
}

check_known_names <- function(names, known, argument, noun) {
  for (name in setdiff(names, known)) {
    stop_copse(
      "argument",
      sprintf(
        "`%s` names %s, which is not a %s of the model.",
        argument, quote_name(name), noun
      ),
      suggest_name(name, known) %||%
        sprintf("It has %s.", enumerate(quote_name(known), most = 12))
    )
  }
}
