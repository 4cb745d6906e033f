#' Fit a learner to the most important variables
#'
#' Fits the `ranker` to all predictors, keeps those of most [importance()], and
#' fits the `learner` to them alone. A tie, as among columns that the ranker
#' never used, goes to the first.
#'
#' Choosing columns on all the rows and then cross-validating flatters a model,
#' by a great deal when columns are many. This is a learner, so in
#' [cross_validate()] and [grid_search()] every fold chooses its own. For the
#' same reason, its model has no held-out predictions.
#'
#' The model takes data with all the predictors. Its one [member][members()]
#' needs only those that were kept.
#'
#' @inheritParams cart
#' @param learner A [learner][copse-learners], for the predictors that are kept.
#' @param ranker A learner made of trees or, for `"permutation"`, a forest or
#'   [bagging()] that leaves rows out of its bags.
#' @param method A string: `"impurity"` or, on the out-of-bag rows,
#'   `"permutation"`, which is slower but does not favour columns with many
#'   distinct values.
#' @param feature_fraction,feature_count How many predictors to keep: a number
#'   above 0 and up to 1 for the share of them, or else a whole number for their
#'   count. The default is half.
#' @return A model of class `copse_selection` or, without data, a learner. The
#'   model's element `kept` has the names of the chosen predictors, best first.
#' @examples
#' fit <- select_variables(mpg ~ ., mtcars,
#'   learner = linear_model(), feature_count = 3, seed = 1
#' )
#' fit
#' plot(fit)
#'
#' selecting <- select_variables(
#'   learner = linear_model(), ranker = random_forest(trees = 50)
#' )
#' grid_search(selecting, mpg ~ ., mtcars,
#'   grid = list(feature_count = c(2, 4, 10)), metric = "rmse", seed = 1
#' )
#' @export
select_variables <- function(formula = NULL, data = NULL, ..., x = NULL,
                             y = NULL, learner = random_forest(),
                             ranker = random_forest(), method = "impurity",
                             feature_fraction = NULL, feature_count = NULL,
                             weights = NULL, class_weights = NULL,
                             groups = NULL, task = NULL, seed = NULL,
                             threads = NULL, progress = NULL) {
  check_dots_empty()
  selecting <- new_learner(
    "select_variables", "Variable selection", environment()
  )
  fit_if_given(selecting, formula, data, x, y, enquo(weights), enquo(groups))
}

#' @export
check_settings.copse_select_variables_learner <- function(learner) {
  settings <- learner$settings
  check_is_learner(settings$learner, "`learner`")
  check_is_learner(settings$ranker, "`ranker`")
  check_choice(settings$method, "method", c("impurity", "permutation"))
  check_feature_amount(settings, NULL)
}

#' @export
train.copse_select_variables_learner <- function(learner, set, run) {
  settings <- learner$settings
  count <- feature_amount(settings, set, 0.5)
  train_part <- function(name, set, from) {
    part <- run_part(run, from, from + 0.5)
    train_members(settings[name], set, part)[[1]]
  }
  ranker <- train_part("ranker", set, 0)
  found <- rank_columns(ranker, set, settings$method, run["threads"])
  best <- utils::head(order(-found), count)
  columns <- sort(best)
  new_ensemble(
    learner, set, list(train_part("learner", set_columns(set, columns), 0.5)),
    "copse_selection",
    member_columns = list(columns), kept = set$schema$names[best],
    ranking = found
  )
}

rank_columns <- function(ranker, set, method, run) {
  if (method == "impurity") {
    return(impurity_shares(ranker, run) %||% stop_copse(
      "argument", "For impurity importance, `ranker` must be made of trees."
    ))
  }
  if (!isTRUE(ranker[["plan"]]$leaves_rows_out)) {
    stop_copse(
      "argument", "For permutation importance, `ranker` must leave rows out.",
      "Use `random_forest()`, or `bagging()` of any learner."
    )
  }
  set$training_rows <- seq_along(set$y)
  columns <- as.list(seq_along(set$schema$names))
  permutation_importance(ranker, set, columns, 5, set$seed, run)$importance
}

selection_table <- function(model) {
  ranks <- order(-model$ranking)
  new_result(
    list(
      variable = model$schema$names[ranks], importance = model$ranking[ranks],
      kept = ranks %in% member_columns(model, 1)
    ),
    "copse_importance",
    measure = paste(capitalize(model$learner$settings$method), "importance")
  )
}

#' @export
columns_in_use.copse_selection <- function(model) {
  seq_along(model$schema$names) %in% member_columns(model, 1)
}

kept_table <- function(model, table) {
  table_columns(table, member_columns(model, 1))
}

#' @export
predict_link.copse_selection <- function(model, table, run, members = NULL) {
  predict_link(member(model, 1), kept_table(model, table), run)
}

#' @export
predict_quantiles.copse_selection <- function(model, table, run, quantiles,
                                              members = NULL) {
  predict_quantiles(member(model, 1), kept_table(model, table), run, quantiles)
}
