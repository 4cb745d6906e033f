# The engine "copse" for parsnip. See ?"copse-ecosystem".

# For each of parsnip's models: ours, our name for each of its arguments, and
# the settings of the engine that can be tuned.
parsnip_models <- list(
  rand_forest = list(
    model = "random_forest",
    arguments = c(trees = "trees", mtry = "most_columns", min_n = "min_split"),
    tuned = c(
      "max_depth", "max_leaves", "min_leaf", "max_bins", "sample_fraction"
    )
  ),
  boost_tree = list(
    model = "gradient_boost",
    arguments = c(
      trees = "rounds", mtry = "most_columns", min_n = "least_rows",
      tree_depth = "max_depth", learn_rate = "learning_rate",
      loss_reduction = "min_gain", sample_size = "sample_fraction",
      stop_iter = "patience"
    ),
    tuned = c(
      "l1", "l2", "max_leaves", "min_leaf", "max_bins", "feature_fraction"
    )
  ),
  decision_tree = list(
    model = "cart",
    arguments = c(
      min_n = "min_split", tree_depth = "max_depth",
      cost_complexity = "cost_complexity"
    ),
    tuned = c("max_leaves", "min_leaf", "max_bins")
  )
)

# The function in dials for each that has none by its name, or another range.
parsnip_dials <- list(
  learn_rate = list(fun = "learn_rate", range = c(-3, -0.5)),
  sample_size = list(fun = "sample_prop", range = c(0.5, 1)),
  sample_fraction = list(fun = "sample_prop"),
  feature_fraction = list(fun = "mtry_prop"),
  l1 = list(fun = "penalty_L1", range = c(-3, 1)),
  l2 = list(fun = "penalty_L2", range = c(-1, 2)),
  max_depth = list(fun = "tree_depth"),
  max_leaves = list(fun = "num_leaves"),
  min_leaf = list(fun = "min_n", range = c(1L, 40L)),
  max_bins = list(fun = "num_breaks", range = c(16L, 255L))
)

parsnip_tasks <- c(
  classification = "classification", regression = "regression",
  "censored regression" = "survival"
)

register_with_parsnip <- function() {
  for (name in names(parsnip_models)) {
    # parsnip refuses an engine twice, as when copse is loaded again.
    if ("copse" %in% parsnip::get_from_env(name)$engine) next
    ours <- parsnip_models[[name]]
    for (mode in names(parsnip_tasks)) {
      register_parsnip_mode(name, mode, ours$model)
    }
    # parsnip drops an engine's setting if an argument has that as its own name.
    tuned <- stats::setNames(paste0("engine_", ours$tuned), ours$tuned)
    arguments <- c(ours$arguments, tuned)
    for (argument in names(arguments)) {
      dial <- parsnip_dials[[argument]] %||% list(fun = argument)
      parsnip::set_model_arg(
        name, "copse", argument, arguments[[argument]],
        func = c(list(pkg = "dials"), dial),
        # tune knows to fit the largest only for boosters.
        has_submodel = argument == "trees" && name == "boost_tree"
      )
    }
  }
}

# Code that gives the threads of the fitted `object`'s engine.
engine_threads <- quote(c(rlang::eval_tidy(object$spec$eng_args$threads), 1)[1])

