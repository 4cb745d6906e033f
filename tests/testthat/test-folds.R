# The fold in which each row of iris is tested.
fold_of_row <- function(folds, data = iris, ...) {
  found <- cross_validate(cart(max_depth = 0), Species ~ ., data, folds, ...)
  predictions <- attr(found, "predictions")
  predictions$fold[match(seq_len(nrow(data)), predictions$row)]
}

test_that("a count deals each class evenly, as the seed says", {
  folds <- fold_of_row(5, seed = 1)
  expect_true(all(table(folds, iris$Species) == 10))
  expect_identical(fold_of_row(5, seed = 1), folds)
  expect_false(identical(fold_of_row(5, seed = 2), folds))
})

test_that("a group lies in one fold", {
  groups <- rep(1:30, 5)
  folds <- fold_of_row(5, groups = groups, seed = 1)
  expect_identical(folds, folds[1:30][groups])
  expect_true(all(table(folds) == 30))
})

test_that("given folds count rows as the user does", {
  labels <- rep(c("b", "a", "c"), 50)
  w <- rep(0:1, c(4, 146))
  expected <- replace(match(labels, letters), 1:4, NA)
  expect_equal(fold_of_row(labels, weights = w), expected)
  listed <- lapply(letters[1:3], function(label) {
    list(train = which(labels != label), test = which(labels == label))
  })
  expect_equal(fold_of_row(listed, weights = w), expected)
})

test_that("an rset gives its folds", {
  skip_if_not_installed("rsample")
  rset <- withr::with_seed(1, rsample::vfold_cv(iris, 3))
  folds <- fold_of_row(rset)
  for (k in 1:3) {
    expect_identical(which(folds == k), rsample::complement(rset$splits[[k]]))
  }
  expect_refusal(fold_of_row(rset, iris[-1, ]), "argument", "150 rows", "149")
})

test_that("forward folds train on earlier times only", {
  time <- as.Date("2024-01-01") + rep(c(3, 1, 2, 0), 2)
  expect_identical(forward_folds(time, 3)[[2]], list(
    train = c(2L, 4L, 6L, 8L), test = c(3L, 7L)
  ))
  expect_refusal(forward_folds(time, 4), "argument", "4 distinct values")
  expect_refusal(forward_folds(c("Jan", "Feb")), "argument", "`time`")
})

test_that("folds that leak or do not fit are refused", {
  refuses <- function(folds, words, ...) {
    expect_refusal(fold_of_row(folds, ...), "argument", words)
  }
  refuses(list(list(train = 1:100, test = 100:150)), "row 100")
  refuses(rep(1:2, 75), "its group", groups = rep(1:50, each = 3))
  refuses(list(list(train = 1:100, test = 151)), "151 rows")
  refuses(1:3, "3 rows")
  refuses(151, "150 rows")
  refuses(1, "at least 2")
  refuses(list(1:3), "list(train = rows, test = rows)")
  refuses(rep(1:2, 75), "`repeats`", repeats = 2)
})

test_that("an rset of other rows is refused, and one of other values named", {
  skip_if_not_installed("rsample")
  rset <- withr::with_seed(1, rsample::vfold_cv(iris, 3))
  expect_refusal(fold_of_row(rset, iris[150:1, ]), "argument", "same order")
  expect_refusal(
    gradient_boost(Species ~ ., iris[c(2:150, 1), ], folds = rset), "argument"
  )
  logged <- transform(iris, Petal.Width = log(Petal.Width))
  expect_one_warning(fold_of_row(rset, logged), "other_rows", "`Petal.Width`")
  as_text <- transform(iris, Species = as.character(Species), more = 1)
  expect_identical(expect_silent(fold_of_row(rset, as_text)), fold_of_row(rset))
})

test_that("a column can hold the folds, and data can be piped", {
  data <- transform(iris, site = rep(1:3, 50))
  expected <- cross_validate(cart(), Species ~ ., iris, data$site, seed = 1)
  expect_identical(
    cross_validate(cart(), Species ~ ., data, folds = site, seed = 1), expected
  )
  expect_identical(
    data |> cross_validate(cart(), Species ~ ., "site", seed = 1), expected
  )
  tuned <- data |> grid_search(cart(), Species ~ ., list(min_leaf = 1), site)
  expect_equal(tuned$candidates$score, expected$score)
  boost <- function(...) gradient_boost(Species ~ ., rounds = 5, ...)
  expect_same_scores(
    boost(data, folds = site), iris, boost(iris, folds = data$site)
  )
  site <- 2
  expect_one_warning(boost(data, folds = site), "other_rows", "`site`")
  expect_refusal(boost(data, folds = "Site"), "missing_column", "`site`")
})

test_that("folds in time order nest, and the inner ones keep that order", {
  data <- data.frame(t = order(scatter(1:300, 2)))
  data$y <- data$t
  ahead <- forward_folds(data$t, 2)
  booster <- gradient_boost(rounds = 30, min_leaf = 1)
  found <- cross_validate(update(booster, folds = ahead), y ~ t, data, ahead)
  # In a trend, more rounds always help on later rows.
  for (k in 1:2) {
    expected <- fit(booster, y ~ t, data[ahead[[k]]$train, ])
    predictions <- attr(found, "predictions")
    expect_equal(
      predictions$prediction[predictions$fold == k],
      predict(expected, data[ahead[[k]]$test, ])
    )
  }
  stack <- stacking(learners = list(cart(), linear_model()), folds = ahead)
  expect_gt(cross_validate(stack, y ~ t, data, ahead)$score, 0.99)
})

test_that("folds that are cut again keep their gap", {
  set <- list(groups = NULL)
  for (fold in folds_within_time(1:60, 5, 12, set, 1)) {
    expect_equal(min(fold$test) - max(fold$train), 13)
  }
})
