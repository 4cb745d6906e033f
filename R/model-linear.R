#' Linear, logistic, multinomial and Cox regression
#'
#' Fits a linear model with a ridge (L2) penalty: linear regression for a
#' numeric response, logistic regression for two classes, multinomial regression
#' for more, and Cox regression for [survival][copse-survival]. `coef()` returns
#' the coefficients \eqn{b}{b}, which minimize
#' \deqn{\sum_i w_i L_i + (l_2/2) \sum_j b_j^2}{sum(w * L) + l2 / 2 * sum(b^2)}
#' The loss \eqn{L}{L} is half the squared error, the log loss or the negative
#' log partial likelihood. The case weights \eqn{w}{w} are scaled to mean 1.
#' Intercepts are not penalized.
#'
#' Each level of a factor, ordered or not, has its own coefficient. A missing
#' value is replaced by the training mean, or the most common level. Even with
#' `l2 = 0` a tiny penalty remains, 1e-11 per row, so that the fit is finite and
#' unique with collinear columns, separable classes, or more columns than rows.
#'
#' @inheritParams cart
#' @param l2 A number, at least 0: the strength of the ridge penalty. With 0 and
#'   no missing values, the fit matches [lm()] or [glm()].
#' @param standardize `TRUE` or `FALSE`: whether the penalty applies to the
#'   coefficients of standardized numeric columns, so that units do not matter.
#' @param object A fitted linear model.
#' @return A model of class `copse_linear_model` or, without data, a
#'   [learner][copse-learners].
#'
#'   `coef()` returns the coefficients in the data's own units, named as by
#'   [lm()], with each factor's first level as the reference. For two classes
#'   they are log odds of the positive class, and for survival log hazard
#'   ratios. For more classes, `coef()` returns a matrix with a column for each
#'   class, in which each row sums to 0. Classes with no training rows are not
#'   counted.
#' @examples
#' fit <- linear_model(mpg ~ wt + factor(cyl), mtcars, l2 = 0)
#' coef(fit)
#'
#' fit <- linear_model(Species ~ ., iris)
#' coef(fit)
#' predict(fit, iris[c(1, 51, 101), ], type = "prob")
#' @export
linear_model <- function(formula = NULL, data = NULL, ..., x = NULL, y = NULL,
                         l2 = 1, standardize = TRUE, weights = NULL,
                         class_weights = NULL, groups = NULL, task = NULL,
                         positive = NULL, seed = NULL, threads = NULL,
                         progress = NULL) {
  check_dots_empty()
  fit_if_given(new_learner("linear_model", "Linear model"))
}

#' @export
check_settings.copse_linear_model_learner <- function(learner) {
  check_non_negative(learner$settings$l2, "l2")
  check_flag(learner$settings$standardize, "standardize")
}

#' @export
abilities.copse_linear_model_learner <- function(learner) {
  new_abilities(scored_tasks, fills_missing = TRUE)
}

#' @export
training_job.copse_linear_model_learner <- function(learner, set, run) {
  check_has_intercept(set)
  table <- with_ordered_as_factors(set$table, set$schema)
  moments <- column_moments(table, set$fit_weights, run)
  target <- linear_target(set)
  finish <- function(result, run) {
    if (!result$converged) {
      warn_copse(
        "convergence", "The linear model did not fully converge.", "Raise `l2`."
      )
    }
    outputs <- logit_count(target$present)
    coefficients <- matrix(result$coefficients * target$scale, ncol = outputs)
    coefficients[1, ] <- coefficients[1, ] + target$centre
    parts <- list(
      coefficients = coefficients, moments = moments,
      origins = result$origins, present = target$present
    )
    with_baseline(
      new_model(learner, set, parts, "copse_linear_model"), set, run
    )
  }
  c(learner$settings[c("l2", "standardize")], list(
    kind = "linear", table = table, moments = moments,
    response = target$response, finish = finish
  ))
}

check_has_intercept <- function(set) {
  if (set$no_intercept) {
    stop_copse(
      "formula", "This model always has an intercept.",
      "Remove `- 1` or `+ 0` from the formula."
    )
  }
}

