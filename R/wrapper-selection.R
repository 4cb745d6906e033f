#' Fit a learner to the most important variables
#'
#' Feature selection: fits the `ranker` to all predictors, keeps the predictors
#' with the highest [importance()], and fits the `learner` to these alone. New
#' data need only the predictors that were kept. Ties, as among columns that the
#' ranker never used, go to the first column.
#'
#' Selecting columns on all rows and then cross-validating leaks information.
#' The score is optimistic, greatly so with many columns. Here the selection is
#' part of the learner, so [cross_validate()] and [grid_search()] repeat it
#' within each fold. Because of the same leak, the fitted model has no held-out
#' predictions.
#'
#' @inheritParams cart
#' @param learner A [learner][copse-learners], fitted to the kept predictors.
#' @param ranker A learner that ranks the predictors. It must be tree-based for
#'   `"impurity"`, and a forest or [bagging()] with out-of-bag rows for
#'   `"permutation"`. Any learner works for `"test"`.
#' @param method A string: `"impurity"`, `"permutation"` (which is slower, but
#'   does not favour columns with many distinct values), or `"test"`. Like
#'   Boruta, `"test"` keeps every predictor that [importance_test()] finds
#'   significant at an adjusted 5% level. If none is significant, the best one
#'   is kept, with a warning.
#' @param feature_fraction,feature_count How many predictors to keep: a number
#'   above 0 and up to 1 for a share, or a whole number for a count,
#'   respectively. The default is half or, for `"test"`, all that pass.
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
                             groups = NULL, task = NULL, positive = NULL,
                             seed = NULL, threads = NULL, progress = NULL) {
  check_dots_empty()
  fit_if_given(new_learner("select_variables", "Variable selection"))
}

#' @export
check_settings.copse_select_variables_learner <- function(learner) {
  settings <- learner$settings
  check_is_learner(settings$learner, "`learner`")
  check_is_learner(settings$ranker, "`ranker`")
  check_choice(settings$method, "method", c("impurity", "permutation", "test"))
  check_feature_amount(settings, NULL)
}

#' @export
abilities.copse_select_variables_learner <- function(learner) {
  new_abilities(all_tasks, columns = TRUE, offset = TRUE)
}

#' @export
train.copse_select_variables_learner <- function(learner, set, run) {
  settings <- learner$settings
  count <- feature_amount(settings, set, 0.5)
  train_part <- function(name, set, from) {
    part <- run_part(run, from, from + 0.5)
    train_members(settings[name], set, part)[[1]]
  }
  if (settings$method == "test") {
    columns <- as.list(seq_len(column_count(set)))
    part <- run_part(run, 0, 0.5)
    found <-
      pmax(test_columns(settings$ranker, NULL, set, columns, FALSE, part)$z, -9)
    if (is.null(settings$feature_count %||% settings$feature_fraction)) {
      count <- count_significant(found)
    }
  } else {
    ranker <- train_part("ranker", set, 0)
    found <- rank_columns(ranker, set, settings$method, run["threads"])
  }
  best <- utils::head(order(-found), count)
  parts <- list(
    inner = train_part("learner", set_columns(set, sort(best)), 0.5),
    kept = set$schema$names[best], ranking = found
  )
  # Programs may test for the second class, which it was released with.
  model <-
    new_model(learner, set, parts, c("copse_selection", "copse_ensemble"))
  hashes <- as_model_sees(set, model, run)$fingerprints
  if (!is.null(hashes)) model$digest <- digest_rows(hashes)
  model
}

count_significant <- function(z) {
  count <- sum(stats::p.adjust(stats::pnorm(-z), "holm") <= 0.05)
  if (count == 0) {
    warn_copse(
      "none_selected", "No predictor passed the test, so the best one is kept."
    )
  }
  max(count, 1)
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
  set$training_rows <- seq_len(set$table$rows)
  columns <- as.list(seq_along(set$schema$names))
  permutation_importance(ranker, set, columns, 5, set$seed, run)$importance
}

selection_table <- function(model) {
  ranks <- order(-model$ranking)
  new_result(
    list(
      variable = model$schema$names[ranks], importance = model$ranking[ranks],
      kept = ranks %in% kept_columns(model)
    ),
    "copse_importance",
    measure = capitalize(ranking_measure(model))
  )
}

ranking_measure <- function(model) {
  method <- model$learner$settings$method
  if (method == "test") "the test's z score" else paste(method, "importance")
}

kept_columns <- function(model) {
  sort(utils::head(order(-model$ranking), length(model$kept)))
}

#' @export
predictor_of.copse_selection <- function(model) {
  ranking <- model$ranking
  check_parts(
    ranking = is.double(ranking) && length(ranking) == column_count(model),
    kept = setequal(model$kept, model$schema$names[kept_columns(model)])
  )
  kept <- kept_columns(model)
  predictor <- nested_predictor(model, model$inner, kept, "Member 1")
  predictor$only_columns <- kept
  predictor
}

#' @export
member_count.copse_selection <- function(model) 1L

#' @export
member.copse_selection <- function(model, i) read_nested(model$inner)

#' @export
member_predictor.copse_selection <- function(model, i) predictor_of(model)

#' @export
predict_quantiles.copse_selection <- function(model, table, run, quantiles,
                                              members = NULL) {
  table <- table_columns(table, kept_columns(model))
  predict_quantiles(member(model, 1), table, run, quantiles)
}

#' @export
columns_in_use.copse_selection <- function(model) {
  seq_len(column_count(model)) %in% kept_columns(model)
}

#' @export
impurity_shares.copse_selection <- function(model, run) {
  columns <- list(kept_columns(model))
  pooled_shares(model, list(member(model, 1)), columns, 1, run)
}

#' @export
describe_structure.copse_selection <- function(model) {
  settings <- model$learner$settings
  c(
    Kept = sprintf(
      "%s, by %s in %s", enumerate(quote_name(model$kept), most = 8),
      ranking_measure(model), describe_learner(settings$ranker)
    ),
    Model = describe_learner(settings$learner)
  )
}

#' @export
tidy_columns.copse_selection <- function(model) {
  stats::setNames(selection_table(model), c("term", "importance", "kept"))
}
