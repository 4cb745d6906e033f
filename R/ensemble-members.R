# Models of the class `copse_ensemble` have a list of models as `members`, their
# `member_weights` or NULL, and for each its `member_columns` in the ensemble's
# table, or NULL if all use all.

new_ensemble <- function(learner, set, members, class, ...) {
  parts <- list(members = members, ...)
  new_model(learner, set, parts, c(class, "copse_ensemble"))
}

check_vote <- function(vote) check_choice(vote, "vote", c("soft", "hard"))

# What each member adds to a mean.
vote_reading <- function(model) {
  check_parts(learner = is.list(settings <- model$learner$settings))
  hard <- identical(settings[["vote"]], "hard")
  if (hard && is_classification(model$response)) "vote" else "as_is"
}

describe_vote <- function(model) {
  if (vote_reading(model) == "vote") ", by majority vote" else ", averaged"
}

#' @export
member_count.copse_ensemble <- function(model) length(model[["members"]])

#' @export
member.copse_ensemble <- function(model, i) read_nested(model$members[[i]])

member_columns <- function(model, i) {
  listed <- model[["member_columns"]]
  if (is.null(listed)) seq_len(column_count(model)) else unlist(listed[i])
}

# The predictor of the i-th of the `members`, with its own response.
part_predictor <- function(model, i) {
  model <- unclass(model)
  label <- member_label(names(model$members), i)
  nested_predictor(model, model$members[[i]], member_columns(model, i), label)
}

# Members that were fitted apart may have their classes in another order.
#' @export
member_predictor.copse_ensemble <- function(model, i) {
  predictor <- part_predictor(model, i)
  ours <- output_names(predictor$response)
  theirs <- output_names(predictor$inner$response)
  if (!identical(ours, theirs)) {
    check_parts(members = setequal(ours, theirs))
    predictor$class_order <- match(ours, theirs)
  }
  predictor
}

member_predictors <- function(model) {
  lapply(seq_len(member_count(model)), function(i) member_predictor(model, i))
}

#' @export
predictor_of.copse_ensemble <- function(model) {
  members <- member_predictors(model)
  weights <- model[["member_weights"]]
  # Only bags, and the members below a `final` model, have no weights.
  unweighted <- !is.null(model[["plan"]] %||% model[["final"]])
  check_parts(
    members = length(members) > 0,
    member_weights = if (unweighted) is.null(weights) else all(
      are_finite(weights, length(members)), weights >= 0, any(weights > 0)
    )
  )
  member_mean(model, members, weights, vote_reading(model))
}

#' @export
impurity_shares.copse_ensemble <- function(model, run) {
  columns <- lapply(seq_along(model$members), member_columns, model = model)
  pooled_shares(model, model$members, columns, model[["member_weights"]], run)
}

# The weighted mean of the shares of some `members`, which read those `columns`
# of the model. NULL if one has none.
pooled_shares <- function(model, members, columns, weights, run) {
  shares <- numeric(column_count(model))
  for (i in seq_along(members)) {
    own <- impurity_shares(read_nested(members[[i]]), run)
    if (is.null(own)) {
      return(NULL)
    }
    used <- sort(unique(columns[[i]]))
    shares[used] <- shares[used] +
      c(rowsum(own, columns[[i]])) * abs(weights[i] %||% 1)
  }
  if (sum(shares) > 0) shares / sum(shares) else shares
}

#' @export
overview_table.copse_ensemble <- function(model) {
  if (!is.null(names(model$members))) member_table(model)
}

#' @export
tidy_columns.copse_ensemble <- function(model) {
  overview_table.copse_ensemble(model) %||% NextMethod()
}
