# What shuffling some columns does to a model's loss, or to its predictions.

# A function that gives each row's loss, on the set's table or on one like it.
loss_function <- function(model, set, run, loss = explaining_loss(model)) {
  predictor <- predictor_for(model, set, run["threads"])
  function(table) {
    scores <- predict_scores(predictor, table, run["threads"])
    loss$by_row(list(
      scores = scores, predicted = scores[, 1], y = set$y,
      response = model$response, objective = loss$objective,
      quantiles = attr(scores, "quantiles")
    ))
  }
}

# The table with its columns `j` in the `order` of some other rows.
shuffled <- function(table, j, order) {
  table$vectors[j] <- lapply(j, table_column, table = table, rows = order)
  table
}

# For each of the `sets` of columns: `use(rises)`, where the matrix `rises` has
# how much each row's loss rises in each of `orders(k)`.
over_shuffles <- function(model, set, sets, orders, use, run,
                          loss = explaining_loss(model)) {
  losses <- loss_function(model, set, run, loss)
  unshuffled <- losses(set$table)
  used <- columns_in_use(model)
  lapply(seq_along(sets), function(k) {
    rises <- if (any(used[sets[[k]]])) {
      lapply(orders(k), function(order) {
        losses(shuffled(set$table, sets[[k]], order)) - unshuffled
      })
    }
    report_progress(run, k / length(sets))
    use(do.call(cbind, rises %||% list(0 * unshuffled)))
  })
}

random_orders <- function(rows, repeats, seed) {
  lapply(seq_len(repeats), function(stream) core_shuffle(rows, seed, stream))
}

permutation_importance <- function(model, set, sets, repeats, seed, run) {
  orders <- random_orders(set$table$rows, repeats, seed)
  found <- over_shuffles(model, set, sets, \(k) orders, function(rises) {
    counted <- which(!is.na(rises[, 1]) & (set$weights %||% 1) > 0)
    mean_with_error(
      rowMeans(rises)[counted], set$weights[counted],
      known_groups(set$groups[counted])
    )
  }, run)
  list(
    importance = vapply(found, `[`, 0, 1), std_error = vapply(found, `[`, 0, 2)
  )
}

# A metric need not be a mean over rows, so its error is over the shuffles.
metric_importance <- function(model, set, sets, metric, repeats, seed, run) {
  higher <- metric[[1]]$higher
  sign <- if (higher) -1 else 1
  loss <-
    list(by_row = \(rows) sign * score_on(metric, rows$scores, set, model))
  orders <- random_orders(set$table$rows, repeats, seed)
  found <- over_shuffles(
    model, set, sets, \(k) orders,
    \(rises) mean_with_error(rep_len(rises, repeats)), run, loss
  )
  columns <- list(
    importance = vapply(found, `[`, 0, 1), std_error = vapply(found, `[`, 0, 2)
  )
  change <- if (higher) "Fall in" else "Rise in"
  new_importance(
    sets, columns, paste(change, names(metric), "when shuffled"), set$basis
  )
}

# A weighted mean and its standard error, for independent rows or `groups`.
mean_with_error <- function(x, weights = NULL, groups = NULL) {
  n <- length(x)
  if (n == 0) {
    return(c(NaN, NaN))
  }
  shares <- (normalize_weights(weights) %||% 1) / n
  centre <- sum(shares * x)
  parts <- rowsum(shares * (x - centre), groups %||% seq_len(n))
  c(centre, sqrt(sum(parts^2) * length(parts) / (length(parts) - 1)))
}

# If two columns only add up, shuffling both changes a prediction by the sum of
# what shuffling each does. This measures the rest, for the pairs among the 20
# sets that change predictions most.
interaction_importance <- function(model, table, sets, seed, run) {
  if (length(sets) < 2) {
    stop_copse("argument", "Interactions need at least two predictors.")
  }
  rows <- rep_len(sampled_rows(table$rows, NULL, 1000), 1000)
  table <- table_rows(table, rows)
  predictor <- predictor_of(model)
  explained <- explained_by_link(predictor) %||%
    list(scale = score_scale(model$response))
  mix <- explained[["mix"]] %||%
    matrix(1 / predictor$outputs, predictor$outputs)
  mix <- mix / rep(model$response[["scales"]] %||% 1, each = nrow(mix))
  orders <- random_orders(table$rows, length(sets), seed)
  after <- function(shuffles) {
    for (k in shuffles) table <- shuffled(table, sets[[k]], orders[[k]])
    heartbeat()
    raw_scores(predictor, table, run["threads"]) %*% mix
  }
  plain <- after(NULL)
  alone <- lapply(seq_along(sets), function(k) after(k) - plain)
  strongest <- utils::head(order(-vapply(alone, \(x) mean(x^2), 0)), 20)
  pairs <- utils::combn(sort(strongest), 2)
  sizes <- vapply(seq_len(ncol(pairs)), function(i) {
    report_progress(run, i / ncol(pairs))
    rest <-
      after(pairs[, i]) - plain - alone[[pairs[1, i]]] - alone[[pairs[2, i]]]
    sqrt(sum(rest^2) / table$rows) / 2
  }, 0)
  sizes[sizes < 1e-12 * max(abs(plain))] <- 0
  columns <- list(
    first = names(sets)[pairs[1, ]], second = names(sets)[pairs[2, ]],
    importance = sizes
  )
  names(sizes) <- paste(columns$first, "and", columns$second)
  new_importance(
    sizes, columns, "Standard deviation of the interaction",
    paste("on", explained$scale)
  )
}
