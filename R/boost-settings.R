# Checks of the settings for boosting's pace and for early stopping.

check_learning_rate <- function(rate, optional = FALSE) {
  if (!(optional && is.null(rate)) &&
        !(is_number(rate) && rate > 0 && rate <= 10)) {
    stop_argument("learning_rate", "a number above 0 and up to 10", rate)
  }
}

stops_early <- function(settings) {
  is.null(settings$rounds) || !is.null(settings$validation) ||
    !is.null(settings$folds)
}

check_validation <- function(validation) {
  is_share <- is_number(validation) && validation > 0 && validation < 1
  if (!is_share && !is_rows(validation)) {
    stop_argument(
      "validation", "a share between 0 and 1, or a data frame", validation
    )
  }
}

check_stopping_rows <- function(settings) {
  validation <- settings$validation
  if (!is.null(validation)) check_validation(validation)
  if (!is.null(settings$folds)) check_folds(settings$folds)
  if (!is.null(validation) && !is.null(settings$folds)) {
    stop_copse("argument", "Give `validation` or `folds`, not both.")
  }
}

check_stopping_settings <- function(settings) {
  check_stopping_rows(settings)
  check_choice(settings$effort, "effort", names(efforts))
  if (settings$effort != "normal" && !chooses_shapes(settings)) {
    stop_copse(
      "argument",
      "`effort` is for the built-in trees, with `rounds` left unset.",
      "With `rounds` or a `learner`, it fits just the model that you describe."
    )
  }
  check_count(settings$patience, "patience", infinite = TRUE, optional = TRUE)
  if (!is.null(settings$patience) && !stops_early(settings)) {
    stop_copse(
      "argument", "`patience` needs held-out rows to stop on.",
      "Give `validation` or `folds`, or leave `rounds` unset."
    )
  }
}
