# What ensembles of any learners share. They have the class `copse_ensemble`, a
# list of models as `members`, their `member_weights` or NULL, and for each its
# `member_columns` in the ensemble's table, or NULL if all use all.

new_ensemble <- function(learner, set, members, class, ...) {
  parts <- list(members = members, ...)
  new_model(learner, set, parts, c(class, "copse_ensemble"))
}

votes_hard <- function(model) {
  settings <- model$learner$settings
  is.list(settings) && identical(settings[["vote"]], "hard") &&
    is_classification(model$response)
}

check_vote <- function(vote) check_choice(vote, "vote", c("soft", "hard"))

#' @export
member_count.copse_ensemble <- function(model) {
  count <- length(model[["members"]])
  weights <- model[["member_weights"]]
  sound <- is.list(model[["members"]]) && count > 0 &&
    length(model[["member_columns"]]) %in% c(0, count) &&
    (is.null(weights) ||
       (is.double(weights) && length(weights) == count && !anyNA(weights)))
  if (!sound) stop_damaged("its members do not match their weights and columns")
  count
}

#' @export
member.copse_ensemble <- function(model, i) checked_part(model$members[[i]])

# A model that is held by another.
checked_part <- function(part) {
  if (!inherits(part, "copse_model")) stop_damaged("a member is no model")
  check_can_predict(part)
  part
}

member_columns <- function(model, i) {
  count <- length(model$schema$names)
  columns <- unlist(model[["member_columns"]][i]) %||% seq_len(count)
  if (!is.integer(columns) || !all(columns %in% seq_len(count))) {
    stop_damaged("a member names an unknown column")
  }
  columns
}

# What the i-th of the `members` predicts, in its own terms.
part_scores <- function(model, i, table, run) {
  part <- checked_part(model$members[[i]])
  if (!is.null(model[["member_columns"]])) {
    table <- table_columns(table, member_columns(model, i))
  }
  if (!identical(table$names, part$schema$names)) {
    stop_damaged("a member does not fit the ensemble")
  }
  if (is.null(part$response$offset)) table$offset <- NULL
  blaming(
    member_label(names(model$members), i), predict_scores(part, table, run)
  )
}

#' @export
member_scores.copse_ensemble <- function(model, i, table, run) {
  scores <- part_scores(model, i, table, run)
  outputs <- function(one) one$response$classes %||% ""
  places <- match(outputs(model), outputs(model$members[[i]]))
  if (anyNA(places)) stop_damaged("a member does not fit the ensemble")
  scores[, places, drop = FALSE]
}

# The weighted mean of the first `count` members, NA where there is none. Member
# i scores only `rows_for(i)`, if that is given. Returns the `scores` and, as
# `seen`, a list of `watch(scores so far, i)`.
average_members <- function(model, table, run, count = NULL, rows_for = NULL,
                            watch = NULL) {
  count <- count %||% member_count(model)
  weights <- model[["member_weights"]] %||% rep(1, count)
  sums <- matrix(0, table$rows, output_count(model$response))
  totals <- numeric(table$rows)
  means <- function() sums / replace(totals, totals == 0, NA)
  seen <- vector("list", count)
  for (i in seq_len(count)) {
    if (weights[i] > 0) {
      rows <- if (is.null(rows_for)) seq_len(table$rows) else rows_for(i)
      part <- if (is.null(rows_for)) table else table_rows(table, rows)
      scores <- member_scores(model, i, part, run)
      if (votes_hard(model)) scores <- as_votes(scores)
      sums[rows, ] <- sums[rows, ] + weights[i] * scores
      totals[rows] <- totals[rows] + weights[i]
    }
    if (!is.null(watch)) seen[i] <- list(watch(means(), i))
  }
  list(scores = means(), seen = seen)
}

# The `scores` of a set, and the `curve` of its loss member by member.
trace_members <- function(model, set, training_rows, run) {
  rows_for <- if (!is.null(training_rows)) out_of_bag_rows(model, training_rows)
  traced <- average_members(
    model, set$table, run,
    rows_for = rows_for,
    watch = function(scores, i) mean_loss(scores, set, model$response)
  )
  list(scores = traced$scores, curve = unlist(traced$seen))
}

# A function that says which of `training_rows` member i did not draw.
out_of_bag_rows <- function(model, training_rows) {
  plan <- plan_of(model)
  function(i) which(!training_rows %in% draw_bag(plan, i)$rows)
}

#' @export
predict_scores.copse_ensemble <- function(model, table, run, members = NULL) {
  average_members(model, table, run, members)$scores
}

#' @export
predict_stages.copse_ensemble <- function(model, table, run, counts) {
  watch <- function(scores, i) if (i %in% counts) scores
  average_members(model, table, run, max(counts), watch = watch)$seen[counts]
}

#' @export
held_out_scorer.copse_ensemble <- function(model, training_rows, run) {
  rows_for <- out_of_bag_rows(model, training_rows)
  function(table) average_members(model, table, run, rows_for = rows_for)$scores
}

#' @export
loss_by_member.copse_ensemble <- function(model, set, run) {
  trace_members(model, set, set$training_rows, run)$curve
}

#' @export
impurity_shares.copse_ensemble <- function(model, run) {
  if (!has_impurity(model)) {
    return(NULL)
  }
  shares <- numeric(length(model$schema$names))
  for (i in seq_along(model$members)) {
    columns <- member_columns(model, i)
    own <- impurity_shares(checked_part(model$members[[i]]), run)
    own <- c(rowsum(own, columns))
    used <- sort(unique(columns))
    shares[used] <- shares[used] + own * (model[["member_weights"]][i] %||% 1)
  }
  if (sum(shares) > 0) shares / sum(shares) else shares
}
