#' Join forests that were fitted apart
#'
#' The result predicts the mean of all the forests' trees. They may have learnt
#' from different rows, but need the same response and criterion, and the same
#' predictors and labels in the same order. To combine models that differ in
#' those, use [voting()].
#'
#' It has no out-of-bag predictions, and cannot take [add_members()].
#'
#' @param ... Models from [random_forest()] or [extra_trees()], or one list of
#'   them.
#' @return A model of class `copse_forest`, with the first one's settings. Its
#'   count of rows is the sum over the distinct training sets, so a row that is
#'   in two different sets, or lists of [shards()], counts twice.
#' @examples
#' odd <- seq(1, 150, by = 2)
#' one <- random_forest(Species ~ ., iris[odd, ], trees = 50)
#' other <- random_forest(Species ~ ., iris[-odd, ], trees = 50)
#' merge_forests(one, other)
#' @export
merge_forests <- function(...) {
  forests <- unname(list(...))
  if (length(forests) == 1 && rlang::is_bare_list(forests[[1]])) {
    forests <- unname(forests[[1]])
  }
  if (length(forests) == 0) stop_copse("argument", "There are no forests.")
  forests <- lapply(forests, function(forest) {
    searches <- c("copse_grid_search", "copse_random_search")
    without_wrapper(read_model(forest, "..."), searches)
  })
  for (i in seq_along(forests)) check_mergeable(forests[[i]], forests[[1]], i)
  parts <- do.call(c, lapply(forests, forest_parts))
  if (anyDuplicated(parts)) {
    stop_copse(
      "argument", "Two of the forests have the same trees.",
      "Fit each with its own `seed`."
    )
  }
  count <- sum(vapply(forests, member_count, 0L))
  check_limit(count, "tree", max_members, "Join fewer forests.")

  model <- forests[[1]]
  model$trees <- join_trees(lapply(forests, `[[`, "trees"))
  model$learner$settings$trees <- count
  model$merged_from <- parts
  distinct <- parts[!duplicated(lapply(parts, `[[`, "digest"))]
  total <- function(name) Reduce(`+`, lapply(distinct, `[[`, name))
  model$rows <- total("rows")
  model$schema$missing <- total("missing")
  model$origin <- model$origin[c("left_out", "weights_column")]
  if (length(distinct) > 1) model["digest"] <- list(NULL)
  model[c("held_out", "curve", "signature")] <- list(NULL)
  model$plan <- NULL
  model
}

# What tells apart the fits that a forest is made of.
forest_parts <- function(forest) {
  forest[["merged_from"]] %||% list(list(
    digest = forest$digest, rows = as.double(forest$rows),
    missing = forest$schema$missing,
    first_tree = digest_trees(pick_trees(list(forest$trees), 1L, 1L)),
    seed = forest$seed
  ))
}

check_mergeable <- function(forest, first, number) {
  if (!inherits(forest, "copse_forest") || inherits(forest, "copse_adjusted")) {
    stop_copse(
      "argument", sprintf("Model %d is not a forest as it was fitted.", number),
      "To combine other models, use `voting()`."
    )
  }
  check_not_slim(forest, "merging forests")
  same <- function(part) identical(part(forest), part(first))
  difference <- if (!same(function(one) one$response)) {
    "its response, how that is computed, or its `positive` class"
  } else if (!same(function(one) one$schema$names)) {
    "its predictors or their order"
  } else if (!same(function(one) one$schema$terms)) {
    "what its terms learnt from the rows"
  } else if (!same(function(one) one$config$criterion)) {
    "its criterion"
  } else if (!same(vote_reading)) {
    "its `vote`"
  } else if (!same(function(one) one$schema$types)) {
    alike <- unlist(Map(identical, forest$schema$types, first$schema$types))
    paste("the type or labels of", quote_name(first$schema$names[!alike][1]))
  }
  if (!is.null(difference)) {
    stop_copse(
      "argument",
      sprintf("Forest %d differs from the first in %s.", number, difference),
      "`voting(learners = list(...))` combines models that differ."
    )
  }
}
