#' copse in tidymodels, mlr3, caret, vetiver, DALEX and shapviz
#'
#' Loading copse is enough: it makes itself known to each of these packages,
#' whichever is loaded first. They all hand it factors and missing values as
#' they are, apart from caret's formula interface. See also [copse-tidiers] for
#' broom's generics and [plot.copse_model()] for ggplot2.
#'
#' In tidymodels, mlr3 and caret, rows that are [copies][copse-data], as after a
#' bootstrap or oversampling, become `groups` and are held out together. An
#' `mtry` above the number of predictors means all of them.
#'
#' @section tidymodels:
#' `set_engine("copse")` works for three of parsnip's models, with case weights.
#' What you leave unset has copse's default, and `set_engine()` takes any other
#' setting. As is usual there, `threads` is 1, the `positive` class is the first
#' of two, and `frequency_weights()` repeat the rows. A workflow's predictors
#' are all kept, even those that look like identifiers.
#'
#' | parsnip | `rand_forest()` | `boost_tree()` | `decision_tree()` |
#' |---|---|---|---|
#' | fits | [random_forest()] | [gradient_boost()] | [cart()] |
#' | `trees` | `trees` | `rounds` | |
#' | `mtry` | `mtry` | `mtry` | |
#' | `min_n` | `min_split` | `min_leaf` | `min_split` |
#' | `tree_depth` | | `max_depth` | `max_depth` |
#' | `learn_rate` | | `learning_rate` | |
#' | `loss_reduction` | | `min_gain` | |
#' | `sample_size` | | `sample_fraction` | |
#' | `stop_iter` | | `patience` | |
#' | `cost_complexity` | | | `prune`, over the root's impurity |
#'
#' The engine's `l1`, `l2`, `max_leaves`, `max_depth`, `min_leaf`, `max_bins`,
#' `sample_fraction` and `feature_fraction` have ranges for `tune()`. If you set
#' a booster's `min_leaf`, its `min_n` is `min_split`.
#'
#' `stop_iter` with
#' `trees` holds out a tenth of the rows, unless you give `validation` or
#' `folds`. `multi_predict(trees = )` predicts with the first so many trees or
#' rounds, so tuning a booster's `trees` takes one fit. In regression, a model
#' with held-out predictions has `type = "pred_int"`. The mode
#' `"censored regression"` has the types `"time"` and `"survival"`.
#'
#' For copse's verbs, take the model out with `extract_fit_engine()`. It reads
#' the columns that the workflow made, which are your own if that uses
#' `add_variables()`.
#'
#' @section mlr3:
#' The keys are `"classif.copse_<model>"` and `"regr.copse_<model>"`, where the
#' model is `random_forest`, `extra_trees`, `cart` or `gradient_boost`. The
#' parameters are its settings. As is usual in mlr3, `threads` starts at 1, and
#' `positive` and any groups are the task's.
#'
#' @section caret:
#' Give `caret_model(learner)` to `train()` as its `method`. The columns of
#' `tuneGrid` are the settings named in `tune`. `varImp()` gives impurity
#' [importance()] or, for a model without it, permutation importance on the
#' training rows, which the final model then keeps. `positive` is the learner's,
#' and so the second class unless you set it.
#'
#' @section vetiver:
#' `vetiver_model(fit, "name")` takes any model, and makes it [slim()]. Its API
#' returns `.pred` or, with `vetiver_api(type = "prob")`, `.pred_<class>`.
#'
#' @section DALEX and shapviz:
#' `DALEX::explain()` takes a model as it is, and `shapviz::shapviz()` the
#' result of [shap()].
#'
#' @param learner A [learner][copse-learners].
#' @param tune A character vector: the settings for caret to tune. There is a
#'   default grid for `mtry`, `min_leaf`, `max_depth`, `max_leaves`, `trees`,
#'   `bags`, `rounds`, `learning_rate`, `l2` and `k`. By default none is tuned.
#' @return `caret_model()` returns a list for `caret::train()`.
#' @examplesIf rlang::is_installed("parsnip")
#' parsnip::rand_forest("regression", trees = 100) |>
#'   parsnip::set_engine("copse") |>
#'   fit(mpg ~ ., mtcars)
#' @examplesIf rlang::is_installed("mlr3")
#' forest <- mlr3::lrn("classif.copse_random_forest", trees = 100)
#' forest$train(mlr3::tsk("penguins"))$oob_error()
#' @examplesIf rlang::is_installed("caret")
#' caret::train(iris[-5], iris$Species,
#'   method = caret_model(random_forest(trees = 50), tune = "mtry"),
#'   trControl = caret::trainControl("cv", 3)
#' )
#' @name copse-ecosystem
NULL

.onLoad <- function(libname, pkgname) { # nolint: object_name_linter.
  when_loaded("parsnip", register_with_parsnip)
  when_loaded("mlr3", register_with_mlr3)
}

when_loaded <- function(package, register) {
  setHook(packageEvent(package, "onLoad"), function(...) register())
  if (isNamespaceLoaded(package)) register()
}

# Frameworks make classes factors, so numbers are a quantity even if 0 and 1.
fit_xy <- function(learner, x, y, weights, groups = NULL) {
  task <- if (is.factor(y)) "classification" else "regression"
  learner <- change_settings(learner, list(task = task))
  # A value, since the name could be that of a column.
  given <- list(
    x = x, y = y, weights = quo(!!weights), groups = quo(!!groups),
    groups_copies = TRUE
  )
  fit_learner(with_mtry_within(learner, given), given)
}

# The value of code that reads data which the real fit will read again, and
# then remark on.
quietly <- function(code) suppressMessages(suppressWarnings(code))

# A search's `mtry` may exceed the columns that preprocessing leaves.
with_mtry_within <- function(learner, given) {
  mtry <- learner$settings[["mtry"]]
  if (is.null(mtry)) {
    return(learner)
  }
  set <- quietly(training_set(given, list(learner), new_run(1)))
  update(learner, mtry = min(mtry, column_count(set)))
}

learner_called <- function(name, settings = list()) {
  change_settings(get(name, environment(learner_called))(), settings)
}

lacks_impurity <- function(model) is.null(impurity_importance(model))

named_importance <- function(model) {
  rows <- model[["training_rows"]]
  found <- if (is.null(rows)) {
    importance(model)
  } else {
    importance(
      model,
      data = rows$x, y = rows$y, weights = !!rows$weights, seed = 1
    )
  }
  stats::setNames(found$importance, found$variable)
}
