#' Keep only what predictions need
#'
#' Drops what a model holds about its training rows, and packs its trees. A
#' forest shrinks to about a quarter. Its predictions are identical.
#'
#' It drops each row's response, weight, group, fold, fingerprint and held-out
#' prediction, and the sizes and variances of the leaves. So a slim model cannot
#' give held-out scores, intervals or sets without `calibration`, a forest's
#' quantiles, impurity importance, exact SHAP values, survival's Brier score,
#' drawings of trees, or more members. Each of those says so. It can still be
#' exported, and be scored and explained on data that you give it.
#'
#' It does not make a model anonymous. A leaf of one row still predicts that
#' row's response. The labels of all factors stay, and so do the event times at
#' which survival curves step. [nearest_neighbors()], wrapped models, and terms
#' whose own functions read other data keep what they need, with a warning.
#'
#' The trees are unpacked when they are used, which for a large forest takes a
#' moment. [as_predictor()] does that once.
#'
#' @inheritParams as_sql
#' @inheritParams cart
#' @return The model, of the same class.
#' @examples
#' fit <- random_forest(mpg ~ ., mtcars, seed = 1)
#' small <- slim(fit)
#' c(object.size(fit), object.size(small))
#' identical(predict(small, mtcars), predict(fit, mtcars))
#' @export
slim <- function(object, ...) {
  check_dots_empty()
  once_each(map_models(read_model(object), slim_parts))
}

# Applies `fn` to the plain list of a model, and of each one that it holds.
map_models <- function(model, fn) {
  parts <- unclass(model)
  holders <- c("inner", "final", "members", "forests")
  for (name in intersect(holders, names(parts))) {
    held <- parts[[name]]
    visit <- function(x) if (is_model(x)) map_models(x, fn) else x
    if (!is.null(held)) {
      parts[[name]] <- if (is_model(held)) visit(held) else lapply(held, visit)
    }
  }
  `class<-`(fn(parts), class(model))
}

slim_parts <- function(parts) {
  dropped <- c(
    "held_out", "held_out_scores", "validated", "signature", "bag", "scores",
    "completed", "training_rows", "checkpoint"
  )
  parts[intersect(dropped, names(parts))] <- list(NULL)
  curve <- parts[["threshold_curve"]]
  if (!is.null(curve)) {
    parts$threshold_curve <- curve[curve$threshold == attr(curve, "chosen"), ]
  }
  if (is.null(parts[["learner"]])) {
    return(parts)
  }
  if (!is.null(parts[["neighbors"]] %||% parts[["model"]]) ||
        terms_hold_rows(parts)) {
    warn_copse("keeps_rows", sprintf(
      "%s may still hold training rows.", parts$learner$title
    ))
  }
  parts$slim <- TRUE
  parts$response$followed <- NULL
  parts$learner <- without_row_settings(parts$learner)
  parts$origin <- parts$origin[intersect(
    names(parts$origin), c("left_out", "weights_column", "groups_column")
  )]
  if (!is.null(parts[["plan"]])) {
    parts$plan$rows[c("unit_of_row", "stratum_of_unit")] <- list(NULL)
  }
  if (!is.null(parts[["trees"]])) parts$trees <- pack_trees(parts$trees)
  parts
}

# A term's own function may have taken a table with it.
terms_hold_rows <- function(parts) {
  terms <- c(parts$schema$terms, list(parts$response$offset))
  bindings <- lapply(terms, `[[`, "bindings")
  any(rapply(bindings, \(x) is.atomic(x) && NROW(x) > 20))
}

without_row_settings <- function(learner) {
  folds <- learner$settings[["folds"]]
  if (is.list(folds) || length(folds) > 1) learner$settings$folds <- 5
  map_nested(learner, without_row_settings)
}

check_not_slim <- function(model, what) {
  if (isTRUE(model[["slim"]]) || isTRUE(attr(model[["trees"]], "slim"))) {
    stop_slim(what)
  }
}

stop_slim <- function(what) {
  stop_copse(
    "slim", sprintf("`slim()` has dropped what is needed for %s.", what),
    "Use the model as it was fitted."
  )
}
