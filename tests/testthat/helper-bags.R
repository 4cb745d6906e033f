# How often each tree drew each of `n` rows, with a column for each tree. Every
# row has its own response, so a pure leaf holds the draws of one row. Bags
# depend on the seed and the sampling alone, so these are also the bags of any
# other forest that shares them.
drawn_counts <- function(n, ..., model = copse::random_forest) {
  id <- seq_len(n) + 0.5
  x <- data.frame(x = -id)
  fit <- model(x = x, y = id, min_split = 2, min_leaf = 1, threads = 1, ...)
  vapply(copse::members(fit), function(tree) {
    nodes <- copse::tree_table(tree)
    leaves <- nodes$leaf
    tabulate(rep(floor(nodes$prediction[leaves]), nodes$rows[leaves]), n)
  }, integer(n))
}

# The mean of the members' predictions as a matrix, taking for each row the
# members that its row of `used` marks. NA where there are none.
mean_of_members <- function(fit, data, used) {
  trees <- copse::members(fit, seq_len(ncol(used)))
  parts <- lapply(seq_along(trees), function(i) {
    as.matrix(stats::predict(trees[[i]], data, type = "link")) * used[, i]
  })
  Reduce(`+`, parts) / ifelse(rowSums(used) > 0, rowSums(used), NA)
}