# The `response` that the core fits: the classes that are `present`, or numbers
# about their `centre` and in units of `scale`.
linear_target <- function(set) {
  weights <- set$fit_weights
  present <- present_classes(set$y, set$response)
  if (length(present) > 1 || is_survival(set$response)) {
    response <- core_response(set$y, weights, set$response, present)
    return(list(response = response, present = present, centre = 0, scale = 1))
  }
  # One class alone is fitted as the constant 0.
  y <- set$y - (present %||% 0)
  centre <- mean(y * (weights %||% 1))
  scale <- max(abs(y - centre), .Machine$double.xmin)
  list(
    response = core_response((y - centre) / scale, weights, number_response()),
    present = present, centre = centre, scale = scale
  )
}

#' @export
predictor_of.copse_linear_model <- function(model) {
  model <- unclass(model)
  response <- model$response
  check_parts(present = are_present_classes(model$present, response))
  new_predictor(
    "linear", model,
    outputs = logit_count(model$present),
    link = new_link(
      response_traits(response)$link, response, model$present,
      baseline = baseline_of(model)
    ),
    moments = model$moments, origins = model$origins,
    coefficients = model$coefficients
  )
}

#' @export
raw_stages.copse_linear <- function(predictor, table, run, counts, use) {
  check_finite_columns(table, run)
  list(use(call_core(core_linear_scores(
    with_ordered_as_factors(table, predictor$schema), predictor$moments,
    predictor$coefficients, predictor$outputs, run
  ))))
}

#' @export
validate_model.copse_linear_model <- function(model) {
  NextMethod()
  columns <- column_count(model)
  features <- length(linear_features(model)$name) + 1L
  check_parts(
    coefficients = are_finite(model$coefficients) &&
      is.matrix(model$coefficients) &&
      all(dim(model$coefficients) == c(features, logit_count(model$present))),
    moments = are_finite(model$moments[c("centre", "scale"), ], 2 * columns),
    origins = are_finite(model$origins, columns)
  )
}

#' @export
describe_structure.copse_linear_model <- function(model) {
  classes <- length(model$present)
  kind <- if (classes > 2) "multinomial" else if (classes > 0) "logistic"
  if (is_survival(model$response)) kind <- "Cox"
  c(Model = sprintf(
    "%s regression, l2 = %s; see coef()",
    kind %||% "least-squares", format(model$learner$settings$l2)
  ))
}

#' @rdname linear_model
#' @export
coef.copse_linear_model <- function(object, ...) {
  check_dots_empty()
  object <- read_model(object)
  features <- linear_features(object)
  fitted <- object$coefficients
  column <- features$column
  scale <- object$moments["scale", column]
  slopes <- fitted[-1, , drop = FALSE] / ifelse(scale > 0, scale, 1)
  intercept <- fitted[1, ] - colSums(slopes * object$origins[column])

  baseline <- features$is_level & !duplicated(column)
  intercept <- intercept + colSums(slopes[baseline, , drop = FALSE])
  of_first_level <- slopes[match(column, column), , drop = FALSE]
  slopes <- slopes - features$is_level * of_first_level
  coefficients <- rbind(intercept, slopes[!baseline, , drop = FALSE])
  rownames(coefficients) <- c("(Intercept)", features$name[!baseline])
  # The baseline hazard takes the place of an intercept.
  if (is_survival(object$response)) coefficients <- take_rows(coefficients, -1)
  if (ncol(coefficients) == 1) {
    if (length(object$present) == 2) {
      coefficients <- coefficients * odds_sign(object$present, object$response)
    }
    return(stats::setNames(c(coefficients), rownames(coefficients)))
  }
  colnames(coefficients) <- object$response$classes[object$present]
  coefficients
}

# For each feature after the intercept: its `column`, `name` and `is_level`.
linear_features <- function(model) {
  schema <- model$schema
  levels <- level_counts(schema$types)
  column <- rep(seq_along(levels), pmax(levels, 1))
  suffixes <- lapply(schema$types, function(type) {
    if (length(type$levels) > 0) {
      type$levels
    } else {
      if (identical(type$kind, "logical")) "TRUE" else ""
    }
  })
  list(
    column = column, name = paste0(schema$names[column], unlist(suffixes)),
    is_level = levels[column] > 0
  )
}

#' @export
tidy_columns.copse_linear_model <- function(model) {
  estimates <- as.matrix(coef(model))
  c(
    if (ncol(estimates) > 1) list(class = colnames(estimates)[col(estimates)]),
    list(term = rownames(estimates)[row(estimates)], estimate = c(estimates))
  )
}
