# Mistakes that no other file tries, and the words that must name them.

refuses <- function(code, ...) expect_refusal(code, "argument", ...)

test_that("a booster's settings are checked before there are data", {
  refuses(gradient_boost(loss = "tweedie", power = 2), "`power`", "1 and 2")
  refuses(gradient_boost(interactions = c("a", "b")), "list of vectors")
  refuses(gradient_boost(learning_rate = 11), "`learning_rate`", "up to 10")
  refuses(gradient_boost(checkpoint = 1), "the name of a file")
  refuses(gradient_boost(checkpoint_every = 5), "needs a `checkpoint`")
})

test_that("what is given in place of learners is named", {
  tree <- cart(mpg ~ wt, mtcars)
  refuses(voting(learners = list()), "a named list of learners")
  refuses(voting(learners = list(a = cart(), a = cart())), "more than one")
  refuses(bagging(learner = tree), "without data")
  refuses(bagging(cart(), mtcars), "`learner = `")
  refuses(bagging(max_depth = 2), "cart(max_depth = )")
  refuses(cart(groups = 1:3), "`groups` belongs with the data")
  refuses(learner(lm, predict = "lm"), "`predict`", "a function")
  refuses(learner(lm, NULL, 1), "must all have names")
  refuses(glance(tree, 1), "no arguments other than the model")
  refuses(
    bagging(am ~ wt, mtcars, learner = linear_model(task = "regression"),
      task = "classification"
    ),
    "all members share the task"
  )
})

test_that("data that cannot be used are named", {
  refuses(cart(mpg ~ wt, NULL), "`formula` alone")
  refuses(cart(mpg ~ wt, mtcars, weights = rownames(mtcars)), "numbers")
  refuses(stacking(learners = cart(), folds = c("a", NA)), "`data$site`")
  unnamed <- stats::setNames(mtcars[1:3], c("mpg", "", "wt"))
  expect_refusal(cart(mpg ~ ., unnamed), "column", "has no name")
  expect_refusal(
    gradient_boost(mpg ~ wt + offset(factor(cyl)), mtcars, rounds = 1),
    "formula", "plain numbers"
  )
  unscored <- transform(mtcars, mpg = replace(mpg, 1:2, NA))
  folds <- list(list(train = 3:32, test = 1:2))
  refuses(
    suppressWarnings(cross_validate(cart(), mpg ~ wt, unscored, folds)),
    "No fold has rows"
  )
  expect_refusal(
    score(cart(x = mtcars[-1], y = mtcars$mpg), head(mtcars)),
    "missing_column", "Give it as `y`"
  )
})

test_that("a loss that cannot be computed is named", {
  broken <- function(y, score) list(gradient = y / 0, hessian = 1)
  refuses(
    gradient_boost(mpg ~ wt, mtcars, loss = broken, rounds = 1), "infinite"
  )
  two <- gradient_boost(Species ~ ., iris[1:100, ], rounds = 1)
  expect_refusal(learning_curve(two, iris), "response", "\"virginica\"")
})

test_that("numbers as text are suspect, in however many columns", {
  data <- as.data.frame(matrix(as.character(1:30), 90, 10))
  expect_one_warning(
    cart(x = data, y = 1:90), "suspect_text", "all its values", "And 2 more"
  )
})

test_that("a matrix of text and a response in a table are read as columns", {
  labels <- data.frame(gear = paste0("g", mtcars$gear))
  expect_same_scores(
    cart(x = as.matrix(labels), y = mtcars["mpg"]), labels,
    cart(x = labels, y = mtcars$mpg)
  )
})

test_that("shards refuse what they cannot do", {
  cluster <- local_cluster("parallel")
  halves <- function(data) shards_of(data, seq_len(nrow(data)) %% 2, cluster)
  refuses(gradient_boost(mpg ~ wt, halves(mtcars[1:2, ])), "too few to stop on")
  expect_refusal(
    random_forest(y ~ x, halves(data.frame(x = 1:4, y = NA))),
    "response", "no rows"
  )
  many <- halves(data.frame(x = 1, y = 1:1e4))
  refuses(random_forest(y ~ x, many, task = "classification"), "4,096 classes")

  path <- withr::local_tempfile()
  boosted <- function(rounds) {
    gradient_boost(mpg ~ wt, halves(mtcars), rounds = rounds, checkpoint = path)
  }
  boosted(3)
  expect_refusal(boosted(2), "checkpoint", "already has 3 rounds")
})
