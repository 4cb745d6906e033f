# Scores of any kind of response, and how they are shown to the user.

output_count <- function(response) max(length(output_names(response)), 1L)

# Of two classes, the first adds nothing, as the probabilities sum to 1.
kept_outputs <- function(outputs) if (outputs == 2) 2L else seq_len(outputs)

name_outputs <- function(scores, response) {
  colnames(scores) <- output_names(response)
  scores
}

# The numbers of the scores to explain, named if there are several.
explained_outputs <- function(response) {
  positive_class(response) %||%
    stats::setNames(seq_len(output_count(response)), output_names(response))
}

# Each row's squared error or, for classes, Brier score.
squared_errors <- function(scores, y, response) {
  rowSums(score_errors(scores, y, response)^2)
}

as_votes <- function(scores) {
  votes <- matrix(0, nrow(scores), ncol(scores))
  votes[cbind(seq_len(nrow(scores)), core_top_columns(scores))] <- 1
  votes
}

present_scores <- function(scores, model, type) {
  response <- model$response
  if (type %in% c("response", "class")) {
    decode_response(predicted_y(scores, response), response)
  } else if (ncol(scores) > 1) {
    attributes(scores) <-
      list(dim = dim(scores), dimnames = list(NULL, output_names(response)))
    scores
  } else {
    scores[, 1]
  }
}

# A matrix cannot hold dates, so those come as a data frame.
decode_columns <- function(values, response) {
  if (!is.object(decode_response(0, response))) {
    return(values)
  }
  columns <- lapply(as.data.frame(values), decode_response, response)
  list2DF(columns)
}

# For a table: a column `prob_<class>` for each class, if there are classes.
probability_columns <- function(scores, response) {
  columns <- lapply(seq_along(response$classes), function(k) scores[, k])
  stats::setNames(columns, sprintf("prob_%s", response$classes))
}
