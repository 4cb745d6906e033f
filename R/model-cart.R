#' Classification and regression trees
#'
#' `cart()` grows one decision tree: it repeatedly splits the rows in two, and
#' predicts the mean response or the class shares in each leaf. A tree prints as
#' rules and [plots][plot.copse_model] as a diagram.
#'
#' By default the tree grows until every leaf is pure, which overfits. Set
#' `max_depth`, `max_leaves`, `min_leaf` or `prune` for a tree that is small
#' enough to read and that generalizes to new data.
#'
#' @section How a node is split:
#' Each node takes the split that is best by the `criterion`.
#'
#' * **Numbers, dates and ordered factors** go left when they are at or below a
#'   threshold, which lies midway between two neighbouring values in the node.
#' * **Factors and text** are split into two sets of levels. The best split is
#'   found exactly when the node has up to ten levels (missing values count as
#'   one), and with any number of levels for regression or two classes (unless
#'   `min_leaf` or the gain ratio interferes). Otherwise the levels are sorted
#'   by their mean response, or by the share of each class in turn, and the best
#'   cut in that order is taken.
#' * **Missing values** go to the side that gives the better split, and "missing
#'   or not" is itself a candidate split. In prediction, a level or a missing
#'   value that the node did not see in training goes to the child with more
#'   training weight.
#'
#' The best split is made even if its gain is zero, since later splits may then
#' gain. Ties go to the first column searched and the lowest threshold, with
#' missing values tried on the right before the left.
#'
#' @inheritParams copse-learners
#' @param ... Must be empty. An unknown argument is an error that suggests the
#'   right name.
#' @param criterion A string: how splits are compared.
#'   * Classification: `"gini"` (the default), `"entropy"`, or `"gain_ratio"`,
#'     the information gain divided by the entropy of the split itself.
#'   * Regression or several responses: `"squared_error"`.
#'   * [Survival][copse-survival]: `"log_rank"`, or `"fast_log_rank"`, which is
#'     Peto's approximation and a forest's default. A node's impurity is then
#'     the variance of its restricted survival time.
#' @param max_depth A whole number or `Inf`: the maximum number of splits
#'   between the root and a leaf.
#' @param max_leaves A whole number or `Inf`: the maximum number of leaves. With
#'   a limit, the tree grows best split first.
#' @param min_split A whole number: the fewest rows that a node needs to be
#'   split.
#' @param min_leaf A whole number: the fewest rows in a leaf. Like `min_split`,
#'   it counts rows and ignores their weights.
#' @param mtry A whole number: how many randomly drawn columns each node
#'   searches for a split. The default is all. If no drawn column can split the
#'   node, the node becomes a leaf. Columns that are constant in the training
#'   data are never drawn.
#' @param max_bins A whole number or `Inf`. A numeric column with more distinct
#'   values than this is grouped into `max_bins` bins, and split only between
#'   bins. Up to 255 is fastest, and `Inf` is exact.
#'
#'   Bins hold about equal numbers of rows. With 64 bins or more, a third of the
#'   boundaries go in the widest gaps between values, and an unusually frequent
#'   value gets its own bin, so long tails and codes such as -9999 stay
#'   distinct. With many rows, the bins are chosen from a sample and the
#'   extremes.
#' @param prune A number, at least 0: the penalty per leaf in cost-complexity
#'   pruning. Larger values give smaller trees. The tree is cut back to the
#'   smallest subtree that minimizes \eqn{R+\alpha{L}}{R + alpha * L}, where
#'   \eqn{R}{R} is the leaves' weighted mean impurity, \eqn{L}{L} their number
#'   and \eqn{\alpha}{alpha} is `prune`. The penalty is in the criterion's units
#'   (bits for entropy), like scikit-learn's `ccp_alpha`. rpart's `cp` is
#'   instead a share of the root's error.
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
