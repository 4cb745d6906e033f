#' Variable importance
#'
#' Measures how much a model relies on each predictor. `importance(fit)` is
#' instant. `importance(fit, data = data)` takes longer, and is more reliable.
#' No method refits the model.
#'
#' @section Methods:
#' **`"impurity"`** adds up how much each predictor's splits lower the impurity.
#' A split of node \eqn{t} into \eqn{L} and \eqn{R} earns
#' \deqn{\frac{N_t I_t - N_L I_L - N_R I_R}{N}}{
#' (N_t * I_t - N_L * I_L - N_R * I_R) / N}
#' where \eqn{I} is a node's impurity, \eqn{N_t} the weight of its rows, and
#' \eqn{N} the weight of all rows. Each tree's totals are scaled to sum to 1,
#' and the trees are averaged. [gradient_boost()] instead sums the gains of all
#' its splits. An ensemble of such models averages them by their weights. This
#' method favours predictors with many distinct values, even useless ones. A
#' model that never splits has all zeros.
#'
#' **`"permutation"`** shuffles one predictor at a time, and reports how much
#' the loss rises. That is near 0 for a useless predictor. The loss is the mean
#' squared error or, for classes, the Brier score. A model that was fitted with
#' another loss uses its `"mae"`, `"pinball"` or `"deviance"`. The standard
#' error is over the rows or groups. On out-of-bag rows it is too small for a
#' test of significance: use [importance_test()].
#'
#' **`"shap"`** is the mean absolute [shap()] value, summed over the classes. It
#' needs no response, and takes no weights.
#'
#' **`"interaction"`** ranks *pairs* of predictors by how far their effects fail
#' to add up, on the scale of the link. Let \eqn{f} be a prediction, and
#' \eqn{f_j} the prediction after shuffling predictor \eqn{j}. The measure is
#' half the root mean square of \eqn{f_{jk} - f_j - f_k + f}, over 1,000 rows.
#' For independent predictors, that is the standard deviation of their
#' interaction. Only the 20 predictors that move predictions most are paired.
#'
#' @section Correlated predictors:
#' Correlated predictors stand in for each other, so each alone can seem
#' unimportant. Use `variables` to judge several as one.
#'
#' @section Other packages:
#' copse's permutation importance is the rise in the loss of the *whole model*.
#' Breiman's, in ranger and randomForest, is the mean rise in the loss of each
#' *tree*. That is usually larger, and can order close predictors differently.
#' Their impurity importance is not divided by \eqn{N}.
#'
#' ranger and randomForest have an `importance()` too. copse's works on their
#' models, and theirs on copse's. But randomForest's does not work on ranger's
#' models, nor the reverse. With all three attached, write
#' `copse::importance()`.
#'
#' @inheritSection score Training rows
#' @param x A fitted model.
#' @param method A string: `"impurity"`, `"permutation"`, `"shap"` or
#'   `"interaction"`. The default is `"permutation"` if `data` is given, and
#'   otherwise `"impurity"`.
#' @param data A data frame, matrix or `dgCMatrix` with the predictors and, for
#'   `"permutation"`, the response. It can be the training data.
#' @param variables A named list of character vectors, each a set of predictors
#'   to judge together. Or a character vector of those to judge alone. By
#'   default, every predictor alone. A column also stands for the terms that are
#'   computed from it.
#' @param repeats A whole number: how many shuffles of each column to average.
#' @param metric For `"permutation"`: one [metric][copse-metrics], as a string
#'   or a function, to use in place of the loss. The importance is then how much
#'   worse it gets, and the standard error is over the `repeats`.
#' @param maximize `TRUE` if a higher value of your own `metric` function is
#'   better, or `FALSE`.
#' @param normalize `TRUE` or `FALSE`: whether impurity importance is scaled to
#'   sum to 1. With `FALSE`, a tree or forest gives the *mean decrease in
#'   impurity*, as in the formula below. A booster gives its total gain, which
#'   is not divided by the number of rows, and is multiplied by the square of
#'   the learning rate.
#' @inheritParams score
#' @inheritParams cart
#' @return A data frame of class `copse_importance`, largest first, with columns
#'   `variable`, `importance` and, for `"permutation"`, `std_error`. A pair
#'   also has its `first` and `second` predictor. It has `print()` and
#'   [`plot()`][plot.copse_model] methods.
#' @seealso [select_variables()] to fit to the most important ones.
#' @examples
#' fit <- random_forest(mpg ~ ., mtcars, trees = 100, seed = 1)
#' importance(fit)
#' plot(importance(fit, "permutation", mtcars, seed = 1))
#'
#' sets <- list(engine = c("cyl", "disp", "hp"), gears = c("am", "gear"), "wt")
#' importance(fit, data = mtcars, variables = sets, seed = 1)
#' head(importance(fit, "interaction", mtcars, seed = 1))
#' @export
importance <- function(x, ...) UseMethod("importance")

