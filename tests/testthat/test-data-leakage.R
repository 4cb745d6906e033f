noisy <- withr::with_seed(1, {
  data <- data.frame(a = rnorm(300), b = rnorm(300))
  transform(data, y = a + rnorm(300))
})
small_forest <- random_forest(trees = 30, seed = 1)

test_that("oversampled and resampled rows are named", {
  classes <- transform(noisy, y = y > 2)
  rare <- withr::with_seed(1, sample(which(classes$y), 200, replace = TRUE))
  expect_one_warning(
    fit(small_forest, y ~ ., classes[c(1:300, rare), ]), "copied_rows",
    "200 of 500 rows", "`class_weights`"
  )
  drawn <- withr::with_seed(1, noisy[sample(300, replace = TRUE), ])
  expect_one_warning(fit(small_forest, y ~ a, drawn), "copied_rows")
  expect_one_warning(cross_validate(cart(), y ~ ., drawn), "copied_rows")
  expect_one_warning(
    grid_search(small_forest, y ~ ., drawn, list(mtry = 1:2)), "copied_rows"
  )
})

test_that("copies are named unless groups or folds keep them together", {
  twice <- rbind(noisy, noisy)
  grouped <- fit(small_forest, y ~ ., twice, groups = rep(1:300, 2))
  # The best possible is a half.
  expect_lt(score(grouped), 0.5)
  expect_one_warning(
    fit(small_forest, y ~ ., twice, groups = rep(1:60, each = 10)),
    "copied_rows"
  )
  expect_silent(cross_validate(cart(), y ~ ., twice, folds = rep(1:3, 200)))
  expect_one_warning(
    cross_validate(cart(), y ~ ., twice, folds = rep(1:3, each = 200)),
    "copied_rows"
  )
})

test_that("rows that are alike by chance draw no warning", {
  withr::local_seed(1)
  for (rows in c(200, 2000, 30000)) {
    for (levels in list(c(2, 2, 3), rep(2, 9), c(100), c(12, 31, 7))) {
      x <- as.data.frame(lapply(levels, sample, rows, TRUE))
      exact <- rowSums(x)
      for (y in list(exact, exact > mean(exact), exact + rpois(rows, 1))) {
        expect_silent(random_forest(x = x, y = y, trees = 1, max_depth = 1))
      }
    }
  }
  passengers <- as.data.frame(Titanic)
  passengers <- passengers[rep(1:32, passengers$Freq), 1:4]
  expect_silent(fit(small_forest, Survived ~ ., passengers))
})

test_that("training rows and groups are known among the rows to stop on", {
  boost <- function(...) gradient_boost(y ~ a + b, rounds = 3, ...)
  expect_one_warning(
    boost(noisy[1:200, ], validation = noisy[191:300, ]), "training_rows",
    "10 of 110 rows", "`validation`"
  )
  expect_silent(boost(noisy[1:200, ], validation = noisy[201:300, ]))
  noisy$id <- rep(1:30, 10)
  expect_one_warning(
    boost(noisy[1:200, ], validation = noisy[201:300, ], groups = "id"),
    "training_rows", "30 groups"
  )
  model <- cart(y ~ ., noisy[1:200, ], groups = id, max_depth = 2)
  expect_one_warning(
    predict(model, noisy, "quantile", calibration = noisy[201:300, ]),
    "training_rows", "`calibration`", "30 groups"
  )
})

test_that("row numbers are named only if the rows are sorted by the response", {
  sorted <- data.frame(X = 1:150, iris[c(2, 5)])
  some <- withr::with_seed(1, sorted[sample(150, 100), ])
  expect_one_warning(cart(Species ~ ., some), "row_numbers", "`X`")
  expect_one_warning(cart(x = some[1:2], y = some$Species), "row_numbers")
  expect_silent(cart(Species ~ X + Sepal.Width, sorted))
  expect_silent(cart(Species ~ ., transform(some, X = 1:100)))
  expect_silent(cart(y ~ ., transform(noisy, day = 1:300, y = cumsum(y))))
  expect_one_warning(
    cart(y ~ ., transform(noisy, id = 1001:1300, y = sort(y))), "row_numbers"
  )
})

test_that("a class with no held-out row is named, and has no recall", {
  data <- transform(noisy[1:100, ], y = rep(c("rare", "common"), c(5, 95)))
  model <- fit(
    update(
      small_forest, sample_size = c(rare = 5, common = 20), replace = FALSE
    ),
    y ~ ., data
  )
  found <- expect_one_warning(
    score(model, metric = c("balanced_accuracy", "f1", "auc")),
    "undefined_metric", "\"rare\""
  )
  expect_true(all(is.nan(found)))
  expect_mentions(printed(model), "No row of class \"rare\" was held out")
  expect_one_warning(confusion_table(model), "undefined_metric", "\"rare\"")

  expect_one_warning(
    cross_validate(cart(), y ~ ., data, 10, metric = "balanced_accuracy"),
    "small_folds", "5 of 10 folds", "\"rare\""
  )
  late <- list(list(train = 1:50, test = 51:100))
  expect_one_warning(
    cross_validate(cart(), y ~ ., data, late), "undefined_metric", "\"rare\""
  )
})

test_that("calibration holds out whole groups", {
  # Rows of a group are alike, and nothing tells a new group's class.
  id <- rep(1:60, each = 10)
  data <- withr::with_seed(1, {
    data.frame(id, x = runif(60)[id], y = (runif(60) < 0.5)[id])
  })
  model <- fit(small_forest, y ~ x, data, groups = id)
  calibrated <- calibrate_probabilities(model, "isotonic")
  held_out <- predict(calibrated, type = "prob")[, 2]
  by_hand <- predict(model, type = "prob")[, 2]
  fold <- integer(60)
  fold[order(tapply(data$y, id, mean))] <- rep_len(1:5, 60)
  expect_identical(nrow(unique(cbind(id, held_out))), 60L)
  # A map that has not seen a fold is the same for all of its rows.
  for (k in 1:5) {
    rows <- which(fold[id] == k)
    expect_false(is.unsorted(held_out[rows][order(by_hand[rows])]))
  }
  expect_refusal(
    calibrate_probabilities(model, groups = id), "argument", "`groups`"
  )
})

test_that("a search with no score has no best", {
  undefined <- function(truth, prediction) NaN
  expect_refusal(
    grid_search(
      cart(), y ~ ., noisy, list(max_depth = 1:2),
      metric = undefined, maximize = TRUE
    ),
    "argument", "No candidate is best"
  )
})

test_that("copies are found behind row numbers, and of a few rows", {
  numbered <- cbind(X = order(scatter(1:600, 2)), rbind(noisy, noisy))
  expect_one_warning(fit(small_forest, y ~ ., numbered), "copied_rows")
  expect_one_warning(
    fit(small_forest, y ~ ., noisy[c(1:300, rep(1:40, 10)), ]), "copied_rows",
    "400 of 700"
  )
})

test_that("folds in time say what they do not cover", {
  noisy$t <- 1:300
  ahead <- forward_folds(noisy$t, 2)
  cases <- list(list(noisy[300:1, ], ahead), list(noisy, forward_folds(1:99)))
  for (case in cases) {
    expect_one_warning(
      cross_validate(cart(), y ~ a, case[[1]], case[[2]]), "other_rows"
    )
  }
  tuned <- grid_search(small_forest, y ~ a, noisy, list(mtry = 1), ahead)
  expect_mentions(printed(tuned), "ignore the order of time")
})
