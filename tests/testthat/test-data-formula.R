columns <- c("y", letters[1:5])

labels_by_terms <- function(formula) {
  data <- stats::setNames(data.frame(matrix(0, 1, 6)), columns)
  attr(stats::terms(formula, data = data, keep.order = TRUE), "term.labels")
}

random_sum <- function(depth) {
  if (depth == 0 || stats::runif(1) < 0.2) {
    atoms <- c(letters[1:5], ".", "log(a)", "I(b + c)", "1")
    return(sample(atoms, 1))
  }
  sign <- sample(c("+", "+", "-"), 1)
  sprintf("%s %s (%s)", random_sum(depth - 1), sign, random_sum(depth - 1))
}

test_that("formulas expand as stats::terms() does", {
  withr::local_seed(1)
  texts <- c(
    "-a + b", "+a", "a - a + a", "0 + a", ". - 1", ". - y", "b + .",
    replicate(300, random_sum(4))
  )
  formulas <- lapply(stats::setNames(paste("y ~", texts), texts), as.formula)
  expect_identical(
    lapply(formulas, function(f) expand_formula(f, columns)$labels),
    lapply(formulas, labels_by_terms)
  )
})

test_that("the dot leaves out what the response reads", {
  expect_identical(
    expand_formula(log(y / a) ~ ., columns)$labels, c("b", "c", "d", "e")
  )
})

test_that("a sum of many named terms does not overflow the stack", {
  names <- paste0("x", 1:20000)
  sum <- Reduce(function(a, b) call("+", a, as.name(b)), names, 1)
  found <- expand_formula(call("~", quote(y), sum), c("y", names))
  expect_identical(found$labels, names)
})

test_that("what copse cannot honour is refused, with a way out", {
  refuses <- function(formula, ...) {
    expect_refusal(cart(formula, mtcars), "formula", ...)
  }
  refuses(mpg ~ wt * hp, "`wt * hp`", "I(")
  refuses(mpg ~ wt:hp, "`wt:hp`")
  refuses(mpg ~ .^2, "`.^2`")
  refuses(mpg ~ wt + (1 | cyl), "`1 | cyl`")
  refuses(mpg ~ "wt", "without quotes")
  refuses(mpg ~ mtcars$wt, "column alone")
  refuses(mtcars$mpg ~ ., "column alone")
  refuses(~wt, "no response")
  refuses(mpg ~ 1, "no predictors")
  refuses(mpg ~ mpg + wt, "`mpg`", "also among")
  refuses(mpg ~ I(2), "uses no column")
  expect_refusal(cart(mpg ~ poly(wt, 2), mtcars), "column", "poly(wt, 2)")
})

test_that("a name that is not a column is never sought elsewhere", {
  outside <- mtcars$wt
  expect_refusal(cart(mpg ~ outside, mtcars), "missing_column", "`outside`")
  expect_refusal(cart(outside ~ ., mtcars), "missing_column", "`outside`")
  expect_refusal(cart(mpg ~ I(outside * hp), mtcars), "formula", "one row")
})
