# Named facts about how the model is built.
describe_structure <- function(model) UseMethod("describe_structure")

#' @export
describe_structure.copse_trees <- function(model) {
  mtry <- format_count(model$tree_settings$mtry)
  describe_trees(model, paste("; mtry =", mtry))
}

describe_trees <- function(model, note = "") {
  count <- tree_count(model)
  leaves <- count_of(round(mean(leaf_counts(model))), "leaf", "leaves")
  if (count == 1) {
    return(c(Tree = leaves))
  }
  c(Trees = paste0(format_count(count), ", with ", leaves, " on average", note))
}

#' @export
describe_structure.copse_model <- function(model) NULL

#' @export
describe_structure.copse_bagging <- function(model) {
  plan <- plan_of(model)
  drawn <- function(sampler, unit) {
    paste0(
      count_of(sum(sampler$sizes), unit),
      if (sampler$replace) " drawn with replacement"
    )
  }
  c(
    Members = sprintf(
      "%s of %s%s", count_of(plan$count, "bag"),
      describe_learner(model$learner$settings[["learner"]]),
      hard_vote_note(model)
    ),
    Bags = paste0(
      drawn(plan$rows, if (is.null(plan$rows$unit_of_row)) "row" else "group"),
      "; ", drawn(plan$columns, "column")
    )
  )
}

#' @export
describe_structure.copse_voting <- function(model) {
  c(Members = paste0(format_count(member_count(model)), hard_vote_note(model)))
}

hard_vote_note <- function(model) {
  if (votes_hard(model)) ", by majority vote" else ", averaged"
}

#' @export
describe_structure.copse_stacking <- function(model) {
  final <- model$learner$settings$final
  c(
    Members = sprintf(
      "%s, on %s", format_count(member_count(model)),
      count_of(model$fold_count, "fold")
    ),
    Final = if (is.null(final)) "a weighted mean" else describe_learner(final)
  )
}

#' @export
describe_structure.copse_auto_ensemble <- function(model) {
  folds <- model$fold_count
  c(
    Members = sprintf(
      "%s kept of %s fitted, judged on %s", format_count(member_count(model)),
      count_of(sum(!is.na(model$leaderboard$weight)), "learner"),
      if (folds == 1) "a held-out share" else count_of(folds, "fold")
    ),
    Time = if (model$portfolio$in_time) {
      "the portfolio was done within the limit"
    } else {
      sprintf(
        "the limit of %s s cut the portfolio of %s short",
        format(model$learner$settings$time_limit), model$portfolio$size
      )
    }
  )
}

#' @export
describe_structure.copse_linear_model <- function(model) {
  classes <- length(model$present)
  kind <- if (classes > 2) "multinomial" else if (classes > 0) "logistic"
  c(Model = sprintf(
    "%s regression, l2 = %s; see coef()",
    kind %||% "least-squares", format(model$learner$settings$l2)
  ))
}

#' @export
describe_structure.copse_nearest_neighbors <- function(model) {
  c(Model = sprintf(
    "k = %s, %s kernel",
    format_count(model$neighbors$k), model$learner$settings$kernel
  ))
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
    Stopped = why_stopped(model)
  )
}

why_stopped <- function(model) {
  switch(model$stopped,
    perfect = "the last member made no error.",
    chance = sprintf(
      "a member's error, %.3f, was too high.", model$last_error
    )
  )
}

#' @export
describe_structure.copse_gradient_boost <- function(model) {
  loss <- model$loss
  detail <- c(loss$quantiles, loss$power)
  stopping <- model[["stopping"]]
  base <- model$learner$settings$learner
  c(
    Loss = paste0(
      if (loss$own) "your own" else loss$name,
      if (length(detail) > 0) sprintf(" (%s)", toString(detail))
    ),
    Rounds = sprintf(
      "%s at rate %s%s", format_count(member_count(model)),
      format(model$chosen$learning_rate, digits = 3),
      if (is.null(stopping)) {
        ""
      } else if (stopping$out_of_time) {
        paste(", the best in the time allowed", stopping$basis)
      } else if (stopping$at_limit) {
        paste(", the most allowed, and still improving", stopping$basis)
      } else {
        paste(", chosen", stopping$basis)
      }
    ),
    if (is.null(base)) describe_trees(model) else c(Of = describe_learner(base))
  )
}

#' @export
describe_structure.copse_selection <- function(model) {
  settings <- model$learner$settings
  c(
    Kept = sprintf(
      "%s, by %s importance in %s", enumerate(quote_name(model$kept), most = 8),
      settings$method, describe_learner(settings$ranker)
    ),
    Model = describe_learner(settings$learner)
  )
}
