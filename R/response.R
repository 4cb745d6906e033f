# A response says what a model predicts. Each kind is a class, `copse_<task>`,
# with the methods below. Every response has its `name`, its `task`, the
# `column`, `term` or `parts` that give it in new data, if any, and perhaps an
# `offset`. Several responses at once have the class `copse_columns`.
#
# Its encoded values, `y`, have an element or a row for each row of data. Models
# predict scores: a matrix with a column for each output, such as a class.

# A mean of members can be judged row by row in all tasks but ranking.
scored_tasks <- c("classification", "regression", "survival")
all_tasks <- c(scored_tasks, "ranking")

# The classes whose `y` is a vector.
single_responses <- c("copse_classification", "copse_regression")

new_response <- function(task, source = list()) {
  class <- c(paste0("copse_", task), "copse_response")
  `class<-`(c(source, list(task = task)), class)
}

# What every kind of response has ----------------------------------------------

# A list of:
#
#   error_metric   the metric that measures its usual loss
#   error_name     the mean squared error of its scores, in words
#   types          the `type`s of prediction that other kinds may lack
#   link           how raw scores become its scores (see predictor-links.R)
#   leaf_link      the same for a mean of trees, if it needs one
#   criteria       the impurity of each criterion for trees, the default first
#   forest         a forest's own defaults, for so many columns and rows
response_traits <- function(response) UseMethod("response_traits")

# Checks the training values, and adds what it takes to encode others like them.
learn_values <- function(response, values) UseMethod("learn_values")

# Whether what learn_values() added is undamaged.
is_learnt <- function(response) UseMethod("is_learnt")

encode_response <- function(y, response) UseMethod("encode_response", response)
decode_response <- function(y, response) UseMethod("decode_response", response)
is_encoded <- function(y, response) UseMethod("is_encoded", response)

# As the core takes it. Classes are numbered among those `present`, if given.
core_response <- function(y, weights, response, present = NULL) {
  UseMethod("core_response", response)
}

# The encoded response that scores predict.
predicted_y <- function(scores, response) UseMethod("predicted_y", response)

# The scores minus those that a perfect model would give.
score_errors <- function(scores, y, response) {
  UseMethod("score_errors", response)
}

# The best scores that ignore the predictors.
constant_scores <- function(y, weights, response) {
  UseMethod("constant_scores", response)
}

# Explains why it cannot give a `type` of prediction that is not in its traits.
stop_wrong_type <- function(response, type) UseMethod("stop_wrong_type")

# In words: what its scores are of, and how good some scored_rows() are.
score_scale <- function(response) UseMethod("score_scale")
describe_quality <- function(response, scored) UseMethod("describe_quality")

# What holds unless a response says otherwise ----------------------------------

# The encoded response of some rows, which are in these `groups`.
encode_rows <- function(y, groups, response) UseMethod("encode_rows", response)

#' @export
encode_rows.copse_response <- function(y, groups, response) {
  encode_response(y, response)
}

# How much each of score_errors() counts in a row's squared error.
error_weights <- function(y, response) UseMethod("error_weights", response)

#' @export
error_weights.copse_response <- function(y, response) 1

# Each row's loss, which its trait `error_name` names.
row_losses <- function(scores, y, response) UseMethod("row_losses", response)

#' @export
row_losses.copse_response <- function(scores, y, response) {
  rowSums(error_weights(y, response) * score_errors(scores, y, response)^2)
}

# What the core compares a mean of trees with, to find that loss.
core_targets <- function(y, weights, response) {
  UseMethod("core_targets", response)
}

#' @export
core_targets.copse_response <- function(y, weights, response) {
  core_response(y, weights, response)
}

# The `y` and the `response` of which a level's mean is taken.
averaged_response <- function(y, response) {
  UseMethod("averaged_response", response)
}

#' @export
averaged_response.copse_response <- function(y, response) {
  list(y = y, response = response)
}

# The columns of scores that do not follow from the others, or merely add
# detail.
main_outputs <- function(response) UseMethod("main_outputs")

#' @export
main_outputs.copse_response <- function(response) {
  seq_len(output_count(response))
}

describe_task <- function(response) UseMethod("describe_task")

#' @export
describe_task.copse_response <- function(response) response$task

describe_response <- function(response) UseMethod("describe_response")

#' @export
describe_response.copse_response <- function(response) {
  paste(c(response$name, response$offset$label), collapse = ", with ")
}

# The names of the columns of scores, or NULL if there is just one.
output_names <- function(response) UseMethod("output_names")

#' @export
output_names.copse_response <- function(response) NULL

# Each row's stratum, numbered from 1. Folds keep the strata in proportion.
strata_of <- function(y, response) UseMethod("strata_of", response)

#' @export
strata_of.copse_response <- function(y, response) rep(1L, NROW(y))

# Each row's band of like responses, numbered from 1.
response_bands <- function(y, response) UseMethod("response_bands", response)

#' @export
response_bands.copse_response <- function(y, response) strata_of(y, response)

# The numbers of the classes that occur in `y`, or NULL without classes. Of two,
# the positive one comes last, so that log odds are for it.
present_classes <- function(y, response) UseMethod("present_classes", response)

#' @export
present_classes.copse_response <- function(y, response) NULL

# The scores, without any chance of an outcome that `y` never shows.
limit_to_seen <- function(scores, y, response) {
  UseMethod("limit_to_seen", response)
}

#' @export
limit_to_seen.copse_response <- function(scores, y, response) scores

# A vector of scores in the response's own units, such as dates.
decode_scores <- function(scores, response) UseMethod("decode_scores", response)

#' @export
decode_scores.copse_response <- function(scores, response) scores

# Choices that depend on the task ----------------------------------------------

# One trait of every kind of response, for checks that come before the data.
trait_by_task <- function(name) {
  lapply(all_tasks, function(task) response_traits(new_response(task))[[name]])
}

names_in_trait <- function(name) {
  unique(unlist(lapply(trait_by_task(name), names)))
}

# A setting with `choices` for this response, of which the first is the default.
choose_by_task <- function(x, name, choices, response) {
  if (!is.null(x) && !x %in% choices) {
    wanted <- enumerate(quote_text(choices), "or", most = 12)
    stop_argument(name, paste(wanted, "for", describe_task(response)), x)
  }
  x %||% choices[1]
}
