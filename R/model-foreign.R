#' Wrap any R model as a learner
#'
#' Turns another package's model function into a [learner][copse-learners], to
#' use in [bagging()], [voting()], [stacking()], [cross_validate()] and
#' [grid_search()], or to `fit()` on its own. Often the function is all you
#' need: `learner(glm, family = binomial)`, `learner(lm)`,
#' `learner(rpart::rpart)`, `learner(MASS::lda)` and `learner(nnet::multinom)`
#' work as they are. For other models, supply your own `predict` function too.
#'
#' @section What the model receives:
#' `fit` is called as `fit(formula, data = data, ...)`, with the formula
#' `y ~ .`. If `fit` has arguments `x` and `y` and none called `formula`, it is
#' called as `fit(x = predictors, y = response, ...)`.
#'
#' The predictors are a data frame of numbers and factors, without constant
#' columns. Missing values and unseen levels are replaced by the mean or the
#' most common level. The response is numeric, or a factor of the classes
#' present. For a formula, a predictor whose name is not a plain ASCII
#' identifier is renamed to `x` followed by its position.
#'
#' Anything that `fit` prints is discarded. It runs on R's main thread, with R's
#' random number generator seeded by copse and restored afterwards. If there is
#' only one class, or no column varies, `fit` is not called and the prediction
#' is a constant.
#'
#' @section What it must return:
#' The output of `predict` is checked as soon as the model is fitted.
#'
#' * **Regression:** a finite number for each row.
#' * **Classification:** a matrix or data frame of probabilities, with columns
#'   named by class in any order; or, for two classes, the probability of the
#'   second class; or the class labels. Labels become probabilities of 0 and 1,
#'   with a warning whenever probabilities are requested. For an SVM's real
#'   probabilities, use `learner(e1071::svm, probability = TRUE)`.
#' * **[Survival][copse-survival]:** each row's log hazard ratio, to which copse
#'   fits a baseline hazard. `fit` gets a `Surv` response.
#'   `learner(survival::coxph)` works as it is.
#'
#' @section What a model keeps:
#' A function of your own is stored with only those variables of its environment
#' that its code names. If a function uses `<<-`, or can look up any variable,
#' as with `get()` or `eval()`, all the variables are stored.
#'
#' @param fit A function that fits a model.
#' @param predict A function of the fitted model and a data frame of predictors,
#'   or `NULL`. The default calls [predict()], with the `type` that gives
#'   probabilities or the response if the method lists one.
#' @param ... Named arguments for `fit`. `update()` and [grid_search()] can
#'   change them.
#' @param takes_weights `TRUE` or `FALSE`: whether `fit` uses an argument
#'   `weights`. If `FALSE`, weighted rows are resampled in proportion to their
#'   weights. Beware that some functions, such as `MASS::lda()`, accept weights
#'   but ignore them.
#' @return A learner. Fitting it gives a model of class `copse_wrapped`, whose
#'   element `model` is the object that `fit` returned.
#' @examples
#' logistic <- learner(glm, family = binomial)
#' fitted <- fit(logistic, am ~ wt, mtcars)
#' predict(fitted, head(mtcars), type = "prob")
#' coef(fitted$model)
#'
#' median_only <- learner(
#'   fit = function(x, y) median(y),
#'   predict = function(model, x) rep(model, nrow(x))
#' )
#' cross_validate(list(lm = learner(lm), median = median_only),
#'   mpg ~ wt + hp, mtcars,
#'   metric = "mae", seed = 1
#' )
#' @export
learner <- function(fit, predict = NULL, ..., takes_weights = FALSE) {
  label <- deparse1(substitute(fit))
  if (!grepl("^[[:alnum:]._:]+$", label)) label <- "custom"
  settings <- list(
    fit = if (!missing(fit)) fit, predict = predict, arguments = list(...),
    takes_weights = takes_weights
  )
  wrapped <- new_learner(
    "wrapped", sprintf("Wrapped model (%s)", label),
    frame = list2env(c(settings, rlang::rep_named(option_names, list(NULL))))
  )
  wrapped$label <- label
  with_references(wrapped)
}

