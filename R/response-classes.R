# The response of a classification. It has the `classes` as labels, and as
# `values` of the user's own type, and encodes them as numbers from 1. If the
# first of two is the `positive` one, it says so. That of a thresholded model
# also has a `threshold`: the `positive` class and its `cut`.

#' @export
response_traits.copse_classification <- function(response) {
  list(
    error_metric = "brier", error_name = "Brier score",
    types = c("class", "prob", "set"), link = "logit",
    criteria = c(gini = "Gini", entropy = "entropy", gain_ratio = "entropy"),
    forest = function(columns, rows) list(mtry = floor(sqrt(columns)))
  )
}

#' @export
learn_values.copse_classification <- function(response, values) {
  classes <- class_values(values)
  seen <- if (is.factor(values)) labels_in(values) else classes
  if (length(seen) < 2) {
    stop_copse(
      "response",
      sprintf(
        "The response %s has only one class, %s.",
        quote_name(response$name), quote_text(values[1])
      ),
      if (is.numeric(values)) {
        "If it is a quantity, set `task = \"regression\"`."
      }
    )
  }
  response[c("classes", "values")] <- list(as.character(classes), classes)
  response
}

class_values <- function(y) {
  if (is.factor(y)) {
    labels <- levels(y)[!is_blank(levels(y))]
    factor(labels, labels, ordered = is.ordered(y))
  } else if (is.character(y)) {
    labels_in(y)
  } else {
    # Numbers that print alike, as 0.3 and 0.1 + 0.2 do, are one class.
    values <- y[!duplicated(y)]
    values <- values[order(values)]
    values[!duplicated(as.character(values))]
  }
}

#' @export
is_learnt.copse_classification <- function(response) {
  classes <- response$classes
  are_text(classes, length(response$values)) && length(classes) > 1 &&
    identical(response[["positive"]] %||% 1L, 1L)
}

#' @export
encode_response.copse_classification <- function(y, response) {
  codes <- encode_labels(y, response$classes)
  if (anyNA(codes)) {
    stop_copse(
      "response",
      sprintf(
        "The response %s has the value %s, which is not a class of the model.",
        quote_name(response$name), quote_text(y[is.na(codes)][1])
      ),
      sprintf("The classes are %s.", enumerate(quote_text(response$classes)))
    )
  }
  codes
}

#' @export
decode_response.copse_classification <- function(y, response) response$values[y]

#' @export
is_encoded.copse_classification <- function(y, response) {
  are_indices(y, length(response$classes))
}

#' @export
core_response.copse_classification <- function(y, weights, response,
                                               present = NULL) {
  all <- seq_along(response$classes)
  numbers <- match(all, present %||% all) - 1
  list(
    task = response$task, values = numbers[y], weights = weights,
    classes = max(length(present %||% all), 2)
  )
}

#' @export
predicted_y.copse_classification <- function(scores, response) {
  threshold <- response$threshold
  if (is.null(threshold)) {
    return(core_top_columns(scores))
  }
  positive <- threshold$positive
  c(3L - positive, positive)[1 + (scores[, positive] >= threshold$cut)]
}

#' @export
score_errors.copse_classification <- function(scores, y, response) {
  truth <- cbind(seq_along(y), y)
  scores[truth] <- scores[truth] - 1
  scores
}

#' @export
constant_scores.copse_classification <- function(y, weights, response) {
  class_totals(y, weights, length(response$classes)) / sum(weights)
}

#' @export
stop_wrong_type.copse_classification <- function(response, type) {
  stop_copse(
    "argument", "Intervals and quantiles are for numbers, not for classes.",
    "Use `type = \"set\"` or `type = \"prob\"`."
  )
}

#' @export
score_scale.copse_classification <- function(response) {
  if (length(response$classes) > 2) {
    return("each class's probability")
  }
  positive <- response$classes[positive_class(response)]
  paste("the probability of", quote_text(positive))
}

