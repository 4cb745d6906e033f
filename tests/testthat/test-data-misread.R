amount <- round(500 + 2000 * scatter(1:300, 2), 2)
day <- as.Date("2020-01-01") + round(amount)

fit_with <- function(typed) {
  x <- data.frame(typed, z = scatter(1:300, 3))
  suppressMessages(cart(x = x, y = amount, max_depth = 1))
}

test_that("amounts and dates are named however they are spelt", {
  month <- month.abb[as.POSIXlt(day)$mon + 1]
  spellings <- list(
    paste(amount, "\u20ac"), paste("USD", amount), paste0("CHF", amount),
    paste("kr", round(amount)), sprintf("(%s)", amount), paste0(amount, "kg"),
    paste(round(amount / 30), "yrs"), paste0("\u00a5", round(amount)),
    format(amount, big.mark = " ", decimal.mark = ","),
    format(amount, big.mark = "'"),
    sprintf("%d:%02d", 1:300 %/% 60, 1:300 %% 60),
    paste(format(day, "%d"), month, format(day, "%Y"), sep = "-"),
    paste(month, format(day, "%d, %Y")), format(day, "%d/%m/%y"),
    replace(format(day), 1:40, "unknown"), format(day, "%Y-%m-%dT10:00:00Z")
  )
  for (typed in spellings) {
    for (as_read in c(identity, factor)) {
      expect_one_warning(fit_with(as_read(typed)), "suspect_text", "`typed`")
    }
  }
})

test_that("codes, names and bands are not taken for amounts", {
  numbers <- round(amount)
  labels <- list(
    paste0("C", numbers), sprintf("ID-%05d", numbers), paste("store", 1:50),
    paste0("user", numbers, "@example.org"), sprintf("CA-2016-%06d", numbers),
    paste("Customer", 1e4 + numbers), cli::hash_md5(numbers),
    cut(amount, 30), c("<18", "18-24", "65+"), state.name,
    sprintf("%s%d.%d", LETTERS[1:9], 1:45, 1:5), sprintf("SKU-%d-100", 1:40)
  )
  for (typed in labels) expect_silent(fit_with(rep_len(typed, 300)))
})

test_that("a response of distinct text is refused, unless the task is given", {
  data <- data.frame(amount, y = paste(amount, "\u20ac"))
  expect_refusal(
    cart(y ~ amount, data), "response", "300 distinct labels", "numbers"
  )
  data$y <- paste0("item", 1:300)
  expect_refusal(cart(factor(y) ~ amount, data), "response", "`task")
  model <- cart(y ~ amount, data, task = "classification")
  expect_identical(predict(model, data), data$y)
})

test_that("a total is found in any row of the response, and chance is not", {
  data <- data.frame(units = 1:300 %% 7, amount)
  totalled <- rbind(data, round(colSums(data)))
  expect_one_warning(
    cart(amount ~ ., totalled[c(1:99, 301, 100:300), ]), "suspect_row",
    "Row 100", "`amount`"
  )
  expect_one_warning(
    cart(x = as.matrix(totalled), y = 1:301 %% 2), "suspect_row", "Row 301"
  )
  expect_silent(cart(y ~ x, data.frame(x = 1:6, y = c(0, 1, 0, 2, 0, 3))))
  expect_silent(cart(amount ~ ., as.data.frame(scale(data))))
})

test_that("a stray label that adds a class is named", {
  data <- data.frame(amount, sold = ifelse(amount > 1500, "yes", "no"))
  data$sold[300] <- "Total"
  expect_one_warning(
    cart(sold ~ amount, data), "suspect_response", "\"Total\"", "3 classes"
  )
  expect_silent(cart(sold ~ amount, data, task = "classification"))
  expect_silent(cart(factor(carb) ~ wt, mtcars))
})

test_that("large integers are not merged in silence", {
  skip_if_not_installed("bit64")
  data <- data.frame(amount, x = scatter(1:300, 3))
  data$id <- bit64::as.integer64("1234567890123456700") + rep(0:19, 15)
  folds_by <- function(...) {
    found <- cross_validate(cart(), amount ~ x, data, ..., seed = 1)
    attr(found, "predictions")[c("fold", "row")]
  }
  expect_identical(folds_by(groups = id), folds_by(groups = rep(0:19, 15)))
  expect_identical(folds_by(folds = data$id), folds_by(folds = rep(0:19, 15)))
  expect_one_warning(cart(amount ~ id, data), "merged_values", "`id`", "2^53")
  expect_one_warning(
    cart(amount ~ x, data, groups = 2^60 + 1:300), "merged_values", "`groups`"
  )
})

test_that("other packages' times and text are taken as they come", {
  withr::local_envvar(TZ = "UTC")
  for (name in c("data.table", "glue", "lubridate")) skip_if_not_installed(name)
  seconds <- round(amount * 30)
  time <- .POSIXct(seconds * 1000, "UTC")
  duration <- .difftime(seconds, "secs")
  label <- letters[seconds %% 5 + 1]
  pairs <- list(
    list(as.POSIXlt(time), time), list(glue::as_glue(label), label),
    list(data.table::as.ITime(seconds), duration),
    list(lubridate::dseconds(seconds), duration),
    list(lubridate::seconds_to_period(seconds), duration),
    list(lubridate::interval(time, time + seconds), duration)
  )
  for (pair in pairs) {
    data <- lapply(pair, with_column, data = data.frame(amount), name = "x")
    models <- lapply(data, function(one) cart(amount ~ x, one, max_depth = 4))
    expect_same_scores(models[[1]], data[[2]], models[[2]])
    expect_same_scores(models[[2]], data[[1]], models[[2]], data[[2]])
  }
})