#' @export
default_settings.copse_wrapped_learner <- function(learner) {
  c(
    list(fit = NULL, predict = NULL, arguments = list(), takes_weights = FALSE),
    rlang::rep_named(setdiff(option_names, "cluster"), list(NULL))
  )
}

#' @export
abilities.copse_wrapped_learner <- function(learner) {
  new_abilities(scored_tasks, fills_missing = TRUE)
}

#' @export
describe_learner.copse_wrapped_learner <- function(learner) {
  sprintf("learner(%s)", learner$label)
}

with_references <- function(learner) {
  functions <- c("fit", "predict")
  settings <- learner$settings
  settings[functions] <- lapply(settings[functions], by_reference)
  settings$arguments <- lapply(settings$arguments, by_reference)
  learner$settings <- settings
  learner
}

#' @export
check_settings.copse_wrapped_learner <- function(learner) {
  settings <- learner$settings
  is_callable <- function(x) is.function(x) || is_reference(x)
  if (!is_callable(settings$fit)) {
    stop_argument("fit", "a function, such as `lm`", settings$fit)
  }
  if (!is.null(settings$predict) && !is_callable(settings$predict)) {
    stop_argument("predict", "a function or NULL", settings$predict)
  }
  check_flag(settings$takes_weights, "takes_weights")
  names <- rlang::names2(settings$arguments)
  if (!all(nzchar(names))) {
    stop_copse("argument", "The arguments for `fit` must all have names.")
  }
  for (name in intersect(names, c("formula", "data", "weights"))) {
    stop_belongs_with_data(name)
  }
}

# What is no setting of ours is an argument for `fit`.
#' @export
change_settings.copse_wrapped_learner <- function(learner, changes) {
  ours <- rlang::names2(changes) %in% c(names(learner$settings), "")
  learner$settings$arguments[names(changes)[!ours]] <- changes[!ours]
  with_references(change_settings.copse_learner(learner, changes[ours]))
}

#' @export
train.copse_wrapped_learner <- function(learner, set, run) {
  check_has_intercept(set)
  run <- run["threads"]
  check_finite_columns(set$table, run)
  given <- if (is_classification(set$response)) "on a response of classes"
  parts <- with_error_context(
    c(describe_learner(learner), given),
    with_seed(set$seed, fit_foreign(learner$settings, set, run))
  )
  model <- new_model(learner, set, parts, "copse_wrapped")
  if (is_survival(set$response)) {
    risks <- foreign_scores(model, set$table, run)
    check_are_risks(risks, set, model)
    return(with_baseline(model, set, run, risks))
  }
  # Bad output is reported now, not at the first use of the model.
  first_rows <- table_rows(set$table, seq_len(min(set$table$rows, 5)))
  if (isTRUE(attr(predict_scores(model, first_rows, run), "from_labels"))) {
    model$labels_only <- TRUE
  }
  model
}

fit_foreign <- function(settings, set, run) {
  if (!settings$takes_weights && !is.null(set$fit_weights)) {
    set <- set_rows(set, weighted_resample(set$fit_weights))
    set["fit_weights"] <- list(NULL)
  }
  takes <- names(formals(args(dereference(settings$fit))))
  by_formula <- "formula" %in% takes || !all(c("x", "y") %in% takes)
  layout <- foreign_layout(set, by_formula, run)
  y <- set$y
  present <- sort(present_classes(y, set$response))
  if (length(layout$columns) == 0 || length(present) == 1) {
    weights <- set$fit_weights %||% rep(1, set$table$rows)
    constant <- constant_scores(y, weights, set$response)
    return(list(constant = if (is_survival(set$response)) 0 else constant))
  }
  if (is_survival(set$response)) {
    rlang::check_installed("survival", "to give a model its `Surv()` response.")
    y <- decode_response(y, set$response)
  }
  if (!is.null(present)) y <- factor(y, present, set$response$classes[present])
  x <- foreign_frame(set$table, layout, set$schema)
  fitted <- call_foreign(settings, x, y, set$fit_weights, by_formula)
  list(
    model = fitted, layout = layout, present = present,
    packages = packages_of_method(fitted)
  )
}

