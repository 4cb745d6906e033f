test_that("lm() and glm() predict as they do alone", {
  train <- contract_rows("regression")
  new <- contract_new_rows()
  expect_equal(
    predict(fit(learner(lm), y ~ ., train), new),
    unname(predict(lm(y ~ ., train), new))
  )
  train <- contract_rows("binary")
  model <- fit(learner(glm, family = binomial), y ~ ., train)
  expect_equal(
    scores_of(model, new)[, "yes"],
    unname(predict(glm(y ~ ., binomial, train), new, type = "response"))
  )
})

test_that("rpart, lda and multinom predict as they do alone", {
  for (package in c("rpart", "MASS", "nnet")) skip_if_not_installed(package)
  new <- contract_new_rows()
  expect_same <- function(wrapped, expected) {
    model <- expect_silent(fit(wrapped, y ~ ., train))
    found <- scores_of(model, new)
    # Of two classes, multinom() gives only the second.
    if (is.matrix(found) && !is.matrix(expected)) found <- found[, 2]
    expect_equal(unname(found), unname(expected), tolerance = 1e-6)
    expect_length(predict(model, new[1, ]), 1)
  }
  for (task in class_tasks) {
    train <- contract_rows(task)
    expect_same(learner(rpart::rpart), predict(rpart::rpart(y ~ ., train), new))
    expect_same(
      learner(MASS::lda), predict(MASS::lda(y ~ ., train), new)$posterior
    )
    peer <- nnet::multinom(y ~ ., train, trace = FALSE)
    expect_same(learner(nnet::multinom), predict(peer, new, "probs"))
  }
  train <- contract_rows("regression")
  expect_same(learner(rpart::rpart), predict(rpart::rpart(y ~ ., train), new))
})

# A learner whose predictions for n rows are `output(n)`.
answering <- function(output) {
  learner(function(x, y) NULL, function(model, x) output(nrow(x)))
}

test_that("class columns are aligned by name, and labels become votes", {
  shares <- c(virginica = 0.5, setosa = 0.2, versicolor = 0.3)
  as_matrix <- function(n) t(replicate(n, shares))
  for (output in list(as_matrix, function(n) as.data.frame(as_matrix(n)))) {
    model <- fit(answering(output), Species ~ ., iris)
    expect_equal(scores_of(model, iris)[1, ], shares[levels(iris$Species)])
  }
  model <- fit(answering(function(n) rep("versicolor", n)), Species ~ ., iris)
  expect_equal(unname(knowingly(scores_of(model, iris))[1, ]), c(0, 1, 0))
})

test_that("bad output is refused as soon as the model is fitted", {
  refuses <- function(formula, output, words) {
    expect_refusal(
      fit(answering(output), formula, iris), "member_output", words
    )
  }
  refuses(Sepal.Length ~ ., function(n) 1:2, "2 values")
  refuses(Sepal.Length ~ ., function(n) rep(NA, n), "missing")
  refuses(Sepal.Length ~ ., function(n) rep("a", n), "one number")
  refuses(Species ~ ., function(n) rep(0.5, n), "3 classes")
  refuses(Species ~ ., function(n) rep("rose", n), "\"rose\"")
  refuses(Species ~ ., function(n) matrix(1 / 3, n, 3), "column names")
  refuses(
    Species ~ ., function(n) cbind(setosa = rep(2, n), virginica = -1),
    "not probabilities"
  )
})

test_that("weights go to a model that takes them, and otherwise resample", {
  w <- 1 + 9 * (mtcars$am == 1)
  weighted_lm <- learner(lm, takes_weights = TRUE)
  taking <- fit(weighted_lm, mpg ~ wt, mtcars, weights = w)
  expect_equal(coef(taking$model), coef(lm(mpg ~ wt, mtcars, weights = w)))

  keeping_rows <- learner(function(x, y) x$row, function(model, x) x$row)
  model <- fit(keeping_rows, x = cbind(row = 1:32), y = mtcars$mpg, weights = w)
  expect_lt(max(abs(tabulate(model$model, 32) - w / mean(w))), 1)
})

