# What boosted models share. They have the class `copse_boosted`, and their raw
# scores are a sum over parts, which are either `trees` or other `members`:
#
#   start           the raw scores before the first round, one for each output
#   round_ends      the number of the last part of each round
#   member_weights  a factor for each part, or NULL
#   reading         what a part adds: "as_is", its "vote", or its "log_share"
#   member_outputs  the one output that each member adds to, or NULL for all

# The scores (see output_count()) that raw scores stand for.
from_raw <- function(model, raw) UseMethod("from_raw")

# A list of `use(raw scores)` after each of the ascending `counts` of rounds.
raw_stages <- function(model, table, run, counts = NULL, use = identity) {
  ends <- c(0, model$round_ends[counts %||% member_count(model)])
  raw <- starting_scores(model$start, table)
  lapply(seq_along(ends[-1]), function(i) {
    raw <<- add_parts(model, table, run, raw, ends[i] + 1, ends[i + 1])
    use(raw)
  })
}

starting_scores <- function(start, table) {
  scores <- rep(start, each = table$rows) + (table[["offset"]] %||% 0)
  matrix(scores, table$rows, length(start))
}

add_parts <- function(model, table, run, raw, first, last) {
  if (first > last) {
    return(raw)
  }
  weights <- model[["member_weights"]]
  if (inherits(model, "copse_trees")) {
    return(call_core(core_add_trees(
      model$trees, first, last, weights, model$reading, table, raw, run
    )))
  }
  for (i in first:last) {
    outputs <- model[["member_outputs"]][i] %||% seq_len(ncol(raw))
    scores <- part_scores(model, i, table, run)
    sound <- is_number(weights[i]) && are_finite(outputs, ncol(scores)) &&
      all(outputs %in% seq_len(ncol(raw)))
    if (!sound) stop_damaged("a member does not fit the ensemble")
    raw[, outputs] <- raw[, outputs] + weights[i] * switch(model$reading,
      vote = as_votes(scores),
      log_share = log(pmax(scores / 1e-15, 1)),
      scores
    )
  }
  raw
}

#' @export
member_count.copse_boosted <- function(model) {
  ends <- model[["round_ends"]]
  sound <- has_fields(
    model,
    start = "double", round_ends = "integer", reading = "character"
  ) && length(model$reading) == 1 && isFALSE(is.unsorted(c(0L, ends), , TRUE))
  # The method of its kind of parts counts those.
  if (!sound || !identical(ends[length(ends)], NextMethod())) {
    stop_damaged("its rounds do not match its parts")
  }
  length(ends)
}

#' @export
predict_scores.copse_boosted <- function(model, table, run, members = NULL) {
  predict_stages(model, table, run, members %||% member_count(model))[[1]]
}

#' @export
predict_stages.copse_boosted <- function(model, table, run, counts) {
  raw_stages(model, table, run, counts, function(raw) from_raw(model, raw))
}

stopped_early <- function(model) {
  !is.null(model[["stopping"]]) || any(model[["stopped"]] != "rounds")
}

# The training set of a member that is to fit `weights`.
reweighted_set <- function(set, weights) {
  set["fit_weights"] <- list(normalize_weights(weights))
  set
}

# Trains the `i`-th member, which belongs to `round`.
train_round <- function(learner, set, i, round, run) {
  learner <- reseeded(learner, set, i)
  blaming(
    sprintf("The member of round %d", round),
    train_model(learner, member_set(set, learner, NULL), run["threads"])
  )
}

check_learning_rate <- function(rate, optional = FALSE) {
  if (!(optional && is.null(rate)) &&
        !(is_number(rate) && rate > 0 && rate <= 10)) {
    stop_argument("learning_rate", "a number above 0 and up to 10", rate)
  }
}
