# TreeSHAP, for the predictors that are a weighted sum of trees.

# The scale on which a predictor's values are exact, in words, or NULL.
exact_scale <- function(predictor) {
  # Trees would take copies of a column for different predictors.
  if (anyDuplicated(predictor$schema$names)) NULL else UseMethod("exact_scale")
}

# The `values` and `pairs` (see new_shap()) and the `baseline` on that scale.
exact_shap <- function(predictor, table, interactions, run) {
  UseMethod("exact_shap")
}

#' @export
exact_scale.copse_predictor <- function(predictor) NULL

explained_by_link <- function(predictor) {
  links[[predictor$link$name]]$explained(predictor$link, predictor$outputs)
}

#' @export
exact_scale.copse_tree_sum <- function(predictor) {
  explained_by_link(predictor)$scale
}

#' @export
exact_scale.copse_tree_mean <- exact_scale.copse_tree_sum

#' @export
exact_shap.copse_tree_mean <- function(predictor, table, interactions, run) {
  predictor$weights <- rep(1 / predictor$count, predictor$count)
  predictor$start <- numeric(predictor$outputs)
  exact_shap.copse_tree_sum(predictor, table, interactions, run)
}

#' @export
exact_shap.copse_tree_sum <- function(predictor, table, interactions, run) {
  check_not_slim(predictor, "exact SHAP values")
  explained <- explained_by_link(predictor)
  mix <- explained$mix
  features <- predictor[["features"]]
  sources <- feature_sources(features, length(table$names))
  # An offset is explained as a last column.
  columns <- length(table$names) + !is.null(table$offset)
  trees <- predictor$trees
  found <- call_core(core_shap(
    trees, inherits(predictor, "copse_tree_sum"),
    predictor$weights %||% rep(1, tree_count(trees)), predictor$reading,
    mix, feature_table(features, table), sources - 1L, columns, interactions,
    run
  ))
  values <- array(found$values, c(table$rows, columns, ncol(mix)))
  if (!is.null(table$offset)) values[, columns, ] <- table$offset
  pairs <- if (interactions) {
    array(found$pairs, c(table$rows, columns, columns, ncol(mix)))
  }
  # The diagonal is a column's value minus its interactions.
  for (j in seq_len(columns * interactions)) {
    shared <- aperm(pairs[, j, , , drop = FALSE], c(1, 2, 4, 3))
    pairs[, j, j, ] <- c(values[, j, ]) - c(rowSums(shared, dims = 3))
  }
  start <- c(predictor$start %*% mix) +
    (explained$centre %||% predictor$link$centre %||% 0)
  list(
    values = values, pairs = pairs,
    baseline = stats::setNames(start + found$baseline, colnames(mix))
  )
}

#' @export
exact_scale.copse_nested <- function(predictor) {
  inner <- predictor$inner
  alike <-
    identical(output_names(inner$response), output_names(predictor$response))
  plain <- is.null(inner$calibration) && is.null(predictor$response$offset)
  if (alike && plain) exact_scale(inner)
}

#' @export
exact_shap.copse_nested <- function(predictor, table, interactions, run) {
  j <- predictor$columns
  own <- exact_shap(predictor$inner, table_columns(table, j), interactions, run)
  shape <- c(table$rows, length(table$names), length(own$baseline))
  found <- list(values = array(0, shape), baseline = own$baseline)
  found$values[, j, ] <- own$values
  if (interactions) {
    found$pairs <- array(0, shape[c(1, 2, 2, 3)])
    found$pairs[, j, j, ] <- own$pairs
  }
  found
}

# All members must explain the scores themselves, as a mean of probabilities is
# no mean of logits.
#' @export
exact_scale.copse_member_mean <- function(predictor) {
  scale <- score_scale(predictor$response)
  scales <- unique(lapply(predictor$members, function(one) exact_scale(one)))
  if (predictor$reading == "as_is" && identical(scales, list(scale))) scale
}

#' @export
exact_shap.copse_member_mean <- function(predictor, table, interactions, run) {
  count <- predictor$count
  weights <- predictor$weights / sum(predictor$weights)
  found <- list()
  for (i in seq_len(count)) {
    part <- run_part(run, (i - 1) / count, i / count)
    own <- exact_shap(predictor$members[[i]], table, interactions, part)
    for (name in names(own)) {
      found[[name]] <- (found[[name]] %||% 0) + weights[i] * own[[name]]
    }
  }
  found
}
