#' Learners, and the arguments that every model function shares
#'
#' Every model function fits a model when it is given data, in any of three
#' equivalent ways:
#'
#' ```r
#' random_forest(y ~ ., data)
#' data |> random_forest(y ~ .)
#' random_forest(x = predictors, y = response)
#' ```
#'
#' Without data, a model function returns a *learner*: a model's settings,
#' checked but not yet fitted, such as `random_forest(trees = 100)`. Pass a
#' learner to functions such as [cross_validate()] or [stacking()], fit it with
#' `fit()`, or change its settings with `update()`. See [copse-glossary] for
#' other terms.
#'
#' @param object A learner.
#' @param formula A formula such as `y ~ .`, `y ~ . - id` or
#'   `log(y) ~ a + log(b)`. See [copse-data].
#' @param data A data frame, a matrix or a sparse `dgCMatrix` that has the
#'   formula's columns. Forests and gradient boosting also take [shards()].
#' @param ... For `update()`, named settings. Elsewhere it must be empty: an
#'   unknown argument is an error that suggests the right name.
#' @param x,y In place of `formula` and `data`: the predictors, as a data frame,
#'   matrix or `dgCMatrix`, and the response, as a vector, a `Surv` object or a
#'   matrix of several responses.
#' @param weights Case weights: a numeric vector, or the name of a column of the
#'   data, with or without quotes. The column is then left out of `.` in the
#'   formula. Only relative weights matter, and a weight of 0 drops the row.
#' @param class_weights `"balanced"`, to give every class the same total weight,
#'   or a numeric vector named by class. A class that is not named has weight 1.
#'   Class weights affect the fit, but are not used in scoring.
#' @param groups A vector, or a column as for `weights`, that marks related
#'   rows, such as repeated measurements of one subject. The rows of a group are
#'   sampled or held out together.
#' @param task A string: `"classification"`, `"regression"`,
#'   [`"survival"`][copse-survival] or [`"ranking"`][copse-responses]. By
#'   default a factor, character, logical or 0/1 response means classification.
#' @param positive One value of the response: the positive class (the event of
#'   interest) when there are two classes. The default is the second class.
#'   `monotone`, an offset, `type = "link"`, coefficients, SHAP values, partial
#'   dependence, metrics and thresholds all refer to this class. The members of
#'   an ensemble use the ensemble's positive class.
#' @param seed A whole number that makes the fit reproducible. By default a seed
#'   is drawn from R's random number generator, so [set.seed()] works too.
#'   Giving `seed` leaves R's generator untouched. A seed gives the same random
#'   draws on any machine, but rounding may break a tie differently.
#' @param threads A whole number up to 1,024: how many threads to use. The
#'   default is `getOption("copse.threads")`, or else every available core.
#'   Results do not depend on the number of threads.
#' @param cluster For ensembles and resampling: a cluster to spread the work
#'   over, or `NULL`. Results do not depend on it. See [copse-clusters].
#' @param progress `TRUE` or `FALSE`: whether to show a progress bar on work
#'   that takes over two seconds. By default it is shown in interactive use, and
#'   not while knitting.
#' @return `fit()` returns a fitted model, and `update()` a learner.
#' @examples
#' small <- random_forest(trees = 20, max_depth = 3)
#' small
#' fit(update(small, trees = 50), Species ~ ., iris, seed = 1)
#' @name copse-learners
NULL

#' @return What the method for a [learner][copse-learners] or for a
#'   [model][copse-tidiers] returns.
#' @examples
#' glance(fit(cart(max_depth = 2), Species ~ ., iris))
#' @importFrom generics fit
#' @export
generics::fit

# What a learner has -----------------------------------------------------------

# Stops unless the settings are valid, as far as can be told without data.
check_settings <- function(learner) UseMethod("check_settings")

# A learner needs one of the next two methods. Both take a training set (see
# data-set.R), and end in new_model(). train() is used if there is no job.
train <- function(learner, set, run) UseMethod("train")

# Work for the core (see src/r_jobs.cpp), with finish(result, run) to make the
# model. Small jobs can be run side by side.
training_job <- function(learner, set, run) UseMethod("training_job")

#' @export
training_job.copse_learner <- function(learner, set, run) NULL

# What a learner can do. Its method calls new_abilities().
abilities <- function(learner) UseMethod("abilities")

#' @export
abilities.copse_learner <- function(learner) new_abilities()

new_abilities <- function(
  # The kinds of response that it learns.
  tasks = c("classification", "regression"),
  # Whether one model learns several responses. If not, each gets its own.
  columns = FALSE,
  # Whether it uses an `offset()`, or passes it on to its members.
  offset = FALSE,
  # Whether it puts a column's mean or commonest level for a missing value.
  fills_missing = FALSE,
  # The setting that counts its members, and whether it may stop short of that.
  size = NULL, stops_early = FALSE,
  # Whether its members are fitted in turn, so that a cluster is of no use.
  sequential = FALSE,
  # The families of features (see features.R) that it makes for itself.
  makes_features = NULL,
  # Whether it stops on any `folds` that its set has, and predicts their rows.
  stops_on_folds = FALSE,
  # Whether it is one tree that the core can bag or boost without calling R.
  core_tree = FALSE,
  # Its own settings that change no result, which a model leaves out.
  run_settings = NULL,
  # The settings that may hold the user's rows or functions, which a model does
  # not keep, each with a valid value to check the other settings with.
  not_kept = list(),
  # For each setting that older saved learners lack: the value that gives what
  # they did, unless that and its default are NULL.
  formerly = list(),
  # A function that makes the `learner` whose settings a grid changes, if none
  # was given.
  usual_learner = function() NULL
) {
  as.list(environment())
}

