# Predictors that add up the parts of a boosted model, which are either its
# `trees` or its `members`. They have:
#
#   start       the raw scores before the first round, one for each output
#   has_start   TRUE if those are a prediction in their own right
#   round_ends  the number of the last part of each round
#   weights     a factor for each part, or NULL
#   features    what the trees read in place of the table (see features.R)
#   reading     what a part adds (see predictor-means.R)

boosted_sum <- function(model, start, round_ends, reading, link, ...) {
  trees <- model[["trees"]]
  weights <- model[["member_weights"]]
  features <- model[["features"]]
  members <- if (is.null(trees)) {
    lapply(seq_along(model$members), summand, model, length(start))
  }
  parts <- if (is.null(trees)) length(members) else tree_count(trees)
  check_parts(
    start = is.double(start) && are_finite(start),
    round_ends = is.integer(round_ends) &&
      !is.unsorted(c(0L, round_ends), strictly = TRUE) &&
      round_ends[length(round_ends)] == parts,
    features = are_features(features, model$schema),
    member_weights =
      if (is.null(weights)) !is.null(trees) else are_finite(weights, parts)
  )
  new_predictor(
    c(if (is.null(trees)) "member_sum" else "tree_sum", "sum"), model,
    count = length(round_ends), outputs = length(start), link = link,
    start = start, round_ends = round_ends, weights = weights,
    reading = reading, trees = trees, members = members, features = features,
    ...
  )
}

# Member i `adds_to` its one output in `member_outputs`, or else to all.
summand <- function(i, model, outputs) {
  part <- part_predictor(model, i)
  part$adds_to <- model[["member_outputs"]][i] %||% seq_len(outputs)
  check_parts(member_outputs = are_indices(part$adds_to, outputs) &&
                length(part$adds_to) == output_count(part$inner$response))
  part
}

#' @export
raw_stages.copse_sum <- function(predictor, table, run, counts, use) {
  ends <- c(0, predictor$round_ends)[c(0, counts) + 1]
  raw <- starting_scores(predictor$start, table)
  table <- feature_table(predictor$features, table)
  lapply(seq_along(counts), function(i) {
    raw <<- add_parts(predictor, table, run, raw, ends[i] + 1, ends[i + 1])
    use(raw)
  })
}

starting_scores <- function(start, table) {
  scores <- rep(start, each = table$rows)
  dim(scores) <- c(table$rows, length(start))
  if (is.null(table[["offset"]])) scores else scores + table$offset
}

add_parts <- function(predictor, table, run, raw, first, last) {
  if (last < first) {
    return(raw)
  }
  if (!is.null(predictor$trees)) {
    return(call_core(core_add_trees(
      predictor$trees, first, last, predictor$weights, predictor$reading, table,
      raw, run
    )))
  }
  for (i in first:last) {
    part <- predictor$members[[i]]
    scores <- read_member(predict_scores(part, table, run), predictor$reading)
    raw[, part$adds_to] <- raw[, part$adds_to] + predictor$weights[i] * scores
  }
  raw
}
