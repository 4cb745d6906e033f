# Tables that set models side by side: members, learners and candidates.

# A vote's or a stack's members, with their held-out scores and weights.
member_table <- function(model) {
  scores <- model[["member_table"]]
  columns <- list(member = names(model$members))
  if (is.null(scores)) {
    learners <- lapply(model$members, `[[`, "learner")
    columns$model <- vapply(learners, describe_learner, "")
  }
  for (metric in rownames(scores)) columns[[metric]] <- scores[metric, ]
  columns$weight <- model[["member_weights"]]
  new_result(
    lapply(columns, unname), "copse_members",
    measure = if (is.null(scores)) "Members" else "Members, scored out of fold"
  )
}

#' @export
print.copse_members <- function(x, digits = 3, ...) {
  write_caption(attr(x, "measure"))
  format_weights <- function(x) ifelse(is.na(x), "", sprintf("%.3f", x))
  print_rows(x, digits, list(weight = format_weights))
  invisible(x)
}

#' @export
print.copse_cross_validation <- function(x, digits = 3, ...) {
  NextMethod()
  if ("difference" %in% names(x) && anyDuplicated(x$metric)) {
    from <- reference_name(attr(x, "higher_is_better"))
    write_wrapped(sprintf("Differences are from the %s, paired by fold.", from))
  }
  invisible(x)
}

# What differences are from, given for each metric whether `higher` is better.
reference_name <- function(higher) {
  if (!anyNA(higher)) {
    "best"
  } else if (all(is.na(higher))) {
    "first"
  } else {
    "best (for a function, the first)"
  }
}

# The rows of one metric, best first.
ranked_by <- function(table, metric) {
  rows <- table[table$metric == metric, ]
  higher <- attr(table, "higher_is_better")[metric]
  if (!isTRUE(!is.na(higher))) {
    return(rows)
  }
  rows[order(if (higher) -rows$score else rows$score), ]
}

#' @export
print.copse_grid_search <- function(x, ...) {
  candidates <- read_model(x, "x")$candidates
  ranked <- ranked_by(candidates, candidates$metric[1])
  write_heading(paste(
    if (inherits(x, "copse_random_search")) "Random" else "Grid", "search over",
    count_of(nrow(ranked), "candidate")
  ))
  best <- describe_arguments(x$best_settings)
  write_wrapped(
    if (nzchar(best)) best else "the learner as it was given", "Best: "
  )
  write_wrapped(sprintf(
    "Its %s, %s, is optimistic, since it was picked as the best. %s",
    ranked$metric[1], format(ranked$score[1], digits = 3),
    "For an honest figure, score() data that the search did not see."
  ))
  writeLines("")
  shown <- ranked[!is.na(ranked$score), setdiff(names(ranked), "metric")]
  print(utils::head(shown, 10))
  if (nrow(ranked) > min(nrow(shown), 10)) {
    write_wrapped(sprintf(
      "These are the best %d; `$candidates` has all.", min(nrow(shown), 10)
    ))
  }
  writeLines("")
  NextMethod()
}
