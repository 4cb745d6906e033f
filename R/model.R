# A model is a list of plain vectors. Every model has:
#
#   format            the version of this layout
#   learner           what was fitted
#   schema, response  how to encode data and decode predictions
#   rows, origin      how many rows it learnt from, and notes on them
#   digest            a hash of those rows as a set, or of the shards
#   seed, signature   what add_members() needs to go on (see data-subsets.R)
#   held_out          NULL, or the `kind` of its held-out predictions, their
#                     `scores`, each row's `y`, `weights` and `fingerprints`
#                     and, in regression, the `spread` of their errors
#   curve             NULL, or the `loss` member by member that training saw,
#                     with its `measure` and on what `basis`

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

# A matrix with a named column for each of the `quantiles`, which may be NULL.
predict_quantiles <- function(model, table, run, quantiles, members = NULL) {
  UseMethod("predict_quantiles")
}

# For a model with a `plan` of bags: a function that scores tables whose rows
# stand for `training_rows`, using for each row only what did not learn from it.
held_out_scorer <- function(model, training_rows, run) {
  UseMethod("held_out_scorer")
}

member_count <- function(model) UseMethod("member_count")

# The i-th member, as a model of its own.
member <- function(model, i) UseMethod("member")

# That member's scores for the model's table, with the model's classes.
member_scores <- function(model, i, table, run) UseMethod("member_scores")

# The loss on an evaluation set after each member, and its name.
loss_by_member <- function(model, set, run) UseMethod("loss_by_member")
curve_measure <- function(model) UseMethod("curve_measure")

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
predict_quantiles.copse_model <- function(model, table, run, quantiles,
                                          members = NULL) {
  check_all_members(members)
  conformal_quantiles(model, table, quantiles %||% usual_quantiles, NULL, run)
}

#' @export
member_scores.copse_model <- function(model, i, table, run) {
  predict_scores(member(model, i), table, run)
}

#' @export
curve_measure.copse_model <- function(model) loss_name(model$response)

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
    format = model_format, learner = as_kept(learner),
    schema = set$schema, response = set$response,
    rows = set$table$rows, origin = set$origin, held_out = NULL, curve = NULL,
    seed = set$seed, signature = set$signature,
    digest = set[["digest"]] %||%
      if (!is.null(set$fingerprints)) digest_rows(set$fingerprints)
  )
  structure(c(common, parts), class = c(class, "copse_model"))
}

with_held_out <- function(model, set, kind, scores, run, curve = NULL) {
  model$held_out <- list(
    kind = kind, scores = scores,
    y = set$y, weights = set$weights, fingerprints = set$fingerprints,
    # It needs the predictors, which the model does not keep. Members need none.
    spread = if (!is_classification(set$response) && !is.null(set$signature)) {
      fit_spread(set, scores, core_derive_seed(set$seed, 0), run["threads"])
    }
  )
  if (is.null(curve)) {
    return(model)
  }
  with_curve(model, curve, sprintf("on %s predictions", kind))
}

with_curve <- function(model, loss, basis, measure = NULL) {
  measure <- measure %||% curve_measure(model)
  model$curve <- list(loss = loss, measure = measure, basis = basis)
  model
}

# A learner, or a list of them, as a model keeps it: without the user's data and
# environments, and without what never changes a result.
as_kept <- function(x) {
  if (!is_learner(x)) {
    return(if (rlang::is_bare_list(x)) lapply(x, as_kept) else x)
  }
  settings <- x$settings
  of_run <- c(
    "threads", "cluster", "progress", "checkpoint", "checkpoint_every"
  )
  settings[intersect(of_run, names(settings))] <- list(NULL)
  not_kept <- structure(list(), class = "copse_not_kept")
  if (is.function(settings[["loss"]])) settings$loss <- not_kept
  if (!is_number(settings[["validation"]] %||% 0)) {
    settings$validation <- not_kept
  }
  nested <- intersect(c(nested_settings, "learners"), names(settings))
  settings[nested] <- lapply(settings[nested], as_kept)
  x$settings <- settings
  x
}

stop_no_held_out <- function(argument, way_out = NULL) {
  stop_copse(
    "no_held_out",
    sprintf("`%s` is needed: the model has no held-out predictions.", argument),
    way_out %||%
      "Stacks have them, as do forests, bags and boosters that leave rows out."
  )
}

#' @rdname print.copse_model
#' @export
nobs.copse_model <- function(object, ...) {
  check_model(object)
  object$rows
}

has_impurity <- function(model) {
  parts <- model[["members"]]
  inherits(model, "copse_trees") ||
    (length(parts) > 0 && is.null(model[["final"]]) &&
       all(vapply(parts, has_impurity, NA)))
}
