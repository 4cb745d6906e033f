three_learners <- list(
  tree = cart(max_depth = 2), linear = linear_model(),
  near = nearest_neighbors()
)

test_that("a soft vote is the weighted mean of the members", {
  for (formula in c(Species ~ ., Sepal.Length ~ .)) {
    own <- lapply(three_learners, function(one) {
      scores_of(fit(one, formula, iris), iris)
    })
    model <- voting(
      formula, iris,
      learners = three_learners,
      member_weights = c(near = 5, tree = 1, linear = 2)
    )
    expected <- (own$tree + 2 * own$linear + 5 * own$near) / 8
    expect_equal(scores_of(model, iris), expected)
    expect_named(members(model), names(three_learners))
  }
})

test_that("a hard vote weighs each member's class", {
  model <- voting(
    Species ~ Sepal.Width, iris,
    learners = three_learners, vote = "hard", member_weights = c(2, 2, 3)
  )
  votes <- as.matrix(predict(model, iris, type = "members"))
  expected <- sapply(levels(iris$Species), function(k) {
    c((votes == k) %*% c(2, 2, 3)) / 7
  })
  expect_equal(scores_of(model, iris), expected)
})

test_that("fitted models vote with their own columns, levels and class order", {
  train <- contract_rows("multiclass")
  other <- train[train$port != "S", ]
  other$y <- factor(other$y, rev(levels(other$y)))
  fitted <- list(
    a = linear_model(y ~ size + port, train),
    b = cart(y ~ port + log(count + 1), other, max_depth = 3)
  )
  new <- contract_new_rows()
  new <- new[new$port != "S", ]
  expected <- scores_of(fitted$a, new) + scores_of(fitted$b, new)[, 3:1]
  model <- voting(learners = fitted)
  expect_equal(scores_of(model, new), expected / 2)
  expect_setequal(
    importance(model, data = other, seed = 1)$variable,
    c("size", "port", "log(count + 1)")
  )
})

test_that("fitted voters recognize their training rows", {
  fitted <- list(cart(mpg ~ wt, mtcars), cart(mpg ~ hp, mtcars))
  expect_message(score(voting(learners = fitted), mtcars), "flatters")
  expect_silent(score(voting(learners = fitted), mtcars + 1))
})

test_that("what cannot vote together is refused", {
  mpg <- linear_model(mpg ~ wt, mtcars)
  expect_refusal(
    voting(learners = list(a = mpg, b = linear_model(hp ~ wt, mtcars))),
    "argument", "same response", "`b` predicts hp"
  )
  data <- data.frame(x = mtcars$wt, y = mtcars$mpg)
  expect_refusal(
    voting(learners = list(cart(y ~ x, data), cart(log(y) ~ x, data))),
    "argument", "same response"
  )
  expect_refusal(voting(learners = list(mpg, cart())), "argument", "mixes")
  expect_refusal(
    voting(mpg ~ ., mtcars, learners = list(mpg)), "argument", "fitted already"
  )
  expect_refusal(
    voting(learners = three_learners, member_weights = 1:2),
    "argument", "`member_weights`", "`near`"
  )
  expect_refusal(voting(three_learners), "argument", "learners = ")
})

test_that("impurity importance needs every member to have it", {
  trees <- list(cart(max_depth = 1), cart())
  model <- voting(mpg ~ ., mtcars, learners = trees, member_weights = c(3, 1))
  shares <- function(one) importance_of(importance(one), names(mtcars)[-1])
  own <- vapply(members(model), shares, numeric(10))
  expect_equal(shares(model), c(own %*% c(0.75, 0.25)))

  mixed <- voting(mpg ~ wt + qsec, mtcars, learners = three_learners)
  expect_refusal(importance(mixed), "argument", "of trees")
  expect_identical(importance(mixed, data = mtcars, seed = 1)$variable[1], "wt")
})
