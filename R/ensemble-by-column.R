# One model for each of several responses, for a learner that takes only one.

goes_by_column <- function(learner, response) {
  has_columns(response) && !abilities(learner)$columns
}

# The learner, with the methods below in front of its own if it needs them.
suited_to <- function(learner, response) {
  if (goes_by_column(learner, response)) {
    class(learner) <- union("copse_by_column_learner", class(learner))
  }
  learner
}

#' @export
training_job.copse_by_column_learner <- function(learner, set, run) NULL

#' @export
train.copse_by_column_learner <- function(learner, set, run) {
  class(learner) <- class(learner)[-1]
  if (length(objective_of(learner)$quantiles) > 1) {
    stop_copse(
      "argument", "Several `quantiles` are for one response at a time."
    )
  }
  response <- set$response
  names <- output_names(response)
  members <- lapply(seq_along(names), function(k) {
    own <- set
    own$y <- column_y(set$y, k, response)
    own$response <- response$each[[k]]
    own$signature <- NULL
    part <- run_part(run, (k - 1) / length(names), k / length(names))
    with_error_context(
      paste("The model of", quote_name(names[k])),
      train_model(learner, own, part)
    )
  })
  held_out <- lapply(members, `[[`, "held_out")
  members <- lapply(members, `[<-`, "held_out", list(NULL))
  model <- new_ensemble(
    learner, set, stats::setNames(members, names), "copse_by_column"
  )
  # Its size is not that of its members, so it cannot take more of them.
  model["signature"] <- list(NULL)
  if (any(lengths(held_out) == 0)) {
    return(model)
  }
  scores <- join_columns(lapply(held_out, `[[`, "scores"))
  scores[is.na(rowSums(scores)), ] <- NA
  with_held_out(model, set, held_out[[1]]$kind, scores, run)
}

# Of a label's two probabilities, the last is that of 1.
join_columns <- function(scores) {
  do.call(cbind, lapply(unname(scores), function(one) one[, ncol(one)]))
}

#' @export
predictor_of.copse_by_column <- function(model) {
  check_parts(
    members = identical(names(model$members), output_names(model$response))
  )
  parts <- lapply(seq_along(model$members), part_predictor, model = model)
  responses <- lapply(parts, function(part) part$inner$response)
  check_parts(members = identical(responses, unname(model$response$each)))
  new_predictor("joined", model, parts = parts)
}

# What each member gives for `type = "link"`.
joined_links <- function(predictor, table, run) {
  links <-
    lapply(predictor$parts, \(part) cbind(predict_link(part, table, run)))
  name_outputs(join_columns(links), predictor$response)
}

#' @export
raw_stages.copse_joined <- function(predictor, table, run, counts, use) {
  list(use(join_columns(lapply(predictor$parts, predict_scores, table, run))))
}

#' @export
member_predictor.copse_by_column <- function(model, i) {
  stop_copse(
    "argument", "Each member of this model predicts one of the responses.",
    "Use `predict(model, newdata)`, or take them apart with `members()`."
  )
}

#' @export
describe_structure.copse_by_column <- function(model) {
  c(Members = paste(
    "one for each response, of", describe_learner(model$learner)
  ))
}

#' @export
overview_table.copse_by_column <- function(model) NULL

#' @export
coef.copse_by_column <- function(object, ...) {
  do.call(cbind, lapply(read_model(object)$members, coef, ...))
}
