#' @keywords internal
#' @section Where to start:
#' * A tour: `vignette("copse")`. Its terms: [copse-glossary].
#' * The best model in the time allowed: [auto_ensemble()].
#' * Models: [random_forest()], [extra_trees()], [cart()], [linear_model()],
#'   [nearest_neighbors()], [neural_net()], and [learner()] for any other.
#' * Boosting: [gradient_boost()], [adaboost()], [add_members()].
#' * Ensembles of any models: [bagging()], [voting()], [stacking()].
#' * Other responses: [copse-survival], [survival_curves()], [copse-responses].
#' * Choosing among them: [cross_validate()], [compare_models()],
#'   [random_search()], [grid_search()], and
#'   [select_variables()] and [with_features()] for columns.
#' * Using a model: [predict()][predict.copse_model], [score()],
#'   [confusion_table()], [roc_table()], [learning_curve()], [members()],
#'   [tree_table()].
#' * Explaining it: [importance()], [shap()], [partial_dependence()],
#'   [decision_regions()], [row_weights()].
#' * Deciding: [gains_table()], [calibration_table()], [reasons()],
#'   [importance_test()].
#' * Without a response: [imputer()], [isolation_forest()], [proximity()].
#' * Deploying: [as_sql()], [write_onnx()], [as_predictor()], [slim()].
#' * On several machines: [copse-clusters], [shards()], [merge_forests()].
#' * With other packages: [copse-ecosystem], [copse-tidiers].
#' * Uncertainty: [copse-uncertainty] for intervals, sets and quantiles,
#'   [calibrate_probabilities()], [set_threshold()].
#' * Reference: [copse-data] for what happens to your data, [copse-learners]
#'   for the calling convention, [copse-metrics] for the scores.
#' @section Options:
#' * `copse.threads`: a whole number, the default for every `threads` argument.
#' * `copse.portable`: `TRUE` uses 128-bit vectors, as on Windows and Arm, even
#'   where AVX2 is at hand. That costs a little time, and changes no result.
#' @return Each model function returns a fitted model or, without data, a
#'   [learner][copse-learners].
#' @examples
#' fit <- random_forest(Species ~ ., iris, seed = 1)
#' fit
#' predict(fit, iris[c(1, 51, 101), ], type = "prob")
#' importance(fit)
#' @importFrom Rcpp sourceCpp
#' @importFrom rlang %||% enquo quo
#' @importFrom stats coef fitted nobs predict residuals update
#' @useDynLib copse, .registration = TRUE
"_PACKAGE"
