titanic <- utils::read.csv(
  system.file("extdata", "titanic_train.csv", package = "copse")
)

fit_titanic <- function(data) {
  random_forest(Survived ~ . - PassengerId, data, trees = 10, seed = 1)
}

saved_and_read <- function(write, read, ...) {
  path <- withr::local_tempfile()
  write(titanic, path, row.names = FALSE, na = "")
  read(path, ...)
}

test_that("the ways to read a file give one model", {
  expected <- fit_titanic(titanic)
  expect_mentions(printed(expected), "Left out `Name`, `Ticket` and `Cabin`")
  tables <- list(
    saved_and_read(utils::write.csv, utils::read.csv, na.strings = ""),
    saved_and_read(utils::write.csv, utils::read.csv, stringsAsFactors = TRUE),
    saved_and_read(utils::write.csv2, utils::read.csv2)
  )
  for (data in tables) {
    expect_same_scores(fit_titanic(data), data, expected, titanic)
  }
})

test_that("the wrong separator or decimal mark is named", {
  one_column <- utils::read.csv(text = "PassengerId;Survived;Age\n1;0;22")
  expect_refusal(fit_titanic(one_column), "missing_column", "separator")
  commas <- saved_and_read(utils::write.csv2, utils::read.csv, sep = ";")
  expect_one_warning(fit_titanic(commas), "suspect_text", "`Age`", "`Fare`")
  expect_refusal(
    predict(fit_titanic(titanic), commas), "column", "`Age`", "\"28,5\""
  )
})

test_that("a title read as the header is shown", {
  titled <- utils::read.csv(text = "Manifest,,\nPassengerId,Survived,Age")
  expect_refusal(fit_titanic(titled), "missing_column", "`Manifest`, `X`")
})

test_that("misread numbers are named when they leave no predictor", {
  data <- data.frame(x = paste0(1:30, ",5"), y = 1:30)
  expect_refusal(cart(y ~ ., data), "formula", "nearly all numbers", "\"1,5\"")
})

test_that("empty rows are dropped from a fit and from a score", {
  padded <- titanic[c(1:891, NA, NA), ]
  model <- expect_one_warning(fit_titanic(padded), "missing_response", "2 rows")
  expect_same_scores(model, titanic, fit_titanic(titanic))
  found <- expect_one_warning(
    suppressMessages(score(model, padded)), "missing_response", "2 rows"
  )
  expect_equal(found, score(model))
})
