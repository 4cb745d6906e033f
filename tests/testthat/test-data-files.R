titanic <- utils::read.csv(
  system.file("extdata", "titanic_train.csv", package = "copse")
)

fit_titanic <- function(data) {
  suppressMessages(
    random_forest(Survived ~ . - PassengerId, data, trees = 10, seed = 1)
  )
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

test_that("a separator at the end of each line changes nothing", {
  flowers <- function(data) {
    random_forest(Species ~ ., data, trees = 9, seed = 1)
  }
  trailing <- cbind(iris[-1], X = NA)
  expect_same_scores(flowers(trailing), trailing, flowers(iris[-1]))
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

clean_lines <- readLines(
  system.file("extdata", "titanic_train.csv", package = "copse")
)

rewritten <- function(data, write = utils::write.csv) {
  utils::capture.output(write(data, row.names = FALSE, na = ""))
}

with_some_sexes <- function(change) {
  sexes <- replace(titanic$Sex, 1:40, change(titanic$Sex[1:40]))
  rewritten(with_column(titanic, "Sex", sexes))
}

# The file as people save it, each with the words that may name what is wrong.
habits <- list(
  semicolons = list(rewritten(titanic, utils::write.csv2), "separator"),
  lower_names = list(
    c(tolower(clean_lines[1]), clean_lines[-1]), "Did you mean"
  ),
  mixed_case = list(with_some_sexes(toupper), "differ only in case"),
  some_spaces = list(with_some_sexes(\(x) paste0(x, " ")), "case or spaces"),
  spaced_numbers = list(gsub("([0-9]),([0-9])", "\\1 , \\2", clean_lines)),
  blank_lines = list(c(clean_lines[1:9], "", clean_lines[-(1:9)], "", "")),
  empty_rows = list(c(clean_lines, rep(strrep(",", 11), 3))),
  windows = list(paste0(clean_lines, "\r")),
  byte_order_mark = list(
    c(paste0("\xef\xbb\xbf", clean_lines[1]), clean_lines[-1]),
    "byte-order mark"
  )
)

readers <- list(
  read.csv = utils::read.csv, read.csv2 = utils::read.csv2,
  read_csv = function(path) readr::read_csv(path, show_col_types = FALSE)
)

expect_clean_or_named <- function(habit, reader, expected) {
  path <- withr::local_tempfile()
  writeLines(habits[[habit]][[1]], path, useBytes = TRUE)
  data <- try(suppressWarnings(readers[[reader]](path)), silent = TRUE)
  # What the reader itself refuses never reaches copse.
  if (inherits(data, "try-error")) {
    return(invisible())
  }
  found <- tryCatch(
    suppressWarnings(
      scores_of(fit_titanic(data), titanic),
      classes = "copse_warning_missing_response"
    ),
    copse_error = conditionMessage, copse_warning = conditionMessage
  )
  case <- paste(habit, "by", reader)
  if (!is.character(found)) {
    return(testthat::expect_identical(found, expected, info = case))
  }
  mismatched <- (habit == "semicolons") != (reader == "read.csv2")
  cause <- if (mismatched) "separator" else unlist(habits[[habit]][-1])
  testthat::expect_match(found, cause %||% "^$", info = case)
}

for (locale in unique(c("C", Sys.getlocale("LC_CTYPE")))) {
  test_that(paste("a file gives the clean result or its cause in", locale), {
    skip_if_not_installed("readr")
    withr::local_locale(c(LC_CTYPE = locale))
    expected <- scores_of(fit_titanic(titanic), titanic)
    for (habit in names(habits)) {
      for (by in names(readers)) expect_clean_or_named(habit, by, expected)
    }
  })
}

test_that("a row of totals that turns 0/1 into a quantity is named", {
  totalled <- titanic[c(1:891, NA), ]
  totalled$Survived[892] <- sum(titanic$Survived)
  expect_one_warning(
    fit_titanic(totalled), "suspect_response", "`Survived`", "342", "regression"
  )
  expect_silent(cart(Survived ~ Sex, totalled, task = "regression"))
  # Counts of rare events are not suspect.
  totalled$Survived[891:892] <- 2
  expect_silent(cart(Survived ~ Sex, totalled))
})

test_that("training rows are still known after a file has rounded them", {
  data <- withr::with_seed(1, as.data.frame(matrix(rnorm(900), 300)))
  path <- withr::local_tempfile()
  utils::write.csv(data, path, row.names = FALSE)
  reread <- utils::read.csv(path)
  expect_false(identical(reread, data))
  forest <- random_forest(V1 ~ ., data, trees = 30, seed = 1)
  expect_message(found <- score(forest, reread), "out-of-bag")
  expect_equal(found, score(forest))
  expect_refusal(
    predict(cart(V1 ~ ., data), data, "quantile", calibration = reread),
    "argument", "training rows"
  )
  expect_equal(glance(add_members(forest, reread, 2))$members, 32)
  expect_silent(score(forest, data * (1 + 1e-7)))
})

test_that("dates in any order, and names that a reader changed, are named", {
  for (layout in c("%d/%m/%Y", "%d.%m.%Y %H:%M", "%Y/%m/%d")) {
    data <- data.frame(day = format(.Date(1:30), layout), y = 1:90)
    expect_one_warning(cart(y ~ day, data), "suspect_text", "like dates")
  }
  data <- list2DF(list("2nd city" = 1:9, y = 1:9))
  expect_refusal(
    predict(cart(y ~ ., data), data.frame(data)),
    "missing_column", "check.names"
  )
})
