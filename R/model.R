# A model is a list of plain vectors. Every model has:
#
#   format            the version of this layout
#   learner           what was fitted
#   schema, response  how to encode data and decode predictions
#   rows, origin      how many rows it learnt from, and notes on them
#   digest            a hash of those rows as a set
#   held_out          NULL, or the `kind` of its held-out predictions, their
#                     `scores`, their loss member by member as `curve`, and
#                     each row's `y`, `weights` and `fingerprints`

model_format <- 1L

# The model protocol -----------------------------------------------------------

# The scores (see output_count()) of an encoded table, from the first `members`.
predict_scores <- function(model, table, run, members = NULL) {
  UseMethod("predict_scores")
}

# A function that scores tables whose rows stand for `training_rows`, using for
# each row only what did not learn from it.
held_out_scorer <- function(model, training_rows, run) {
  UseMethod("held_out_scorer")
}

member_count <- function(model) UseMethod("member_count")

# The i-th member, as a model of its own.
member <- function(model, i) UseMethod("member")

# The loss on an evaluation set after each member.
loss_by_member <- function(model, set, run) UseMethod("loss_by_member")

# Each column's share of the impurity removed.
impurity_shares <- function(model, run) UseMethod("impurity_shares")

# Whether each column can affect a prediction.
columns_in_use <- function(model) UseMethod("columns_in_use")

# ------------------------------------------------------------------------------

new_model <- function(learner, set, parts, class) {
  learner$settings[c("threads", "progress")] <- list(NULL)
  common <- list(
    format = model_format, learner = learner,
    schema = set$schema, response = set$response,
    rows = length(set$y), origin = set$origin, held_out = NULL
  )
  structure(c(common, parts), class = c(class, "copse_model"))
}

with_held_out <- function(model, set, kind, scores, curve = NULL) {
  model$held_out <- list(
    kind = kind, scores = scores, curve = curve, y = set$y, weights = set$weights
  )
  model
}

with_fingerprints <- function(model, table, run) {
  prints <- fingerprints(table, run)
  model$digest <- digest_rows(prints)
  if (!is.null(model$held_out)) model$held_out$fingerprints <- prints
  model
}

# Checks what R code relies on, in time that does not grow with the trees. The
# core checks each part of a tree as it reaches it.
check_model <- function(model, argument = "object") {
  if (inherits(model, "copse_learner")) {
    stop_copse(
      "argument", "This is a learner, which has not been fitted.",
      "Fit it first, with `fit(learner, formula, data)`."
    )
  }
  if (!inherits(model, "copse_model")) {
    stop_argument(argument, "a fitted copse model", model)
  }
  if (!is.list(model) || !is_number(model$format) || model$format < 1) {
    stop_damaged("it has no format number")
  }
  if (model$format > model_format) {
    stop_copse(
      "newer_format",
      sprintf(
        "The model has format %s, which is newer than this copse can read (%d).",
        format(model$format), model_format
      ),
      "Update copse."
    )
  }
  for (part in names(part_checks)) {
    if (!isTRUE(part_checks[[part]](model[[part]], model))) {
      stop_damaged(sprintf("its part `%s` is not as it was made", part))
    }
  }
}

is_type <- function(type) {
  is.list(type) && rlang::is_string(type$kind, names(kinds)) &&
    (!has_levels(type) || is.character(type$levels))
}

is_sound_schema <- function(schema, model) {
  fields <- c(
    names = "character", types = "list", terms = "list", missing = "integer"
  )
  is.list(schema) && identical(vapply(schema, typeof, ""), fields) &&
    all(lengths(schema) == length(schema$names)) &&
    all(vapply(schema$types[lengths(schema$types) > 0], is_type, NA))
}

is_sound_response <- function(response, model) {
  if (!is.list(response) || !rlang::is_string(response$name)) {
    FALSE
  } else if (identical(response$task, "classification")) {
    is.character(response$classes) && length(response$classes) > 1 &&
      length(response$values) == length(response$classes)
  } else {
    identical(response$task, "regression") && is_type(response$type)
  }
}

is_sound_held_out <- function(held_out, model) {
  if (!is.list(held_out)) {
    return(is.null(held_out))
  }
  shape <- c(model$rows, output_count(model$response))
  is.double(held_out$scores) && identical(dim(held_out$scores), shape) &&
    is.numeric(held_out$y) && length(held_out$y) == model$rows &&
    length(held_out$weights) %in% c(0, model$rows)
}

part_checks <- list(
  learner = function(x, model) is.list(x) && rlang::is_string(x$title),
  rows = function(x, model) is_number(x),
  origin = function(x, model) is.list(x),
  schema = is_sound_schema,
  response = is_sound_response,
  held_out = is_sound_held_out
)

stop_no_held_out <- function(argument) {
  stop_copse(
    "no_held_out",
    sprintf("`%s` is needed: this model has no held-out predictions.", argument),
    "A forest has them when its trees each draw only part of the rows."
  )
}

#' @rdname print.copse_model
#' @export
nobs.copse_model <- function(object, ...) {
  check_model(object)
  object$rows
}
