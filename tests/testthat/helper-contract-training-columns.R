# The contract for training data: containers, types and values of predictors.

contract_on_training_tables <- function(subject) {
  numbers <- function(data) {
    x <- data.matrix(data[c("size", "count", "port")]) - 2
    rownames(x) <- NULL
    x[seq(3, nrow(x), by = 10), 1] <- NA
    x
  }
  containers <- list(
    base = identity,
    tibble = function(x) tibble::as_tibble(x),
    data.table = function(x) data.table::as.data.table(x),
    Matrix = function(x) Matrix::Matrix(x, sparse = TRUE)
  )
  for (package in names(containers)) {
    # Matrices reach the learner as they are stored, and data frames all alike.
    applies <- subject$reading || package %in% c("base", "Matrix")
    contract_case(subject, paste("a table from", package, "is the same"), {
      skip_if_not_installed(package)
      as_container <- containers[[package]]
      x <- as_container(numbers(train))
      before <- serialize(x, NULL)
      model <- subject$fit(x = x, y = train$y)
      expected <- subject$fit(x = data.frame(numbers(train)), y = train$y)
      frame <- data.frame(numbers(new))
      expect_same_scores(model, frame, expected)
      expect_same_scores(expected, as_container(numbers(new)), expected, frame)
      predict(model, x)
      expect_identical(serialize(x, NULL), before)
    }, applies = applies)

    contract_case(subject, paste("a table from", package, "takes a formula"), {
      skip_if_not_installed(package)
      data <- cbind(numbers(train), y = as.double(train$y) - 1, w = 0:2)
      fit_to <- function(data) {
        subject$fit(y ~ . + I(count^2), data, weights = "w")
      }
      model <- fit_to(containers[[package]](data))
      expect_same_scores(model, numbers(new), fit_to(data.frame(data)))
    }, tasks = c("binary", "regression"), applies = applies)
  }

  contract_case(subject, "a data frame is never modified", {
    train$sex[1:2] <- c("", NA)
    train$w <- scatter(seq_len(nrow(train)), 13)
    before <- serialize(train, NULL)
    predict(subject$fit(y ~ ., train, weights = "w"), train)
    expect_identical(serialize(train, NULL), before)
  })
}

contract_on_training_types <- function(subject) {
  # Each gives the numbers 0 to 5 another type.
  types <- list(
    integer = as.integer,
    Date = function(x) .Date(x),
    POSIXct = function(x) .POSIXct(x, "UTC"),
    difftime = function(x) as.difftime(x, units = "days"),
    AsIs = I,
    scale = function(x) scale(x, center = FALSE, scale = 1),
    bit64 = function(x) bit64::as.integer64(x),
    haven = function(x) haven::labelled(x, c(none = 0, many = 5))
  )
  # Integers reach the learner as they are stored, and the others as doubles.
  for (type in if (subject$reading) names(types) else "integer") {
    contract_case(subject, paste("columns from", type, "are their numbers"), {
      if (type %in% c("bit64", "haven")) skip_if_not_installed(type)
      train$count <- replace(as.double(train$count), 1:5, NA)
      typed <- function(data) {
        with_column(data, "count", types[[type]](as.double(data$count)))
      }
      model <- expect_silent(subject$fit(y ~ ., typed(train)))
      expect_same_scores(model, typed(new), subject$fit(y ~ ., train), new)
    })
  }

  contract_case(subject, "logicals, text and factors are learnt from", {
    high <- train$sex == "male"
    for (x in list(high, train$sex, factor(train$sex), ordered(train$sex))) {
      data <- data.frame(x, y = two_valued(high, task))
      expect_identical(highness(subject$fit(y ~ x, data), data) > 0.5, high)
    }
  }, tasks = c("binary", "regression"))

  reading_case(subject, "any other column is refused by name", {
    n <- nrow(train)
    unusable <- list(
      as.list(1:n), complex(n), raw(n), matrix(0, n, 2), data.frame(a = 1:n),
      structure(1:n, class = "money")
    )
    for (odd in unusable) {
      train$odd <- odd
      expect_refusal(subject$fit(y ~ ., train), "column", "`odd`")
    }
    expect_valid_scores(subject$fit(y ~ . - odd, train), new)
  })
}