# The call holds names, not data, because many models store and print it.
call_foreign <- function(settings, x, y, weights, by_formula) {
  env <- list2env(lapply(settings$arguments, dereference), parent = globalenv())
  arguments <- lapply(stats::setNames(nm = names(settings$arguments)), as.name)
  if (!is.null(weights)) {
    env$.weights <- weights
    arguments$weights <- quote(.weights)
  }
  if (by_formula) {
    name <- distinct_from("y", names(x))
    x[[name]] <- y
    data <- list(stats::reformulate(".", name, env = env), data = quote(.data))
  } else {
    env$.y <- y
    data <- list(x = quote(.data), y = quote(.y))
  }
  env$.data <- x
  env$.fit <- dereference(settings$fit)
  utils::capture.output(
    fitted <- eval(as.call(c(quote(.fit), data, arguments)), env)
  )
  fitted
}

# Systematic resampling: each row is drawn within one of its expected count.
weighted_resample <- function(weights) {
  n <- length(weights)
  order <- sample.int(n)
  draws <- (stats::runif(1) + seq_len(n) - 1) / n
  ends <- cumsum(weights[order]) / sum(weights)
  sort(order[pmin(findInterval(draws, ends) + 1, n)])
}

# Runs code with R's generator seeded, and then puts it back as it was.
with_seed <- function(seed, code) {
  home <- globalenv()
  saved <- home$.Random.seed
  kinds <- RNGkind()
  on.exit(if (is.null(saved)) {
    suppressWarnings(do.call(RNGkind, as.list(kinds)))
    rm(".Random.seed", envir = home)
  } else {
    home$.Random.seed <- saved
  })
  set.seed(seed, "Mersenne-Twister", "Inversion", "Rejection")
  code
}

#' @export
predictor_of.copse_wrapped <- function(model) {
  score <- function(table, run) foreign_scores(model, table, run)
  if (!is_survival(model$response)) {
    return(opaque_predictor(model, score))
  }
  link <- new_link("hazard", model$response, baseline = baseline_of(model))
  opaque_predictor(model, score, outputs = 1L, link = link)
}

foreign_scores <- function(model, table, run) {
  check_finite_columns(table, run)
  if (table$rows == 0 || !is.null(model[["constant"]])) {
    row <- model[["constant"]] %||% numeric(predictor_of(model)$outputs)
    return(matrix(rep(row, each = table$rows), table$rows, length(row)))
  }
  # A new R process has yet to register the model's predict() method.
  lapply(model$packages, loadNamespace)
  predict <- dereference(model$learner$settings$predict) %||% default_predict
  x <- foreign_frame(table, model$layout, model$schema)
  output <- with_error_context(
    c(describe_learner(model$learner), "to predict"),
    with_seed(1, predict(model[["model"]], x))
  )
  read_output(output, table$rows, model)
}

# Models that give their inner model's scores as they are.
passing_on <- c("copse_selection", "copse_with_features")

# Warns if a model's probabilities come straight from predicted labels.
warn_labels_only <- function(model) {
  if (inherits(model, c("copse_wrapped", "copse_voting", passing_on))) {
    for (name in unique(label_givers(model))) {
      warn_copse(
        "labels_only",
        sprintf("%s gives only labels, so its probabilities are 0 or 1.", name),
        "Make its `predict` return probabilities: see `?learner`."
      )
    }
  }
}

label_givers <- function(model) {
  if (!is_model(model) || inherits(model, "copse_calibrated")) {
    NULL
  } else if (isTRUE(model[["labels_only"]])) {
    describe_learner(model$learner)
  } else if (inherits(model, passing_on)) {
    label_givers(undecorated(model)$inner)
  } else if (inherits(model, "copse_voting") && vote_reading(model) != "vote") {
    unlist(lapply(model$members, label_givers))
  }
}
