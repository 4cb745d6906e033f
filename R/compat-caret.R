# A model list for caret. See ?"copse-ecosystem".

#' @rdname copse-ecosystem
#' @export
caret_model <- function(learner, tune = character()) {
  check_is_learner(learner, "`learner`")
  if (!is.character(tune) || anyDuplicated(tune)) {
    stop_argument("tune", "names of the learner's settings", tune)
  }
  known <- names(learner$settings)
  for (name in setdiff(tune, known)) stop_unknown_argument(name, known)
  # This is how caret says that there is nothing to tune.
  parameters <- if (length(tune) > 0) tune else "parameter"
  numeric <- !parameters %in% c("parameter", choice_settings)
  list(
    label = learner$title, library = "copse",
    type = c("Classification", "Regression"),
    parameters = data.frame(
      parameter = parameters, label = parameters,
      class = ifelse(numeric, "numeric", "character")
    ),
    grid = function(x, y, len = 3, search = "grid") {
      caret_grid(parameters, ncol(x), len, search)
    },
    fit = caret_fit(learner, tune),
    predict = caret_predict("response", identity),
    prob = caret_predict("prob", as.data.frame),
    varImp = function(object, ...) {
      data.frame(Overall = named_importance(object))
    },
    levels = function(x) x$response$classes,
    sort = function(x) {
      # The simplest model comes first.
      signs <- ifelse(parameters %in% smoothing_settings, -1, 1)
      keys <- Map(`*`, lapply(x[parameters], xtfrm), signs)
      x[do.call(order, unname(keys)), , drop = FALSE]
    }
  )
}

choice_settings <- c(
  "criterion", "loss", "method", "algorithm", "vote", "kernel"
)
smoothing_settings <- c(
  "k", "min_leaf", "min_split", "l1", "l2", "prune", "min_gain"
)

# caret calls these two with argument names of its own style.
# nolint start: object_name_linter.
caret_fit <- function(learner, tune) {
  function(x, y, wts, param, lev, last, classProbs, ...) {
    settings <- lapply(expand_candidates(param)[tune], `[[`, 1)
    model <- fit_xy(change_settings(learner, c(settings, list(...))), x, y, wts)
    # varImp() is given nothing but the model.
    if (last && lacks_impurity(model)) {
      model$training_rows <- list(x = x, y = y, weights = wts)
    }
    model
  }
}

caret_predict <- function(type, present) {
  function(modelFit, newdata, preProc = NULL, submodels = NULL) {
    present(predict(modelFit, newdata, type = type))
  }
}
# nolint end

# `count` values of each setting, or so many random candidates. They are evenly
# spread on a logarithmic scale.
caret_grid <- function(settings, columns, count, search) {
  if (identical(settings, "parameter")) {
    return(data.frame(parameter = "none"))
  }
  ranges <- list(
    mtry = c(1, columns), min_leaf = c(1, 20), max_depth = c(2, 12),
    max_leaves = c(4, 64), trees = c(50, 500), bags = c(10, 100),
    rounds = c(50, 500), k = c(3, 30), learning_rate = c(0.03, 0.3),
    l2 = c(0.1, 30)
  )
  for (name in setdiff(settings, names(ranges))) {
    stop_copse(
      "argument", sprintf("There is no default grid for %s.", quote_name(name)),
      "Give `train()` a `tuneGrid`."
    )
  }
  values <- Map(ranges[settings], settings, f = function(range, name) {
    along <- if (search == "grid") {
      if (count == 1) 0.5 else seq(0, 1, length.out = count)
    } else {
      stats::runif(count)
    }
    values <- range[1] * (range[2] / range[1])^along
    if (name %in% c("learning_rate", "l2")) signif(values, 2) else round(values)
  })
  unique(list2DF(if (search == "grid") combinations(values) else values))
}
