# The trees of a slim model. Those that were `packed` have only the arrays that
# predictions read, and read_model() unpacks them.

unread_arrays <-
  c("rows", "weights", "variances", "draws", "drawn_rows", "covers")

pack_trees <- function(trees) {
  trees$starts[setdiff(unread_arrays, c("rows", "weights")), ] <- 0
  trees[unread_arrays] <- lapply(trees[unread_arrays], `[`, 0)
  trees[-1] <- lapply(trees[-1], pack_values)
  structure(trees, slim = TRUE, packed = TRUE)
}

# As its `distinct` values and, in `size` bytes each, their `places` from 0. Or
# as it is, if that is no larger.
pack_values <- function(x) {
  distinct <- unique(x)
  size <- 2^findInterval(length(distinct), c(2^8, 2^16), left.open = TRUE)
  own_size <- if (is.double(x)) 8 else 4
  saved <- (own_size - size) * length(x) - own_size * length(distinct)
  if (saved <= 400) {
    return(x)
  }
  places <- writeBin(match(x, distinct) - 1L, raw(), size, endian = "little")
  list(distinct = distinct, size = size, places = places)
}

unpack_values <- function(x) {
  if (!is.list(x)) {
    return(x)
  }
  places <- readBin(
    x$places, "integer", length(x$places) / x$size, x$size,
    signed = x$size == 4, endian = "little"
  )
  check_parts(trees = all(range(places) %in% (seq_along(x$distinct) - 1)))
  x$distinct[places + 1L]
}

# The core counts a tree's leaves by their rows and weights, so those are 0.
unpack_parts <- function(parts) {
  trees <- parts[["trees"]]
  if (isTRUE(attr(trees, "packed"))) {
    check_parts(trees = {
      trees[] <- lapply(trees, unpack_values)
      leaves <- length(trees$thresholds) + tree_count(trees)
      trees[c("rows", "weights")] <- list(integer(leaves), numeric(leaves))
      TRUE
    })
    parts$trees <- structure(trees, packed = NULL)
  }
  parts
}

# A vote may have been made of slim models, but it has read them.
may_be_packed <- function(model) isTRUE(.subset2(undecorated(model), "slim"))
