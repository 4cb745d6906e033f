# A wrapper keeps the model that it wraps, whole, as `inner`.
#
# A decorator is a wrapper that stands in for its inner model, with the same
# columns and members. It has that model's classes after its own, and `$` reads
# and writes there whatever it does not hold itself. So it needs methods only
# for what it changes. The methods of other wrappers may thus be given a
# decorator, so they reach their own inner model by member(), except in
# the methods that a decorator overrides.

decorate <- function(inner, class, parts) {
  structure(
    c(list(format = inner$format, inner = inner), parts),
    class = union(c(class, "copse_decorator"), class(inner))
  )
}

# The model as it was fitted.
undecorated <- function(model) {
  while (inherits(model, "copse_decorator")) model <- .subset2(model, "inner")
  if (is_model(model)) model else stop_damaged("it wraps no model")
}

# The model without an outermost wrapper of such a class.
without_wrapper <- function(model, class) {
  if (class(model)[1] %in% class) model$inner else model
}

is_inner_part <- function(x, i) is.character(i) && !i %in% attr(x, "names")

#' @export
`[[.copse_decorator` <- function(x, i, ...) {
  if (is_inner_part(x, i[1])) .subset2(x, "inner")[[i]] else .subset2(x, i)
}

#' @export
`[[<-.copse_decorator` <- function(x, i, value) {
  parts <- unclass(x)
  if (is_inner_part(x, i[1])) parts$inner[[i]] <- value else parts[[i]] <- value
  structure(parts, class = class(x))
}

#' @export
`[.copse_decorator` <- function(x, i) {
  named <- !missing(i) && is.character(i)
  if (named) Map(function(name) x[[name]], i) else NextMethod()
}

#' @export
`$.copse_decorator` <- function(x, name) x[[name]]

#' @export
`$<-.copse_decorator` <- function(x, name, value) `[[<-`(x, name, value = value)

#' @export
validate_model.copse_decorator <- function(model) {
  read_nested(model$inner, whole = TRUE)
  predictor_of(model)
}

#' @export
predictor_of.copse_decorator <- function(model) predictor_of(model$inner)

# Members, and their losses, are those of the model as it was fitted.
#' @export
member.copse_decorator <- function(model, i) member(undecorated(model), i)

#' @export
member_predictor.copse_decorator <- function(model, i) {
  member_predictor(undecorated(model), i)
}

#' @export
loss_by_member.copse_decorator <- function(model, set, run) {
  loss_by_member(undecorated(model), set, run)
}

# What calibration and thresholds share, as the class `copse_adjusted` ---------

# The rows to adjust a classifier on, as metrics take them, and their `basis`.
rows_to_adjust_on <- function(model, data, y, weights, threads, verb,
                              positive = NULL, groups = quo(NULL)) {
  check_has_classes(model$response, verb)
  if (is.null(data)) check_nothing_describes_data(y, weights)
  given <- if (!is.null(data)) list(x = data, y = y)
  rows <-
    calibration_rows(model, given, "data", new_run(threads), weights, groups)
  scored <- scored_rows(
    rows$scores, rows$y, rows$weights, model$response, positive
  )
  if (length(unique(scored$y)) < 2) {
    stop_copse(
      "response", paste(verb, "needs held-out rows of at least two classes.")
    )
  }
  warn_unscored_classes(scored$unscored, model$response)
  scored$training_rows <- rows$training_rows[scored$rows]
  scored$groups <- rows[["groups"]][scored$rows]
  scored$basis <- rows$basis %||% sprintf("on %s predictions", rows$kind)
  scored
}

#' @export
continue_model.copse_adjusted <- function(model, learner, set, run) {
  stop_copse(
    "argument", "More members would outdate its calibration or threshold.",
    "Add them to the model as it was fitted, and then adjust that."
  )
}
