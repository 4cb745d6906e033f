# A cheap test of many candidate features, before any model is fitted to them.

# Up to 10 candidates that explain some of the errors that the set's `fitted`
# scores leave. Each must explain what those before it do not.
screen_features <- function(candidates, set) {
  rows <- which(!is.na(set$fitted[, 1]))
  if (length(rows) > 1e5) {
    rows <- sort(rows[core_shuffle(length(rows), set$seed, 2)[1:1e5]])
  }
  table <- table_rows(set$table, rows)
  errors <- score_errors(set$fitted, set$y, set$response)
  errors <- errors * (set$fit_weights %||% 1)
  errors <- errors[rows, kept_outputs(ncol(errors)), drop = FALSE]
  errors <- errors / max(abs(errors), .Machine$double.xmin)
  errors <- sweep(errors, 2, colMeans(errors))
  # In standard deviations of what chance gives.
  least <- 3
  strength <- function(bins) core_test_bins(bins, max(bins), errors)
  strengths <- vapply(candidates, \(one) strength(feature_bins(one, table)), 0)
  open <- utils::head(order(-strengths), min(sum(strengths > least), 40))
  views <- vector("list", length(candidates))
  views[open] <- lapply(candidates[open], function(one) {
    list(bins = feature_bins(one, table), line = feature_line(one, table))
  })
  chosen <- integer()
  while (length(chosen) < 10 && length(open) > 0) {
    gains <- vapply(views[open], \(view) fit_errors(view, errors)$gain, 0)
    top <- open[which.max(gains)]
    chosen <- c(chosen, top)
    errors <- errors - fit_errors(views[[top]], errors)$fitted()
    open <- Filter(\(i) strength(views[[i]]$bins) > least, setdiff(open, top))
  }
  candidates[chosen]
}

# The better of two fits to the errors: a mean for each of a feature's bins, and
# a slope on its line. Only the second can tell a ratio from its inverse.
# Returns the `gain` over what chance would give, and a function for the
# `fitted` values.
fit_errors <- function(view, errors) {
  bins <- view$bins
  sums <- apply(errors, 2, core_sum_by, bins, max(bins))
  rows <- tabulate(bins)
  means <- matrix(sums / (rows + 5), ncol = ncol(errors))
  chance <- sum(errors^2) / nrow(errors)
  by_bins <- sum(means * sums) - chance * sum(rows / (rows + 5))
  slopes <- crossprod(view$line, errors)
  by_line <- sum(slopes^2) - chance
  fitted <- function() {
    if (by_line > by_bins) view$line %*% slopes else means[bins, ]
  }
  list(gain = max(by_bins, by_line), fitted = fitted)
}

# Each row's level of a cross, or range of another feature, numbered from 1.
feature_bins <- function(feature, table) {
  if (feature$kind == "cross") {
    keys <- cross_keys(feature, table)
    return(match(keys, unique(keys)))
  }
  values <- feature_values(feature, table)
  count <- min(max(round(table$rows^(1 / 3)), 4), 32)
  some <- sort(values[round(seq(1, table$rows, length.out = 16 * count))])
  cuts <- some[seq_len(count - 1) * length(some) / count]
  bins <- findInterval(values, cuts) + 2L
  replace(bins, is.na(bins), 1L)
}

# What arithmetic adds to a straight line in its two columns, with length 1. It
# is 0 for any other feature.
feature_line <- function(feature, table) {
  line <- numeric(table$rows)
  if (feature$kind != "arithmetic" || feature$label %in% c("+", "-")) {
    return(line)
  }
  x <- cbind(
    feature_values(feature, table),
    vapply(feature$column, \(j) as.double(table_column(table, j)), line)
  )
  known <- is.finite(rowSums(x))
  if (sum(known) > 3) {
    x <- x[known, ]
    x <- sweep(x, 2, apply(abs(x), 2, max) + 1e-300, "/")
    line[known] <- stats::.lm.fit(cbind(1, x[, -1]), x[, 1])$residuals
  }
  line / max(sqrt(sum(line^2)), 1e-9)
}
