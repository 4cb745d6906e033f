label_model <- function(labels) {
  cart(y ~ x, data.frame(x = labels, y = seq_along(labels) + 1))
}

test_that("labels that read.csv() took for numbers or logicals still match", {
  new <- utils::read.csv(text = "x,z\n01,F\n100000,F")
  expect_equal(predict(label_model(c("01", "100000", "A")), new), c(2, 3))
  expect_equal(predict(label_model(c("M", "F")), data.frame(x = new$z[1])), 3)
})

test_that("labels match whatever their declared encoding", {
  utf8 <- c("caf\u00e9", "caf\u0101", "cafe")
  mixed <- c(iconv(utf8[1], "UTF-8", "latin1"), utf8[-1])
  expect_equal(predict(label_model(utf8), data.frame(x = mixed)), 2:4)
  model <- cart(y ~ x, data.frame(x = 1:3, y = mixed))
  classes <- colnames(scores_of(model, data.frame(x = 1)))
  expect_identical(classes, utf8[c(3, 1, 2)])
})

test_that("text that is invalid in the locale is still a label", {
  invalid <- rawToChar(as.raw(c(0x63, 0xe9)))
  model <- label_model(c(invalid, "ce"))
  expect_equal(predict(model, data.frame(x = invalid)), 2)
  expect_one_warning(
    predict(model, data.frame(x = paste0(invalid, "s"))), "unseen_level", "`x`"
  )
  expect_refusal(
    predict(label_model(1:2), data.frame(x = invalid)), "column", "`x`"
  )
})

test_that("dates and logicals are read from unambiguous text only", {
  dates <- label_model(as.Date(c("2024-01-30", "2024-01-31")))
  expect_equal(predict(dates, data.frame(x = "2024-01-31")), 3)
  expect_refusal(
    predict(dates, data.frame(x = "01/02/2024")), "column", "01/02/2024"
  )
  expect_refusal(predict(dates, data.frame(x = 19753)), "column", "dates")
  flags <- label_model(c(FALSE, TRUE))
  expect_equal(predict(flags, data.frame(x = c("true", "FALSE"))), c(3, 2))
  expect_equal(predict(flags, data.frame(x = c(1, 0))), c(3, 2))
  expect_refusal(predict(flags, data.frame(x = 2)), "column", "`x`")
})

test_that("a column with no values stands for any type", {
  model <- label_model(as.Date(c("2024-01-30", NA)))
  for (x in list(NA, NA_real_, NA_character_, factor(NA))) {
    expect_equal(predict(model, data.frame(x)), 3)
  }
})

test_that("values that SPSS declares missing are missing", {
  skip_if_not_installed("haven")
  x <- haven::labelled_spss(c(1, 2, 9, -1), na_values = 9, na_range = c(-9, 0))
  model <- cart(y ~ x, list2DF(list(x = x, y = c(2, 3, 4, 4))))
  expect_equal(expect_silent(predict(model, data.frame(x = NA))), 4)
})

test_that("a response of dates, times or durations keeps its type", {
  responses <- list(
    as.Date("2024-01-01") + 1:4, .POSIXct(1:4 * 60, "Asia/Tokyo"),
    as.difftime(c(2, 4, 6, 8), units = "weeks")
  )
  for (y in responses) {
    data <- data.frame(x = 1:4, y)
    expect_equal(predict(cart(y ~ x, data), data), y)
  }
})

test_that("a tied leaf predicts the first class", {
  for (classes in list(c("a", "b"), c("b", "a"))) {
    data <- data.frame(x = 1, y = factor(c("a", "b"), classes))
    found <- predict(cart(y ~ x, data), data)
    expect_identical(found, factor(classes[c(1, 1)], classes))
  }
})

test_that("numbers that print alike are one class", {
  data <- data.frame(x = 1:3, y = c(0.3, 0.1 + 0.2, 1))
  model <- cart(y ~ x, data, task = "classification")
  expect_identical(colnames(scores_of(model, data)), c("0.3", "1"))
  expect_equal(predict(model, data), data$y)
})

test_that("a response too large or small to square is refused", {
  for (size in c(1e120, 1e-120)) {
    expect_refusal(cart(I(mpg * size) ~ ., mtcars), "limit", "Rescale")
  }
})

test_that("a matrix without names is matched by position", {
  x <- unname(as.matrix(iris[1:4]))
  model <- cart(x = x, y = iris$Species)
  expect_identical(predict(model, x), iris$Species)
  expect_refusal(predict(model, x[, -4]), "missing_column", "`V4`")
  expect_refusal(predict(model, x[1, ]), "argument", "drop = FALSE")
})

test_that("a broken sparse matrix is refused", {
  skip_if_not_installed("Matrix")
  x <- Matrix::Matrix(as.matrix(mtcars), sparse = TRUE)
  x@i[1] <- 1000L
  expect_refusal(cart(mpg ~ ., x), "argument", "sparse")
})
