# Raw class scores. A model that has them keeps, as `present`, the numbers of
# the classes that had training rows, and scores only those.

present_classes <- function(model) {
  present <- model[["present"]]
  known <- is.numeric(present) && length(present) > 0 &&
    all(present %in% seq_along(model$response$classes))
  if (known != is_classification(model$response)) {
    stop_damaged("its scores name an unknown class")
  }
  present
}

# Two classes need one score only: the log odds of the second.
logit_count <- function(present) {
  if (length(present) > 2) length(present) else 1L
}

# A column for every class, with -Inf for one that had no rows.
class_logits <- function(scores, model) {
  logits <- matrix(-Inf, nrow(scores), output_count(model$response))
  if (length(model$present) == 2) scores <- c(numeric(nrow(scores)), scores)
  logits[, model$present] <- scores
  logits
}

softmax <- function(logits) {
  largest <- logits[cbind(seq_len(nrow(logits)), max.col(logits, "first"))]
  odds <- exp(logits - largest)
  odds / rowSums(odds)
}

# As `predict(type = "link")` returns them.
present_logits <- function(logits, response) {
  if (ncol(logits) == 2) {
    return(logits[, 2] - logits[, 1])
  }
  name_classes(logits, response)
}
