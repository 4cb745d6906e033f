# The parts of a model that only the verbs other than predict() read. They are
# too many to check before each prediction.

check_whole_model <- function(model) {
  needed <- unlist(needed_parts[class(model)])
  present <- names(Filter(Negate(is.null), unclass(model)))
  for (part in intersect(names(whole_checks), c(needed, present))) {
    sound <- tryCatch(
      whole_checks[[part]](model[[part]], model),
      # Odd values may trip any check.
      error = function(e) FALSE, warning = function(w) FALSE
    )
    if (!isTRUE(sound)) stop_damaged_part(part)
  }
  member_count(model)
  for (part in c(model[["members"]], list(model[["final"]]))) {
    if (!is.null(part)) check_whole_model(checked_part(part))
  }
}

needed_parts <- list(
  copse_trees = c("tree_settings", "trees"),
  copse_adaboost = c("algorithm", "errors", "member_weights", "stopped"),
  copse_gradient_boost = c("loss", "chosen"),
  copse_linear_model = c("coefficients", "moments", "origins"),
  copse_nearest_neighbors = "neighbors",
  copse_stacking = c("fold_count", "member_table"),
  copse_auto_ensemble = c("leaderboard", "portfolio"),
  copse_voting = "member_weights",
  copse_selection = c("kept", "ranking"),
  copse_grid_search = c("best_settings", "candidates")
)

is_text <- function(x) rlang::is_string(x) && !is.na(x)

# Whether each named field of `x` passes its check.
fields_pass <- function(x, ...) {
  checks <- list(...)
  passes <- function(name) isTRUE(checks[[name]](x[[name]]))
  is.list(x) && all(vapply(names(checks), passes, NA))
}

or_null <- function(check) function(x) is.null(x) || check(x)

are_finite <- function(x, count = length(x)) {
  is.numeric(x) && length(x) == count && all(is.finite(x))
}

# A data frame with these columns of numbers, and of text.
is_sound_table <- function(x, numbers, text = character()) {
  is.data.frame(x) && all(lengths(x) == nrow(x)) &&
    all(vapply(x[numbers], is.numeric, NA)) &&
    all(vapply(x[text], function(one) is.character(one) && !anyNA(one), NA))
}

is_sound_learner <- function(learner) {
  settings <- learner$settings
  # These stand in for what a model does not keep.
  lost <- vapply(settings, inherits, NA, "copse_not_kept")
  stand_ins <- list(loss = NULL, validation = 0.5)
  learner$settings[lost] <- stand_ins[names(settings)[lost]]
  nested <- c(settings[nested_settings], settings[["learners"]])
  kind <- paste0("copse_", learner$name, "_learner")
  fields_pass(learner, name = is_text, title = is_text) &&
    inherits(learner, kind) &&
    all(vapply(Filter(Negate(is.null), nested), is_sound_learner, NA)) &&
    is_learner(check_learner(learner))
}

is_sound_shape <- function(shape) {
  all(vapply(shape, function(x) is_number(x) || rlang::is_bool(x), NA)) &&
    is_number(shape[["learning_rate"]])
}

column_count <- function(model) length(model$schema$names)

common_checks <- list(
  learner = function(x, model) is_sound_learner(x),
  rows = function(x, model) is_whole(x) && x >= 0 && x < 2^53,
  seed = function(x, model) is_whole(x) && abs(x) <= .Machine$integer.max,
  schema = function(x, model) !anyNA(x$names) && all(x$missing >= 0),
  response = function(x, model) is_text(x$name) && !anyNA(x$classes),
  origin = function(x, model) {
    fields_pass(
      x,
      weights_column = or_null(is_text), groups_column = or_null(is_text),
      left_out = or_null(is.character), dropped = or_null(are_finite)
    )
  },
  held_out = function(x, model) {
    are_finite(c(x$y, x$weights)) && !any(is.infinite(x$scores))
  },
  curve = function(x, model) {
    fields_pass(x, loss = is.double, measure = is_text, basis = is_text)
  },
  trees = function(x, model) {
    sizes <- c(min(x$rows, x$weights), sum(x$weights, x$variances, x$values))
    are_finite(sizes) && sizes[1] >= 0 && nrow(x$starts) == length(x) - 1
  },
  tree_settings = function(x, model) {
    is_number(x$mtry) && rlang::is_string(x$criterion, unlist(criteria))
  },
  plan = function(x, model) {
    all(vapply(plan_of(model)[c("rows", "columns")], function(one) {
      fields_pass(one, replace = rlang::is_bool, sizes = are_finite)
    }, NA))
  },
  merged_from = function(x, model) {
    all(vapply(x, fields_pass, NA, rows = is_number, missing = is.numeric))
  }
)

