# Learners as models keep them, and as they come back from an older copse.

# Applies `fn` to each learner that is a setting, or in a list that is one.
map_nested <- function(learner, fn) {
  visit <- function(x) {
    listed <- rlang::is_bare_list(x) && length(x) > 0 && is_learner(x[[1]])
    if (is_learner(x)) fn(x) else if (listed) lapply(x, visit) else x
  }
  for (i in which(vapply(learner$settings, is.list, NA))) {
    learner$settings[[i]] <- visit(learner$settings[[i]])
  }
  learner
}

# Those learners as one list.
nested_learners <- function(learner) {
  found <- list()
  map_nested(learner, function(one) found[[length(found) + 1]] <<- one)
  found
}

# Adds the settings that did not exist when the learner was saved, so that a new
# setting needs no new format.
with_all_settings <- function(learner) {
  if (!is_saved_learner(learner)) stop_damaged("a learner is not whole")
  defaults <- default_settings(learner)
  known <- names(defaults)
  saved <- names(learner$settings)
  if (identical(saved, known)) {
    return(learner)
  }
  for (name in setdiff(saved, known)) {
    stop_newer(sprintf("This copse has no setting %s.", quote_name(name)))
  }
  unset <- Filter(is.null, defaults)
  settings <- c(learner$settings, abilities(learner)$formerly, unset)
  check_parts(settings = all(known %in% names(settings)))
  learner$settings <- settings[known]
  learner
}

# The same for a learner and all that it holds.
up_to_date <- function(learner) {
  map_nested(with_all_settings(learner), up_to_date)
}

is_saved_learner <- function(learner) {
  parts <- unclass(learner)
  is.list(parts) && is_text(parts$title) && is.list(parts$settings) &&
    identical(class(learner)[1], paste0("copse_", parts$name, "_learner"))
}

# Without the user's data and environments, or what never changes a result.
as_kept <- function(learner) {
  able <- abilities(learner)
  settings <- learner$settings
  of_run <- c("threads", "cluster", "progress", able$run_settings)
  settings[intersect(of_run, names(settings))] <- list(NULL)
  for (name in names(able$not_kept)) {
    if (is.function(settings[[name]]) || is_rows(settings[[name]])) {
      settings[[name]] <- structure(list(), class = "copse_not_kept")
    }
  }
  learner$settings <- settings
  map_nested(learner, as_kept)
}

is_not_kept <- function(x) inherits(x, "copse_not_kept")

# Stops unless a kept learner, and each that it holds, has valid settings.
check_kept_learner <- function(learner) {
  learner <- with_all_settings(learner)
  lost <- names(Filter(is_not_kept, learner$settings))
  learner$settings[lost] <- abilities(learner)$not_kept[lost]
  map_nested(check_learner(learner), check_kept_learner)
}

check_can_be_refitted <- function(learner) {
  if (any(vapply(learner$settings, is_not_kept, NA))) {
    stop_copse(
      "argument",
      "A model keeps no `loss` function, nor its members' `validation` rows.",
      "Fit it again with more members."
    )
  }
  map_nested(learner, check_can_be_refitted)
}
