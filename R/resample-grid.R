# From the `grid` of a search to its candidates' learners.

# For each setting, a list with its value in every candidate.
expand_candidates <- function(grid) {
  if (!is.list(grid) || !has_unique_names(grid) || any(lengths(grid) == 0)) {
    stop_argument(
      "grid", "a named list with some values for each setting", grid,
      "For example: `list(max_depth = c(5, 10), mtry = 2:4)`."
    )
  }
  values <- lapply(grid, function(x) {
    if (is.factor(x)) x <- as.character(x)
    if (is_learner(x) || is.function(x)) list(x) else as.list(x)
  })
  count <- if (is.data.frame(grid)) nrow(grid) else prod(lengths(values))
  check_limit(count, "candidate", 1e5, "Give `grid` fewer values.")
  if (is.data.frame(grid)) values else combinations(values)
}

with_nested_settings <- function(learner, changes) {
  paths <- strsplit(rlang::names2(changes), "$", fixed = TRUE)
  direct <- lengths(paths) == 1
  for (name in intersect(c("task", "positive"), unlist(paths))) {
    problem <- sprintf("`grid` cannot vary `%s`: scores must compare.", name)
    stop_copse("argument", problem)
  }
  learner <- change_settings(learner, changes[direct])
  for (i in which(!direct)) {
    learner <- change_at(learner, paths[[i]], changes[[i]], names(changes)[i])
  }
  learner
}

change_at <- function(holder, path, value, name) {
  parts <- if (is_learner(holder)) holder$settings else holder
  if (length(path) > 1) {
    inner <- parts[[path[1]]] %||%
      if (is_learner(holder) && path[1] == "learner") {
        abilities(holder)$usual_learner()
      }
    if (!is.list(inner)) {
      stop_copse(
        "argument",
        sprintf(
          "`grid` names %s, but %s is no learner.",
          quote_name(name), quote_name(path[1])
        ),
        if (is_learner(holder) && path[1] %in% names(parts[["learners"]])) {
          did_you_mean(quote_name(paste(c("learners", path), collapse = "$")))
        }
      )
    }
    value <- change_at(inner, path[-1], value, name)
  }
  change <- stats::setNames(list(value), path[1])
  if (is_learner(holder)) {
    return(change_settings(holder, change))
  }
  if (!path[1] %in% names(holder)) stop_unknown_argument(path[1], names(holder))
  replace(holder, path[1], change)
}

# Stands for a setting that a candidate leaves as it is.
as_given <- structure(list(), class = "copse_as_given")

# The settings as columns of a table.
candidate_columns <- function(candidates) {
  columns <- lapply(candidates, function(values) {
    plain <- vapply(values, function(x) is.atomic(x) && length(x) == 1, NA)
    unset <- vapply(values, identical, NA, as_given)
    values[unset] <- NA
    plain <- plain | unset
    unname(unlist(if (all(plain)) values else lapply(values, describe_setting)))
  })
  taken <- c("metric", "score", "std_error", "difference", "difference_error")
  stats::setNames(columns, distinct_from(names(columns), taken))
}
