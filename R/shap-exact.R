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

# A matrix that picks the scores to explain, named if there are several.
explained_outputs <- function(response) {
  outputs <- output_count(response)
  mix <- diag(outputs)[, kept_outputs(outputs), drop = FALSE]
  if (outputs > 2) name_classes(mix, response) else mix
}

score_scale <- function(response) {
  switch(min(output_count(response), 3),
    response$name,
    paste("the probability of", quote_text(response$classes[2])),
    "each class's probability"
  )
}

logit_scale <- function(classes) {
  if (length(classes) > 2) {
    return("each class's logit")
  }
  paste("the log odds of", quote_text(classes[length(classes)]))
}

exact_shap <- function(model, sum, table, interactions, run) {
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
    baseline = stats::setNames(sum$start + found$baseline, colnames(sum$mix)),
    scale = paste0(
      sum$scale, if (!is.null(model[["calibration"]])) ", before calibration"
    )
  )
}
