# A training set is all that a learner sees of the data.

new_training_set <- function(
  # The encoded predictors and response, and how to encode others.
  table, y, schema, response,
  # NULL, or each row's case weight, with mean 1, and its group's number.
  weights = NULL, groups = NULL,
  # The weights to learn with: the case weights times any class weights.
  fit_weights = weights,
  # Notes on the rows and columns that were left out.
  origin = list(),
  # Whether the formula asked for no intercept.
  no_intercept = FALSE,
  # For all of the learner's randomness.
  seed = NULL,
  # Whether held-out predictions are wanted, which those of members are not.
  hold_out = FALSE,
  # If the rows stay on workers: what is known of them (see shards-set.R).
  shards = NULL
) {
  structure(mget(names(formals())), class = "copse_training_set")
}

# A set as the user gave it, rather than one made for a member. It gains:
#
#   row_numbers    each row's number among the user's `rows_given`
#   fingerprints   of the rows, until columns are left out
#   signature      a hash of all that was given, in order
#   predictors     the names of all columns, and of those that terms read,
#                  before any are left out
#   fold_labels    the values of each column that some `folds` name
#   started        the clock() at the user's call
#
# Later it may gain the `folds` that all its boosters stop on, the `scores` that
# a booster starts from, those `fitted` without its large factors, whether a
# forest that goes on `thins` its rows, whether its own `members_hold_out` rows,
# and `training_rows` (see evaluation_set()).
as_user_set <- function(set, class_weights, seed, run, started = clock()) {
  set$fit_weights <- fitting_weights(set, set$weights, class_weights)
  set$seed <- choose_seed(seed)
  set$row_numbers <- given_row_numbers(set$table$rows, set$origin)
  set$rows_given <- set$table$rows + length(set$origin$dropped)
  set$fingerprints <- fingerprints(set$table, run)
  set$predictors <- union(set$schema$names, input_names(set))
  set$started <- started
  set$hold_out <- TRUE
  with_signature(set, run)
}

with_signature <- function(set, run) {
  values <- list(set$y, set$weights, set$groups, set$table$offset)
  hashes <- c(list(set$fingerprints), lapply(values, value_hashes, run))
  set$signature <- core_digest(hashes, TRUE)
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
  check_can_learn(learner, set$response)
  set$response <- with_positive(set$response, declared_positive(learner))
  set$fit_weights <-
    fitting_weights(set, set$fit_weights, settings$class_weights)
  set$seed <- as.integer(settings$seed %||% seed)
  set$hold_out <- isTRUE(set$members_hold_out)
  set[c(if (!set$hold_out) "signature", "started", "members_hold_out")] <- NULL
  set
}

# A learner that is fitted again and again gets a new seed each time.
reseeded <- function(learner, set, i) {
  seed <- learner$settings$seed %||% set$seed
  learner$settings$seed <- core_derive_seed(seed, i)
  learner
}

# The training set of a member that is to fit `weights`.
reweighted_set <- function(set, weights) {
  set["fit_weights"] <- list(normalize_weights(weights))
  set
}

# Some rows of a vector, a matrix or a data frame, which may be NULL.
take_rows <- function(x, i) {
  if (length(dim(x)) == 2) x[i, , drop = FALSE] else x[i]
}

# Some rows of a set's table, and of its other parts that have rows.
slice_set <- function(set, i) {
  set$table <- table_rows(set$table, i)
  by_row <- names(set) %in% c(
    "y", "weights", "fit_weights", "groups", "row_numbers", "fingerprints",
    "scores", "fitted"
  )
  set[by_row] <- lapply(set[by_row], take_rows, i)
  set
}

# Those rows as a training set of their own.
set_rows <- function(set, i) {
  # Copies of a row become a group, so that a member's own folds keep them
  # together. `only_copies` tells such groups from the user's.
  set$only_copies <- set$only_copies %||% is.null(set$groups)
  set <- slice_set(set, i)
  groups <- set$groups %||% if (anyDuplicated(i)) i
  set["groups"] <- list(if (!is.null(groups)) match(groups, unique(groups)))
  set$origin$dropped <- NULL
  weights <- c("weights", "fit_weights")
  set[weights] <- lapply(list(set$weights, set$fit_weights), normalize_weights)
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

# How many groups there are or, without groups, rows.
unit_count <- function(set) {
  if (is.null(set$groups)) set$table$rows else max(set$groups)
}

# Some `rows` as a set whose response is its column j, or NULL if that does not
# vary or is the only one. Labels, ordered or not, are classes.
column_as_response <- function(set, j, rows) {
  values <- table_column(set$table, j, rows)
  if (column_count(set) < 2 || all(values == values[1])) {
    return(NULL)
  }
  name <- set$schema$names[j]
  type <- column_type(set$schema, j)
  own <- set_rows(
    without_offset(set_columns(set, seq_len(column_count(set))[-j])), rows
  )
  own["fit_weights"] <- list(own$weights)
  if (has_levels(type)) {
    own$response <- new_response("classification", list(name = name))
    own$response[c("classes", "values")] <- list(type$levels)
    own$y <- as.integer(values)
  } else {
    own$response <- number_response(name)
    own$y <- as.double(values)
  }
  own
}
