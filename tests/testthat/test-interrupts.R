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
