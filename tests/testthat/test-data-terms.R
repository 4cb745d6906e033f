# A full tree on distinct values returns its response, so a response equal to
# the term shows what the term gave.
expect_replayed <- function(formula, expected, data = data.frame(x = 1:8)) {
  data$y <- expected
  model <- cart(formula, data, task = "regression")
  alone <- vapply(seq_len(nrow(data)), function(i) predict(model, data[i, ]), 0)
  expect_equal(alone, as.double(expected))
  expect_identical(saved_references(model), character())
  invisible(model)
}

test_that("a term keeps copies of the variables and functions it names", {
  shift <- 2
  scaled <- function(x) x * shift
  model <- expect_replayed(y ~ scaled(x + shift), 2 * (1:8 + 2))
  shift <- 100
  scaled <- function(x) 0
  expect_equal(predict(model, data.frame(x = 3)), 10)
})

test_that("functions may be recursive, anonymous or from a package", {
  is_even <- function(n) n == 0 || is_odd(n - 1)
  is_odd <- function(n) n != 0 && is_even(n - 1)
  expect_replayed(y ~ vapply(x, is_even, NA), 1:8 %% 2 == 0)
  expect_replayed(y ~ vapply(x, function(v) v^2, 0), (1:8)^2)
  expect_replayed(y ~ stats::plogis(x), stats::plogis(1:8))
  alias <- stats::plogis
  expect_replayed(y ~ alias(x), stats::plogis(1:8))
})

test_that("one name may be a function and a variable, or hold NULL", {
  twice <- function(x, by) x * c(by, 1)[1]
  local({
    twice <- 2
    nothing <- NULL
    expect_replayed(y ~ twice(x, twice), 2 * 1:8)
    expect_replayed(y ~ twice(x, nothing), 1:8)
  })
})

test_that("a term keeps values, not the objects they came from", {
  train <- data.frame(x = 1:8, secret = pi)
  settings <- list2env(list(power = 2))
  model <- expect_replayed(
    y ~ I((x - min(train$x))^settings$power), (0:7)^2
  )
  expect_false(any(vapply(parts_within(model), is.data.frame, NA)))
})

test_that("a term that needs an environment is refused", {
  settings <- list2env(list(power = 2))
  raise <- function(x) x^settings$power
  expect_refusal(cart(mpg ~ raise(wt), mtcars), "formula", "`settings`")
})

test_that("a term that depends on other rows is refused", {
  data <- data.frame(x = c(1, NA, rep(1:3, 66)), g = c("a", "b"), y = 1:200)
  terms <- c(
    "I(x - mean(x, na.rm = TRUE))", "rank(x)", "cumsum(x)", "cut(x, 3)",
    "as.integer(factor(g))", "ave(y, g)", "I(scale(x) + 1)",
    "ifelse(is.na(x), median(x, na.rm = TRUE), x)"
  )
  for (term in terms) {
    expect_refusal(cart(reformulate(term, "y"), data), "formula", "one row")
  }
})

test_that("filling in from other rows is refused before any value is missing", {
  expect_refusal(
    cart(mpg ~ ifelse(is.na(wt), median(wt, na.rm = TRUE), wt), mtcars),
    "formula", "one row"
  )
  filled <- cart(mpg ~ ifelse(is.na(wt), 3, wt), mtcars)
  expect_identical(
    predict(filled, data.frame(wt = NA)), predict(filled, data.frame(wt = 3))
  )
  strict <- function(x) if (anyNA(x)) stop("Missing.") else x
  expect_silent(cart(mpg ~ strict(wt), mtcars))
})

test_that("a term reads new columns as their training types", {
  data <- data.frame(
    time = .POSIXct(3600 * 0:7, "UTC"), f = factor(8:1, 8:1), x = 1:8
  )
  model <- expect_replayed(y ~ as.integer(format(time, "%H")), 0:7, data)
  expect_equal(predict(model, list2DF(list(time = .POSIXct(7200, "EST")))), 2)
  model <- expect_replayed(y ~ as.integer(f), 1:8, data)
  expect_equal(predict(model, data.frame(f = c("6", "8"))), c(3, 1))
  model <- expect_replayed(y ~ sqrt(x), sqrt(1:8), data)
  expect_equal(predict(model, data.frame(x = "4")), 2)
  expect_refusal(predict(model, data["f"]), "missing_column", "`x`")
})

test_that("a new label has no position, but can be read as text", {
  data <- data.frame(f = factor(c("a1", "b1", "c1", NA)), y = 1:4)
  by_position <- cart(y ~ as.integer(f), data)
  found <- expect_one_warning(
    predict(by_position, data.frame(f = "b2")), "unseen_level", "`f`", "\"b2\""
  )
  expect_equal(found, 4)
  by_text <- cart(y ~ substr(f, 1, 1), data)
  expect_equal(expect_silent(predict(by_text, data.frame(f = "b2"))), 2)
})

test_that("a term's error names it, and its warning is given once", {
  broken <- function(x) stop("out of order")
  expect_refusal(
    cart(mpg ~ broken(wt), mtcars), "formula", "`broken(wt)`", "out of order"
  )
  expect_length(capture_warnings(cart(mpg ~ log(wt - 2), mtcars)), 1)
})

test_that("a response that depends on other rows is not replayed", {
  model <- cart(mpg > median(mpg) ~ wt, mtcars)
  expect_refusal(score(model, mtcars[1:5, ]), "missing_column", "`y`")
})
