shop_rows <- function(n = 1500, shops = 300) {
  rows <- data.frame(
    shop = factor(sample(c(sprintf("s%d", 1:shops), NA), n, TRUE)),
    day = as.Date("2020-01-01") + sample(0:729, n, TRUE), x = runif(n)
  )
  rows$effect <- rnorm(shops + 1)[addNA(rows$shop)]
  rows$weekend <- format(rows$day, "%u") > "5"
  rows$y <- rows$effect + 2 * rows$weekend + rows$x + rnorm(n, sd = 0.5)
  rows
}

boost_shops <- function(rows, ..., formula = y ~ shop + day + x) {
  gradient_boost(formula, rows, ..., effort = "quick", seed = 1)
}

made_feature <- function(model, label) {
  Find(function(feature) feature$label == label, model$features)
}

test_that("a level's mean is shrunk as the analysis of variance says", {
  withr::local_seed(1)
  rows <- data.frame(shop = gl(40, 6))
  rows$y <- rnorm(40)[rows$shop] + rnorm(240)
  squares <- stats::anova(stats::lm(y ~ shop, rows))[["Mean Sq"]]
  prior <- squares[2] / ((squares[1] - squares[2]) / 6)
  sums <- c(tapply(rows$y - mean(rows$y), rows$shop, sum), 0)
  model <- boost_shops(rows, formula = y ~ shop)
  expect_equal(
    made_feature(model, "mean of y")$values,
    unname(mean(rows$y) + sums / (6 + prior))
  )
  rows$y <- rnorm(240)
  expect_null(boost_shops(rows, formula = y ~ shop)$features)
})

test_that("means and dates find what the columns alone hide", {
  withr::local_seed(1)
  rows <- shop_rows(3000)
  later <- rows$day >= as.Date("2021-09-01") & rows$shop %in% rows$shop[1:999]
  model <- boost_shops(rows[!later, ])
  predicted <- suppressWarnings(predict(model, rows[later, ]))
  # The noise alone gives 0.25, and with either effect missed over 1.
  expect_lt(mean((predicted - rows$y[later])^2), 0.45)
  expect_output(print(model), "`shop (mean of y)`", fixed = TRUE)
  expect_null(gradient_boost(y ~ shop + day, rows, rounds = 2)$features)
})

test_that("no row learns from its own response, or from its group's", {
  withr::local_seed(1)
  rows <- shop_rows(1000)
  rows$y <- rnorm(1000)
  copies <- rows[rep(1:1000, 2), ]
  copies$row <- rep(1:1000, 2)
  models <- list(
    boost_shops(rows, formula = y ~ shop),
    boost_shops(copies, formula = y ~ shop, groups = row)
  )
  for (model in models) {
    expect_lt(abs(score(model, metric = "r_squared")[[1]]), 0.02)
    expect_lt(sd(predict(model, rows)), 0.1)
  }
  boost <- \(rows) boost_shops(rows, formula = y ~ shop, validation = 0.5)
  model <- boost(rows)
  expect_equal(
    made_feature(model, "rows")$values,
    c(table(addNA(rows$shop))),
    ignore_attr = TRUE
  )
  held <- !is.na(predict(model))
  rows$y[held] <- rows$y[held] + 1e-6
  expect_identical(boost(rows)$features, model$features)
})

test_that("a large factor has each class's share, and a rate with exposure", {
  withr::local_seed(1)
  rows <- shop_rows(4000, 30)
  rows$class <- cut(rows$effect + rnorm(4000), c(-Inf, -1, 1, Inf), 1:3)
  model <- boost_shops(rows, formula = class ~ shop)
  shares <- made_feature(model, "share of 3")
  by_shop <- addNA(rows$shop)
  expect_equal(
    shares$values, c(tapply(rows$class == 3, by_shop, mean)),
    tolerance = 0.1, ignore_attr = TRUE
  )
  rows$years <- exp(-2 * rows$effect)
  rows$n <- rpois(4000, 5 * rows$years * exp(rows$effect))
  model <- boost_shops(
    rows,
    formula = n ~ shop + offset(log(years)), loss = "poisson"
  )
  rates <- made_feature(model, "mean of n")$values
  expect_gt(cor(rates, tapply(rows$effect, by_shop, mean)), 0.8)
})

