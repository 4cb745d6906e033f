test_that("a predictor gives what predict() does, for every part of a model", {
  skip_on_cran()
  cases <- lapply(export_cases(), function(case) {
    replace(case, "data", list(case$data[c(1:20, 401:440), , drop = FALSE]))
  })
  expect_cases_exported(row_engine, cases)
})

test_that("a predictor gives what predict() does, for random models", {
  skip_on_cran()
  expect_no_export_differs(1:40, row_engine)
})

test_that("a predictor takes a factor of any number of levels", {
  for (count in c(62, 63, 254, 255)) {
    data <- withr::with_seed(1, data.frame(shop = gl(count, 4), x = runif(4)))
    data$y <- scatter(as.integer(data$shop), 7) + data$x
    fit <- gradient_boost(y ~ shop + x, data, rounds = 20, min_leaf = 1)
    expect_exported(row_engine, fit, data[c(1:9, nrow(data) - 0:30), ])
  }
})

test_that("a predictor matches by name and label, also after it was saved", {
  fit <- gradient_boost(Sepal.Length ~ ., iris, rounds = 20)
  predictor <- unserialize(serialize(as_predictor(fit), NULL))
  row <- rev(as.list(iris[120, ]))
  row$Species <- factor("virginica", c("virginica", "other"))
  expect_equal(predictor(row), predict(fit, iris[120, ]))
  expect_equal(predictor(iris), predict(fit, iris))
  expect_one_warning(predictor(replace(row, "Species", "new")), "unseen_level")
  expect_one_warning(
    predictor(replace(row, "Petal.Width", list(NULL))), "new_missing"
  )
  expect_refusal(predictor(row[-1]), "missing_column", "`Species`")
  expect_refusal(predictor(c(row, row[2])), "column")
  flowers <- cart(Species ~ ., iris)
  for (type in c("response", "prob")) {
    expect_identical(
      as_predictor(flowers, type)(iris[1, ]), predict(flowers, iris[1, ], type)
    )
  }
})

test_that("a slim model predicts identically, and its other verbs are clear", {
  skip_on_cran()
  kinds <- model_kinds()
  for (name in names(kinds)) {
    kind <- kinds[[name]]
    small <- suppressWarnings(slim(kind$model))
    expect_identical(
      predict(small, kind$data), predict(kind$model, kind$data), label = name
    )
    expect_identical(suppressWarnings(slim(small)), small, label = name)
    expect_identical(verb_failures(small, kind$data), character(), label = name)
  }
})

test_that("a slim model holds no training row's values", {
  data <- withr::with_seed(
    1, data.frame(x = runif(300), y = rnorm(300), w = rexp(300))
  )
  forest <- random_forest(trees = 20, min_leaf = 5, replace = FALSE)
  learners <- list(
    forest, gradient_boost(), bagging(learner = linear_model()),
    adaboost(rounds = 3, learner = cart(min_leaf = 5)),
    stacking(learners = list(forest, linear_model()))
  )
  for (learner in learners) {
    small <- read_model(slim(fit(learner, y ~ x, data, weights = w, seed = 1)))
    parts <- lapply(part_paths(small), \(path) Reduce(.subset2, path, small))
    numbers <- unlist(Filter(is.double, parts))
    # A mean of one row, or the middle one, is that row's own.
    expect_lt(sum(unlist(data) %in% numbers), 5)
    expect_false(any(vapply(parts, NROW, 0) == 300))
  }
})

test_that("a slim forest is at most 40% of its size, and says what it lacks", {
  data <- withr::with_seed(
    1, data.frame(x = runif(3000), z = runif(3000), y = rnorm(3000))
  )
  fit <- random_forest(y ~ ., data, trees = 50)
  small <- slim(fit)
  expect_lt(length(serialize(small, NULL)), 0.4 * length(serialize(fit, NULL)))
  expect_refusal(score(small), "no_held_out", "`slim()`")
  expect_refusal(importance(small), "slim")
  expect_refusal(add_members(small, data, 1), "slim")
  expect_refusal(predict(small, data, "quantile"), "slim")
  expect_one_warning(slim(nearest_neighbors(mpg ~ wt, mtcars)), "keeps_rows")
  relative <- function(z) z / max(data$z)
  expect_one_warning(slim(cart(y ~ relative(z), data)), "keeps_rows")
})

test_that("vetiver pins a model, and serves it", {
  skip_on_cran()
  for (name in c("vetiver", "pins", "plumber", "httr", "callr")) {
    skip_if_not_installed(name)
  }
  fit <- random_forest(Sepal.Length ~ ., iris, trees = 20)
  folder <- withr::local_tempdir()
  suppressMessages(vetiver::vetiver_pin_write(
    pins::board_folder(folder), vetiver::vetiver_model(fit, "flowers")
  ))
  port <- parallelly::freePort()
  server <- callr::r_bg(args = list(folder, port), function(folder, port) {
    model <- vetiver::vetiver_pin_read(pins::board_folder(folder), "flowers")
    api <- vetiver::vetiver_api(plumber::pr(), model)
    plumber::pr_run(api, "127.0.0.1", port, docs = FALSE)
  })
  withr::defer(server$kill())
  address <- sprintf("http://127.0.0.1:%d/", port)
  httr::RETRY(
    "GET", paste0(address, "ping"), times = 60, pause_cap = 1, quiet = TRUE
  )
  endpoint <- vetiver::vetiver_endpoint(paste0(address, "predict"))
  for (rows in list(iris[1, -1], iris[c(1, 60, 150), -1])) {
    expect_equal(
      predict(endpoint, rows)$.pred, predict(fit, rows), tolerance = 1e-9
    )
  }
})
