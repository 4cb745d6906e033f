#' The members of an ensemble
#'
#' @param object A fitted model.
#' @param which A vector of whole numbers: the members wanted. By default, all.
#' @inheritParams cart
#' @return A list of fitted models, each of which predicts, prints and plots on
#'   its own. A forest's members are [cart()] models, whose row counts include
#'   repeated draws. A single tree is its own only member.
#' @examples
#' fit <- random_forest(Species ~ ., iris, trees = 2, mtry = 3, seed = 1)
#' trees <- members(fit)
#' trees[[1]]
#' predict(trees[[2]], iris[c(1, 51, 101), ])
#' @export
members <- function(object, which = NULL, ...) {
  check_dots_empty()
  check_model(object)
  count <- member_count(object)
  if (!is.null(which) && !is.numeric(which)) {
    stop_argument("which", "a vector of whole numbers", which)
  }
  for (i in which) check_count(i, "which", max = count)
  lapply(which %||% seq_len(count), member, model = object)
}