test_that("explanations speak of the user's own columns", {
  withr::local_seed(1)
  rows <- shop_rows()
  model <- boost_shops(rows)
  for (data in list(NULL, rows)) {
    found <- importance(model, data = data)
    expect_setequal(found$variable[1:2], c("shop", "day"))
    expect_identical(found$variable[3], "x")
  }
  found <- shap(model, rows[1:200, ], interactions = TRUE)
  values <- found$values
  expect_identical(colnames(values), c("shop", "day", "x"))
  expect_equal(
    unname(rowSums(values) + found$baseline), predict(model, rows[1:200, ])
  )
  expect_gt(cor(values[, "day"], rows$weekend[1:200]), 0.95)
  # Means of five noisy rows correlate 0.9 with the effects, at best.
  expect_gt(cor(values[, "shop"], rows$effect[1:200]), 0.8)
  expect_output(print(partial_dependence(model, rows, "day")), "weekday")
  split_on <- unlist(lapply(1:20, \(i) tree_table(model, i)$variable))
  expect_true(all(c("shop (mean of y)", "day (weekday)") %in% split_on))
})

test_that("constraints hold for what is made from a column", {
  withr::local_seed(1)
  rows <- shop_rows()
  days <- with_column(rows[rep(1, 60), ], "day", rows$day[1] + 1:60)
  rising <- boost_shops(rows, monotone = c(day = 1, x = 1))
  expect_false(is.unsorted(predict(rising, days)))
  additive <- boost_shops(rows, interactions = list(c("shop", "x")))
  gaps <- predict(additive, with_column(days, "x", 0)) -
    predict(additive, with_column(days, "shop", rows$shop[2]))
  expect_equal(gaps, rep(gaps[1], 60))
})

test_that("times are read in the zone of training, in any session", {
  withr::local_timezone("Asia/Tokyo")
  rows <- data.frame(at = .POSIXct(1.6e9 + 3600 * (1:1000 + 0.5)))
  rows$y <- as.numeric(format(rows$at, "%H") %in% c("03", "04")) * 2.5
  model <- boost_shops(rows, formula = y ~ at)
  later <- data.frame(at = rows$at + 86400 * 700)
  withr::local_timezone("America/Denver")
  expect_equal(predict(model, later), rows$y, tolerance = 0.05)
  odd <- data.frame(at = .POSIXct(c(NA, Inf, -1e18)))
  expect_true(all(is.finite(suppressWarnings(predict(model, odd)))))
})

test_that("a model with features goes on, and is checked for damage", {
  withr::local_seed(1)
  rows <- shop_rows()
  model <- boost_shops(rows, validation = 0.3)
  count <- length(members(model))
  longer <- add_members(model, rows, 5)
  expect_identical(predict(longer, rows, members = count), predict(model, rows))
  expect_gt(cor(predict(longer, rows), predict(model, rows)), 0.98)
  model$features[[1]]$values <- 1
  expect_refusal(predict(model, rows), "damaged_model", "`features`")
})

test_that("a large factor is not swamped by a column, and may have slopes", {
  withr::local_seed(1)
  effects <- rnorm(300)
  rows <- data.frame(id = gl(300, 1, 6000), x = rnorm(6000))
  test <- 3001:6000
  loss <- function(truth, ...) {
    rows$y <- truth + rnorm(6000, sd = 0.5)
    model <- gradient_boost(y ~ ., rows[-test, ], ..., seed = 1)
    mean((predict(model, rows[test, ]) - truth[test])^2)
  }
  # Without the factor, these would be 1 and 4.
  expect_lt(loss(effects[rows$id] + 10 * rows$x, effort = "quick"), 0.2)
  expect_lt(loss(2 * sign(effects[rows$id]) * rows$x), 2)
})
