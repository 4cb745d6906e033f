# The response of ranking: how relevant each row is to its query, which is its
# group. It has the relevance's `type`, and is encoded as a matrix of the
# `relevance` and a number for the `query`. Its scores only order a query's
# rows.

# The gain is 2^relevance - 1, so beyond this only the top rows would count.
most_relevance <- 30

#' @export
response_traits.copse_ranking <- function(response) {
  list(
    error_metric = "ndcg", error_name = "1 - NDCG", types = character(),
    link = "none"
  )
}

#' @export
learn_values.copse_ranking <- function(response, values) {
  type <- type_of(values)
  if (!type$kind %in% c("number", "logical", "ordered")) {
    stop_copse(
      "response",
      sprintf(
        "Ranking needs grades of relevance, but %s has %s.",
        quote_name(response$name), kinds[[type$kind]]
      ),
      "Give numbers from 0, or an ordered factor."
    )
  }
  response$type <- type
  if (all(encode_response(values, response) == 0)) {
    stop_copse("response", sprintf(
      "The response %s has no relevant row.", quote_name(response$name)
    ))
  }
  response
}

#' @export
is_learnt.copse_ranking <- function(response) is_type(response$type)

#' @export
encode_response.copse_ranking <- function(y, response) {
  grades <- encode_column(y, response$type, response$name)
  grades <- as.double(grades) - has_levels(response$type)
  bad <- which(is.na(grades) | grades < 0 | grades > most_relevance)
  if (length(bad) > 0) {
    stop_copse(
      "response",
      sprintf(
        "Relevance must be a grade from 0 to %d, but %s has %s.",
        most_relevance, quote_name(response$name), format(y[bad[1]])
      ),
      "A row's gain is `2^grade - 1`. For gains `g`, give `log2(1 + g)`."
    )
  }
  grades
}

# A query's number comes from its label, so that it is the same in any table.
#' @export
encode_rows.copse_ranking <- function(y, groups, response) {
  if (is.null(groups)) {
    stop_copse(
      "argument", "Ranking needs to know the query of each row.",
      "Fit with `groups = query`, and keep that column in the data."
    )
  }
  if (length(groups) > 1 && !anyDuplicated(groups)) {
    stop_copse(
      "argument", "Every query has one row, so there is nothing to rank."
    )
  }
  numbers <- as.double(paste0("0x", group_hashes(groups)))
  cbind(
    relevance = encode_response(y, response),
    query = numbers[encode_groups(groups)]
  )
}

# The truth is the relevance, and a prediction is a score.
#' @export
decode_response.copse_ranking <- function(y, response) {
  if (is.matrix(y)) unname(y[, "relevance"]) else y
}

#' @export
is_encoded.copse_ranking <- function(y, response) {
  are_finite(y) && identical(colnames(y), c("relevance", "query"))
}

#' @export
core_response.copse_ranking <- function(y, weights, response, present = NULL) {
  list(task = response$task, values = y, weights = weights, classes = 0)
}

#' @export
predicted_y.copse_ranking <- function(scores, response) scores[, 1]

# Each row's query's `ndcg`, and the row's `share` in the mean over the queries.
# A query with no relevant row has none.
ndcg_by_row <- function(scores, y, response) {
  ndcg <- core_ndcg(core_response(y, NULL, response), scores[, 1])
  query <- match(y[, "query"], y[, "query"])
  list(
    ndcg = replace(ndcg, is.na(ndcg), 0),
    share = (!is.na(ndcg)) / tabulate(query)[query]
  )
}

mean_ndcg <- function(scored) {
  rows <- ndcg_by_row(scored$scores, scored$y, scored$response)
  stats::weighted.mean(rows$ndcg, rows$share * scored$weights)
}

#' @export
row_losses.copse_ranking <- function(scores, y, response) {
  known <- which(!is.na(scores[, 1]))
  rows <- ndcg_by_row(take_rows(scores, known), take_rows(y, known), response)
  losses <- (1 - rows$ndcg) * rows$share / mean(rows$share)
  replace(rep(NA_real_, nrow(y)), known, losses)
}

#' @export
constant_scores.copse_ranking <- function(y, weights, response) 0

#' @export
averaged_response.copse_ranking <- function(y, response) {
  list(y = y[, "relevance"], response = number_response(response$name))
}

#' @export
stop_wrong_type.copse_ranking <- function(response, type) {
  stop_copse(
    "argument", sprintf("A ranking has no %s.", describe_type(type)),
    "Its scores only order the rows of a query."
  )
}

#' @export
score_scale.copse_ranking <- function(response) "the ranking score"

#' @export
describe_quality.copse_ranking <- function(response, scored) {
  sprintf(
    "NDCG %.3f (baseline %.3f: in random order)",
    mean_ndcg(scored), mean_ndcg(baseline_rows(scored))
  )
}
