# What a training set gains on its way to a learner:
#
#   fit_weights    the case weights times the class weights, or NULL
#   seed           for all of the learner's randomness
#   row_numbers    each row's number among the user's `rows_given`
#   fingerprints   of the rows, or NULL once columns are left out
#   signature      a hash of all that was given, in order; NULL for members
#   predictors     the names of all columns, before any are left out
#   only_copies    whether its groups are just copies of rows, not the user's
#   hold_out       whether held-out predictions are wanted, as members' are not
#   started        the clock() at the user's call; NULL for members
#   folds, deadline  if set, the folds and the clock() at which a booster stops

as_top_set <- function(set, class_weights, seed, run) {
  set$fit_weights <- fitting_weights(set, set$weights, class_weights)
  set$seed <- choose_seed(seed)
  set$row_numbers <- given_row_numbers(length(set$y), set$origin)
  set$rows_given <- length(set$y) + length(set$origin$dropped)
  set$fingerprints <- fingerprints(set$table, run)
  values <- list(set$y, set$weights, set$groups, set$table$offset)
  prints <- c(list(set$fingerprints), lapply(values, value_prints, run))
  set$signature <- core_digest(prints, TRUE)
  set$predictors <- set$schema$names
  set$hold_out <- TRUE
  set
}

# Where the `rows` that training used are in the user's data.
given_row_numbers <- function(rows, origin) {
  all <- seq_len(rows + length(origin$dropped))
  if (length(origin$dropped) > 0) setdiff(all, origin$dropped) else all
}

# The set that a member of an ensemble trains on. Its own settings come on top
# of those that it inherits.
member_set <- function(set, learner, seed) {
  settings <- learner$settings
  if (!is.null(settings$task) && settings$task != set$response$task) {
    stop_copse(
      "argument",
      sprintf(
        "Its `task` is %s, but all members share the task %s.",
        quote_text(settings$task), quote_text(set$response$task)
      )
    )
  }
  check_offset_is_honoured(learner, set)
  set$fit_weights <-
    fitting_weights(set, set$fit_weights, settings$class_weights)
  set$seed <- as.integer(settings$seed %||% seed)
  set[c("signature", "started")] <- NULL
  set$hold_out <- FALSE
  set
}

# A learner that is fitted again and again gets a new seed each time.
reseeded <- function(learner, set, i) {
  seed <- learner$settings$seed %||% set$seed
  learner$settings$seed <- core_derive_seed(seed, i)
  learner
}

set_rows <- function(set, i) {
  # Copies of a row must not end up on both sides of a member's own folds.
  set$only_copies <- set$only_copies %||% is.null(set$groups)
  groups <- set$groups[i] %||% if (anyDuplicated(i)) i
  set$origin$dropped <- NULL
  set["groups"] <- list(if (!is.null(groups)) match(groups, unique(groups)))
  set$table <- table_rows(set$table, i)
  for (name in c("y", "row_numbers", "fingerprints")) {
    set[name] <- list(set[[name]][i])
  }
  for (name in c("weights", "fit_weights")) {
    set[name] <- list(normalize_weights(set[[name]][i]))
  }
  set
}

set_columns <- function(set, j) {
  if (!identical(j, seq_along(set$schema$names))) {
    set$table <- table_columns(set$table, j)
    set$schema <- lapply(set$schema, `[`, j)
    set["fingerprints"] <- list(NULL)
  }
  set
}