register_parsnip_mode <- function(name, mode, model) {
  parsnip::set_model_engine(name, mode, "copse")
  parsnip::set_dependency(name, "copse", "copse", mode)
  parsnip::set_fit(name, mode, "copse", list(
    # Otherwise parsnip would drop incomplete rows, and offsets.
    interface = "formula", protect = c("formula", "data", "weights"),
    func = c(pkg = "copse", fun = "fit_for_parsnip"),
    defaults = list(model = model, task = parsnip_tasks[[mode]], threads = 1)
  ))
  parsnip::set_encoding(name, mode, "copse", list(
    predictor_indicators = "none", compute_intercept = FALSE,
    remove_intercept = FALSE, allow_sparse_x = FALSE
  ))
  offer <- function(type, post = NULL, arguments = list()) {
    given <- list(
      object = quote(object$fit), newdata = quote(new_data),
      threads = engine_threads
    )
    parsnip::set_pred(name, mode, "copse", type, list(
      pre = NULL, post = post, func = c(fun = "predict"),
      args = c(given, arguments)
    ))
  }
  offer("raw")
  if (mode == "classification") {
    offer("class")
    offer("prob", function(x, object) as.data.frame(x), list(type = "prob"))
  } else if (mode == "censored regression") {
    offer("time", function(x, object) as.double(x))
    offer("survival", nest_curves, list(
      type = "survival", times = quote(eval_time)
    ))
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
  if (!inherits(response, single_responses)) {
    stop_copse("argument", sprintf(
      "`multi_predict()` is not for %s.", describe_task(response)
    ))
  }
  types <- if (is_classification(response)) c("class", "prob") else "numeric"
  check_choice(type, "type", types, optional = TRUE)
  trees <- sort(trees %||% member_count(model))
  # A booster that stopped early would have stopped there given more rounds.
  most <- if (stopped_early(model)) max_members else member_count(model)
  for (count in trees) check_count(count, "trees", max = most)
  wanted <- pmin(trees, member_count(model))
  run <- new_run(eval(engine_threads))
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
#' @param weights A numeric vector of case weights, or `NULL`. Integers say how
#'   often to repeat each row.
#' @param model A string: the name of the model function.
#' @param ... Its settings.
#' @param most_columns,cost_complexity,least_rows parsnip's `mtry`,
#'   `cost_complexity` and a booster's `min_n`: numbers, or `NULL`.
#' @return A fitted model.
#' @examples
#' fit_for_parsnip(mpg ~ ., mtcars, model = "cart", cost_complexity = 0.05)
#' @keywords internal
#' @export
fit_for_parsnip <- function(formula, data, weights = NULL, model, ...,
                            most_columns = NULL, cost_complexity = NULL,
                            least_rows = NULL) {
  check_choice(model, "model", vapply(parsnip_models, `[[`, "", "model"))
  settings <- list(...)
  stopping <- c("rounds", "patience", "validation", "folds") %in% ...names()
  if (all(stopping == c(TRUE, TRUE, FALSE, FALSE))) settings$validation <- 0.1
  if (!is.null(least_rows)) {
    check_count(least_rows, "min_n")
    name <- if (is.null(settings$min_leaf)) "min_leaf" else "min_split"
    settings[[name]] <- max(least_rows, 1 + (name == "min_split"))
  }
  check_count(most_columns, "mtry", optional = TRUE)
  settings$mtry <- most_columns %||% settings$mtry
  given <- parsnip_data(formula, data, weights)
  settings$positive <- settings$positive %||% event_class(given)
  learner <- with_mtry_within(learner_called(model, settings), given)
  if (is.integer(weights)) learner <- with_repeated_folds(learner, weights)
  if (!is.null(cost_complexity)) {
    check_non_negative(cost_complexity, "cost_complexity")
    root <- quietly(fit_learner(update(learner, max_depth = 0), given))
    impurity <- tree_table(root)$impurity
    learner <- update(learner, prune = cost_complexity * impurity)
  }
  fit_learner(learner, given)
}

# The data as fit_learner() takes them.
parsnip_data <- function(formula, data, weights) {
  # parsnip makes integers of frequency weights, and doubles of all others.
  if (is.integer(weights)) {
    check_weights(weights)
    rows <- sum(as.double(weights))
    check_limit(rows, "repeated row", 1e8, "Use `importance_weights()`.")
    data <- data[rep(seq_along(weights), weights), , drop = FALSE]
    weights <- NULL
  }
  list(
    formula = formula, data = data, groups_copies = TRUE,
    # A workflow has chosen the columns, and parsnip puts a dot for them.
    columns_are_meant = identical(formula[[2]], quote(..y)),
    # A value, since the name could be that of a column.
    weights = quo(!!weights), groups = quo(NULL)
  )
}

with_repeated_folds <- function(learner, times) {
  folds <- learner$settings[["folds"]]
  labelled <- is.atomic(folds) && length(folds) == length(times)
  if (labelled) update(learner, folds = rep(folds, times)) else learner
}

# The first of two classes, or NULL.
event_class <- function(given) {
  table <- as_table(given$data, "data")
  env <- environment(given$formula) %||% baseenv()
  y <- quietly(read_response(given$formula[[2]], table, env)$values)
  classes <- if (is.factor(y)) class_values(y)
  if (length(classes) == 2) as.character(classes[1])
}

# A small table of times and chances for each row.
nest_curves <- function(x, object) {
  times <- as.double(colnames(x))
  tibble::tibble(.pred = lapply(seq_len(nrow(x)), function(i) {
    tibble::tibble(.eval_time = times, .pred_survival = unname(x[i, ]))
  }))
}
