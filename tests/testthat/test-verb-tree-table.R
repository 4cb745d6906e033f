test_that("nodes are listed parents first, with links that agree", {
  nodes <- tree_table(cart(mpg ~ ., mtcars))
  splits <- which(!nodes$leaf)
  expect_equal(nodes$node, seq_len(2 * length(splits) + 1))
  expect_equal(nodes$left[splits], splits + 1)
  expect_equal(nodes$parent[nodes$left[splits]], splits)
  expect_equal(nodes$parent[nodes$right[splits]], splits)
  expect_equal(nodes$depth, c(0, nodes$depth[nodes$parent[-1]] + 1))
  for (column in c("left", "right", "variable", "threshold", "missing")) {
    expect_equal(is.na(nodes[[column]]), nodes$leaf)
  }
})

test_that("splits are given in the column's own units and labels", {
  stump <- function(x) {
    tree_table(cart(x = data.frame(x), y = c("p", "q", "q")))
  }
  dates <- stump(as.Date("2024-01-01") + c(0, 10, 11))
  expect_equal(dates$threshold[1], as.numeric(as.Date("2024-01-06")))
  expect_equal(dates$condition, c(NA, "x <= 2024-01-06", "x > 2024-01-06"))
  sizes <- stump(ordered(c("S", "M", "L"), c("S", "M", "L")))
  expect_equal(sizes$threshold[1], 1.5)
  expect_equal(sizes$condition[-1], c("x <= S", "x > S"))
  text <- stump(c("red", "blue", "green"))
  expect_equal(text$left_levels[[1]], "red")
  expect_equal(text$condition[-1], c("x is red", "x is in {blue, green}"))
  gaps <- stump(c(NA, 1, 2))
  expect_equal(gaps$condition[-1], c("x is not missing", "x is missing"))
})

test_that("a booster's tree names the class that it adds to", {
  fit <- gradient_boost(Species ~ ., iris, rounds = 2, max_depth = 1)
  for (k in 1:3) {
    expect_output(print(tree_table(fit, 3 + k)), levels(iris$Species)[k])
    expect_output(print(tree_table(fit, 3 + k)), "from round 2")
  }
  expect_no_match(printed(tree_table(members(fit)[[2]])), "round")
  one_score <- gradient_boost(am ~ wt, mtcars, rounds = 1)
  expect_output(print(tree_table(one_score)), "to the raw score\n")
})

test_that("a tree that does not exist is refused", {
  expect_error(tree_table(cart(mpg ~ ., mtcars), 2), "from 1 to 1")
})

test_that("a booster's leaf is its Newton step, from the start", {
  fit <- gradient_boost(
    Species ~ Petal.Length, iris,
    rounds = 1, max_depth = 1, learning_rate = 0.1, l2 = 1
  )
  # The 50 setosas have p = 1/3 for their own class.
  step <- 0.1 * (50 * 2 / 3) / (50 * 2 / 9 * 3 / 2 + 1)
  expect_equal(tree_table(fit)$prediction[2], step, tolerance = 1e-6)
  expect_equal(
    predict(fit, iris[1, ], "link")[1],
    predict(fit, iris[1, ], "link", members = 0)[1] + step,
    tolerance = 1e-6
  )
})

test_that("thresholds take digits, but dates and labels stay", {
  data <- data.frame(
    x = c(1.23456, 1.23458, 2, 2), day = .Date(c(1, 1, 1, 9)), y = 1:4 * 1.5
  )
  nodes <- round_conditions(tree_table(cart(y ~ ., data)), 2)
  expect_true(
    all(c("x <= 1.2", "x > 1.6", "day <= 1970-01-06") %in% nodes$condition)
  )
})

test_that("steps that cancel are drawn as zero", {
  fit <- gradient_boost(dist ~ speed, cars, rounds = 1, method = "gradient")
  lines <- prediction_lines(tree_table(fit))
  expect_identical(lines[1], "on average +0")
})
