# Learners for mlr3. See ?"copse-ecosystem".

mlr3_models <- c("random_forest", "extra_trees", "cart", "gradient_boost")

# R6 gives these to methods.
utils::globalVariables(c("self", "private", "super"))

register_with_mlr3 <- function() {
  keys <- combinations(list(type = c("classif", "regr"), name = mlr3_models))
  Map(keys$type, keys$name, f = function(type, name) {
    mlr3::mlr_learners$add(
      sprintf("%s.copse_%s", type, name),
      function() mlr3_class(type)$new(name)
    )
  })
}

# Made when it is asked for, since its parent is mlr3's.
mlr3_class <- function(type) {
  parent <- switch(type,
    classif = mlr3::LearnerClassif,
    regr = mlr3::LearnerRegr
  )
  R6::R6Class(
    paste0(parent$classname, "Copse"),
    inherit = parent, public = mlr3_public, private = mlr3_private,
    parent_env = list2env(list(parent = parent), parent = topenv())
  )
}

mlr3_public <- list(
  initialize = function(name) {
    private$.name <- name
    of_classes <- inherits(self, "LearnerClassif")
    learner <- learner_called(name)
    super$initialize(
      id = sprintf("%s.copse_%s", if (of_classes) "classif" else "regr", name),
      param_set = mlr3_parameters(learner), packages = "copse",
      label = learner$title, man = "copse::copse-ecosystem",
      predict_types = c("response", if (of_classes) "prob"),
      feature_types = c(
        "logical", "integer", "numeric", "character", "factor", "ordered",
        "POSIXct", "Date"
      ),
      properties = c(
        "weights", "missings", "importance", "selected_features",
        if (name == "random_forest") "oob_error",
        if (of_classes) c("twoclass", "multiclass")
      )
    )
  },
  importance = function() named_importance(mlr3_model(self)),
  selected_features = function() {
    model <- mlr3_model(self)
    model$schema$names[columns_in_use(model)]
  },
  oob_error = function() mlr3_oob_error(mlr3_model(self))
)

mlr3_oob_error <- function(model) {
  if (is_classification(model$response)) {
    1 - score(model)[[1]]
  } else {
    score(model, metric = "rmse")[[1]]^2
  }
}

mlr3_private <- list(
  .name = NULL,
  .train = function(task) {
    settings <- self$param_set$get_values()
    if ("twoclass" %in% task$properties) {
      settings$positive <- settings$positive %||% task$positive
    }
    learner <- learner_called(private$.name, settings)
    x <- task$data(cols = task$feature_names)
    weights <- private$.get_weights(task)
    fit_xy(learner, x, task$truth(), weights, task$groups$group)
  },
  # mlr3 keeps this when it drops the model, as resample() does.
  .extract_oob_error = function() {
    if (is.null(self$model$held_out)) NA_real_ else mlr3_oob_error(self$model)
  },
  .predict = function(task) {
    found <- predict(
      self$model, task$data(cols = task$feature_names),
      type = self$predict_type, threads = self$param_set$values$threads
    )
    stats::setNames(list(found), self$predict_type)
  }
)

mlr3_model <- function(learner) {
  read_model(
    learner$model %||% stop_copse("argument", "The learner is not trained yet.")
  )
}

# Typed, so that they can be tuned. copse itself checks the rest.
mlr3_parameters <- function(learner) {
  names <- setdiff(names(learner$settings), c("task", "progress"))
  train <- "train"
  parameters <- lapply(names, function(name) {
    switch(name,
      trees = ,
      rounds = ,
      mtry = ,
      min_leaf = ,
      patience = paradox::p_int(1, tags = train),
      min_split = paradox::p_int(2, tags = train),
      max_depth = ,
      max_leaves = ,
      max_bins = paradox::p_int(0, special_vals = list(Inf), tags = train),
      prune = ,
      learning_rate = ,
      sample_fraction = ,
      min_gain = ,
      l1 = ,
      l2 = paradox::p_dbl(0, tags = train),
      feature_fraction = paradox::p_dbl(0, 1, tags = train),
      power = paradox::p_dbl(1, 2, tags = train),
      replace = ,
      random_cuts = paradox::p_lgl(tags = train),
      criterion = paradox::p_fct(names_in_trait("criteria"), tags = train),
      threads = paradox::p_int(
        1,
        init = 1L, tags = c(train, "predict", "threads")
      ),
      paradox::p_uty(tags = train)
    )
  })
  do.call(paradox::ps, stats::setNames(parameters, names))
}
