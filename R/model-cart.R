#' Classification and regression trees
#'
#' `cart()` grows one decision tree. By default it splits until every leaf is
#' pure, so set `max_depth`, `max_leaves`, `min_leaf` or `prune` for a tree that
#' is small enough to read and that generalizes. A tree prints as rules and
#' [plots][plot.copse_model] as a diagram.
#'
#' @section How a node is split:
#' The split with the best criterion is taken, even if it gains nothing, since
#' later splits may then gain. Ties go to the first column searched and the
#' lowest threshold, trying missing values on the right before the left.
#'
#' * **Numbers, dates and ordered factors** go left when they are at or below a
#'   threshold, which lies midway between the node's neighbouring values.
#' * **Factors and text** are split into two sets of levels. The best split is
#'   found exactly when the node has up to ten levels (missing values count as
#'   one), and with any number of levels for regression or two classes (unless
#'   `min_leaf` or the gain ratio interferes). Otherwise the levels are ordered
#'   by their mean response, or by the share of each class in turn, and the best
#'   cut is taken.
#' * **Missing values** go to the side that suits the node's rows best, and
#'   "missing or not" is itself a candidate. Whatever a node did not see in
#'   training, a level or a missing value, follows its heavier child.
#'
#' @inheritParams copse-learners
#' @param ... Must be empty. An unknown argument is an error that suggests the
#'   right name.
#' @param criterion A string. For classification, `"gini"` (the default),
#'   `"entropy"`, or `"gain_ratio"`: the information gain divided by the entropy
#'   of the split itself. For regression or several responses,
#'   `"squared_error"`. For [survival][copse-survival], `"log_rank"` or
#'   `"fast_log_rank"`, which is Peto's approximation and a forest's default.
#'   There a node's impurity is the variance of its restricted time.
#' @param max_depth A whole number or `Inf`: the most splits between the root
#'   and a leaf.
#' @param max_leaves A whole number or `Inf`: the most leaves. The tree then
#'   grows best split first.
#' @param min_split A whole number: the fewest rows that a node needs to be
#'   split.
#' @param min_leaf A whole number: the fewest rows in a leaf. Like `min_split`,
#'   it counts rows whatever their weight.
#' @param mtry A whole number: how many columns each node draws at random and
#'   searches. A node that none of them can split is a leaf. Columns that are
#'   constant throughout are never drawn. By default every column is searched.
#' @param max_bins A whole number or `Inf`. A numeric column with more distinct
#'   values is cut into this many bins, and split only between bins. They hold
#'   about equal numbers of rows, but with 64 or more, a third of the cuts go
#'   where values lie furthest apart, and a value that is unusually frequent
#'   gets its own bin. So long tails and codes such as -9999 stay distinct. In
#'   long data the bins are chosen from a sample of the rows and the extremes.
#'   Up to 255 is fastest, and `Inf` is exact.
#' @param prune A number, at least 0: the cost of a leaf in cost-complexity
#'   pruning. The tree is cut back to the smallest subtree that minimizes its
#'   leaves' weighted mean impurity plus `prune` times their number. It is in
#'   the criterion's units, like scikit-learn's `ccp_alpha`; entropy is in bits.
#'   rpart's `cp` is instead a share of the root's error.
#' @return A model of class `copse_cart` or, without data, a
#'   [learner][copse-learners].
#' @references Breiman, Friedman, Olshen and Stone (1984). *Classification and
#'   Regression Trees*. Wadsworth.
#' @seealso [tree_table()] for the nodes as a data frame, and [copse-data] for
#'   how the data are read.
#' @examples
#' tree <- cart(Species ~ ., iris, max_leaves = 4)
#' tree
#' plot(tree)
#' predict(tree, iris[c(1, 51, 101), ], type = "prob")
#'
#' cart(mpg ~ ., mtcars, prune = 2)
#' @export
cart <- function(formula = NULL, data = NULL, ..., x = NULL, y = NULL,
                 criterion = NULL, max_depth = Inf, max_leaves = Inf,
                 min_split = 2, min_leaf = 1, mtry = NULL, max_bins = Inf,
                 prune = 0, weights = NULL, class_weights = NULL, groups = NULL,
                 task = NULL, positive = NULL, seed = NULL, threads = NULL,
                 progress = NULL) {
  check_dots_empty()
  fit_if_given(new_learner("cart", "Decision tree"))
}

#' @export
check_settings.copse_cart_learner <- function(learner) {
  check_tree_settings(learner$settings)
  check_non_negative(learner$settings$prune, "prune")
}

# The core cannot apply a tree's own class weights to each member.
#' @export
abilities.copse_cart_learner <- function(learner) {
  new_abilities(
    scored_tasks,
    columns = TRUE, core_tree = is.null(learner$settings$class_weights)
  )
}

#' @export
training_job.copse_cart_learner <- function(learner, set, run) {
  plan <- plan_bags(1, list(replace = FALSE, sample_fraction = 1), set)
  tree_job(learner, set, tree_config(learner$settings, set), plan, "copse_cart")
}
