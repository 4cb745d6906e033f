#' Random forests and extremely randomized trees
#'
#' `random_forest()` averages many deep trees. Each tree is grown on a bootstrap
#' sample of the rows, and each split searches only `mtry` random predictors.
#' Both make the trees differ, so their errors partly cancel. `extra_trees()`
#' instead gives every tree all the rows, and tries one random cut for each
#' predictor.
#'
#' A class's probability is its share in the leaf that a row reaches, averaged
#' over the trees. With `vote = "hard"` it is the share of the trees that vote
#' for it.
#'
#' @section Out-of-bag predictions:
#' A row's out-of-bag prediction comes from the trees whose sample did not
#' include it, so it shows how the forest does on new rows. `print()`,
#' `score(fit)` and `predict(fit)` use these predictions. A row that is in every
#' sample has `NA`, and the forest prints how many there are. By default
#' `extra_trees()` leaves no rows out, so it has none.
#'
#' @section Factors with many levels:
#' Trees are split as in [cart()], with one difference. A factor with many
#' levels can fit noise. So before `random_forest()` compares it with other
#' predictors, it subtracts the gain to be expected by chance,
#' \deqn{\frac{2}{\pi} (k - 2) \frac{I}{n - 1}}{2 / pi * (k - 2) * I / (n - 1)}
#' for \eqn{k} levels in a node of impurity \eqn{I} with \eqn{n} distinct rows.
#'
#' @section Weights:
#' Weights cannot change a leaf that has only one class, and deep trees have
#' mostly such leaves. So weights also decide which rows a tree sees. Each tree
#' drops light rows at random, and gives those that it keeps more weight, so
#' that a row's expected weight is unchanged.
#'
#' Rows are kept in proportion to the mean weight of their class, or of their
#' eighth of a numeric response, but a typical row has at least 1 chance in 20.
#' Within a class, a row that is lighter than the mean is kept in proportion to
#' its own weight. [bagging()] of [cart()] does the same. Apart from extra
#' trees, a tree that takes every row keeps them all.
#'
#' @inheritParams cart
#' @inheritParams copse-learners
#' @param trees A whole number up to 1,000,000: how many trees to grow.
#' @param min_split A whole number: the fewest rows that a node needs to be
#'   split. The default is 6 for regression, and otherwise 2.
#' @param min_leaf A whole number: the fewest rows in a leaf. Like `min_split`,
#'   it counts a row as often as the tree drew it, whatever its weight. The
#'   default is 1, but for survival `rows^0.4`, up to 50.
#' @param mtry A whole number: how many columns each node draws at random and
#'   searches, as in [cart()]. Of `p` predictors that have values,
#'   the default is `floor(sqrt(p))` for classification and `ceiling(p / 3)` for
#'   regression. Survival takes the larger of the two, rounded up.
#' @param replace `TRUE` or `FALSE`: whether a tree may draw a row more than
#'   once.
#' @param sample_fraction,sample_size How many rows each tree draws: a positive
#'   number for the share of them, or else a whole number for their count. A
#'   vector named by class draws from each class separately. With `groups`,
#'   whole groups are drawn and counted instead of rows.
#' @param vote A string, for classification: `"soft"` averages the trees' class
#'   shares, and `"hard"` gives each tree one vote, as in Breiman's forest.
#' @return A model of class `copse_forest` or, without data, a
#'   [learner][copse-learners].
#' @references Breiman (2001). Random forests. \doi{10.1023/A:1010933404324}
#'
#'   Geurts, Ernst and Wehenkel (2006). Extremely randomized trees.
#'   \doi{10.1007/s10994-006-6226-1}
#' @seealso [predict()][predict.copse_model], [score()], [importance()],
#'   [copse-uncertainty] for intervals and quantiles, and [copse-data] for how
#'   the data are read.
#' @examples
#' path <- system.file("extdata", "titanic_train.csv", package = "copse")
#' titanic <- read.csv(path)
#' fit <- random_forest(Survived ~ . - PassengerId, titanic, seed = 1)
#' fit
#' predict(fit, head(titanic), type = "prob")
#' plot(importance(fit))
#'
#' # The same number of rows from each class
#' random_forest(Survived ~ Sex + Age + Pclass, titanic,
#'   trees = 100, sample_size = c("0" = 200, "1" = 200)
#' )
#'
#' extra_trees(mpg ~ ., mtcars, sample_fraction = 0.7)
#' @export
random_forest <- function(formula = NULL, data = NULL, ..., x = NULL, y = NULL,
                          trees = 500, criterion = NULL, max_depth = Inf,
                          max_leaves = Inf, min_split = NULL, min_leaf = NULL,
                          mtry = NULL, max_bins = 255, replace = TRUE,
                          sample_fraction = 1, sample_size = NULL,
                          vote = "soft", weights = NULL, class_weights = NULL,
                          groups = NULL, task = NULL, positive = NULL,
                          seed = NULL, threads = NULL, cluster = NULL,
                          progress = NULL) {
  check_dots_empty()
  fit_if_given(new_learner("random_forest", "Random forest", "forest"))
}