contract_on_training_missing <- function(subject) {
  contract_case(subject, "NA and NaN drop no row", each_task = TRUE, {
    train$size[1:30] <- NA
    train$port[21:40] <- NA
    model <- expect_silent(subject$fit(y ~ ., train))
    expect_equal(nobs(model), nrow(train))
    expect_valid_scores(model, train)
    with_nan <- with_column(train, "size", replace(train$size, 1:15, NaN))
    expect_same_scores(subject$fit(y ~ ., with_nan), with_nan, model, train)
  })

  contract_case(subject, "splits learn the side of missing values", {
    # The missing rows join the lighter side at either end, or stand alone.
    for (values in list(c(1, 2, 2, 2, 3, NA), c("a", "b", "b", "b", "c", NA))) {
      x <- rep(values, 20)
      for (partner in list(values[1], values[5], NULL)) {
        high <- is.na(x) | x %in% partner
        data <- data.frame(x, y = two_valued(high, task))
        expect_identical(highness(subject$fit(y ~ x, data), data) > 0.5, high)
      }
    }
  }, c("binary", "regression"), each_task = TRUE, applies = subject$tree)

  reading_case(subject, "empty text is missing", {
    train$sex[1:20] <- NA
    expected <- subject$fit(y ~ ., train)
    blank <- replace(train$sex, 1:15, c("", "", " "))
    for (sex in list(blank, factor(blank, c("", " ", "female", "male")))) {
      data <- with_column(train, "sex", sex)
      expect_same_scores(subject$fit(y ~ ., data), data, expected, train)
    }
  })

  contract_case(subject, "tables with little to learn from", each_task = TRUE, {
    idle <- data.frame(one = 1, label = "a", none = NA, blank = "", nan = NaN)
    with_idle <- subject$fit(y ~ ., cbind(train, idle))
    expect_valid_scores(with_idle, cbind(new, idle))
    expect_valid_scores(subject$fit(y ~ size, train), new)
    few <- train[!duplicated(train$y), ][1:max(nlevels(train$y), 2), ]
    expect_valid_scores(subject$fit(y ~ size, few), new)
    no_split <- subject$fit(y ~ ., cbind(train["y"], idle))
    expect_valid_scores(no_split, idle)
    centre <- if (is.factor(train$y)) 1 / nlevels(train$y) else mean(train$y)
    expect_equal(max(scores_of(no_split, idle)), centre, tolerance = 0.2)
  })

  contract_case(subject, "a column that was empty may later hold anything", {
    model <- subject$fit(y ~ ., cbind(train, none = NA))
    for (none in list(2.5, "C85", Sys.Date())) {
      expect_same_scores(model, cbind(new, none), model, cbind(new, none = NA))
    }
  })
}

contract_on_training_extremes <- function(subject) {
  largest <- .Machine$double.xmax
  pairs <- list(
    c(-Inf, Inf), c(1, Inf), c(-Inf, -largest), c(largest, Inf),
    c(-largest, largest), c(0.9, 1) * largest, c(0, 2^-1074),
    1 + c(0, 1) * 2^-52, 1 + c(1, 2) * 2^-52, c(20240130, 20240131),
    .POSIXct(1.7e9 + 0:1, "UTC"), .Machine$integer.max - 1:0
  )
  contract_case(subject, "close and extreme values are told apart", {
    for (pair in pairs) {
      data <- data.frame(x = rep(pair, 30))
      data$y <- two_valued(data$x == pair[2], task)
      model <- subject$fit(y ~ x, data)
      expect_identical(highness(model, data[1:2, ]) > 0.5, c(FALSE, TRUE))
      if (inherits(model, "copse_trees")) {
        threshold <- tree_table(model)$threshold[1]
        expect_true(unclass(pair)[1] <= threshold)
        expect_true(threshold < unclass(pair)[2])
      }
    }
  }, c("binary", "regression"), applies = subject$tree)

  contract_case(subject, "Inf is refused by name", applies = !subject$tree, {
    model <- subject$fit(y ~ ., train)
    train$size[3] <- Inf
    expect_refusal(subject$fit(y ~ ., train), "column", "`size`")
    expect_refusal(predict(model, train), "column", "`size`")
  })

  contract_case(subject, "factors have no cap on their levels", {
    for (count in c(2, 33, 54, 65, 257, 1000)) {
      codes <- rep(seq_len(count), 12)
      high <- scatter(codes, 2) > 0.5
      data <- data.frame(x = factor(codes), y = two_valued(high, task))
      found <- highness(subject$fit(y ~ x, data), data) > 0.5
      expect_identical(sum(found != high), 0L)
    }
  }, c("binary", "regression"), applies = subject$tree)

  contract_case(subject, "a factor may have 100,000 levels", {
    skip_on_cran()
    # Beyond 65,536, where a 16-bit code would wrap onto a level of the other
    # kind. Only the frequent levels are sure to reach every member.
    frequent <- c(1, 65537, 34464, 1e5)
    codes <- c(seq_len(1e5), rep(frequent, 100))
    data <- data.frame(x = factor(codes, 1:1e5, paste0("k", 1:1e5)))
    data$y <- two_valued(codes > 5e4, task)
    model <- subject$fit(y ~ x, data)
    expect_identical(highness(model, data[frequent, ]) > 0.5, frequent > 5e4)
  }, c("binary", "regression"), applies = subject$tree && !subject$wrapped)
}

