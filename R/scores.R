# Models predict scores: a matrix with a column of probabilities for each
# class, or one column of numbers.

output_count <- function(response) max(length(response$classes), 1L)

# Of two classes, the first adds nothing.
kept_outputs <- function(outputs) if (outputs == 2) 2L else seq_len(outputs)

score_rows <- function(scores, rows) {
  lapply(scores, function(one) one[rows, , drop = FALSE])
}

# The encoded response that scores predict.
best_guess <- function(scores, response) {
  threshold <- response$threshold
  if (!is.null(threshold)) {
    positive <- threshold$positive
    reached <- scores[, positive] >= threshold$cut
    return(c(3L - positive, positive)[reached + 1])
  }
  if (is_classification(response)) max.col(scores, "first") else scores[, 1]
}

# The scores that ignore the predictors: the class shares, or the mean.
constant_scores <- function(y, weights, response) {
  weights <- weights %||% rep(1, length(y))
  if (is_classification(response)) {
    class_totals(y, weights, length(response$classes)) / sum(weights)
  } else {
    sum(weights * y) / sum(weights)
  }
}

as_votes <- function(scores) {
  votes <- matrix(0, nrow(scores), ncol(scores))
  votes[cbind(seq_len(nrow(scores)), max.col(scores, "first"))] <- 1
  votes
}

present_scores <- function(scores, model, type) {
  response <- model$response
  if (type %in% c("response", "class")) {
    decode_response(best_guess(scores, response), response)
  } else if (is_classification(response)) {
    name_classes(scores, response)
  } else {
    scores[, 1]
  }
}

# A matrix cannot hold dates, so those come as a data frame.
present_columns <- function(values, response) {
  if (!is.object(decode_response(0, response))) {
    return(values)
  }
  columns <- lapply(as.data.frame(values), decode_response, response)
  list2DF(columns)
}

name_classes <- function(scores, response) {
  colnames(scores) <- response$classes
  scores
}

# For a table: a column `prob_<class>` for each class, if there are classes.
probability_columns <- function(scores, response) {
  columns <- lapply(seq_along(response$classes), function(k) scores[, k])
  stats::setNames(columns, sprintf("prob_%s", response$classes))
}