boosted_checks <- list(
  algorithm = function(x, model) {
    rlang::is_string(x, algorithms[[model$response$task]])
  },
  start = function(x, model) {
    are_finite(x) &&
      (!is.null(model[["loss"]]) || length(x) == output_count(model$response))
  },
  errors = function(x, model) {
    are_finite(x, member_count(model)) &&
      length(model[["curve"]]$loss %||% x) == length(x)
  },
  member_weights = function(x, model) {
    parts <- if (is.null(model[["members"]])) tree_count(model)
    are_finite(x, parts %||% length(model$members)) &&
      (inherits(model, "copse_boosted") || (min(x) >= 0 && max(x) > 0))
  },
  stopped = function(x, model) {
    rlang::is_string(x, c("rounds", "perfect", "chance")) &&
      is_number(model$last_error)
  },
  loss = function(x, model) {
    check_kept_loss(model, length(model$start))
    fields_pass(x, own = rlang::is_bool, power = or_null(is_number)) &&
      are_finite(c(x$centre, x$quantiles))
  },
  chosen = function(x, model) {
    # add_members() trains with them.
    learner <- model$learner
    learner$settings[names(x)] <- x
    is_sound_shape(x) && is_sound_learner(learner)
  },
  shapes = function(x, model) {
    all(vapply(
      x, fields_pass, NA,
      weight = is_number, rounds = is_number, settings = is_sound_shape
    )) && length(unique(lapply(x, function(one) names(one$settings)))) == 1
  },
  stopping = function(x, model) {
    fields_pass(
      x,
      basis = is_text, models = is_number, baseline = is_number,
      at_limit = rlang::is_bool, out_of_time = rlang::is_bool
    ) && !is.null(model[["curve"]])
  },
  present = function(x, model) !anyDuplicated(present_classes(model))
)

other_checks <- list(
  coefficients = function(x, model) {
    shape <- c(
      length(linear_features(model)$column) + 1,
      logit_count(present_classes(model))
    )
    are_finite(x) && is.matrix(x) && all(dim(x) == shape)
  },
  moments = function(x, model) {
    are_finite(x[c("centre", "scale"), ], 2 * column_count(model))
  },
  origins = function(x, model) are_finite(x, column_count(model)),
  neighbors = function(x, model) is_number(x$k),
  fold_count = function(x, model) is_number(x),
  member_table = function(x, model) {
    is.double(x) && ncol(x) == member_count(model) && nrow(x) == 2 &&
      all(rownames(x) %in% names(metrics[[model$response$task]]))
  },
  leaderboard = function(x, model) is_sound_table(x, "weight", "learner"),
  portfolio = function(x, model) {
    fields_pass(x, size = is_number, in_time = rlang::is_bool)
  },
  kept = function(x, model) {
    identical(sort(x), sort(model$schema$names[member_columns(model, 1)]))
  },
  ranking = function(x, model) {
    is.double(x) && length(x) == column_count(model)
  },
  best_settings = function(x, model) is.list(x),
  candidates = function(x, model) {
    is_sound_table(x, c("score", "std_error"), "metric")
  },
  reliability = function(x, model) {
    is_sound_table(x, c("predicted", "observed"), "stage")
  },
  threshold_curve = function(x, model) is_sound_table(x, 1:2)
)

whole_checks <- c(common_checks, boosted_checks, other_checks)
