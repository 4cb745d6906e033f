test_that("an interrupt waits while R allocates for the core", {
  skip_on_cran()
  skip_on_os("windows")
  reached <- FALSE
  outcome <- tryCatch(
    {
      copse:::call_core({
        tools::pskill(Sys.getpid(), tools::SIGINT)
        gc()
        reached <- TRUE
      })
      Sys.sleep(10)
    },
    interrupt = function(e) "interrupted"
  )
  expect_true(reached)
  expect_identical(outcome, "interrupted")
})

test_that("R code that the core calls can be interrupted", {
  skip_on_cran()
  skip_on_os("windows")
  reached <- FALSE
  interrupting_loss <- function(y, score) {
    tools::pskill(Sys.getpid(), tools::SIGINT)
    Sys.sleep(10)
    reached <<- TRUE
  }
  outcome <- tryCatch(
    gradient_boost(mpg ~ ., mtcars, loss = interrupting_loss, rounds = 1),
    interrupt = function(e) "interrupted"
  )
  expect_false(reached)
  expect_identical(outcome, "interrupted")
})

# Each of these would run for minutes.
long_operations <- alist(
  predict = predict(near, many),
  score = score(near, many),
  permutation = importance(forest, data = many, repeats = 1000),
  exact_shap = shap(forest, many),
  estimated_shap = shap(near, many),
  shap_of_classes = shap(classes, few),
  estimated_classes = shap(near_classes, few),
  dependence = partial_dependence(forest, many, c("a", "b"), grid = 900),
  regions = decision_regions(near, many, c("a", "b"), grid = 1000),
  add_members = add_members(forest, few, 1e5),
  cross_validate = cross_validate(random_forest(), y ~ ., many),
  grid_search = grid_search(random_forest(), y ~ ., many, list(mtry = 1:3)),
  auto_ensemble = auto_ensemble(y ~ ., many, time_limit = 600)
)

test_that("every long operation stops at Ctrl-C, and R can then fit again", {
  skip_on_os("windows")
  session <- other_process()
  session$run(function() {
    rows <- function(n) {
      columns <- replicate(13, stats::runif(n), simplify = FALSE)
      list2DF(stats::setNames(columns, c(letters[1:12], "y")))
    }
    data <- list(many = rows(3e5), few = rows(5000))
    of_classes <- factor(round(1000 * y)) ~ a + b + c
    list2env(envir = globalenv(), c(data, list(
      forest = copse::random_forest(y ~ ., data$few, trees = 100),
      near = copse::nearest_neighbors(y ~ ., data$many),
      classes = copse::random_forest(of_classes, data$few, trees = 20),
      near_classes = copse::nearest_neighbors(of_classes, data$few)
    )))
    NULL
  })
  expected <- predict(random_forest(mpg ~ ., mtcars, seed = 1))
  for (name in names(long_operations)) {
    started <- withr::local_tempfile()
    session$call(args = list(long_operations[name], started), function(x, to) {
      tryCatch(interrupt = function(e) names(x), {
        file.create(to)
        eval(x[[1]], globalenv())
      })
    })
    interrupt_once_started(session, started)
    expect_identical(finish_call(session), name)
    expect_identical(expected, session$run(function() {
      predict(copse::random_forest(mpg ~ ., datasets::mtcars, seed = 1))
    }))
  }
})
