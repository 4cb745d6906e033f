skip_on_cran()

expect_no_failures <- function(seeds, fuzz, ...) {
  found <- lapply(seeds, function(i) sprintf("%d, %s", i, fuzz(i, ...)))
  testthat::expect_identical(unlist(found), character())
}

test_that("any learner on any table keeps its promises, or refuses clearly", {
  expect_no_failures(1:40, fuzz_fit)
})

test_that("every verb on a damaged model answers, or says that it is damaged", {
  expect_no_failures(1:120, fuzz_damage, model_kinds())
})