#' @rdname importance
#' @export
importance.copse_model <- function(x, method = NULL, data = NULL, ..., y = NULL,
                                   weights = NULL, variables = NULL,
                                   repeats = 5, metric = NULL, maximize = NULL,
                                   normalize = TRUE, seed = NULL,
                                   threads = NULL, progress = NULL) {
  check_dots_empty()
  x <- read_model(x, "x")
  method <- importance_method(method, data, x)
  check_flag(normalize, "normalize")
  check_is_for_method(!is.null(metric), "metric", "permutation", method)
  if (is.null(metric) && !is.null(maximize)) {
    stop_copse("argument", "`maximize` is for a `metric`.")
  }
  check_is_for_method(!normalize, "normalize", "impurity", method)
  run <- new_run(threads)
  sets <- column_sets(variables, x)
  if (method == "impurity") {
    check_nothing_describes_data(y, enquo(weights))
    check_not_slim(x, "impurity importance")
    measure <- if (normalize) impurity_importance else impurity_decreases
    return(measure(x, sets, run) %||% stop_no_trees())
  }
  if (method != "permutation") check_no_response(method, y, enquo(weights))
  if (method == "interaction") {
    table <- encode_new_data(as_table(data, "data"), x, "data", run)
    if (table$rows == 0) stop_copse("argument", "`data` has no rows.")
    run <- with_progress(run, progress, "Interactions")
    return(interaction_importance(x, table, sets, choose_seed(seed), run))
  }
  if (method == "shap") {
    found <- shap(x, data, seed = seed, threads = threads, progress = progress)
    return(shap_importance(found, x, sets))
  }
  check_count(repeats, "repeats", max = 1000)
  warn_labels_only(x)
  set <- evaluation_set(x, data, y, enquo(weights), run)
  run <- with_progress(run, progress, "Permutation importance")
  seed <- choose_seed(seed)
  if (!is.null(metric)) {
    metric <- one_metric(metric, x)
    metric[[1]]$higher <- choose_direction(metric[[1]]$higher, maximize)
    return(metric_importance(x, set, sets, metric, repeats, seed, run))
  }
  columns <- permutation_importance(x, set, sets, repeats, seed, run)
  measure <- paste("Rise in", explaining_loss(x)$name, "when shuffled")
  new_importance(sets, columns, measure, set$basis)
}

importance_method <- function(method, data, x) {
  if (is.data.frame(method)) {
    stop_argument("method", "a string", method, "Give the data as `data = `.")
  }
  usual <- if (is.null(data)) "impurity" else "permutation"
  method <- method %||% if (lacks_response(x$response)) "shap" else usual
  check_choice(
    method, "method", c("impurity", "permutation", "shap", "interaction")
  )
  if (is.null(data) != (method == "impurity")) {
    stop_copse(
      "argument",
      "Impurity importance takes no `data`, and every other kind needs `data`.",
      "A model keeps no predictors. Give it the training data, or new data."
    )
  }
  method
}

check_no_response <- function(method, y, weights) {
  if (!is.null(y) || !rlang::quo_is_null(weights)) {
    kind <- c(shap = "SHAP", interaction = "Interaction")[[method]]
    stop_copse("argument", paste(kind, "importance takes no `y` or `weights`."))
  }
}

shap_importance <- function(found, model, sets) {
  variable <- match(model$schema$names, names(found$data))
  sizes <- shap_sizes(found, lapply(sets, function(j) unique(variable[j])))
  new_importance(
    sets, list(importance = sizes), "Mean absolute SHAP value",
    paste(if (found$exact) "on" else "estimated on", found$scale)
  )
}

# NULL for a model that is no sum or mean of trees.
impurity_importance <- function(model, sets = column_sets(NULL, model),
                                run = new_run()) {
  shares <- impurity_shares(model, run)
  if (!is.null(shares)) {
    columns <- list(importance = vapply(sets, function(j) sum(shares[j]), 0))
    new_importance(sets, columns, "Share of the impurity removed")
  }
}

impurity_decreases <- function(model, sets, run) {
  model <- undecorated(model)
  if (!inherits(model, "copse_trees") || lacks_response(model$response)) {
    stop_copse(
      "argument", "`normalize = FALSE` is for a model that holds trees."
    )
  }
  credits <- impurity_credits(model, FALSE, run)
  is_sum <- inherits(model, "copse_gradient_boost")
  new_importance(
    sets, list(importance = vapply(sets, function(j) sum(credits[j]), 0)),
    if (is_sum) "Total gain, after shrinkage" else "Mean decrease in impurity"
  )
}

check_is_for_method <- function(is_given, name, wanted, method) {
  if (is_given && method != wanted) {
    stop_copse("argument", sprintf("`%s` is for %s importance.", name, wanted))
  }
}

stop_no_trees <- function() {
  stop_copse(
    "argument",
    "Impurity importance needs a model that is a sum or mean of trees.",
    "For permutation importance, call `importance(model, data = data)`."
  )
}

# A named list of the columns to measure together. Columns share a name
# if they were drawn twice, or if fitted voters encode a variable in two ways.
column_sets <- function(variables, model) {
  names <- model$schema$names
  if (is.null(variables)) {
    return(split(seq_along(names), factor(names, unique(names))))
  }
  sets <- as.list(variables)
  if (length(sets) == 0 || !all(vapply(sets, is.character, NA)) ||
        any(lengths(sets) == 0)) {
    stop_argument("variables", "a list of names of predictors", variables)
  }
  known <- union(names, input_names(model))
  check_known_names(unlist(sets), known, "variables", "predictor")
  unnamed <- !nzchar(rlang::names2(sets))
  names(sets)[unnamed] <- vapply(sets[unnamed], paste, "", collapse = " + ")
  inputs <- lapply(model$schema$terms, function(term) names(term$inputs))
  reader <- rep(seq_along(inputs), lengths(inputs))
  lapply(sets, function(set) {
    union(which(names %in% set), reader[unlist(inputs) %in% set])
  })
}

new_importance <- function(sets, columns, measure, basis = NULL) {
  columns <- lapply(c(list(variable = names(sets)), columns), unname)
  columns <- lapply(columns, `[`, order(-columns$importance))
  new_result(columns, "copse_importance", measure = measure, basis = basis)
}
