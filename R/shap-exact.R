# TreeSHAP, for the models that are a weighted sum of trees.

# NULL, or a list with each tree's `factors`, the leaves' `reading`, the `mix`
# (see src/explain/shap_tree.h) with a name for each class, the `start` of each
# of its columns, and the `scale` in words.
tree_sum <- function(model) UseMethod("tree_sum")

#' @export
tree_sum.copse_model <- function(model) NULL

#' @export
tree_sum.copse_trees <- function(model) {
  count <- tree_count(model)
  list(
    factors = rep(1 / count, count), reading = leaf_reading(model),
    mix = explained_outputs(model$response), start = 0,
    scale = score_scale(model$response)
  )
}

#' @export
tree_sum.copse_adaboost <- function(model) {
  if (!inherits(model, "copse_trees") || model$algorithm == "r2") {
    return(NULL)
  }
  classes <- model$response$classes
  mix <- if (length(classes) == 2) {
    cbind(c(-1, 1))
  } else {
    explained_outputs(model$response)[, present_classes(model), drop = FALSE]
  }
  boosted_sum(model, mix, 0, logit_scale(classes))
}

#' @export
tree_sum.copse_gradient_boost <- function(model) {
  loss <- model$loss
  check_kept_loss(model, length(model$start))
  # Several quantiles are sorted after they are summed.
  if (!inherits(model, "copse_trees") || length(loss$quantiles) > 1) {
    return(NULL)
  }
  classes <- model$response$classes[model$present]
  mix <- diag(if (loss$name == "exponential") 2 else 1, length(model$start))
  if (ncol(mix) > 1) colnames(mix) <- classes
  scale <- if (is_classification(model$response)) {
    logit_scale(classes)
  } else if (loss$name %in% log_link_losses) {
    paste("the logarithm of", model$response$name)
  } else {
    model$response$name
  }
  boosted_sum(model, mix, loss$centre, scale)
}

boosted_sum <- function(model, mix, centre, scale) {
  member_count(model) # It checks the parts.
  list(
    factors = model[["member_weights"]] %||% rep(1, tree_count(model)),
    reading = model$reading, mix = mix,
    start = c(model$start %*% mix) + centre, scale = scale
  )
}

# The scale on which a model's values are exact, or NULL.
exact_scale <- function(model) {
  # Trees would take copies of a column for different predictors.
  if (anyDuplicated(model$schema$names)) {
    return(NULL)
  }
  tree_sum(model)$scale %||% if (averages_members(model)) members_scale(model)
}

averages_members <- function(model) {
  inherits(model, c("copse_selection", "copse_voting", "copse_bagging")) &&
    inherits(model, "copse_ensemble") && !votes_hard(model) &&
    is.null(model$response$offset)
}

members_scale <- function(model) {
  scales <- unique(lapply(seq_len(member_count(model)), function(i) {
    part <- member(model, i)
    alike <- identical(part$response$classes, model$response$classes)
    if (alike && is.null(part[["calibration"]])) exact_scale(part)
  }))
  # A mean of probabilities is no mean of logits.
  adds_up <- inherits(model, "copse_selection") ||
    identical(scales, list(score_scale(model$response)))
  if (adds_up) scales[[1]]
}

exact_shap <- function(model, table, interactions, run) {
  sum <- tree_sum(model)
  if (is.null(sum)) {
    members_shap(model, table, interactions, run)
  } else {
    trees_shap(model, sum, table, interactions, run)
  }
}

members_shap <- function(model, table, interactions, run) {
  count <- member_count(model)
  weights <- model[["member_weights"]] %||% rep(1, count)
  weights <- weights / sum(weights)
  for (i in seq_len(count)) {
    j <- member_columns(model, i)
    own <- exact_shap(
      member(model, i), table_columns(table, j), interactions,
      run_part(run, (i - 1) / count, i / count)
    )
    if (i == 1) {
      shape <- c(table$rows, length(table$names), length(own$baseline))
      values <- array(0, shape)
      pairs <- if (interactions) array(0, shape[c(1, 2, 2, 3)])
      baseline <- 0
    }
    baseline <- baseline + weights[i] * own$baseline
    values[, j, ] <- c(values[, j, ]) + weights[i] * own$values
    if (interactions) {
      pairs[, j, j, ] <- c(pairs[, j, j, ]) + weights[i] * own$pairs
    }
  }
  list(values = values, pairs = pairs, baseline = baseline)
}

trees_shap <- function(model, sum, table, interactions, run) {
  if (!is.null(table$offset)) {
    table <- append_columns(table, "", list(table$offset))
  }
  found <- call_core(core_shap(
    model$trees, sum$factors, sum$reading, sum$mix, table, interactions, run
  ))
  columns <- length(table$names)
  values <- array(found$values, c(table$rows, columns, ncol(sum$mix)))
  if (!is.null(table$offset)) values[, columns, ] <- table$offset
  pairs <- if (interactions) {
    array(found$pairs, c(table$rows, columns, columns, ncol(sum$mix)))
  }
  # What no pair accounts for is a predictor's own.
  for (j in seq_len(columns * interactions)) {
    shared <- aperm(pairs[, j, , , drop = FALSE], c(1, 2, 4, 3))
    pairs[, j, j, ] <- c(values[, j, ]) - c(rowSums(shared, dims = 3))
  }
  list(
    values = values, pairs = pairs,
    baseline = stats::setNames(sum$start + found$baseline, colnames(sum$mix))
  )
}
