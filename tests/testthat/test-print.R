small_tree <- cart(Species ~ ., iris, max_depth = 2)

left_condition <- function(x) {
  tree_table(cart(y ~ x, data.frame(x = x, y = c("a", "b"))))$condition[2]
}

test_that("a tree prints its overview and rules", {
  expect_snapshot(small_tree)
  expect_snapshot(print(small_tree, max_nodes = 3))
  data <- data.frame(x = c(1, 2, 3, NA), y = c(10, 10, 40, 40))
  expect_snapshot(cart(y ~ x, data))
  expect_snapshot(summary(small_tree))
})

test_that("a learner prints its settings", {
  expect_snapshot(cart(max_depth = 3, class_weights = c(a = 1, b = 2)))
})

test_that("a forest prints its held-out score beside the baseline", {
  fit <- random_forest(Species ~ ., iris[1:80, ], trees = 50, seed = 1)
  expect_output(
    print(fit),
    sprintf("accuracy %.3f (baseline 0.625: always \"setosa\")", score(fit)),
    fixed = TRUE
  )
  expect_output(print(summary(fit)), "confusion matrix")
})

test_that("tables and their subsets print", {
  nodes <- tree_table(small_tree)
  expect_snapshot({
    nodes
    nodes[c("node", "variable", "threshold")]
    subset(nodes, leaf, c(condition, impurity, prob_virginica))
    importance(small_tree)
    subset(importance(small_tree), importance > 1)
  })
  expect_identical(nodes[, "node"], 1:5)
})

test_that("a long table shows both ends", {
  curve <- list(member = 1:100, loss = 1 / 1:100)
  expect_snapshot(new_result(curve, "copse_learning_curve", measure = "Loss"))
})

test_that("output fits the console, whatever the labels", {
  data <- data.frame(x = state.name, y = paste0(state.division, "\n%s {x}"))
  names(data)[1] <- strrep("long_name_", 10)
  if (l10n_info()[["UTF-8"]]) data$y[1:9] <- strrep("\u6ee1\u610f", 30)
  fit <- cart(y ~ ., data[rep(1:50, 4), ], max_depth = 3)
  for (width in c(40, 60, 80)) {
    local_reproducible_output(width = width)
    for (x in list(fit, tree_table(fit), importance(fit), small_tree)) {
      expect_lte(max(nchar(capture.output(print(x)), "width")), width)
    }
  }
})

test_that("a threshold in words parts the values on its two sides", {
  noon <- as.POSIXct("2024-01-30 12:00:00", tz = "UTC")
  expect_equal(left_condition(c(20240130, 20240131)), "x <= 20240130.5")
  expect_equal(left_condition(1.7e15 + 0:1), "x <= 1700000000000000.5")
  expect_equal(left_condition(1 + c(1e-9, 2e-9)), "x <= 1.0000000015")
  expect_equal(left_condition(as.Date(noon) + 0:1), "x <= 2024-01-30")
  expect_equal(left_condition(noon + 0:1), "x <= 2024-01-30 12:00:00.5 UTC")
  expect_equal(left_condition(noon + c(0, 20)), "x <= 2024-01-30 12:00:10 UTC")
  expect_equal(
    left_condition(noon + c(0.1, 0.2)), "x <= 2024-01-30 12:00:00.15 UTC"
  )
  fit <- cart(y ~ x, data.frame(x = c(20240130, 20240131), y = c(2, 4)))
  expect_output(print(tree_table(fit)["threshold"]), "20240130.5", fixed = TRUE)
})

test_that("labels that could be misread are quoted", {
  expect_equal(label_test("missing"), "is \"missing\"")
  expect_equal(label_test(c("a, b", "c")), "is in {\"a, b\", c}")
  expect_equal(label_test("a\nb"), "is a\\nb")
})

test_that("only a pure node is 100%", {
  expect_equal(format_share(c(0.5, 0.999, 1)), c("50%", ">99%", "100%"))
})

test_that("text wraps without loss, and shortens from the middle", {
  expect_equal(wrap_text("one two three", 7), c("one two", "three"))
  expect_equal(wrap_text("abcdefgh", 3), c("abc", "def", "gh"))
  expect_equal(wrap_text("one two three four", 7, most = 2)[2], "th...ur")
  expect_equal(shorten(c("short", "abcdefghij"), 7), c("short", "ab...ij"))
})

test_that("printing returns its input invisibly", {
  objects <- list(
    small_tree, summary(small_tree), cart(), tree_table(small_tree),
    importance(small_tree)
  )
  for (x in objects) {
    capture.output(shown <- withVisible(print(x)))
    expect_identical(shown, list(value = x, visible = FALSE))
  }
})

test_that("comparisons say what their differences are from, and what is cut", {
  pair <- list(cart(), linear_model())
  compared <- function(metric) {
    printed(cross_validate(pair, mpg ~ wt, mtcars, metric = metric, seed = 1))
  }
  expect_mentions(compared("mae"), "from the best, paired")
  expect_mentions(compared(function(y, guess) max(y - guess)), "the first")
  searched <- grid_search(cart(), mpg ~ wt, mtcars, list(min_leaf = 1:11))
  expect_mentions(printed(searched), "These are the best 10")
})

test_that("a logical split, and a setting that was not kept, are in words", {
  data <- transform(mtcars, manual = am == 1)
  expect_mentions(printed(cart(mpg ~ manual, data)), "manual is TRUE: 24.39")
  boosted <-
    knowingly(gradient_boost(mpg ~ wt, data, rounds = 2, validation = data))
  expect_mentions(printed(boosted$learner), "validation = <not kept>")
})