test_that("arguments reach the fit function, and can be updated", {
  skip_if_not_installed("rpart")
  stump <- learner(rpart::rpart, maxdepth = 1)
  leaves <- function(wrapped) {
    length(unique(predict(fit(wrapped, Sepal.Length ~ ., iris), iris)))
  }
  expect_identical(leaves(stump), 2L)
  expect_identical(leaves(update(stump, maxdepth = 2)), 4L)
  expect_refusal(learner(lm, weights = 1), "argument", "`weights`", "fit()")
  expect_refusal(learner("lm"), "argument", "a function")
})

test_that("a random model follows the seed", {
  noisy <- learner(function(x, y) runif(1), function(model, x) model + x$wt)
  drawn <- function(seed) fit(noisy, mpg ~ wt, mtcars, seed = seed)$model
  expect_identical(drawn(1), drawn(1))
  expect_false(drawn(1) == drawn(2))
})

test_that("a model keeps only the variables that your functions name", {
  inside <- function() {
    unrelated <- runif(2e5)
    shift <- 3
    countdown <- function(n) if (n == 0) shift else countdown(n - 1)
    wrapped <- learner(
      function(x, y) lm(y ~ I(wt + shift), x),
      function(model, x) predict(model, x) + countdown(2)
    )
    list(
      fit(wrapped, mpg ~ wt, mtcars),
      bagging(mpg ~ wt, mtcars, learner = wrapped, bags = 2),
      grid_search(wrapped, mpg ~ wt, mtcars, list(predict = \(m, x) x$wt))
    )
  }
  models <- unserialize(saved <- serialize(inside(), NULL))
  expect_lt(length(saved), 2e5)
  expect_equal(
    predict(models[[1]], mtcars), unname(fitted(lm(mpg ~ wt, mtcars))) + 3
  )
})

test_that("labels are not passed off as probabilities", {
  skip_if_not_installed("e1071")
  labels <- learner(e1071::svm)
  model <- fit(labels, Species ~ ., iris)
  expect_silent(predict(model, iris))
  warns <- function(code) expect_one_warning(code, "labels_only", "e1071::svm")
  warns(predict(model, iris, "prob"))
  warns(suppressMessages(score(model, iris, "brier")))
  warns(cross_validate(labels, Species ~ ., iris, metric = "auc"))
  expect_silent(cross_validate(labels, Species ~ ., iris))
  vote <- voting(Species ~ ., iris, learners = list(labels, cart()))
  warns(predict(vote, iris, "prob"))

  model <- fit(update(labels, probability = TRUE), Species ~ ., iris)
  expected <- predict(model$model, iris[1:4], probability = TRUE)
  expect_equal(
    expect_silent(predict(model, iris, "prob")),
    attr(expected, "probabilities"),
    ignore_attr = TRUE
  )
})

test_that("an error in a wrapped predict is classed, and names the learner", {
  fussy <- learner(lm, function(model, x) {
    if (nrow(x) > 5) stop("Too many") else predict(model, x)
  })
  expect_refusal(
    predict(fit(fussy, mpg ~ wt, mtcars), mtcars), "member",
    "learner(lm) failed to predict", "Too many"
  )
})

test_that("your functions still find all that they read", {
  doubled <- quote({
    k <- k * 2
    rep(k, nrow(x))
  })
  bodies <- list(
    doubled, quote(rep(2 * by, nrow(x))), quote(sapply(0 * x$wt + 7, "twice"))
  )
  for (body in bodies) {
    frame <- list2env(list(k = 7, twice = function(x) 2 * x))
    answer <- rlang::new_function(alist(m = , x = , by = k), body, frame)
    model <- fit(learner(function(x, y) 0, answer), mpg ~ wt, mtcars)
    expect_identical(predict(model, mtcars[1, ]), 14)
  }
  centre <- 0
  sharing <- learner(
    function(x, y) centre <<- mean(y), function(m, x) rep(centre, nrow(x))
  )
  model <- fit(sharing, mpg ~ wt, mtcars)
  expect_equal(predict(model, mtcars[1, ]), mean(mtcars$mpg))
})