contract_on_training_text <- function(subject) {
  labels <- function(distinct, n) paste0("id", rep_len(seq_len(distinct), n))

  reading_case(subject, "identifiers are left out, with a note", {
    expected <- subject$fit(y ~ ., train)
    train$name <- labels(120, 120)
    train$cabin <- factor(c(labels(21, 41), rep("", 79)))
    expect_message(
      model <- subject$fit(y ~ ., train), "Left out `name` and `cabin`"
    )
    expect_same_scores(model, new, expected)
    expect_mentions(printed(model), "Left out `name` and `cabin`")
    by_xy <- subject$fit(x = train[names(train) != "y"], y = train$y)
    expect_same_scores(by_xy, new, expected)
    kept <- subject$fit(y ~ . + name, train)
    expect_refusal(predict(kept, new), "missing_column", "`name`")
  })

  reading_case(subject, "20 labels, or half the entries, are kept", {
    train$twenty <- c(labels(20, 20), rep(NA, 100))
    train$half <- c(labels(21, 42), rep(NA, 78))
    model <- subject$fit(y ~ ., train)
    expect_refusal(predict(model, new), "missing_column", "`twenty`", "`half`")
  })

  reading_case(subject, "suspect text gives one warning", {
    fit_with <- function(...) subject$fit(y ~ ., transform(train, ...))
    commas <- chartr(".", ",", train$size)
    expect_one_warning(
      fit_with(size = commas), "suspect_text", "`size`", "numbers", ","
    )
    expect_one_warning(
      fit_with(count = replace(train$count, 5, "?")),
      "suspect_text", "`count`", "numbers", "\"?\""
    )
    for (twin in c("Male", "male ")) {
      expect_one_warning(
        fit_with(sex = replace(train$sex, 5, twin), size = commas),
        "suspect_text", "`size`", "`sex`", "case or spaces", twin
      )
    }
  })

  contract_case(subject, "names are kept as typed", {
    expected <- subject$fit(y ~ ., train)
    namings <- list(
      c("my size", "2nd", "sex (m/f) [1]", "\u6e2f\u53e3", "the outcome"),
      c("y", "class", "weights", "x", "data"),
      c("{a}", "100%s", "a`b", "\"", "a.1")
    )
    for (names in namings) {
      formula <- stats::as.formula(call("~", as.name(names[5]), quote(.)))
      model <- subject$fit(formula, stats::setNames(train, names))
      renamed <- stats::setNames(new, names[1:4])
      expect_same_scores(model, renamed, expected, new)
      expect_refusal(predict(model, renamed[-1]), "missing_column", names[1])
      found <- importance(model, data = stats::setNames(train, names), seed = 1)
      expect_setequal(found$variable, names[1:4])
    }
  })

  contract_case(subject, "labels are kept as typed", tasks = class_tasks, {
    data <- data.frame(x = rep(c("a-1", "a.1"), 30))
    data$y <- data$x
    model <- expect_silent(subject$fit(y ~ x, data))
    expect_identical(predict(model, data), data$y)
    expect_identical(colnames(scores_of(model, data)), c("a-1", "a.1"))
  })

  reading_case(subject, "level order ignores the locale", {
    # As read.csv() gives them: UTF-8 bytes, unmarked.
    e_acute <- rawToChar(as.raw(c(0xc3, 0xa9)))
    train$port <- c(e_acute, "a", "B")[train$port]
    for (classes in list(c("B", "a"), c("z", e_acute))) {
      train$y <- rev(classes)[1 + (train$size > 5)]
      here <- scores_of(subject$fit(y ~ ., train), train)
      expect_identical(colnames(here), classes)
      in_c <- withr::with_locale(
        c(LC_COLLATE = "C", LC_CTYPE = "C"),
        scores_of(subject$fit(y ~ ., train), train)
      )
      expect_identical(in_c, here)
    }
  }, tasks = class_tasks)
}
