# From a learner and the user's data to a model.

#' @rdname copse-learners
#' @method fit copse_learner
#' @export
fit.copse_learner <- function(object, formula = NULL, data = NULL, ...,
                              x = NULL, y = NULL, weights = NULL,
                              class_weights = NULL, groups = NULL, task = NULL,
                              seed = NULL, threads = NULL, cluster = NULL,
                              progress = NULL) {
  check_no_settings(object, ...names())
  check_dots_empty()
  options <- Filter(Negate(is.null), mget(option_names))
  fit_learner(
    change_settings(object, options),
    given_data(formula, data, x, y, enquo(weights), enquo(groups))
  )
}

check_no_settings <- function(learner, names) {
  for (name in intersect(names, names(learner$settings))) {
    stop_copse(
      "argument",
      sprintf("`%s` is a setting of the learner, not of `fit()`.", name),
      sprintf("Change it with `update(learner, %s = ...)`.", name)
    )
  }
}

given_data <- function(formula, data, x, y, weights, groups) {
  list(
    formula = formula, data = data, x = x, y = y,
    weights = weights, groups = groups
  )
}

# What a model function returns: a model if it was given data, else the learner.
fit_if_given <- function(learner, formula, data, x, y, weights, groups) {
  given <- given_data(formula, data, x, y, weights, groups)
  if (has_data(given)) {
    return(fit_learner(learner, given))
  }
  if (!rlang::quo_is_null(weights)) stop_belongs_with_data("weights")
  if (!rlang::quo_is_null(groups)) stop_belongs_with_data("groups")
  learner
}

stop_belongs_with_data <- function(name) {
  stop_copse(
    "argument",
    sprintf("`%s` belongs with the data, and a learner has none.", name),
    "Give it to `fit()`."
  )
}

fit_learner <- function(learner, given) {
  if (is_sharded(given$data) || is_sharded(given$formula)) {
    return(fit_to_shards(learner, given))
  }
  started <- clock()
  settings <- learner$settings
  run <- new_run(settings$threads)
  set <- training_set(given, declared_task(learner), run)
  check_offset_is_honoured(learner, set)
  set <- as_top_set(set, settings$class_weights, settings$seed, run)
  set$started <- started
  run <- with_progress(run, settings$progress, learner$title)
  if (!is.null(settings$cluster) && "rounds" %in% names(settings)) {
    inform_not_spread(learner)
  }
  train_model(learner, set, with_cluster(run, settings))
}

train_model <- function(learner, set, run) {
  job <- training_job(learner, set, run)
  if (is.null(job)) train(learner, set, run) else run_job(job, run)
}

run_job <- function(job, run) {
  spreads <- !is.null(run$cluster) && job$kind == "trees" && job$plan$count > 1
  result <- if (spreads) {
    spread_trees(job, run)
  } else {
    call_core(core_run_jobs(list(job), run))[[1]]
  }
  job$finish(result, run)
}
