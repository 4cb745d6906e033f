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

# A list of such scores, for each of the ascending `counts` of members.
predict_stages <- function(model, table, run, counts) {
  UseMethod("predict_stages")
}

# The raw scores that `predict(type = "link")` returns.
predict_link <- function(model, table, run, members = NULL) {
  UseMethod("predict_link")
}

# For a model with a `plan` of bags: a function that scores tables whose rows
# stand for `training_rows`, using for each row only what did not learn from it.
held_out_scorer <- function(model, training_rows, run) {
  UseMethod("held_out_scorer")
}

member_count <- function(model) UseMethod("member_count")

# The i-th member, as a model of its own.
member <- function(model, i) UseMethod("member")

# The loss on an evaluation set after each member.
loss_by_member <- function(model, set, run) UseMethod("loss_by_member")

# Each column's share of the impurity removed, or NULL without trees.
impurity_shares <- function(model, run) UseMethod("impurity_shares")

# Whether each column can affect a prediction.
columns_in_use <- function(model) UseMethod("columns_in_use")

# What holds unless a model says otherwise -------------------------------------

#' @export
predict_stages.copse_model <- function(model, table, run, counts) {
  lapply(counts, predict_scores, model = model, table = table, run = run)
}

#' @export
predict_link.copse_model <- function(model, table, run, members = NULL) {
  scores <- predict_scores(model, table, run, members)
  present_scores(scores, model, "link")
}

#' @export
member_count.copse_model <- function(model) 1L

#' @export
member.copse_model <- function(model, i) model

#' @export
loss_by_member.copse_model <- function(model, set, run) {
  stages <- predict_stages(model, set$table, run, seq_len(member_count(model)))
  vapply(stages, mean_loss, 0, set, model$response)
}

#' @export
impurity_shares.copse_model <- function(model, run) NULL

#' @export
columns_in_use.copse_model <- function(model) {
  rep(TRUE, length(model$schema$names))
}

# ------------------------------------------------------------------------------

new_model <- function(learner, set, parts, class) {
  common <- list(
    format = model_format, learner = without_run_options(learner),
    schema = set$schema, response = set$response,
    rows = length(set$y), origin = set$origin, held_out = NULL,
    digest = if (!is.null(set$fingerprints)) digest_rows(set$fingerprints)
  )
  structure(c(common, parts), class = c(class, "copse_model"))
}

with_held_out <- function(model, set, kind, scores, curve = NULL) {
  model$held_out <- list(
    kind = kind, scores = scores, curve = curve,
    y = set$y, weights = set$weights, fingerprints = set$fingerprints
  )
  model
}

# They never change a result, so they must not make two models differ.
without_run_options <- function(learner) {
  learner$settings[c("threads", "progress")] <- list(NULL)
  learner
}

stop_no_held_out <- function(argument) {
  stop_copse(
    "no_held_out",
    sprintf("`%s` is needed: the model has no held-out predictions.", argument),
    "Stacks have them, and so do forests and bags that leave rows out."
  )
}

#' @rdname print.copse_model
#' @export
nobs.copse_model <- function(object, ...) {
  check_model(object)
  object$rows
}
