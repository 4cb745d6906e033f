# Intervals, class sets and quantiles from errors on held-out rows.

# Rows that a model did not learn from: those given, or else those that it held
# out. Returns their `scores`, `y`, `weights`, `groups` and `training_rows` (see
# evaluation_set()) and, if given, their `table`.
calibration_rows <- function(model, rows, argument, run, weights = quo(NULL),
                             groups = quo(NULL)) {
  if (is.null(rows)) {
    validated <- model[["validated"]]
    if (!is.null(validated)) {
      check_parts(validated = are_validation_rows(validated, model))
      return(validated)
    }
    if (is.null(model$held_out)) {
      stop_no_held_out(
        model, argument,
        "Give rows that were left out of the fit, with their response."
      )
    }
    check_parts(held_out = is_encoded(model$held_out$y, model$response))
    return(c(model$held_out, list(training_rows = seq_len(model$rows))))
  }
  if (!rlang::is_bare_list(rows)) rows <- list(x = rows)
  set <- evaluation_set(
    model, rows[["x"]], rows[["y"]], weights, run,
    stored = TRUE, argument = argument, groups = groups
  )
  if (isTRUE(set$in_sample)) {
    stop_copse(
      "argument",
      sprintf(
        "`%s` has training rows, on which the model errs too little.",
        argument
      ),
      "Give rows that were left out of the fit."
    )
  }
  if (is.null(set$training_rows)) {
    warn_if_training_groups(set$groups, model$origin, argument)
  } else if (!anyNA(set$training_rows)) {
    set$groups <- set$groups %||% model$held_out$groups[set$training_rows]
  }
  set$scores <- stored_or_new_scores(model, set, run)
  set
}

error_model_of <- function(model, calibration, run) {
  rows <- calibration_rows(model, calibration, "calibration", run)
  if (is.null(calibration)) {
    return(check_error_model(rows$error_model))
  }
  if (mean(rows$y == rows$scores[, 1]) > 0.5) {
    warn_copse(
      "training_rows", "The model makes no error on most `calibration` rows.",
      "If it learnt from them, its bounds will be far too narrow."
    )
  }
  rows <- as_model_sees(rows, model, run)
  fit_error_model(rows, rows$scores, 1L, run)
}

# The least of `values` that one more like them stays within, with chance
# `level`. The new one counts as above them all. Uneven weights, of mean 1, are
# worth fewer rows (Kish's effective sample size).
conformal_bound <- function(values, weights, level, argument = "level") {
  sorted <- order(values)
  weights <- weights %||% rep(1, length(values))
  weights <- weights / mean(weights^2)
  rows <- sum(weights)
  place <- match(TRUE, cumsum(weights[sorted]) >= level * (rows + 1) - 1e-7)
  if (is.na(place)) {
    stop_copse(
      "argument",
      sprintf(
        "This `%s` needs at least %s, and %s %s.", argument,
        count_of(ceiling(level / (1 - level) - 1e-7), "held-out row"),
        if (all(weights == 1)) "there are" else "by weight they count as",
        format_count(floor(rows))
      ),
      "Ask for less, or give more rows as `calibration`."
    )
  }
  values[sorted[place]]
}

# The prediction plus each of the `multiples` of the errors' scale, as columns.
around_prediction <- function(model, table, sizes, multiples, run) {
  predictor <- predictor_of(model)
  prediction <- predict_scores(predictor, table, run)[, 1]
  scale <- error_scale(sizes, table, prediction, run)
  link <- links[[predictor$link$name]]
  values <- pmax(prediction + outer(scale, multiples), link$least %||% -Inf)
  pmin(values, link$most %||% Inf)
}

predict_interval <- function(model, table, level, calibration, run) {
  sizes <- error_model_of(model, calibration, run)
  reach <- conformal_bound(abs(sizes$errors), sizes$weights, level)
  multiples <- c(fit = 0, lwr = -reach, upr = reach)
  around_prediction(model, table, sizes, multiples, run)
}

# A matrix with a named column for each of the `quantiles`, which may be NULL.
predict_quantiles <- function(model, table, run, quantiles, members = NULL) {
  UseMethod("predict_quantiles")
}

#' @export
predict_quantiles.copse_model <- function(model, table, run, quantiles,
                                          members = NULL) {
  check_all_members(members)
  conformal_quantiles(model, table, quantiles %||% usual_quantiles, NULL, run)
}

conformal_quantiles <- function(model, table, quantiles, calibration, run) {
  sizes <- error_model_of(model, calibration, run)
  multiples <- vapply(quantiles, function(share) {
    side <- if (share < 0.5) -1 else 1
    side * conformal_bound(
      side * sizes$errors, sizes$weights, max(share, 1 - share), "quantiles"
    )
  }, 0)
  values <- around_prediction(model, table, sizes, multiples, run)
  name_quantiles(values, quantiles)
}

predict_sets <- function(model, table, level, calibration, by_class, run) {
  rows <- calibration_rows(model, calibration, "calibration", run)
  scored <- scored_rows(rows$scores, rows$y, rows$weights, model$response)
  warn_unscored_classes(scored$unscored, model$response)
  of_truth <- scored$scores[cbind(seq_along(scored$y), scored$y)]
  least <- if (by_class) {
    least_by_class(of_truth, scored, level)
  } else {
    -conformal_bound(-of_truth, scored$weights, level)
  }
  scores <- predict_scores(model, table, run)
  sets <- scores >= rep(least, each = table$rows)
  sets[cbind(seq_len(table$rows), predicted_y(scores, model$response))] <- TRUE
  name_outputs(sets, model$response)
}

# Each class's own cut-off. One with too few rows for that is in every set.
least_by_class <- function(of_truth, scored, level) {
  classes <- scored$response$classes
  least <- vapply(seq_along(classes), function(k) {
    own <- scored$y == k
    if (!any(own)) {
      return(if (k %in% scored$unscored) -Inf else .Machine$double.xmin)
    }
    tryCatch(
      -conformal_bound(
        -of_truth[own], normalize_weights(scored$weights[own]), level
      ),
      copse_error_argument = function(e) -Inf
    )
  }, 0)
  if (any(least == -Inf)) {
    warn_copse("small_class", sprintf(
      "Class %s has too few held-out rows for `level`, so every set has it.",
      enumerate(quote_text(classes[least == -Inf]))
    ))
  }
  least
}
