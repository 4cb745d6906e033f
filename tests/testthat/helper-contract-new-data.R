# The contract for new data.

contract_on_new_columns <- function(subject) {
  contract_case(subject, "columns are matched by name", each_task = TRUE, {
    model <- subject$fit(y ~ ., train)
    expect_valid_scores(model, new)
    expect_same_scores(model, rev(new), model, new)
    extra <- cbind(y = "?", other = 1, other = 2, new)
    extra$unusable <- as.list(seq_len(nrow(new)))
    expect_same_scores(model, extra, model, new)
  })

  contract_case(subject, "a missing or duplicated predictor is named", {
    model <- subject$fit(y ~ ., train)
    expect_refusal(predict(model, new[-2]), "missing_column", "column `count`")
    expect_refusal(predict(model, cbind(new, sex = "x")), "column", "`sex`")
  })

  contract_case(subject, "a row is predicted alone", each_task = TRUE, {
    model <- subject$fit(y ~ ., train)
    together <- scores_of(model, new)
    for (i in list(1, 17, which(new$sex == "male"), 30:1, c(4, 4, 9))) {
      expect_equal(
        scores_of(model, droplevels(new[i, ])), rows_of(together, i),
        tolerance = 1e-14
      )
    }
  })

  contract_case(subject, "zero rows give zero predictions", each_task = TRUE, {
    model <- subject$fit(y ~ . + log(size), train)
    expect_identical(expect_silent(predict(model, new[0, ])), train$y[0])
    expect_identical(
      scores_of(model, new[0, ]), rows_of(scores_of(model, new), 0)
    )
    header_only <- utils::read.csv(text = toString(names(new)))
    expect_identical(predict(model, header_only), train$y[0])
  })
}

contract_on_new_labels <- function(subject) {
  reading_case(subject, "levels are matched by label", each_task = TRUE, {
    model <- subject$fit(y ~ ., train)
    ports <- list(
      factor(new$port, c("Q", "unused", "S", "C")), as.character(new$port),
      factor(new$port, c("C", "Q", "S"), ordered = TRUE)
    )
    for (port in ports) {
      expect_same_scores(model, with_column(new, "port", port), model, new)
    }
    sex <- factor(new$sex, c("male", "female"))
    expect_same_scores(model, with_column(new, "sex", sex), model, new)
    some <- new[new$port != "S", ]
    expect_same_scores(model, droplevels(some), model, some)
  })

  reading_case(subject, "an ordered factor keeps its training order", {
    train$port <- ordered(train$port)
    model <- subject$fit(y ~ ., train)
    reversed <- ordered(new$port, c("Q", "C", "S"))
    expect_same_scores(model, with_column(new, "port", reversed), model, new)
  })

  contract_case(subject, "an unseen level is missing, with one warning", {
    train$sex[1:12] <- NA
    train$port <- factor(train$port, c("S", "C", "Q", "unused"))
    model <- subject$fit(y ~ ., train)
    odd <- with_column(new, "port", as.character(new$port))
    odd$sex[1:3] <- "Male "
    odd$port[4] <- "unused"
    scores <- expect_one_warning(
      scores_of(model, odd), "unseen_level",
      "`sex` in 3 rows", "\"Male \"", "\"male\"", "`port` in 1 row"
    )
    new$sex[1:3] <- NA
    new$port[4] <- NA
    expect_identical(scores, suppressWarnings(scores_of(model, new)))
  })

  contract_case(subject, "class output has every training level", {
    train$y <- factor(train$y, rev(levels(train$y)))
    model <- subject$fit(y ~ ., train)
    probabilities <- predict(model, new, type = "prob")
    expect_identical(colnames(probabilities), levels(train$y))
    best <- levels(train$y)[apply(probabilities, 1, which.max)]
    expect_identical(predict(model, new), factor(best, levels(train$y)))
    expect_identical(levels(predict(model, new[1, ])), levels(train$y))
  }, tasks = class_tasks, each_task = TRUE)

  reading_case(subject, "a tie goes to the first class", tasks = class_tasks, {
    # Samples of rows would break the tie, so it is set up in the scores.
    for (classes in list(c("a", "b"), c("b", "a"))) {
      train$y <- factor(c("a", "b")[1 + (train$size > 5)], classes)
      model <- subject$fit(y ~ ., train)
      expect_identical(
        present_scores(matrix(0.5, 20, 2), model, "response"),
        factor(rep(classes[1], 20), classes)
      )
    }
  })
}

contract_on_new_missing <- function(subject) {
  contract_case(subject, "a new NA is typical, never 0", each_task = TRUE, {
    # Most rows, and so the centre, are on the far side from 0.
    for (side in c(-1, 1)) {
      x <- side * rep(c(1, 10), c(20, 180))
      data <- data.frame(x, y = two_valued(abs(x) > 5, task))
      model <- subject$fit(y ~ x, data)
      found <- expect_one_warning(
        highness(model, data.frame(x = c(NA, NaN, 0))),
        "new_missing", "`x`", "2 rows"
      )
      expect_identical(found > 0.5, c(TRUE, TRUE, FALSE))
      expect_identical(found[1], found[2])
    }
  }, tasks = c("binary", "regression"))

  contract_case(subject, "new NAs in several columns give one warning", {
    model <- subject$fit(y ~ ., train)
    new[1, ] <- NA
    scores <- expect_one_warning(
      scores_of(model, new), "new_missing", paste0("`", names(new), "`")
    )
    expect_true(all(is.finite(scores)))
  })

  reading_case(subject, "a logical NA column is missing values", {
    train$day <- as.Date("2024-01-01") + train$count^2
    new$day <- as.Date("2024-01-05")
    train[1:10, names(new)] <- NA
    model <- subject$fit(y ~ ., train)
    for (name in names(new)) {
      typed <- with_column(new, name, new[[name]][NA_integer_])
      expect_same_scores(model, with_column(new, name, NA), model, typed)
    }
  })
}

contract_on_new_types <- function(subject) {
  reading_case(subject, "text is read where training had numbers", {
    train$size[1:10] <- NA
    model <- subject$fit(y ~ ., train)
    new$size[1:3] <- c(NA, NA, 2.5)
    text <- replace(paste0(" ", new$size), 1:3, c("", NA, "25e-1"))
    for (size in list(text, factor(text))) {
      expect_same_scores(model, with_column(new, "size", size), model, new)
    }
    for (bad in c("1,5", "n/a")) {
      new$size <- replace(text, c(7, 9), c(bad, "later"))
      expect_refusal(predict(model, new), "column", "`size`", bad, "row 7")
    }
  })

  contract_case(subject, "integers and doubles are the same numbers", {
    train$size <- round(train$size)
    new$size <- round(new$size)
    model <- subject$fit(y ~ ., train)
    swapped <- with_column(new, "size", as.integer(new$size))
    swapped$count <- as.double(new$count)
    expect_same_scores(model, swapped, model, new)
  })

  reading_case(subject, "time zones and units do not matter", {
    with_times <- function(data, zone, units) {
      data$size <- .POSIXct(1.7e9 + 3600 * data$size, zone)
      data$count <- as.difftime(as.double(data$count), units = "hours")
      units(data$count) <- units
      data
    }
    model <- subject$fit(y ~ ., with_times(train, "UTC", "hours"))
    expect_same_scores(
      model, with_times(new, "Asia/Tokyo", "mins"),
      model, with_times(new, "UTC", "hours")
    )
    expect_refusal(predict(model, new), "column", "`size`", "date-times")
  })
}
