# Models without a response, and proximity.

people <- contract_predictors(1:200)

test_that("a tree isolates rows as uniform cuts would", {
  # Of 0, 1 and 10, the first cut parts 10 from the rest with a chance of 0.9.
  rows <- data.frame(x = c(0, 1, 10))
  model <- isolation_forest(~x, rows, trees = 5000, seed = 1)
  usual <- 2 * (1 + 1 / 2) - 2 * 2 / 3
  expect_equal(predict(model), 2^(-c(1.9, 2, 1.1) / usual), tolerance = 0.01)
  expect_identical(predict(model, rows), predict(model))
})

test_that("odd numbers, rare labels and new labels score highest", {
  people$size[1:30] <- NA
  people$size[41] <- 40
  people$sex[42] <- "other"
  model <- isolation_forest(~., people, seed = 1)
  expect_setequal(order(-predict(model))[1:2], 41:42)
  expect_lt(abs(mean(predict(model)[1:30]) - mean(predict(model))), 0.03)
  new <- transform(people[c(50, 50), ], port = c(as.character(port[1]), "Z"))
  expect_gt(diff(expect_one_warning(predict(model, new), "unseen_level")), 0)
  explained <- shap(model, people[41, ])
  expect_identical(reasons(explained, 1)$variable, "size")
  expect_equal(
    2^(explained$baseline + sum(explained$values)), predict(model)[41]
  )
  expect_identical(
    predict(isolation_forest(x = people, seed = 1, threads = 1)), predict(model)
  )
})

test_that("an imputer fills each type, and changes nothing else", {
  whole <- transform(
    people,
    twice = 2L * count, male = sex == "male", grade = ordered(count),
    day = .Date(round(10 * size)), wait = .difftime(size, "hours"),
    note = paste("row", 1:200), home = tolower(port)
  )
  holed <- whole
  filled <- c("twice", "male", "grade", "day", "wait", "port", "sex")
  for (k in seq_along(filled)) holed[k + 0:9 * 19, filled[k]] <- NA
  holed$sex[7] <- " "
  model <- suppressMessages(imputer(~., holed, seed = 1))
  found <- predict(model)
  expect_identical(lapply(found, attributes), lapply(whole, attributes))
  expect_identical(lapply(found, typeof), lapply(whole, typeof))
  exact <- setdiff(names(whole), c("day", "wait", "twice", "grade"))
  expect_identical(found[exact], whole[exact])
  expect_lt(mean(abs(found$twice - whole$twice)[is.na(holed$twice)]), 1)
  expect_lt(max(abs(found$wait - whole$wait)), 1.5)
  expect_identical(
    found$wait[!is.na(holed$wait)], holed$wait[!is.na(holed$wait)]
  )
  expect_identical(predict(model, holed), found)
  expect_identical(predict(model, holed[4, ]), found[4, ])
})

test_that("an imputer fills columns that were complete in training", {
  model <- imputer(~., iris[c(TRUE, FALSE), ], seed = 1)
  new <- iris[c(FALSE, TRUE), ]
  found <- expect_silent(predict(model, transform(new, Species = NA)))
  expect_gt(mean(found$Species == new$Species), 0.9)
  numbers <- as.matrix(iris[1:4])
  numbers[1, 3] <- NA
  expect_equal(
    predict(imputer(x = numbers, seed = 1))[[1, 3]], 1.4, tolerance = 0.2
  )
})

test_that("columns with nothing to learn are left or filled with their value", {
  rows <- data.frame(a = c(NA, 1:9), same = c(5, NA, rep(5, 8)), empty = NA)
  found <- predict(imputer(~., rows, seed = 1))
  expect_identical(found[-1], data.frame(same = rep(5, 10), empty = NA))
  expect_identical(predict(imputer(~a, rows))$a[1], 5L)
})

test_that("a model without a response says what it cannot do", {
  people$size[3] <- NA
  for (model in list(isolation_forest(~., people), imputer(~., people))) {
    expect_identical(verb_failures(model, people), character())
    expect_refusal(score(model, people), "argument", "has none")
  }
  expect_refusal(imputer(size ~ ., people), "argument", "without a response")
  expect_refusal(imputer(~ log(size), people), "formula", "log(size)")
  expect_refusal(
    cross_validate(isolation_forest(), count ~ ., people), "member",
    "unsupervised"
  )
})

test_that("proximity is the share of trees in which rows meet", {
  rows <- contract_rows("regression", 60)
  forest <- random_forest(y ~ ., rows, trees = 15, seed = 1)
  # Every leaf has a mean of its own.
  means <- predict(forest, rows, "members")
  shares <- Reduce(`+`, lapply(means, function(x) outer(x, x, "=="))) / 15
  diag(shares) <- 0
  found <- proximity(forest, rows, k = 4)
  expect_equal(found$proximity, shares[cbind(found$row, found$neighbor)])
  expect_identical(found$neighbor[found$row == 9], order(-shares[9, ])[1:4])
  expect_identical(nrow(proximity(forest, rows, k = 1000)), sum(shares > 0))
  expect_refusal(proximity(linear_model(y ~ ., rows), rows), "argument", "tree")
})

test_that("a wholly missing column of whole numbers stays whole", {
  fit <- imputer(~., airquality, seed = 1)
  row <- replace(airquality[1, ], "Ozone", NA)
  expect_type(predict(fit, row)$Ozone, "integer")
})
