#' Which rows does a forest take to be alike?
#'
#' The *proximity* of two rows is the share of the trees in which they reach the
#' same leaf. So it goes by the columns that matter to the model, in whatever
#' units or types they come. This finds each row's nearest others, without
#' forming a matrix of all pairs.
#'
#' All trees count, whether or not they learnt from a row. So a forest finds
#' training rows with the same response closer than it would new ones.
#'
#' @inheritParams cart
#' @param object A fitted tree, forest, or bag or booster of trees.
#' @param data A data frame, matrix or `dgCMatrix` with the predictors.
#' @param k A whole number: the most neighbours to give for a row.
#' @return A data frame of class `copse_proximity`, with each `row` of `data`,
#'   the number of a `neighbor` in `data`, and their `proximity`, nearest first.
#'   Rows that never share a leaf are left out. `plot()` shows how proximity
#'   falls from the nearest neighbour to the last.
#' @examples
#' fit <- random_forest(mpg ~ ., mtcars, seed = 1)
#' near <- proximity(fit, mtcars, k = 3)
#' rownames(mtcars)[near$neighbor[near$row == 1]]
#' plot(near)
#' @export
proximity <- function(object, data, k = 10, ..., threads = NULL) {
  check_dots_empty()
  model <- undecorated(read_model(object))
  if (!inherits(model, "copse_trees")) {
    stop_copse(
      "argument", "Proximity needs a tree, a forest or a booster of trees.",
      "`members()` takes an ensemble apart."
    )
  }
  if (missing(data)) stop_needs_data("data")
  check_count(k, "k")
  run <- new_run(threads)
  table <- encode_new_data(as_table(data, "data"), model, "data", run)
  if (table$rows < 2) stop_copse("argument", "`data` needs at least two rows.")
  count <- tree_count(model$trees)
  k <- min(k, table$rows - 1)
  check_limit(as.double(table$rows) * max(count, k), "cell")
  table <- feature_table(model[["features"]], table)
  leaves <- call_core(core_leaves(model$trees, count, table, run))
  check_limit(
    sum(as.double(tabulate(leaves))^2), "comparison", 2e11,
    "Use fewer rows, or a forest, whose leaves are small."
  )
  found <- call_core(core_nearest_by_leaves(leaves, k, run))
  kept <- found$shared > 0
  new_result(
    list(
      row = col(kept)[kept], neighbor = found$nearest[kept],
      proximity = found$shared[kept] / count
    ),
    "copse_proximity",
    measure = "Share of the trees in which two rows reach one leaf"
  )
}

#' @export
chart_of.copse_proximity <- function(x, ...) {
  check_plottable(x, c("row", "proximity"))
  options <- plot_options(
    list(...),
    main = "Proximity to each row's neighbours",
    xlab = "Neighbour, nearest first", ylab = "Proximity"
  )
  rank <- stats::ave(x$proximity, x$row, FUN = seq_along)
  shares <- c("Upper quartile" = 0.75, Median = 0.5, "Lower quartile" = 0.25)
  lines <- lapply(shares, function(share) {
    c(tapply(x$proximity, rank, stats::quantile, share), use.names = FALSE)
  })
  chart_of_lines(seq_len(max(rank)), lines, options)
}
