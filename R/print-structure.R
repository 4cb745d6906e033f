# Named facts about how the model is built.
describe_structure <- function(model) UseMethod("describe_structure")

#' @export
describe_structure.copse_trees <- function(model) {
  count <- tree_count(model)
  leaves <- count_of(round(mean(leaf_counts(model))), "leaf", "leaves")
  if (count == 1) {
    return(c(Tree = leaves))
  }
  c(Trees = sprintf(
    "%s, with %s on average; mtry = %s",
    format_count(count), leaves, format_count(model$tree_settings$mtry)
  ))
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
