# How a table's columns enter a neural net (see src/net/shape.h), and the
# vectors that they start with.

# Returns the `shape` without its units, and all the vectors to `start` from.
net_inputs <- function(table) {
  columns <- length(table$names)
  check_limit(
    table$rows * as.double(columns), "value", 2^29,
    "A neural net keeps every value. Use fewer, or a model of trees."
  )
  # Wide tables get narrow vectors, or the first layer would take all the time.
  room <- max(320 %/% columns, 1)
  count <- min(max(round(sqrt(table$rows) / 2), 8), 96)
  rows <- if (table$rows > 20000) round(seq(1, table$rows, length.out = 20000))
  inputs <- lapply(seq_len(columns), function(j) {
    levels <- table$levels[j]
    if (levels > 0) {
      level_vectors(table_column(table, j), levels, min(10, 2 * room))
    } else {
      x <- table_column(table, j)
      # The sample must not lose a rare flag, or the missing values.
      if (!is.null(rows)) {
        x <- x[c(rows, which.min(x), which.max(x), which.max(is.na(x)))]
      }
      number_vectors(x, count, min(5, room))
    }
  })
  starts <- lapply(inputs, `[[`, "start")
  list(
    shape = list(
      knots = lapply(inputs, `[[`, "knots"),
      vectors = vapply(starts, ncol, 0L) - 1L, widths = vapply(starts, nrow, 0L)
    ),
    start = as.double(unlist(starts))
  )
}

# Each `start` has a column for each vector, and a last for missing values.

# Few levels start apart, each along its own axis. Many start alike, so that a
# rare one stays near the rest.
level_vectors <- function(x, levels, width) {
  labels <- levels + anyNA(x)
  if (labels - 1 > width) {
    return(list(start = matrix(0, width, levels + 1)))
  }
  shares <- tabulate(replace(x, is.na(x), levels + 1), levels + 1) / length(x)
  axes <- order(-shares)[seq_len(labels)][-1]
  start <- diag(levels + 1)[axes, , drop = FALSE] - shares[axes]
  start[, shares == 0] <- 0
  list(start = 1.5 * start)
}

# A number starts as two views of itself. One is its distance from the median,
# which levels off for outliers. The other is its rank, which is blind to skew.
number_vectors <- function(x, count, width) {
  runs <- rle(sort(as.double(x[is.finite(x)]), method = "radix"))
  if (length(runs$values) == 0) runs <- list(values = 0, lengths = 1)
  chosen <- choose_knots(runs$lengths, count)
  knots <- runs$values[chosen]
  shares <- runs$lengths / sum(runs$lengths)
  ranks <- cumsum(shares) - shares / 2
  # In these units nothing overflows.
  values <- runs$values / max(abs(runs$values), .Machine$double.xmin)
  centred <- values - values[which.max(cumsum(shares) >= 0.5)]
  spread <- max(
    1.5 * sum(shares * sqrt(abs(centred)))^2, sqrt(sum(shares * centred^2)) / 2
  )
  distance <- centred[chosen] / max(spread, 1e-300)
  views <- rbind(
    distance / sqrt(1 + (distance / 3)^2), (ranks[chosen] - 0.5) * sqrt(12),
    matrix(0, width, length(knots))
  )
  width <- min(width, length(knots) - 1 + anyNA(x))
  list(knots = knots, start = cbind(views, 0)[seq_len(width), , drop = FALSE])
}

# Which of the distinct values, with these counts, are to be knots. They lie
# closer in the tails, and a common value does not use up many.
choose_knots <- function(counts, count) {
  if (length(counts) <= count) {
    return(seq_along(counts))
  }
  mass <- cumsum(sqrt(counts))
  tail <- c(0, 1 / 8, 1 / 3) / count
  shares <- sort(c(tail, seq_len(count - 1) / count, 1 - tail))
  unique(findInterval(shares * max(mass), mass, left.open = TRUE) + 1)
}
