# Early stopping: which rows a booster or a net learns from, and which it stops
# on.

# Returns the `sets`, a pair of `training` and `validation` rows for each model
# that is trained; the `folds` that they came from, or the `rows` that were
# given; how many rows are `scored`; and in words their `basis`. auto_ensemble()
# puts its own `folds` in the set.
plan_stopping <- function(settings, set, run) {
  validation <- settings$validation
  if (!is.null(validation) && !is_number(validation)) {
    rows <- read_validation(validation, set, run)
    return(list(
      sets = list(list(training = set, validation = rows)), rows = rows,
      scored = rows$table$rows,
      basis = paste("on", count_of(rows$table$rows, "validation row"))
    ))
  }
  folds <- set[["folds"]] %||% stopping_folds(settings, set)
  if (is.null(folds)) {
    return(list(sets = list(list(training = set))))
  }
  sets <- lapply(folds, function(fold) {
    training <- set_rows(set, fold$train)
    held <- slice_set(set[c("table", "y", "fit_weights")], fold$test)
    list(training = training, validation = without_unseen(held, training))
  })
  if (refits(settings, folds)) sets <- c(sets, list(list(training = set)))
  list(
    folds = folds, sets = sets,
    scored = sum(lengths(lapply(folds, `[[`, "test"))),
    basis = if (length(folds) == 1) {
      paste("on", count_of(length(folds[[1]]$test), "held-out row"))
    } else {
      sprintf("on %d folds", length(folds))
    }
  )
}

# Whether a further model learns from all the rows. Its mean with the folds' is
# better than either.
refits <- function(settings, folds) {
  chooses_shapes(settings) && is.null(settings$validation) &&
    is.null(settings$folds) &&
    (length(folds) == 1 || effort_of(settings)$refits_folds)
}

# A class that a fold never saw has a huge loss that only grows, and would stop
# the others early. So its rows weigh next to nothing.
without_unseen <- function(held, training) {
  seen <- present_classes(training$y, training$response)
  if (!is.null(seen) && !all(held$y %in% seen)) {
    held$fit_weights <-
      (held$fit_weights %||% 1) * ifelse(held$y %in% seen, 1, 1e-12)
  }
  held
}

leaves_rows_unlearnt <- function(stopping, set) {
  learnt <- unlist(lapply(stopping$folds, `[[`, "train"))
  (length(stopping$folds) > 1 || is_timed(stopping$folds)) &&
    any(tabulate(learnt, set$table$rows) == 0)
}

# Keeps a model's predictions of the rows that it stopped on, if they are
# wanted. `scores_of(k)` gives those for fold k.
with_stopping_rows <- function(model, set, stopping, run, scores_of) {
  folds <- stopping$folds
  if (!set$hold_out && is.null(set$shards)) {
    return(model)
  }
  if (is.null(folds)) {
    rows <- stopping[["rows"]]
    if (!is.null(rows)) model <- with_validation(model, rows, run["threads"])
    return(model)
  }
  scores <- gather_folds(lapply(seq_along(folds), scores_of), folds, set)
  kind <- if (length(folds) == 1) "held-out" else "out-of-fold"
  with_held_out(model, set, kind, scores, run)
}

held_out_share <- function(rows) min(0.1, 25000 / rows)

# The share that a long table holds out in place of folds, if that has enough
# rows beside the censored ones, or those of the commonest class.
usual_share <- function(set, effort) {
  rows <- set$table$rows
  share <- held_out_share(rows)
  counts <- tabulate(strata_of(set$y, set$response))
  commonest <- max(counts[present_classes(set$y, set$response)], 0)
  if (is_survival(set$response)) commonest <- counts[1]
  if (rows > effort$fold_rows && share * (rows - commonest) >= 100) share
}

stopping_folds <- function(settings, set, effort = effort_of(settings)) {
  if (!stops_early(settings) || unit_count(set) == 1) {
    return(NULL)
  }
  seed <- core_derive_seed(set$seed, 0)
  share <- settings$validation %||%
    if (is.null(settings$folds)) usual_share(set, effort)
  if (!is.null(share)) {
    return(list(share_fold(share, set, seed)))
  }
  # A small table cannot spare a fifth of its rows, and is quick to fit.
  count <- if (set$table$rows <= effort$ten_fold_rows) 10 else 5
  folds_that_fit(settings$folds %||% count, set, seed)
}

read_validation <- function(validation, set, run) {
  if (!rlang::is_bare_list(validation)) validation <- list(x = validation)
  rows <- read_rows(
    set, validation$x, validation$y, quo(NULL), run["threads"],
    "validation"
  )
  if (is.null(rows$y)) stop_no_response(set$response, "validation")
  if (is.null(set$shards)) {
    warn_if_training_rows(rows, set, "validation", run["threads"])
  }
  warn_if_training_groups(rows$groups, set$origin, "validation")
  weighted <- !is.null(set$weights) ||
    !is.null(set$shards) && !is.null(set$origin$weights_column)
  if (weighted && is.null(rows$weights)) {
    warn_copse(
      "unweighted",
      "The training rows have `weights`, but `validation` has none.",
      "Training then stops by another loss than the one that it lowers.",
      "Name a column that both have. To weigh classes, use `class_weights`."
    )
  }
  # Its classes weigh as they do in training.
  strata <- strata_of(set$y, set$response)
  ratios <- (set$fit_weights %||% 1) / (set$weights %||% rep(1, length(strata)))
  alike <- match(strata_of(rows$y, set$response), strata, nomatch = 1)
  rows$fit_weights <- normalize_weights((rows$weights %||% 1) * ratios[alike])
  rows
}
