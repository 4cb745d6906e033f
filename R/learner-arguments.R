# The user's learners, or fitted models, as a list with distinct names.
as_named_learners <- function(learners, fitted = FALSE) {
  if (is_learner(learners) || is.function(learners)) learners <- list(learners)
  if (!rlang::is_bare_list(learners) || length(learners) == 0) {
    stop_argument(
      "learners", "a named list of learners", learners,
      "For example: `list(forest = random_forest(), linear = linear_model())`."
    )
  }
  given <- rlang::names2(learners)
  defaults <- vapply(learners, function(one) {
    if (fitted && is_model(one)) one <- read_model(one, whole = FALSE)$learner
    check_is_learner(one, "Each of `learners`")
    one[["label"]] %||% one$name
  }, "")
  for (name in given[nzchar(given) & duplicated(given)]) {
    stop_copse(
      "argument",
      sprintf("`learners` has more than one called %s.", quote_name(name))
    )
  }
  named <- nzchar(given)
  given[!named] <- distinct_from(defaults[!named], given[named])
  stats::setNames(learners, given)
}

check_is_learner <- function(x, what) {
  if (is_learner(x)) {
    return(invisible())
  }
  stop_copse(
    "argument",
    sprintf("%s must be a learner, not %s.", what, describe_value(x)),
    if (is_model(x)) {
      "Call the model function without data, as in `cart(max_depth = 3)`."
    } else if (is.function(x)) {
      "Call ours, as in `cart()`, and wrap others, as in `learner(lm)`."
    }
  )
}

# The first argument is the formula, which surprises those who list members
# first.
check_members_are_named <- function(formula) {
  if (rlang::is_bare_list(formula) || is_learner(formula)) {
    stop_argument(
      "formula", "a formula like `y ~ .`", formula,
      "Give the members by name, as `learners = list(...)`."
    )
  }
}
