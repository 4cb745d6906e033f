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
    kind = kind, scores = scores, curve = curve,
    y = set$y, weights = set$weights
  )
  model
}

with_fingerprints <- function(model, table, run) {
  prints <- fingerprints(table, run)
  model$digest <- digest_rows(prints)
  if (!is.null(model$held_out)) model$held_out$fingerprints <- prints
  model
}

stop_no_held_out <- function(argument) {
  stop_copse(
    "no_held_out",
    sprintf("`%s` is needed: the model has no held-out predictions.", argument),
    "A forest has them when its trees each draw only part of the rows."
  )
}

#' @rdname print.copse_model
#' @export
nobs.copse_model <- function(object, ...) {
  check_model(object)
  object$rows
}