#' @rdname random_forest
#' @export
extra_trees <- function(formula = NULL, data = NULL, ..., x = NULL, y = NULL,
                        trees = 500, criterion = NULL, max_depth = Inf,
                        max_leaves = Inf, min_split = NULL, min_leaf = NULL,
                        mtry = NULL, max_bins = 255, replace = FALSE,
                        sample_fraction = 1, sample_size = NULL, vote = "soft",
                        weights = NULL, class_weights = NULL, groups = NULL,
                        task = NULL, positive = NULL, seed = NULL,
                        threads = NULL, cluster = NULL, progress = NULL) {
  check_dots_empty()
  fit_if_given(new_learner("extra_trees", "Extra trees", "forest"))
}

#' @export
check_settings.copse_forest_learner <- function(learner) {
  check_count(learner$settings$trees, "trees", max = max_members)
  check_tree_settings(with_given(
    replace(learner$settings, "min_leaf", 1), learner$settings
  ))
  check_sampling_settings(learner$settings)
  check_vote(learner$settings$vote)
}

#' @export
abilities.copse_forest_learner <- function(learner) {
  new_abilities(
    scored_tasks,
    columns = !identical(learner$settings[["vote"]], "hard"), size = "trees",
    formerly = list(vote = "soft")
  )
}

forest_config <- function(learner, set) {
  # A separator at the end of each line adds an empty column, to no purpose.
  types <- set$schema$types
  empty <- vapply(types[lengths(types) > 0], `[[`, "", "kind") == "empty"
  columns <- max(column_count(set) - sum(empty), 1)
  # Even when it searches all columns, a forest takes them in random order, so
  # that ties do not favour the first.
  tree_config(learner$settings, set, c(
    response_traits(set$response)$forest(columns, set$table$rows),
    random_columns = TRUE, handicap_levels = TRUE, draws_responses = TRUE,
    random_cuts = learner$name == "extra_trees"
  ))
}

#' @export
training_job.copse_forest_learner <- function(learner, set, run) {
  config <- forest_config(learner, set)
  plan <- plan_bags(learner$settings$trees, learner$settings, set)
  tree_job(learner, set, config, plan, forest_class(learner))
}

forest_class <- function(learner) paste0("copse_", c(learner$name, "forest"))

#' @export
predict_quantiles.copse_forest <- function(model, table, run, quantiles,
                                           members = NULL) {
  check_not_slim(model, "a forest's quantiles")
  quantiles <- quantiles %||% usual_quantiles
  values <- call_core(core_quantiles_of_draws(
    model$trees, members %||% member_count(model), table, quantiles, run
  ))
  name_quantiles(values, quantiles)
}

#' @export
validate_model.copse_forest <- function(model) {
  NextMethod()
  is_part <- function(part) is_number(part$rows) && is.numeric(part$missing)
  check_parts(merged_from = all(vapply(model$merged_from, is_part, NA)))
}
