# What a booster is asked for reaches every part of it.

wave <- data.frame(x = 10 * scatter(1:400, 2), z = scatter(1:400, 3))
wave$y <- 2 * sin(wave$x) + scatter(1:400, 5)

test_that("`monotone` covers the terms of a column", {
  grid <- data.frame(x = seq(0.05, 12, by = 0.05), z = 0.5)
  formulas <- c(
    y ~ x + log(x), y ~ I(-x) + z, y ~ x + I(x > 5) + scale(x) + exp(-x),
    y ~ cut(x, c(0, 3, 6, 20), ordered_result = TRUE)
  )
  for (formula in formulas) {
    model <- gradient_boost(formula, wave, monotone = c(x = -1), rounds = 20)
    expect_false(is.unsorted(-predict(model, grid)))
    expect_gt(diff(range(predict(model, grid))), 0.5)
  }
  for (term in c("sin(x)", "I((x - 5)^2)", "I(x * z)", "factor(x > 5)")) {
    expect_refusal(
      gradient_boost(reformulate(c("x", term), "y"), wave, monotone = c(x = 1)),
      "formula", term, "`monotone`"
    )
  }
  square <- function(...) gradient_boost(y ~ x + I(x^2), wave, rounds = 20, ...)
  model <- expect_one_warning(square(monotone = c(x = 1)), "monotone", "range")
  expect_false(is.unsorted(predict(model, grid)))
  expect_same_scores(square(monotone = c(x = 1, "I(x^2)" = 1)), grid, model)
})

test_that("`interactions` cover the terms of their columns", {
  boost <- function(...) gradient_boost(y ~ log(x) + z, wave, rounds = 5, ...)
  expect_same_scores(boost(interactions = list(c("x", "z"))), wave, boost())
})

test_that("the baseline of SHAP values is the mean prediction", {
  rows <- contract_rows("binary", 600)
  rows$rare <- rows$y == "yes" & rows$count > 3
  rows$n <- round(exp(rows$size / 3 * scatter(1:600, 13)))
  weights <- 0.1 + 3 * scatter(1:600, 17) * rows$size
  cases <- list(
    list(gradient_boost(rounds = 20), rare ~ size + count + sex),
    list(gradient_boost(rounds = 9, sample_fraction = 0.5), rare ~ size + sex),
    list(gradient_boost(rounds = 9, class_weights = "balanced"), rare ~ size),
    list(gradient_boost(rounds = 9, loss = "poisson"), n ~ size + sex),
    list(gradient_boost(rounds = 5), port ~ size + y),
    list(adaboost(rounds = 9), rare ~ size + count + sex)
  )
  for (case in cases) {
    for (w in list(rep(1, 600), weights)) {
      model <- fit(case[[1]], case[[2]], rows, weights = w, seed = 1)
      link <- as.matrix(predict(model, rows, "link"))
      expect_equal(shap(model, rows[1, ])$baseline, colSums(link * w) / sum(w))
    }
  }
})

test_that("a log link does not depend on the response's unit", {
  wave$y <- round(exp(wave$y))
  for (loss in c("poisson", "tweedie", "gamma")) {
    if (loss == "gamma") wave$y <- wave$y + 1
    for (formula in c(y ~ x + z, y ~ x + offset(z))) {
      scaled_by <- function(unit, ...) {
        data <- transform(wave, y = y * unit)
        model <- gradient_boost(formula, data, loss = loss, seed = 1, ...)
        predict(model, data) / unit
      }
      for (unit in 2^c(-30, 30)) {
        expect_equal(scaled_by(unit, rounds = 20), scaled_by(1, rounds = 20))
      }
    }
  }
  expect_equal(scaled_by(2^-30), scaled_by(1), tolerance = 0.02)
})

test_that("your own loss has a `link`, and is told when it needs one", {
  wave$y <- round(exp(wave$y + 3))
  counts <- function(y, score) {
    list(gradient = exp(score) - y, hessian = exp(score))
  }
  boost <- function(...) gradient_boost(y ~ x, wave, rounds = 9, folds = 2, ...)
  unlinked <- expect_one_warning(
    boost(loss = counts, seed = 1), "link", "link = \"log\""
  )
  expect_silent(boost(loss = counts, link = "identity"))
  linked <- expect_silent(boost(loss = counts, link = "log", seed = 1))
  expect_equal(predict(linked, wave), exp(predict(unlinked, wave)))
  expect_equal(predict(linked, wave, "link"), predict(unlinked, wave))
  expect_gt(score(linked), 0.5)
  expect_equal(
    learning_curve(linked, wave)$loss[9],
    mean((predict(linked, wave) - wave$y)^2)
  )

  wave$y <- plogis(log(wave$y + 1) - 3)
  shares <- function(y, score) {
    list(gradient = plogis(score) - y, hessian = 0.25)
  }
  expect_one_warning(boost(loss = shares), "link", "link = \"logit\"")
  model <- boost(loss = shares, link = "logit")
  expect_equal(predict(model, wave), plogis(predict(model, wave, "link")))
  expect_lte(max(predict(model, wave, interval = "prediction")), 1)
  expect_refusal(boost(link = "log"), "argument", "own `loss`")
  expect_refusal(
    gradient_boost(am ~ wt, mtcars, loss = shares, link = "log"), "argument",
    "\"logit\""
  )
})

test_that("rows to stop on need the weights that training has", {
  wave$w <- 1 + wave$z
  boost <- function(validation, ...) {
    gradient_boost(
      y ~ x, wave[1:300, ], rounds = 2, validation = validation, ...
    )
  }
  aside <- wave[301:400, ]
  expect_silent(boost(aside, weights = w))
  expect_one_warning(boost(aside[1:3], weights = w), "unweighted")
  expect_one_warning(
    boost(aside, weights = 1 + z), "unweighted", "`validation`"
  )
})

test_that("rows to stop on also give intervals, sets and calibration", {
  aside <- wave[301:400, ]
  model <- gradient_boost(y ~ x, wave[1:300, ], rounds = 20, validation = aside)
  expect_identical(
    predict(model, wave, interval = "prediction"),
    predict(model, wave, interval = "prediction", calibration = aside)
  )
  model <- gradient_boost(y > 0 ~ x, wave[1:300, ], validation = aside)
  expect_same_scores(
    calibrate_probabilities(model), wave,
    calibrate_probabilities(model, data = aside)
  )
  for (one in list(model, calibrate_probabilities(model))) {
    expect_identical(
      predict(one, wave, "set"), predict(one, wave, "set", calibration = aside)
    )
  }
})
