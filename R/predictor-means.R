# Predictors that average their members, or stack them. The `reading` of a
# member is what it adds: its scores "as_is", its "vote", or its "log_share".

tree_mean <- function(model, trees, reading = "as_is") {
  response <- model$response
  link <- response_traits(response)$leaf_link %||% "none"
  new_predictor(
    "tree_mean", model,
    count = tree_count(trees), trees = trees, reading = reading, mask = NULL,
    link = list(name = link, response = response)
  )
}

#' @export
raw_stages.copse_tree_mean <- function(predictor, table, run, counts, use) {
  predictor$output_of_knot <- outputs_of_knots(predictor$response)
  lapply(call_core(core_average_trees(predictor, counts, table, run)), use)
}

#' @export
out_of_bag.copse_tree_mean <- function(predictor, plan, training_rows, run) {
  predictor$mask <- call_core(core_out_of_bag(plan, training_rows, run))
  predictor
}

#' @export
trace_loss.copse_tree_mean <- function(predictor, set, run) {
  predictor$output_of_knot <- outputs_of_knots(predictor$response)
  targets <- core_targets(set$y, set$weights, predictor$response)
  traced <- call_core(
    core_trace_trees(predictor, predictor$count, set$table, targets, run)
  )
  traced$scores <- as_scores(traced$scores, predictor)
  traced
}

# A model within another, which reads some `columns` of that one's table. It
# counts as one member, and its errors are put down to `label`.
nested_predictor <- function(model, part, columns, label) {
  model <- unclass(model)
  own <- if (is_model(part)) unclass(part)
  # What a member shares with its ensemble has been checked already.
  shared <- c("format", "response", "schema")
  alike <- is.list(own) && identical(own[shared], model[shared])
  if (!alike || !identical(columns, seq_len(column_count(model)))) {
    part <- read_nested(part)
    check_parts(members = are_indices(columns, column_count(model)) &&
                  identical(model$schema$names[columns], part$schema$names))
  }
  inner <- predictor_of(part)
  new_predictor(
    "nested", model,
    inner = inner, columns = columns, label = label,
    outputs = inner$outputs, link = inner$link, calibration = inner$calibration
  )
}

#' @export
raw_stages.copse_nested <- function(predictor, table, run, counts, use) {
  inner <- predictor$inner
  table <- table_columns(table, predictor$columns)
  if (is.null(inner$response$offset)) table$offset <- NULL
  list(use(with_error_context(predictor$label, raw_scores(inner, table, run))))
}

read_member <- function(scores, reading) {
  switch(reading,
    as_is = scores,
    vote = as_votes(scores),
    log_share = log(pmax(scores / 1e-15, 1))
  )
}

# The weighted mean of the `members`' predictors, and NA where none counts. If
# there is a `rows_for`, member i scores only the rows `rows_for(i)`.
member_mean <- function(model, members, weights, reading = "as_is") {
  new_predictor(
    "member_mean", model,
    count = length(members), members = members, reading = reading,
    weights = weights %||% rep(1, length(members)), rows_for = NULL
  )
}

#' @export
raw_stages.copse_member_mean <- function(predictor, table, run, counts, use) {
  sums <- matrix(0, table$rows, predictor$outputs)
  totals <- numeric(table$rows)
  rows_for <- predictor$rows_for
  Map(c(0, counts[-length(counts)]) + 1, counts, f = function(first, last) {
    for (i in Filter(function(i) predictor$weights[i] > 0, first:last)) {
      rows <- if (is.null(rows_for)) seq_len(table$rows) else rows_for(i)
      part <- if (is.null(rows_for)) table else table_rows(table, rows)
      scores <- predict_scores(predictor$members[[i]], part, run)
      weight <- predictor$weights[i]
      sums[rows, ] <<- sums[rows, ] +
        weight * read_member(scores, predictor$reading)
      totals[rows] <<- totals[rows] + weight
    }
    use(sums / replace(totals, totals == 0, NA))
  })
}

#' @export
out_of_bag.copse_member_mean <- function(predictor, plan, training_rows, run) {
  predictor$rows_for <- function(i) {
    which(!training_rows %in% draw_bag(plan, i)$rows)
  }
  predictor
}

# The weighted median of the `members`' predictors, by their `weights`.
#' @export
raw_stages.copse_member_median <- function(predictor, table, run, counts, use) {
  members <- predictor$members[seq_len(max(counts))]
  own <- vapply(members, predict_scores, numeric(table$rows), table, run)
  medians <- call_core(core_weighted_medians(
    matrix(own, table$rows, length(members)), predictor$weights,
    as.integer(counts), run
  ))
  lapply(seq_along(counts), function(i) use(medians[, i, drop = FALSE]))
}

# A stack is the weighted `mean` of its members, or has a `final` predictor of
# their scores. Either needs all members, so earlier stages weigh them alike.
#' @export
raw_stages.copse_stack <- function(predictor, table, run, counts, use) {
  final <- predictor$final
  lapply(counts, function(count) {
    mean <- predictor$mean
    if (count < predictor$count) mean$weights[] <- 1
    if (count < predictor$count || is.null(final)) {
      return(use(raw_scores(mean, table, run, count)))
    }
    scores <- lapply(mean$members, predict_scores, table, run)
    passthrough <-
      column_count(final) > length(final_columns(scores, predictor$response))
    use(apply_final(list(final = final), scores, if (passthrough) table, run))
  })
}
