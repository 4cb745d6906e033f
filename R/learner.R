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
#' Without data it returns a *learner*: checked settings that are not yet
#' fitted. `fit()` fits a learner, and `update()` changes its settings.
#'
#' @param object A learner.
#' @param formula A formula such as `y ~ .`, `y ~ . - id` or
#'   `log(y) ~ a + log(b)`. See [copse-data].
#' @param data A data frame, a matrix or a sparse `dgCMatrix` that has the
#'   formula's columns. Forests and gradient boosting also take [shards()].
#' @param ... For `update()`, named settings. Elsewhere it must be empty: an
#'   unknown argument is an error that suggests the right name.
#' @param x,y In place of `formula` and `data`: the predictors, as a data frame,
#'   matrix or `dgCMatrix`, and the response, as a vector.
#' @param weights Case weights: a numeric vector, or a column of the data, with
#'   or without quotes. That column is then no part of `.`. Only their ratios
#'   matter, and a weight of 0 leaves the row out.
#' @param class_weights `"balanced"`, to give every class the same total weight,
#'   or a numeric vector named by class, in which an unnamed class weighs 1.
#'   They change what is learnt, but do not enter scores.
#' @param groups A vector, or a column as for `weights`. The rows of a group are
#'   drawn or held out together, as repeated measurements of a subject must be.
#' @param task A string: `"classification"` or `"regression"`. By default a
#'   factor, character, logical or 0/1 response means classification.
#' @param seed A whole number. By default one is drawn from R's generator, so
#'   [set.seed()] works. A given seed leaves that generator alone. It gives the
#'   same draws on any machine, but rounding may then break a tie differently.
#' @param threads A whole number up to 1,024. The default is
#'   `getOption("copse.threads")`, or else every available core. It never
#'   changes a result.
#' @param cluster For ensembles and resampling: a cluster to spread the work
#'   over, or `NULL`. It never changes a result. See [copse-clusters].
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

# The learner protocol ---------------------------------------------------------

# Stops unless the settings are valid, as far as can be told without data.
check_settings <- function(learner) UseMethod("check_settings")

# A learner has one of the next two methods. Both take a training set (see
# data-training.R and data-subsets.R), and end in new_model().

# Work for the core (see src/r_jobs.h), with finish(result, run) to make the
# model. Small jobs can be run side by side.
training_job <- function(learner, set, run) UseMethod("training_job")

#' @export
training_job.copse_learner <- function(learner, set, run) NULL

train <- function(learner, set, run) UseMethod("train")

# The task that its settings call for, though `task` is unset. Or NULL.
implied_task <- function(learner) UseMethod("implied_task")

#' @export
implied_task.copse_learner <- function(learner) declared_task(learner$settings)

# ------------------------------------------------------------------------------

data_arguments <- c("formula", "data", "...", "x", "y", "weights", "groups")
# Each holds one learner. The setting `learners` holds a list of them.
nested_settings <- c("learner", "final", "ranker")
option_names <- c(
  "class_weights", "task", "seed", "threads", "cluster", "progress"
)

# Makes a learner of the arguments of the model function `name`, whose frame is
# given. `family` is a further class for methods that several learners share.
new_learner <- function(name, title, frame, family = NULL) {
  arguments <- names(formals(name, environment(fit_learner)))
  settings <- mget(setdiff(arguments, data_arguments), frame)
  as_learner(name, title, settings, family)
}

as_learner <- function(name, title, settings, family = NULL) {
  check_learner(structure(
    list(name = name, title = title, settings = settings),
    class = paste0("copse_", c(paste0(c(name, family), "_"), ""), "learner")
  ))
}

check_learner <- function(learner) {
  if (inherits(learner$settings[["folds"]], "rset")) {
    learner$settings$folds <- as_plain_folds(learner$settings$folds)
  }
  check_options(learner$settings)
  check_settings(learner)
  learner
}

check_options <- function(settings) {
  check_class_weights(settings$class_weights)
  check_choice(
    settings$task, "task", c("classification", "regression"),
    optional = TRUE
  )
  check_seed(settings$seed)
  check_count(settings$threads, "threads", max = max_threads, optional = TRUE)
  check_cluster(settings$cluster)
  check_flag(settings$progress, "progress", optional = TRUE)
}

is_learner <- function(x) inherits(x, "copse_learner")

# The name of the setting that counts a learner's members, if it has one.
size_setting <- function(learner) {
  intersect(c("trees", "bags", "rounds"), names(learner$settings))
}

# The first task that is set anywhere within a learner, or a list of them.
declared_task <- function(x) {
  if (is_learner(x)) {
    x$settings$task %||% implied_task(x)
  } else if (rlang::is_bare_list(x)) {
    unlist(lapply(x, declared_task), use.names = FALSE)[1]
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

change_settings <- function(learner, changes) UseMethod("change_settings")

#' @export
change_settings.copse_learner <- function(learner, changes) {
  known <- names(learner$settings)
  for (name in setdiff(rlang::names2(changes), known)) {
    stop_unknown_argument(name, known)
  }
  learner$settings[names(changes)] <- changes
  check_learner(learner)
}
