test_that("each member is its learner fitted to its bag", {
  for (base in list(linear_model(), cart(max_depth = 2))) {
    model <- bagging(
      mpg ~ ., mtcars,
      learner = base, bags = 4, sample_fraction = 0.8, feature_count = 3,
      seed = 1
    )
    own <- vapply(members(model), function(member) {
      bag <- mtcars[member$bag$rows, ]
      expect_length(member$bag$rows, 26)
      expect_length(unique(member$bag$columns), 3)
      alone <- fit(base, x = bag[member$bag$columns], y = bag$mpg)
      expect_equal(predict(member, mtcars), predict(alone, mtcars))
      predict(alone, mtcars)
    }, mtcars$mpg)
    expect_equal(predict(model, mtcars), rowMeans(own))
    expect_equal(predict(model, mtcars, members = 2), rowMeans(own[, 1:2]))
    expect_equal(unname(as.matrix(predict(model, mtcars, "members"))), own)
  }
})

test_that("out-of-bag predictions come from the members without the row", {
  for (base in list(linear_model(), cart())) {
    model <- bagging(mpg ~ ., mtcars, learner = base, bags = 4, seed = 1)
    left_out <- vapply(members(model), function(member) {
      replace(predict(member, mtcars), member$bag$rows, NA)
    }, mtcars$mpg)
    expected <- rowMeans(left_out, na.rm = TRUE)
    expect_true(anyNA(expected))
    expect_equal(predict(model), expected)
    curve <- learning_curve(model)
    expect_equal(curve$loss[4], mean((expected - mtcars$mpg)^2, na.rm = TRUE))
    expect_equal(learning_curve(model, mtcars[32:1, ])$loss, curve$loss)
  }
})

test_that("rows and columns are drawn by count or share, replaced or not", {
  bag_of <- function(...) {
    members(bagging(mpg ~ ., mtcars, bags = 1, seed = 1, ...))[[1]]$bag
  }
  distinct <- function(bag) lengths(lapply(bag, unique))
  bag <- bag_of(replace = FALSE, sample_size = 20, feature_fraction = 0.5)
  expect_equal(lengths(bag), c(rows = 20, columns = 5))
  expect_equal(distinct(bag), lengths(bag))
  bag <- bag_of(sample_fraction = 1.5, replace_features = TRUE)
  expect_equal(lengths(bag), c(rows = 48, columns = 10))
  expect_true(all(distinct(bag) < lengths(bag)))

  expect_refusal(bag_of(feature_count = 11), "argument", "`feature_count`")
  expect_refusal(bag_of(feature_fraction = 3), "argument", "`feature_count`")
  expect_refusal(
    bag_of(feature_fraction = 0.5, feature_count = 2), "argument", "not both"
  )
})

test_that("a hard vote gives the shares of the members' classes", {
  for (base in list(linear_model(), cart(max_depth = 1))) {
    model <- bagging(
      Species ~ ., iris,
      learner = base, bags = 5, feature_count = 1, vote = "hard", seed = 1
    )
    votes <- as.matrix(predict(model, iris, type = "members"))
    expected <- sapply(levels(iris$Species), function(k) rowMeans(votes == k))
    expect_equal(predict(model, iris, type = "prob"), expected)
  }
})

test_that("bagged trees are stored as a forest, with its importance", {
  model <- bagging(mpg ~ ., mtcars, bags = 5, feature_count = 4, seed = 1)
  expect_s3_class(model, "copse_trees")
  own <- vapply(members(model), function(member) {
    importance_of(importance(member), names(mtcars)[-1])
  }, numeric(10))
  found <- importance_of(importance(model), names(mtcars)[-1])
  expect_equal(found, rowMeans(own))
})

test_that("members have their own seeds, and count copies as rows", {
  trees <- random_forest(trees = 1, sample_size = 20, seed = 1)
  model <- bagging(mpg ~ ., mtcars, learner = trees, bags = 3)
  for (member in members(model)) expect_equal(tree_table(member)$rows[1], 20)
  expect_length(unique(lapply(members(model), `[[`, "seed")), 3)
})

test_that("a member that fails is named, with its own message", {
  broken <- learner(function(x, y) stop("no {luck} at 100%"))
  expect_refusal(
    bagging(mpg ~ ., mtcars, learner = broken),
    "member", "Member 1", "no {luck} at 100%"
  )
  expect_refusal(bagging(learner = lm), "argument", "learner(lm)")
})
