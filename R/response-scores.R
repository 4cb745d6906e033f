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
  outputs <- positive_class(response) %||% main_outputs(response)
  if (length(outputs) > 1) names(outputs) <- output_names(response)
  outputs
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
  } else if (type == "risk") {
    response$horizon - scores[, 1]
  } else if (ncol(scores) > 1 && !is_survival(response)) {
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

# For a table: a column `prob_<class>` for each class, or each 0/1 response.
probability_columns <- function(scores, response) {
  names <- if (response$task == "classification") output_names(response)
  columns <- lapply(seq_along(names), function(k) scores[, k])
  stats::setNames(columns, sprintf("prob_%s", names))
}
