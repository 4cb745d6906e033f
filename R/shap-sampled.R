# Shapley values of any predictor, estimated along random orders of its columns.

sampled_shap <- function(predictor, table, background, samples, seed, run) {
  explained <- explained_outputs(predictor$response)
  own <- players_of(table)
  variable <- match(names(own), names(own))
  players <- unique(variable)
  # A sample and its reverse start from the same row.
  pair <- (seq_len(samples) + 1) %/% 2
  starts <- typical_rows(predictor, background, max(pair), run["threads"])
  typical <- lapply(players_of(background), `[`, starts[pair])
  orders <- do.call(cbind, lapply(seq_len(samples), function(s) {
    order <- players[core_shuffle(length(players), seed, pair[s])]
    if (s %% 2 == 0) rev(order) else order
  }))
  score <- function(columns) {
    rows <- table_of_players(columns, table)
    heartbeat()
    predict_scores(predictor, rows, run["threads"])[, explained, drop = FALSE]
  }
  at_start <- score(typical)

  values <- array(0, c(table$rows, length(own), length(explained)))
  cells <- (length(own) + length(explained)) * samples
  for (rows in in_batches(table$rows, cells)) {
    sample <- rep(seq_len(samples), each = length(rows))
    row <- rep(rows, samples)
    columns <- lapply(typical, `[`, sample)
    before <- at_start[sample, , drop = FALSE]
    for (step in seq_along(players)) {
      turns <- split(seq_along(row), orders[step, sample])
      for (j in which(variable %in% names(turns))) {
        turn <- turns[[as.character(variable[j])]]
        columns[[j]][turn] <- own[[j]][row[turn]]
      }
      change <- (after <- score(columns)) - before
      before <- after
      for (j in names(turns)) {
        turn <- turns[[j]]
        values[rows, as.integer(j), ] <- values[rows, as.integer(j), ] +
          c(rowsum(change[turn, , drop = FALSE], row[turn])) / samples
      }
      done <- rows[1] - 1 + length(rows) * step / length(players)
      report_progress(run, done / table$rows)
    }
  }
  list(
    values = values,
    baseline = stats::setNames(colMeans(at_start), names(explained)),
    scale = score_scale(predictor$response)
  )
}

# Rows whose predictions are spread as all rows' are. A random few could give a
# baseline far from the mean, and that error would be the same for every row.
typical_rows <- function(predictor, table, count, run) {
  scores <- predict_scores(predictor, table, run)
  top <- cbind(seq_len(table$rows), max.col(scores, "first"))
  highest <- scores[top]
  sorted <- order(top[, 2], highest)
  if (count >= table$rows) {
    return(rep_len(sorted, count))
  }
  strata <- split(sorted, ceiling(seq_along(sorted) * count / table$rows))
  vapply(strata, function(rows) {
    rows[which.min(abs(highest[rows] - mean(highest[rows])))]
  }, 0L, USE.NAMES = FALSE)
}

# A table's columns and any offset, as a named list of vectors.
players_of <- function(table) {
  columns <- lapply(seq_along(table$names), table_column, table = table)
  names(columns) <- table$names
  c(columns, if (!is.null(table$offset)) list(table$offset))
}

table_of_players <- function(players, like) {
  count <- length(like$names)
  like$rows <- length(players[[1]])
  like$vectors <- unname(players[seq_len(count)])
  like$in_matrix[] <- NA_integer_
  like["matrix"] <- list(NULL)
  if (!is.null(like$offset)) like$offset <- players[[count + 1]]
  like
}