#' @export
describe_quality.copse_classification <- function(response, scored) {
  baseline <- baseline_rows(scored)
  commonest <- quote_text(response$classes[baseline$predicted[1]])
  if (has_rare_class(scored$y, scored$weights, response)) {
    if (!is.null(response$threshold)) {
      values <-
        apply_metrics(as_metrics(c("recall", "precision"), response), scored)
      return(toString(sprintf("%s %.3f", names(values), values)))
    }
    return(sprintf(
      "AUC %.3f, log loss %.3f (baseline %.3f); %s rows are %s, %s",
      metric_value("auc", scored), metric_value("log_loss", scored),
      metric_value("log_loss", baseline),
      paste(format_share(metric_value("accuracy", baseline)), "of"), commonest,
      "so accuracy says little"
    ))
  }
  sprintf(
    "accuracy %.3f (baseline %.3f: always %s)",
    metric_value("accuracy", scored), metric_value("accuracy", baseline),
    commonest
  )
}

#' @export
describe_response.copse_classification <- function(response) {
  classes <- quote_text(response$classes)
  positive <- classes[positive_class(response)]
  paste0(
    NextMethod(), ", with classes ", enumerate(classes),
    if (length(positive) > 0) sprintf(" (positive: %s)", positive)
  )
}

#' @export
output_names.copse_classification <- function(response) response$classes

#' @export
main_outputs.copse_classification <- function(response) {
  kept_outputs(length(response$classes))
}

#' @export
strata_of.copse_classification <- function(y, response) y

#' @export
present_classes.copse_classification <- function(y, response) {
  present <- which(tabulate(y, length(response$classes)) > 0)
  if (is.null(response[["positive"]])) present else rev(present)
}

#' @export
limit_to_seen.copse_classification <- function(scores, y, response) {
  scores[, -unique(y)] <- 0
  scores / rowSums(scores)
}

# For the arguments and verbs that only classes have ---------------------------

is_classification <- function(response) {
  inherits(response, "copse_classification")
}

check_has_classes <- function(response, what) {
  if (!is_classification(response)) {
    stop_copse(
      "argument",
      sprintf(
        "%s is for classification%s, but this is %s.", what,
        if (has_columns(response)) " of one response" else "",
        sub("^regression$", "a regression", describe_task(response))
      ),
      if (inherits(response, "copse_regression")) {
        "If the response holds classes, fit with `task = \"classification\"`."
      }
    )
  }
}

# The places of `labels` among the response's classes, which must have them all.
match_classes <- function(labels, classes, name) {
  places <- match(as.character(labels), classes)
  if (anyNA(places)) {
    stop_copse(
      "argument",
      sprintf(
        "`%s` names %s, which is not a class.",
        name, quote_text(labels[is.na(places)][1])
      ),
      sprintf("The classes are %s.", enumerate(quote_text(classes)))
    )
  }
  places
}

check_positive <- function(positive) {
  if (!is.null(positive) && !(is.atomic(positive) && length(positive) == 1)) {
    stop_argument("positive", "one class", positive)
  }
}

# The number of the class that is given, or else of the response's own, if any.
positive_class <- function(response, positive = NULL) {
  if (is.null(positive)) {
    usual <- if (length(response$classes) == 2) 2L
    return(response$threshold$positive %||% response[["positive"]] %||% usual)
  }
  check_has_classes(response, "`positive`")
  check_positive(positive)
  match_classes(positive, response$classes, "positive")
}

# `positive` may be NULL.
with_positive <- function(response, positive) {
  if (is.null(positive)) {
    return(response)
  }
  number <- positive_class(response, positive)
  if (length(response$classes) > 2) {
    stop_copse(
      "argument",
      sprintf(
        "`positive` is for two classes, not %d.", length(response$classes)
      ),
      "If some are unused levels, fit again after `droplevels()`.",
      "To judge one class against the rest, give `positive` to `score()`."
    )
  }
  response$positive <- if (number == 1L) number
  response
}

# The factor that turns a model's one raw score, for the classes `present`, into
# the log odds of the positive class, which a threshold may have changed.
odds_sign <- function(present, response) {
  if (identical(present[-2], positive_class(response))) -1 else 1
}
