# A fitted AdaBoost model. It has its members' `member_weights` and `errors`,
# its `algorithm`, the classes that were `present`, why it `stopped`, and the
# `last_error` that it saw.

#' @export
member_count.copse_adaboost <- function(model) length(model$member_weights)

#' @export
predictor_of.copse_adaboost <- function(model) {
  response <- model$response
  weights <- model$member_weights
  check_parts(
    algorithm = rlang::is_string(model$algorithm, algorithms[[response$task]]),
    present = are_present_classes(model$present, response),
    member_weights = is.double(weights)
  )
  sum <- boosted_sum(
    model, numeric(output_count(response)), seq_along(weights),
    if (model$algorithm == "real") "log_share" else "vote",
    new_link("logit", response, model$present)
  )
  if (model$algorithm != "r2") {
    return(sum)
  }
  new_predictor(
    "member_median", model,
    count = sum$count, weights = weights,
    members = sum$members %||% member_predictors(model)
  )
}

#' @export
validate_model.copse_adaboost <- function(model) {
  NextMethod()
  count <- member_count(model)
  check_parts(
    errors = are_finite(model$errors, count),
    curve = length(model$curve$loss) == count,
    stopped = rlang::is_string(model$stopped, c("rounds", "perfect", "chance")),
    last_error = is_number(model$last_error)
  )
}

#' @export
loss_by_member.copse_adaboost <- function(model, set, run) {
  if (model$algorithm == "r2") {
    return(NextMethod())
  }
  predictor <- predictor_of(model)
  counts <- seq_len(predictor$count)
  unlist(raw_stages(predictor, set$table, run, counts, function(raw) {
    votes <- class_logits(predictor$link, raw)
    scored <- scored_rows(votes, set$y, set$weights, model$response)
    weighted_mean(scored, scored$predicted != scored$y)
  }))
}

#' @export
curve_measure.copse_adaboost <- function(model) {
  if (model$algorithm == "r2") NextMethod() else "share misclassified"
}

#' @export
curve_columns.copse_adaboost <- function(model) {
  list(error = model$errors, alpha = model$member_weights)
}

#' @export
stopped_early.copse_adaboost <- function(model) model$stopped != "rounds"

#' @export
continue_model.copse_adaboost <- function(model, learner, set, run) {
  if (stopped_early(model)) {
    stop_copse("argument", paste("AdaBoost cannot go on:", why_stopped(model)))
  }
  NextMethod()
}

#' @export
describe_structure.copse_adaboost <- function(model) {
  settings <- model$learner$settings
  c(
    Rounds = sprintf(
      "%s of %s, by %s at rate %s", format_count(member_count(model)),
      describe_learner(settings$learner), quote_text(model$algorithm),
      format(settings$learning_rate)
    ),
    Stopped = why_stopped(model), "Too weak" = describe_weak_members(model)
  )
}

# Their errors come to rest at the limit, from either side.
describe_weak_members <- function(model) {
  weak <- sum(model$member_weights < 1e-9)
  if (!model$learner$settings$stop_weak && weak > 0) {
    paste(count_of(weak, "member"), "with no vote, or a negative one")
  }
}

why_stopped <- function(model) {
  switch(model$stopped,
    perfect = "the last member made no error.",
    chance = sprintf(
      "a member's error, %.3f, was too high.", model$last_error
    )
  )
}
