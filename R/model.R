# A model is a list of plain vectors. Every model has:
#
#   format            the version of this layout (see format.R)
#   learner           what was fitted
#   schema, response  how to encode data and decode predictions
#   rows, origin      how many rows it learnt from, and notes on them
#   digest            a hash of those rows as a set, or of the shards
#   seed, signature   what add_members() needs to go on (see data-set.R)
#   held_out          NULL, or the `kind` of its held-out predictions, their
#                     `scores`, each row's `y`, `weights` and `fingerprints`,
#                     any `groups`, and any `error_model` (see
#                     uncertainty-errors.R)
#   curve             NULL, or the `loss` member by member that training saw,
#                     with its `measure` and on what `basis`
#
# These names mean the same in any model that has them:
#
#   config            its settings as training resolved them
#   plan              how its members drew their rows (see ensemble-bags.R)
#   members, final    the models that it combines (see ensemble-members.R)
#   inner             the model that it wraps (see wrapper.R)
#   validated         as `held_out`, for the other rows that it stopped on
#   slim              TRUE if slim() has dropped parts (see verb-slim.R)
#   fold_count        how many folds gave its held-out predictions

new_model <- function(learner, set, parts, class) {
  common <- list(
    format = model_format, learner = as_kept(learner),
    schema = set$schema, response = set$response,
    rows = set$table$rows, origin = set$origin, held_out = NULL, curve = NULL,
    seed = set$seed, signature = set$signature,
    digest = set$shards$digest %||%
      if (!is.null(set$fingerprints)) digest_rows(set$fingerprints)
  )
  structure(c(common, parts), class = c(class, "copse_model"))
}

is_model <- function(x) inherits(x, "copse_model")

# What a model has -------------------------------------------------------------

# The description of how it predicts (see predictor.R). It checks the parts that
# go into it, with check_parts().
predictor_of <- function(model) UseMethod("predictor_of")

# What holds unless a model says otherwise -------------------------------------

# Stops if any part is damaged. A method calls NextMethod(), and then checks
# those of its own parts that predictor_of() does not.
validate_model <- function(model) UseMethod("validate_model")

#' @export
validate_model.copse_model <- function(model) {
  origin <- model$origin
  held_out <- model$held_out
  validated <- model[["validated"]]
  curve <- model$curve
  check_parts(
    learner = is_learner(check_kept_learner(model$learner)),
    seed = is_whole(model$seed %||% 0) && abs(model$seed %||% 0) < 2^31,
    origin = all(
      all_present(origin[c("weights_column", "groups_column")], is_text),
      are_text(origin$left_out %||% ""), are_finite(origin$dropped %||% 1),
      all_present(origin[c("doubts", "groups_seen")], are_text)
    ),
    validated = is.null(validated) || are_validation_rows(validated, model),
    held_out = is.null(held_out) || all(
      is_encoded(held_out$y, model$response),
      are_finite(held_out$weights %||% 1), !is.infinite(held_out$scores)
    ),
    curve = is.null(curve) ||
      is.double(curve$loss) && is_text(curve$measure) && is_text(curve$basis),
    fold_count = is_number(model[["fold_count"]] %||% 1),
    member_columns =
      length(model[["member_columns"]]) %in% c(0, length(model[["members"]]))
  )
  predictor_of(model)
  if (!is.null(model[["plan"]])) plan_of(model)
  held <- c(model[["members"]], list(model[["final"]], model[["inner"]]))
  for (part in Filter(Negate(is.null), held)) read_nested(part, whole = TRUE)
}

member_count <- function(model) UseMethod("member_count")

#' @export
member_count.copse_model <- function(model) 1L

# The i-th member, as a model of its own.
member <- function(model, i) UseMethod("member")

#' @export
member.copse_model <- function(model, i) model

# That member's predictor, for the model's table and with the model's classes.
member_predictor <- function(model, i) UseMethod("member_predictor")

#' @export
member_predictor.copse_model <- function(model, i) {
  predictor_of(member(model, i))
}

# The loss on an evaluation set after each member, and its name.
loss_by_member <- function(model, set, run) UseMethod("loss_by_member")
curve_measure <- function(model) UseMethod("curve_measure")

#' @export
loss_by_member.copse_model <- function(model, set, run) {
  trace_loss(predictor_for(model, set, run), set, run)$curve
}

#' @export
curve_measure.copse_model <- function(model) {
  response_traits(model$response)$error_name
}

# Whether it ended before it had all the members that it was allowed.
stopped_early <- function(model) UseMethod("stopped_early")

#' @export
stopped_early.copse_model <- function(model) FALSE

# Each column's share of the impurity removed, or NULL without trees.
impurity_shares <- function(model, run) UseMethod("impurity_shares")

#' @export
impurity_shares.copse_model <- function(model, run) NULL

# Whether each column can affect a prediction.
columns_in_use <- function(model) UseMethod("columns_in_use")

#' @export
columns_in_use.copse_model <- function(model) rep(TRUE, column_count(model))

# Further methods stand with the verbs that use them: describe_structure(),
# describe_held_out() and overview_table() for print(), chart_of() for plot(),
# continue_model() for add_members(), and predict_quantiles(), tidy_columns(),
# curve_columns(), tree_nodes() and learnt_from().

# Held-out predictions ---------------------------------------------------------

with_held_out <- function(model, set, kind, scores, run, curve = NULL) {
  # This needs the predictors, which the model does not keep. Members need none.
  has_intervals <- "interval" %in% response_traits(set$response)$types
  set <- as_model_sees(set, model, run)
  error_model <- if (has_intervals && !is.null(set$signature)) {
    fit_error_model(set, scores, core_derive_seed(set$seed, 0), run["threads"])
  }
  model$held_out <- list(
    kind = kind, scores = scores, y = set$y, weights = set$weights,
    fingerprints = set$fingerprints, error_model = error_model
  )
  model$held_out$groups <- set$groups
  if (is.null(curve)) {
    return(model)
  }
  with_curve(model, curve, sprintf("on %s predictions", kind))
}

# Keeps the model's errors on `rows` that it did not learn from.
with_validation <- function(model, rows, run) {
  scores <- predict_scores(model, rows$table, run)
  attr(scores, "quantiles") <- NULL
  rows$weights <- normalize_weights(rows$weights)
  rows$groups <- known_groups(rows$groups)
  model$validated <- list(
    kind = "validation", scores = scores, y = rows$y, weights = rows$weights,
    groups = rows$groups,
    error_model = if ("interval" %in% response_traits(model$response)$types) {
      fit_error_model(rows, scores, 1L, run)
    }
  )
  model
}

with_curve <- function(model, loss, basis, measure = NULL) {
  measure <- measure %||% curve_measure(model)
  model$curve <- list(loss = loss, measure = measure, basis = basis)
  model
}

stop_no_held_out <- function(model, argument, way_out = NULL,
                             who = "the model") {
  if (isTRUE(model[["slim"]])) way_out <- "`slim()` drops any that a model has."
  stop_copse(
    "no_held_out",
    sprintf("`%s` is needed: %s has no held-out predictions.", argument, who),
    way_out %||%
      "Stacks have them, as do forests and other models that leave rows out."
  )
}

#' @rdname print.copse_model
#' @export
nobs.copse_model <- function(object, ...) read_model(object)$rows
