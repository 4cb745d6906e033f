# What the summaries of shards (see shards-summary.R) say of each kind of
# response.

# The `totals` of weight by stratum, and a few values `y` that stand for all.
summary_strata <- function(response, summary) UseMethod("summary_strata")

# For each worker's summary: NA, or how it differs from all, to end a sentence.
unlike_responses <- function(response, summaries) UseMethod("unlike_responses")

#' @export
summary_strata.copse_classification <- function(response, summary) {
  totals <- tally_by_class(summary, response)[, 2]
  list(totals = totals, y = which(totals > 0))
}

#' @export
summary_strata.copse_regression <- function(response, summary) {
  list(totals = summary$moments[["weight"]], y = summary$moments[["mean"]])
}

# A matrix with each class's rows and weight.
tally_by_class <- function(summary, response) {
  y <- encode_response(summarized_response(summary), response)
  classes <- length(response$classes)
  apply(summary$counts, 2, class_totals, y = y, classes = classes)
}

#' @export
unlike_responses.copse_classification <- function(response, summaries) {
  counts <- vapply(summaries, function(one) {
    tally_by_class(one, response)[, 1]
  }, numeric(length(response$classes)))
  shares <- rowSums(counts) / sum(counts)
  apply(counts, 2, function(own) {
    expected <- shares * sum(own)
    excess <- abs(own - expected) / pmax(0.25 * expected, 4 * sqrt(expected))
    k <- which.max(excess)
    note <- sprintf(
      "has %.3g%% of class %s, against %.3g%% in all.",
      100 * own[k] / sum(own), quote_text(response$classes[k]), 100 * shares[k]
    )
    if (excess[k] > 1) note else NA
  })
}

#' @export
unlike_responses.copse_regression <- function(response, summaries) {
  moments <- vapply(summaries, `[[`, numeric(5), "moments")
  all <- Reduce(merge_moments, asplit(moments, 2))
  spread <- sqrt(all[["squares"]] / all[["weight"]])
  far <- abs(moments["mean", ] - all[["mean"]]) >
    spread * pmax(0.2, 4 / sqrt(moments["rows", ]))
  notes <- sprintf(
    "has a mean of %.3g, against %.3g in all.", moments["mean", ], all[["mean"]]
  )
  ifelse(far, notes, NA)
}
