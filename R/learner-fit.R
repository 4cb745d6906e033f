# From a learner and the user's data to a model.

#' @rdname copse-learners
#' @method fit copse_learner
#' @export
fit.copse_learner <- function(object, formula = NULL, data = NULL, ...,
                              x = NULL, y = NULL, weights = NULL,
                              class_weights = NULL, groups = NULL, task = NULL,
                              positive = NULL, seed = NULL, threads = NULL,
                              cluster = NULL, progress = NULL) {
  check_no_settings(object, ...names())
  check_dots_empty()
  options <- Filter(Negate(is.null), mget(option_names))
  fit_learner(change_settings(object, options), given_in(environment()))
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

# The data arguments in the `frame` of a call, as training_set() takes them.
given_in <- function(frame) {
  quosures <- quote(list(weights = enquo(weights), groups = enquo(groups)))
  c(mget(c("formula", "data", "x", "y"), frame), eval(quosures, frame))
}

# The same for a model function that takes no response.
given_alone <- function(formula, data, x) {
  c(as.list(environment()), list(
    y = NULL, weights = quo(NULL), groups = quo(NULL)
  ))
}

# What a model function returns: a model if it was given data, else the learner.
fit_if_given <- function(learner, given = given_in(parent.frame())) {
  force(learner)
  if (any(are_given(given))) {
    return(fit_learner(learner, given))
  }
  if (!rlang::quo_is_null(given$weights)) stop_belongs_with_data("weights")
  if (!rlang::quo_is_null(given$groups)) stop_belongs_with_data("groups")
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
  learner <- without_frames(learner)
  settings <- learner$settings
  run <- new_run(settings$threads)
  set <- if (is_unsupervised(learner)) {
    set_without_response(given, run)
  } else {
    training_set(given, list(learner), run)
  }
  check_can_learn(learner, set$response)
  set$response <- with_positive(set$response, declared_positive(learner))
  set <- as_user_set(set, settings$class_weights, settings$seed, run, started)
  folds <- function() chosen_folds(settings[["folds"]], set)
  if (isTRUE(given$groups_copies) && is.null(set$groups %||% folds())) {
    set$groups <- copy_groups(set, NULL, run)
    set <- with_signature(set, run)
  }
  run <- with_progress(run, settings$progress, learner$title)
  if (!is.null(settings$cluster) && abilities(learner)$sequential) {
    inform_not_spread(learner)
  }
  model <- withCallingHandlers(
    once_each(train_model(learner, set, with_cluster(run, settings))),
    simpleError = \(e) if (is_r_error(e, out_of_memory)) stop_out_of_memory()
  )
  if (is.null(model$held_out)) {
    return(model)
  }
  with_copies_noted(model, set, folds(), run)
}

train_model <- function(learner, set, run) {
  learner <- suited_to(learner, set$response)
  job <- training_job(learner, set, run)
  if (is.null(job)) train(learner, set, run) else run_job(job, run)
}

run_job <- function(job, run) {
  spreads <- !is.null(run$cluster) && job$kind == "trees" && job$plan$count > 1
  result <- if (spreads) {
    grow_on_workers(job, run)
  } else {
    run_in_core(job, run)
  }
  job$finish(result, run)
}

# What the core returns for one job.
run_in_core <- function(job, run) call_core(core_run_jobs(list(job), run))[[1]]
