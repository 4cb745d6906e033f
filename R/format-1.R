# Takes a model of format 1 to format 2.

from_format_1 <- function(model) {
  old <- unclass(model)
  old$format <- 2L
  fitted <- fitted_from_1(old, class(model))
  if (inherits(model, "copse_grid_search")) {
    search <- old[c("best_settings", "candidates")]
    fitted <- decorate(fitted, "copse_grid_search", search)
  }
  if (!is.null(old[["calibration"]])) {
    fitted <- decorate(fitted, c("copse_calibrated", "copse_adjusted"), list(
      calibration = old$calibration[c("method", "classes", "map", "basis")],
      reliability = old$reliability, held_out_scores = old$held_out$scores
    ))
  }
  threshold <- old$response$threshold
  if (!is.null(threshold)) {
    fitted <- decorate(fitted, c("copse_thresholded", "copse_adjusted"), list(
      threshold = threshold$cut, threshold_class = threshold$positive,
      threshold_curve = old$threshold_curve
    ))
  }
  fitted
}

# The model as it was fitted, before any search or adjustment added to it.
fitted_from_1 <- function(model, class) {
  class <- setdiff(class, c("copse_adjusted", "copse_grid_search"))
  model$learner <- up_to_date(model$learner)
  model$response$threshold <- NULL
  model$response <- structure(
    model$response,
    class = c(paste0("copse_", model$response$task), "copse_response")
  )
  model["held_out"] <- list(held_out_from_1(model))
  model$plan <- model[["plan"]][c("rows", "columns", "leaves_rows_out")]
  model$config <- model[["tree_settings"]]
  if ("copse_trees" %in% class) {
    model$trees <- trees_from_1(model$trees)
    if ("copse_boosted" %in% class) {
      # It has no case weights by leaf, so its SHAP values stay as they were.
      model$trees$covers <- model$trees$weights
      model$trees$starts["covers", ] <- model$trees$starts["weights", ]
    } else {
      class <- append(class, "copse_averaged_trees", length(class) - 2)
    }
  } else if ("copse_ensemble" %in% class) {
    model$members <- lapply(model$members, migrate)
    if (!is.null(model[["final"]])) model$final <- migrate(model$final)
  }
  model <- switch(class[1],
    copse_gradient_boost = booster_from_1(model),
    copse_nearest_neighbors = neighbors_from_1(model),
    copse_selection = c(model, list(inner = model$members[[1]])),
    model
  )
  dropped <- c(
    "tree_settings", "reading", "chosen", "best_settings", "candidates",
    "calibration", "reliability", "threshold", "threshold_curve",
    if (class[1] == "copse_adaboost") c("start", "round_ends"),
    if (class[1] == "copse_selection") c("members", "member_columns")
  )
  structure(model[!names(model) %in% dropped], class = class)
}

trees_from_1 <- function(trees) {
  if (!is.null(trees)) {
    trees <- c(trees, later_arrays)
    empty <- matrix(0, length(later_arrays), ncol(trees$starts))
    trees$starts <- rbind(trees$starts, empty)
    rownames(trees$starts) <- names(trees)[-1]
  }
  trees
}

held_out_from_1 <- function(model) {
  held_out <- model$held_out
  if (is.null(held_out)) {
    return(NULL)
  }
  held_out$scores <- model[["calibration"]]$before %||% held_out$scores
  spread <- held_out$spread
  error_model <- if (!is.null(spread)) {
    list(
      errors = spread$misses, weights = spread$weights,
      trees = trees_from_1(spread[["trees"]]), slope = spread$trust
    )
  }
  c(held_out[names(held_out) != "spread"], list(error_model = error_model))
}

booster_from_1 <- function(model) {
  derived <- c("handicap_levels", "directions", "column_groups")
  model$config <- c(
    model$chosen[c("learning_rate", "sample_fraction", "feature_fraction")],
    model$config[!names(model$config) %in% derived]
  )
  if (!is.null(model[["shapes"]][[1]]$settings$random_cuts)) {
    model$config <- c(model$config, plain_extras)
    model$shapes <- lapply(model$shapes, function(shape) {
      shape$settings <- c(shape$settings, plain_extras)
      shape
    })
  }
  if (!is.null(model[["stopping"]])) {
    model$fold_count <- model$stopping$models
    model$stopping[c("basis", "models")] <- NULL
  }
  # Its key was a hash of internal lists, which cannot be computed again.
  course <- model[["checkpoint"]]$course
  if (!is.null(course)) {
    model$checkpoint <- list(key = list(format_1 = TRUE), history = course)
  }
  model$loss <- Filter(Negate(is.null), model$loss)
  if (link_of(model$loss) == "log") model$config$l2_unit <- 1
  model
}

neighbors_from_1 <- function(model) {
  old <- model$neighbors
  y <- old$response$values
  if (old$response$classes > 0) y <- as.integer(y + 1)
  model$neighbors <- list(
    table = old$table, y = y, weights = old$response$weights,
    moments = old$moments
  )
  model
}

# Whether a checkpoint of format 1 was made from these shards, and with these
# `validation` rows. Its `digest` and its curve tell.
has_format_1_data <- function(earlier, set, validation, team, run) {
  hashes <- unlist(call_workers(team, "hash_as_format_1"))
  hashes <- unname(hashes[as.character(seq_along(set$shards$rows))])
  if (!identical(rlang::hash(hashes), earlier$digest)) {
    return(FALSE)
  }
  is.null(validation$y) || isTRUE(all.equal(
    loss_by_member(earlier, validation, run["threads"]), earlier$curve$loss
  ))
}

hash_as_format_1 <- function(state) {
  unlist(lapply(stats::setNames(nm = state$own), function(i) {
    using_source(state, i, function(table) {
      rows <- if (table$rows > 0) usable_part(table, state)
      hashed <- intersect(c("table", "y", "weights"), names(rows))
      if (length(rows$y) > 0) rlang::hash(rows[hashed])
    })
  }))
}