# The task that its settings call for, though `task` is unset. Or NULL.
implied_task <- function(learner) UseMethod("implied_task")

#' @export
implied_task.copse_learner <- function(learner) declared_task(learner$settings)

# Every setting's default, unevaluated.
default_settings <- function(learner) UseMethod("default_settings")

#' @export
default_settings.copse_learner <- function(learner) {
  maker <- environment(fit_learner)[[learner$name]] %||%
    stop_newer(sprintf("This copse has no `%s()`.", learner$name))
  arguments <- as.vector(formals(maker), "list")
  arguments[!names(arguments) %in% data_arguments]
}

change_settings <- function(learner, changes) UseMethod("change_settings")

#' @export
change_settings.copse_learner <- function(learner, changes) {
  learner <- with_all_settings(learner)
  known <- names(learner$settings)
  for (name in setdiff(rlang::names2(changes), known)) {
    stop_unknown_argument(name, known, changes[[name]])
  }
  learner$settings[names(changes)] <- changes
  check_learner(learner)
}

# Further methods: describe_learner() in print-learner.R, objective_of() in
# metric-objectives.R, and check_shardable() and train_on_shards() in shards.R.

# Making and checking learners -------------------------------------------------

data_arguments <- c("formula", "data", "...", "x", "y", "weights", "groups")
option_names <- c(
  "class_weights", "task", "positive", "seed", "threads", "cluster", "progress"
)

# Makes a learner of the arguments of the model function `name`, which calls
# this. `family` is a further class for methods that several learners share.
new_learner <- function(name, title, family = NULL, frame = parent.frame()) {
  learner <- structure(
    list(name = name, title = title),
    class = paste0("copse_", c(paste0(c(name, family), "_"), ""), "learner")
  )
  names <- names(default_settings(learner))
  if ("folds" %in% names) frame$folds <- folds_in(frame)
  learner$settings <- mget(names, frame)
  check_learner(learner)
}

check_learner <- function(learner) {
  learner <- map_nested(learner, up_to_date)
  if (!is.null(learner$settings[["folds"]])) {
    learner$settings$folds <- as_plain_folds(learner$settings$folds)
  }
  check_options(learner$settings)
  check_settings(learner)
  learner
}

check_options <- function(settings) {
  check_class_weights(settings$class_weights)
  check_choice(settings$task, "task", all_tasks, optional = TRUE)
  check_positive(settings$positive)
  check_seed(settings$seed)
  check_count(settings$threads, "threads", max = max_threads, optional = TRUE)
  check_cluster(settings$cluster)
  check_flag(settings$progress, "progress", optional = TRUE)
}

is_learner <- function(x) inherits(x, "copse_learner")

# The first task that is set anywhere within a learner, or a list of them.
declared_task <- function(x) {
  if (is_learner(x)) {
    x$settings$task %||% implied_task(x)
  } else if (rlang::is_bare_list(x)) {
    unlist(lapply(x, declared_task), use.names = FALSE)[1]
  }
}

# Its own `positive`, or else the one that all its members have.
declared_positive <- function(learner) {
  learner$settings$positive %||%
    agreed(lapply(nested_learners(learner), declared_positive))
}

# The value that all elements of a list have, or NULL.
agreed <- function(values) if (length(unique(values)) == 1) values[[1]]

# Stops unless the learner can learn this response.
check_can_learn <- function(learner, response) {
  own <- learner$settings$task %||% response$task
  if (own != response$task) {
    stop_copse("argument", sprintf(
      "Its `task` is %s, but all members share the task %s.",
      quote_text(own), quote_text(response$task)
    ))
  }
  able <- abilities(learner)
  if (!own %in% able$tasks) {
    stop_copse("argument", sprintf(
      "%s is for %s, but the `task` here is %s.",
      learner$title, enumerate(able$tasks), quote_text(own)
    ), if (own == "ranking") "Use `gradient_boost(loss = \"rank\")`.")
  }
  if (!is.null(response$offset) && !inherits(response, single_responses)) {
    problem <- paste("is not supported in", describe_task(response))
    stop_term(response$offset$label, problem)
  }
  if (!is.null(response$offset) && !able$offset) {
    stop_term(
      response$offset$label, "is not supported by this model",
      "Use `gradient_boost()`, or subtract the offset from the response."
    )
  }
}

#' @rdname copse-learners
#' @export
update.copse_learner <- function(object, ...) {
  # Names come first: `weights = w` cannot be evaluated without the data.
  names <- rlang::names2(as.list(substitute(list(...)))[-1])
  for (name in intersect(names, data_arguments)) stop_belongs_with_data(name)
  for (name in names[duplicated(names)]) {
    stop_copse("argument", sprintf("`%s` is given more than once.", name))
  }
  change_settings(object, list(...))
}
