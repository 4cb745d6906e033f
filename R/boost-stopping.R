# Early stopping: which rows a booster learns from, and which it stops on.

most_chosen_rounds <- 5000

stops_early <- function(settings) {
  is.null(settings$rounds) || !is.null(settings$validation) ||
    !is.null(settings$folds)
}

check_validation <- function(validation) {
  is_share <- is_number(validation) && validation > 0 && validation < 1
  if (!is_share && !is_rows(validation)) {
    stop_argument(
      "validation", "a share between 0 and 1, or a data frame", validation
    )
  }
}

check_stopping_settings <- function(settings) {
  validation <- settings$validation
  if (!is.null(validation)) check_validation(validation)
  if (!is.null(settings$folds)) check_folds(settings$folds)
  if (!is.null(validation) && !is.null(settings$folds)) {
    stop_copse("argument", "Give `validation` or `folds`, not both.")
  }
  check_count(settings$patience, "patience", infinite = TRUE, optional = TRUE)
  if (!is.null(settings$patience) && !stops_early(settings)) {
    stop_copse(
      "argument", "`patience` needs held-out rows to stop on.",
      "Give `validation` or `folds`, or leave `rounds` unset."
    )
  }
}

# Returns the `lanes`, each a list of the sets `training` and `validation`; the
# `folds` that they came from, if any; and in words their `basis`.
plan_stopping <- function(settings, set, run) {
  validation <- settings$validation
  if (!is.null(validation) && !is_number(validation)) {
    rows <- read_validation(validation, set, run)
    return(list(
      lanes = list(list(training = set, validation = rows)),
      basis = paste("on", count_of(length(rows$y), "validation row"))
    ))
  }
  folds <- set[["folds"]] %||% stopping_folds(settings, set)
  if (is.null(folds)) {
    return(list(lanes = list(list(training = set))))
  }
  lanes <- lapply(folds, function(fold) {
    list(
      training = set_rows(set, fold$train),
      validation = list(
        table = table_rows(set$table, fold$test), y = set$y[fold$test],
        fit_weights = set$fit_weights[fold$test]
      )
    )
  })
  list(
    folds = folds, lanes = lanes,
    basis = if (length(folds) == 1) {
      paste("on", count_of(length(folds[[1]]$test), "held-out row"))
    } else {
      sprintf("on %d folds", length(folds))
    }
  )
}

# Adds the `shares`: each lane's (column) part in each output (row) of the
# model. A lane that never saw a class or an event scores it near minus
# infinity, which would swamp the mean, so it has no part in that output. If no
# lane is left, or if folds in time leave the latest rows unlearnt, the model is
# a further lane with all the rows.
with_shares <- function(stopping, set, outline) {
  outputs <- loss_outputs(outline$loss, outline$present)
  has_part <- matrix(nrow = outputs, vapply(stopping$lanes, function(lane) {
    outputs_seen(lane$training$y, outline, outputs) |
      !outputs_seen(set$y, outline, outputs)
  }, logical(outputs)))
  learnt <- unlist(lapply(stopping$folds, `[[`, "train"))
  stale <- length(stopping$folds) > 1 &&
    any(tabulate(learnt, length(set$y)) == 0)
  if (stale || any(rowSums(has_part) == 0)) {
    stopping$lanes <- c(stopping$lanes, list(list(training = set)))
    has_part <- cbind(has_part & FALSE, TRUE)
  }
  stopping$shares <- has_part / rowSums(has_part)
  stopping
}

outputs_seen <- function(y, outline, outputs) {
  if (is_classification(outline$response)) {
    seen <- outline$present %in% y
    if (outputs == 1) all(seen) else seen
  } else {
    rep(!outline$loss$name %in% log_link_losses || any(y > 0), outputs)
  }
}

held_out_share <- function(rows) min(0.1, 25000 / rows)

# The share that a long table holds out in place of folds, if that has enough
# rows beside those of the commonest class.
usual_share <- function(set) {
  rows <- length(set$y)
  share <- held_out_share(rows)
  commonest <- if (is_classification(set$response)) max(tabulate(set$y)) else 0
  if (rows > 20000 && share * (rows - commonest) >= 100) share
}

# A small table cannot spare a fifth of its rows, and is quick to fit.
usual_fold_count <- function(set) if (length(set$y) <= 500) 10 else 5

stopping_folds <- function(settings, set) {
  if (!stops_early(settings) || unit_count(set) == 1) {
    return(NULL)
  }
  seed <- core_derive_seed(set$seed, 0)
  share <- settings$validation %||%
    if (is.null(settings$folds)) usual_share(set)
  if (!is.null(share)) {
    return(list(share_fold(share, set, seed)))
  }
  folds_that_fit(settings$folds %||% usual_fold_count(set), set, seed)
}

read_validation <- function(validation, set, run) {
  if (!rlang::is_bare_list(validation)) validation <- list(x = validation)
  rows <- read_rows(
    set, validation$x, validation$y, quo(NULL), run["threads"],
    "validation"
  )
  if (is.null(rows$y)) stop_no_response(set$response, "validation")
  # Its classes weigh as they do in training.
  factors <- if (is_classification(set$response)) {
    case_weights <- set$weights %||% rep(1, length(set$y))
    ratios <- (set$fit_weights %||% 1) / case_weights
    ratios[match(rows$y, set$y, nomatch = 1)]
  }
  rows$fit_weights <- normalize_weights(
    (rows$weights %||% 1) * (factors %||% 1)
  )
  rows
}

# Adds what early stopping found: the curve, and the held-out predictions.
with_stopping <- function(model, set, stopping, result, most_rounds, run) {
  if (is.null(stopping$basis)) {
    return(model)
  }
  model$stopping <- list(
    basis = stopping$basis, models = max(length(stopping$folds), 1L),
    baseline = result$baseline, at_limit = result$rounds == most_rounds,
    out_of_time = result$out_of_time
  )
  model <- with_curve(
    model, result$curve, stopping$basis,
    if (model$loss$own) "change in your loss"
  )
  if (!set$hold_out || is.null(stopping$folds)) {
    return(model)
  }
  of_folds <- seq_along(stopping$folds)
  scores <- Map(function(raw, lane) {
    scores <- from_raw(model, matrix(raw, ncol = length(model$start)))
    if (is_classification(set$response)) {
      scores[, -unique(lane$training$y)] <- 0
      scores <- scores / rowSums(scores)
    }
    scores
  }, result$best_scores[of_folds], stopping$lanes[of_folds])
  kind <- if (length(scores) == 1) "held-out" else "out-of-fold"
  scores <- gather_folds(scores, stopping$folds, set)
  with_held_out(model, set, kind, scores, run)
}

chooses_size <- function(learner) {
  learner$name == "gradient_boost" && stops_early(learner$settings)
}
