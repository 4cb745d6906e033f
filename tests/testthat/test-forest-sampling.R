test_that("a bootstrap draws n rows, uniformly and independently", {
  counts <- drawn_counts(40, trees = 150, seed = 1)
  expect_equal(colSums(counts), rep(40, 150))
  expect_equal(anyDuplicated(t(counts)), 0)
  expect_gt(chisq.test(rowSums(counts))$p.value, 0.001)
  chances <- dbinom(0:3, 40, 1 / 40)
  found <- tabulate(pmin(counts, 4) + 1)
  expect_gt(chisq.test(found, p = c(chances, 1 - sum(chances)))$p.value, 0.001)
})

test_that("without replacement, rows are drawn once and uniformly", {
  for (size in c(5, 16)) {
    counts <- drawn_counts(20,
      trees = 100, replace = FALSE, sample_size = size, seed = 2
    )
    expect_setequal(counts, 0:1)
    expect_equal(colSums(counts), rep(size, 100))
    share <- size / 20
    error <- sqrt(share * (1 - share) / 100)
    expect_lt(max(abs(rowMeans(counts) - share)), 3.5 * error)
  }
})

test_that("a share or a count sets the size of every bag", {
  size <- function(...) unique(colSums(drawn_counts(30, trees = 3, ...)))
  withr::local_seed(3)
  expect_equal(size(sample_fraction = 0.5), 15)
  expect_equal(size(sample_fraction = 2.5), 75)
  expect_equal(size(sample_fraction = 0.66, replace = FALSE), 20)
  expect_equal(size(sample_fraction = 0.001), 1)
  expect_equal(size(sample_size = 1), 1)
  expect_equal(size(sample_size = 100), 100)
})

test_that("extra trees, and replace = FALSE alone, give each tree every row", {
  every_row <- matrix(1, 12, 3)
  expect_equal(drawn_counts(12, trees = 3, model = extra_trees), every_row)
  expect_equal(drawn_counts(12, trees = 3, replace = FALSE), every_row)
})

test_that("amounts named by class are drawn from each class", {
  data <- iris[c(1:50, 51:70, 101:110), ]
  class_counts <- function(...) {
    fit <- random_forest(Species ~ ., data, trees = 5, seed = 4, ...)
    unique(lapply(members(fit), function(tree) {
      root <- tree_table(tree)
      round(node_means(root)[1, ] * root$rows[1], 6)
    }))
  }
  sizes <- c(virginica = 30, setosa = 4, versicolor = 0)
  expect_equal(class_counts(sample_size = sizes), list(c(4, 0, 30)))
  shares <- c(versicolor = 0.5, virginica = 1, setosa = 0.1)
  expect_equal(
    class_counts(sample_fraction = shares, replace = FALSE), list(c(5, 10, 10))
  )

  tree <- random_forest(Species ~ ., data,
    trees = 1, sample_fraction = shares, replace = FALSE, seed = 4
  )
  expect_equal(tabulate(data$Species[is.na(predict(tree))]), c(5, 10, 10))
})

test_that("groups are drawn whole, and counted instead of rows", {
  withr::local_seed(5)
  group <- sample(rep(letters[1:8], 1:8))
  first_rows <- match(unique(group), group)
  draws <- function(...) {
    counts <- drawn_counts(36, trees = 10, groups = group, ...)
    expect_equal(counts, counts[match(group, group), ])
    counts[first_rows, ]
  }
  expect_equal(colSums(draws()), rep(8, 10))
  expect_equal(colSums(draws(sample_size = 3)), rep(3, 10))
  halves <- draws(sample_fraction = 0.5, replace = FALSE)
  expect_equal(colSums(halves), rep(4, 10))
  expect_setequal(halves, 0:1)
})

test_that("groups can be drawn by class", {
  shuffled <- withr::with_seed(6, sample(150))
  data <- cbind(iris, plot = rep(1:30, each = 5))[shuffled, ]
  tree <- random_forest(Species ~ ., data,
    trees = 1, groups = plot, replace = FALSE, seed = 6,
    sample_size = c(setosa = 1, versicolor = 2, virginica = 7)
  )
  drawn <- data[is.na(predict(tree)), ]
  expect_equal(tabulate(drawn$Species), c(5, 10, 35))
  expect_length(unique(drawn$plot), 10)
})

test_that("bad forest settings are refused by name", {
  bad <- list(
    trees = 0, trees = 2.5, trees = 1e9, replace = NA, replace = "yes",
    sample_fraction = 0, sample_fraction = -1, sample_fraction = NA,
    sample_fraction = Inf, sample_fraction = c(0.5, 0.5), sample_size = 0,
    sample_size = 0.5, sample_size = "9", sample_size = c(a = 1, a = 2),
    sample_size = c(a = 0, b = 0), mtry = 0, progress = "yes"
  )
  for (model in list(random_forest, extra_trees)) {
    for (i in seq_along(bad)) {
      expect_error(do.call(model, bad[i]), names(bad)[i], class = "copse_error")
    }
  }
  expect_error(extra_trees(sample_fraction = 1.5), "up to 1")
  expect_error(random_forest(sample_fraction = 0.5, sample_size = 9), "both")
})

test_that("samples that the data cannot give are refused", {
  refuses <- function(message, ...) {
    expect_error(
      random_forest(Species ~ ., iris, ...), message,
      class = "copse_error"
    )
  }
  sizes <- c(setosa = 5, versicolor = 51, virginica = 5)
  refuses("151 rows.*have 150", sample_size = 151, replace = FALSE)
  refuses("versicolor.*have 50", sample_size = sizes, replace = FALSE)
  refuses("lacks.*virginica", sample_size = sizes[1:2])
  refuses("rosa.*not a class", sample_size = c(sizes, rosa = 1))
  refuses("mix classes", sample_size = sizes, groups = rep(1:2, 75))
  refuses("3 groups", sample_size = 3, replace = FALSE, groups = rep(1:2, 75))
  refuses("limits", sample_size = 2^31)
  refuses("limits", sample_fraction = 1e300)
  expect_error(
    random_forest(mpg ~ ., mtcars, sample_size = c(a = 5)), "classification"
  )
})
