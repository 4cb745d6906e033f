#' The members of an ensemble
#'
#' Extracts the models that make up an ensemble, such as the trees of a forest.
#'
#' @param object A fitted model.
#' @param which A vector of whole numbers: which members to return. The default
#'   is all.
#' @inheritParams cart
#' @return A list of fitted models, each of which predicts, prints and plots on
#'   its own. A forest's members are [cart()] models, whose row counts include
#'   repeated draws. A model that is not an ensemble is its own only member.
#'
#'   A member of a forest or of [bagging()] has an element `bag`: a list of its
#'   sampled `rows`, as row numbers in the training data, and the names of its
#'   `columns`. A row or column drawn twice is listed twice. With weights, a
#'   tree may have dropped some rows of low weight: see [random_forest()].
#' @examples
#' fit <- random_forest(Species ~ ., iris, trees = 2, mtry = 3, seed = 1)
#' trees <- members(fit)
#' trees[[1]]
#' table(iris$Species[trees[[1]]$bag$rows])
#' predict(trees[[2]], iris[c(1, 51, 101), ])
#' @export
members <- function(object, which = NULL, ...) {
  check_dots_empty()
  object <- read_model(object)
  count <- member_count(object)
  if (!is.null(which) && !is.numeric(which)) {
    stop_argument("which", "a vector of whole numbers", which)
  }
  for (i in which) check_count(i, "which", max = count)
  which <- which %||% seq_len(count)
  chosen <- lapply(which, function(i) with_bag(member(object, i), object, i))
  stats::setNames(chosen, names(object[["members"]])[which])
}

# Tells a member what it drew, in the user's row numbers and column names.
with_bag <- function(member, model, i) {
  if (!is.null(model[["plan"]]) && is.null(model[["slim"]])) {
    bag <- draw_bag(plan_of(model), i)
    member$bag <- list(
      rows = given_row_numbers(model$rows, model$origin)[bag$rows],
      columns = model$schema$names[bag$columns]
    )
  }
  member
}
