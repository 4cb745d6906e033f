# The engine "copse" for parsnip. See ?"copse-ecosystem".

# For each of parsnip's models: ours, and our name for each of its arguments.
parsnip_models <- list(
  rand_forest = list(
    model = "random_forest",
    arguments = c(trees = "trees", mtry = "most_columns", min_n = "min_split")
  ),
  boost_tree = list(
    model = "gradient_boost",
    arguments = c(
      trees = "rounds", mtry = "most_columns", min_n = "min_split",
      tree_depth = "max_depth", learn_rate = "learning_rate",
      loss_reduction = "min_gain", sample_size = "sample_fraction",
      stop_iter = "patience"
    )
  ),
  decision_tree = list(
    model = "cart",
    arguments = c(
      min_n = "min_split", tree_depth = "max_depth",
      cost_complexity = "cost_complexity"
    )
  )
)

register_with_parsnip <- function() {
  for (name in names(parsnip_models)) {
    # parsnip refuses an engine twice, as when copse is loaded again.
    if ("copse" %in% parsnip::get_from_env(name)$engine) next
    ours <- parsnip_models[[name]]
    for (mode in c("classification", "regression")) {
      register_parsnip_mode(name, mode, ours$model)
    }
    for (argument in names(ours$arguments)) {
      dial <- if (argument == "sample_size") "sample_prop" else argument
      parsnip::set_model_arg(
        name, "copse", argument, ours$arguments[[argument]],
        func = list(pkg = "dials", fun = dial),
        # tune knows to fit the largest only for boosters.
        has_submodel = argument == "trees" && name == "boost_tree"
      )
    }
  }
}

register_parsnip_mode <- function(name, mode, model) {
  parsnip::set_model_engine(name, mode, "copse")
  parsnip::set_dependency(name, "copse", "copse", mode)
  parsnip::set_fit(name, mode, "copse", list(
    # Otherwise parsnip would drop incomplete rows, and offsets.
    interface = "formula", protect = c("formula", "data", "weights"),
    func = c(pkg = "copse", fun = "fit_for_parsnip"),
    defaults = list(model = model, task = mode)
  ))
  parsnip::set_encoding(name, mode, "copse", list(
    predictor_indicators = "none", compute_intercept = FALSE,
    remove_intercept = FALSE, allow_sparse_x = FALSE
  ))
  offer <- function(type, post = NULL, arguments = list()) {
    given <- list(object = quote(object$fit), newdata = quote(new_data))
    parsnip::set_pred(name, mode, "copse", type, list(
      pre = NULL, post = post, func = c(fun = "predict"),
      args = c(given, arguments)
    ))
  }
  offer("raw")
  if (mode == "classification") {
    offer("class")
    offer("prob", function(x, object) as.data.frame(x), list(type = "prob"))
  } else {
    offer("numeric")
    bounds <- function(x, object) {
      tibble::tibble(.pred_lower = x[, "lwr"], .pred_upper = x[, "upr"])
    }
    offer(
      "pred_int", bounds, list(interval = "prediction", level = quote(level))
    )
  }
}

#' @rawNamespace
#' S3method(parsnip::multi_predict, "_copse_random_forest", predict_submodels)
#' S3method(parsnip::multi_predict, "_copse_gradient_boost", predict_submodels)
predict_submodels <- function(object, new_data, type = NULL, trees = NULL,
                              ...) {
  model <- read_model(object$fit)
  response <- model$response
  types <- if (is_classification(response)) c("class", "prob") else "numeric"
  check_choice(type, "type", types, optional = TRUE)
  trees <- sort(trees %||% member_count(model))
  # A booster that stopped early would have stopped there given more rounds.
  most <- if (stopped_early(model)) max_members else member_count(model)
  for (count in trees) check_count(count, "trees", max = most)
  wanted <- pmin(trees, member_count(model))
  run <- new_run()
  table <- as_table(parsnip::prepare_data(object, new_data), "new_data")
  table <- encode_new_data(table, model, "new_data", run)
  stages <- predict_stages(model, table, run, unique(wanted))
  scores <- do.call(rbind, stages[match(wanted, unique(wanted))])
  columns <- switch(type %||% types[1],
    numeric = list(.pred = scores[, 1]),
    class = list(.pred_class = present_scores(scores, model, "response")),
    prob = stats::setNames(
      probability_columns(scores, response), paste0(".pred_", response$classes)
    )
  )
  found <- tibble::tibble(trees = rep(trees, each = table$rows), !!!columns)
  row <- rep(seq_len(table$rows), length(trees))
  tibble::tibble(.pred = unname(split(found, row)))
}

#' The function that parsnip calls
#'
#' parsnip can call only an exported function. Use `set_engine("copse")`, as
#' [copse-ecosystem] describes, and not this.
#'
#' @param formula,data A formula and a data frame.
#' @param weights A numeric vector of case weights, or `NULL`.
#' @param model A string: the name of the model function.
#' @param ... Its settings.
#' @param most_columns,cost_complexity parsnip's `mtry` and `cost_complexity`:
#'   numbers, or `NULL`.
#' @return A fitted model.
#' @examples
#' fit_for_parsnip(mpg ~ ., mtcars, model = "cart", cost_complexity = 0.05)
#' @keywords internal
#' @export
fit_for_parsnip <- function(formula, data, weights = NULL, model, ...,
                            most_columns = NULL, cost_complexity = NULL) {
  check_choice(model, "model", vapply(parsnip_models, `[[`, "", "model"))
  settings <- list(...)
  stopping <- c("rounds", "patience", "validation", "folds") %in% ...names()
  if (all(stopping == c(TRUE, TRUE, FALSE, FALSE))) settings$validation <- 0.1
  learner <- learner_called(model, settings)
  # A value, since the name could be that of a column.
  given <- list(
    formula = formula, data = data, weights = quo(!!weights), groups = quo(NULL)
  )
  # These two depend on the data. The real fit gives any warning.
  if (!is.null(most_columns)) {
    check_count(most_columns, "mtry")
    set <- suppressWarnings(training_set(given, settings$task, new_run()))
    columns <- length(set$table$names)
    learner <- update(learner, mtry = min(most_columns, columns))
  }
  if (!is.null(cost_complexity)) {
    check_non_negative(cost_complexity, "cost_complexity")
    root <- suppressWarnings(fit_learner(update(learner, max_depth = 0), given))
    impurity <- tree_table(root)$impurity
    learner <- update(learner, prune = cost_complexity * impurity)
  }
  fit_learner(learner, given)
}
