# What each loss minimizes for one row, from its definition.
plain_losses <- list(
  squared = function(y, s) (y - s)^2 / 2,
  absolute = function(y, s) abs(y - s),
  quantile = function(y, s) (y - s) * (0.8 - (y < s)),
  poisson = function(y, s) -dpois(y, exp(s), log = TRUE),
  gamma = function(y, s) -dgamma(y, 1, scale = exp(s), log = TRUE),
  tweedie = function(y, s) y * exp(-0.3 * s) / 0.3 + exp(0.7 * s) / 0.7,
  logistic = function(y, s) -dbinom(y, 1, plogis(s), log = TRUE),
  exponential = function(y, s) exp(-(2 * y - 1) * s)
)

core_derivatives <- function(name, y, scores, classes = 0) {
  core_loss(
    list(name = name, quantiles = 0.8, power = 1.3),
    list(
      task = if (classes > 0) "classification" else "regression",
      values = as.double(y), classes = classes
    ),
    cbind(scores)
  )
}

expect_derivatives <- function(found, loss, at, curved = TRUE) {
  h <- 1e-4
  slope <- (loss(at + h) - loss(at - h)) / (2 * h)
  expect_equal(found$gradient, slope, tolerance = 1e-6)
  if (curved) {
    curvature <- (loss(at + h) - 2 * loss(at) + loss(at - h)) / h^2
    expect_equal(found$hessian, curvature, tolerance = 1e-5)
  }
}

test_that("each loss's derivatives match finite differences", {
  withr::local_seed(1)
  scores <- rnorm(40)
  for (name in names(plain_losses)) {
    classes <- if (name %in% c("logistic", "exponential")) 2 else 0
    y <- if (classes == 2) rep(0:1, 20) else rep(1:4, 10)
    expect_derivatives(
      core_derivatives(name, y, scores, classes),
      function(s) plain_losses[[name]](y, s), scores,
      curved = !name %in% c("absolute", "quantile")
    )
  }
  bend <- mean(sort(abs(scores))[36:37])
  huber <- function(s) {
    ifelse(abs(s) < bend, s^2 / 2, bend * (abs(s) - bend / 2))
  }
  found <- core_derivatives("huber", numeric(40), scores)
  expect_derivatives(found, huber, scores, curved = FALSE)

  logits <- matrix(rnorm(120), 40)
  y <- rep_len(1:3, 40)
  found <- core_derivatives("softmax", y - 1, logits, 3)
  for (k in 1:3) {
    own <- lapply(found[-1], function(x) matrix(x, 40)[, k])
    own$hessian <- own$hessian * 2 / 3
    expect_derivatives(own, function(s) {
      logits[, k] <- s
      log(rowSums(exp(logits))) - logits[cbind(1:40, y)]
    }, logits[, k])
  }
})

test_that("a leaf takes the value that minimizes its loss", {
  withr::local_seed(1)
  data <- data.frame(x = rep(1:2, 101), y = rpois(202, c(20, 90)) + 1)
  w <- runif(202)
  for (name in setdiff(names(plain_losses), c("logistic", "exponential"))) {
    model <- gradient_boost(
      y ~ x, data,
      loss = name, rounds = 1, learning_rate = 1, l2 = 0, weights = w,
      quantiles = if (name == "quantile") 0.8,
      power = if (name == "tweedie") 1.3
    )
    best <- vapply(split(1:202, data$x), function(i) {
      total <- function(s) sum(w[i] * plain_losses[[name]](data$y[i], s))
      optimize(total, c(0, 120), tol = 1e-9)$minimum
    }, 0)
    found <- predict(model, data[1:2, ], type = "link")
    expect_equal(found, unname(best), tolerance = 1e-5)
  }
})

test_that("robust losses ignore an outlier", {
  data <- data.frame(x = 1:200, y = replace(1:200 / 20, 100, 1e6))
  for (loss in c("absolute", "huber")) {
    model <- gradient_boost(y ~ x, data, loss = loss, rounds = 100)
    expect_lt(max(abs(predict(model, data) - data$x / 20)), 1)
  }
})

test_that("an offset is glm()'s, as is the deviance", {
  withr::local_seed(1)
  data <- data.frame(kind = gl(3, 100), years = runif(300, 1, 9))
  data$y <- rpois(300, data$years * c(0.2, 1, 3)[data$kind])
  formula <- y ~ kind + offset(log(years))
  peer <- glm(formula, poisson, data)
  for (base in list(NULL, linear_model())) {
    model <- gradient_boost(
      formula, data,
      loss = "poisson", learner = base, rounds = 40, learning_rate = 0.5
    )
    expect_equal(predict(model, data), unname(fitted(peer)), tolerance = 1e-6)
    expect_equal(learning_curve(model, data)$loss[40], deviance(peer) / 300)
  }
  bagged <- bagging(formula, data, learner = model$learner, bags = 2)
  doubled <- transform(data, years = 2 * years)
  expect_equal(predict(bagged, doubled), 2 * predict(bagged, data))
  expect_refusal(predict(model, data["kind"]), "missing_column", "`years`")
  data$years[1:2] <- c(0, NA)
  expect_refusal(
    predict(model, data), "formula", "offset(log(years))", "2 rows"
  )
})

test_that("several quantiles cover their share and never cross", {
  withr::local_seed(1)
  rows <- function(n) transform(data.frame(x = runif(n)), y = rnorm(n, x, x))
  model <- gradient_boost(
    y ~ x, rows(3000),
    quantiles = c(0.9, 0.1, 0.49, 0.5), rounds = 60, max_leaves = 4
  )
  new <- rows(5000)
  found <- predict(model, new, type = "quantile")
  expect_identical(colnames(found), c("10%", "49%", "50%", "90%"))
  expect_gte(min(diff(t(found))), 0)
  expect_lt(max(abs(colMeans(new$y <= found) - c(0.1, 0.49, 0.5, 0.9))), 0.03)
  expect_identical(predict(model, new), found[, "50%"])
  expect_identical(
    predict(model, new, "quantile", quantiles = 0.9), found[, 4, drop = FALSE]
  )
  expect_refusal(
    predict(model, new, "quantile", quantiles = 0.3), "argument", "0.49"
  )
})

test_that("a loss of one's own fits and stops as the built-in one does", {
  own <- list(
    regression = function(y, score) list(gradient = score - y, hessian = 1),
    binary = function(y, score) {
      list(gradient = plogis(score) - y, hessian = dlogis(score))
    }
  )
  for (task in names(own)) {
    train <- contract_rows(task)
    boost <- function(...) {
      gradient_boost(
        y ~ ., train,
        rounds = 200, folds = 2, patience = 5, seed = 1, ...
      )
    }
    model <- boost(loss = own[[task]])
    expect_equal(scores_of(model, train), scores_of(boost(), train))
    at_start <- learning_curve(boost(learning_rate = 1e-12))$loss[1]
    change <- learning_curve(boost())$loss - at_start
    expect_equal(
      learning_curve(model)$loss, change / if (task == "binary") 1 else 2,
      tolerance = 1e-5
    )
    expect_identical(saved_references(model), character())
  }
})

test_that("losses that do not fit the data are refused", {
  boost <- function(formula, ...) {
    gradient_boost(formula, mtcars, rounds = 2, ...)
  }
  expect_type(predict(boost(am ~ wt, loss = "poisson"), mtcars), "double")
  expect_refusal(boost(am ~ wt, loss = "gamma"), "response", "tweedie")
  expect_refusal(boost(-hp ~ wt, loss = "poisson"), "response", "-110")
  expect_refusal(boost(hp ~ wt, loss = "logistic"), "argument", "regression")
  expect_refusal(
    boost(factor(cyl) ~ wt, loss = "exponential"), "argument", "softmax"
  )
  expect_refusal(boost(factor(cyl) ~ wt + offset(hp)), "formula", "softmax")
  expect_refusal(boost(hp ~ wt, power = 1.2), "argument", "tweedie")
  expect_refusal(boost(hp ~ wt, quantiles = 90), "argument", "`quantiles`")
  answering <- function(...) boost(hp ~ wt, loss = function(y, s) list(...))
  expect_refusal(answering(gradient = 1), "argument", "`gradient`", "32 rows")
  expect_refusal(
    answering(gradient = 1:32, hessian = -1), "argument", "`hessian`",
    "negative"
  )
  expect_refusal(answering(stop("mine")), "member", "`loss`", "mine")
})

test_that("your own loss starts at its best constant, however far from 0", {
  start_of <- function(y, loss) {
    model <- gradient_boost(
      x = mtcars["wt"], y = y, loss = loss, link = "identity", rounds = 1,
      learning_rate = 1e-12
    )
    predict(model, mtcars[1, ])
  }
  poisson <- function(y, score) {
    list(gradient = exp(score) - y, hessian = exp(score))
  }
  absolute <- function(y, score) list(gradient = sign(score - y), hessian = 1)
  expect_equal(start_of(1000 * mtcars$hp, poisson), log(1000 * mean(mtcars$hp)))
  expect_equal(start_of(1000 * mtcars$hp, absolute), 1000 * median(mtcars$hp))
})

test_that("diverging scores are an error", {
  boost <- function(...) gradient_boost(mpg ~ wt, mtcars, rounds = 500, ...)
  for (loss in c("squared", "absolute")) {
    expect_refusal(boost(loss = loss, learning_rate = 10), "diverged", "rate")
  }
  upside_down <- function(y, score) list(gradient = y - score, hessian = 1)
  expect_refusal(boost(loss = upside_down), "diverged", "sign")
})

test_that("a boosted learner takes steps on the scale of the link", {
  model <- gradient_boost(
    hp ~ wt, mtcars,
    loss = "poisson", method = "gradient", learner = linear_model(l2 = 0),
    rounds = 200, learning_rate = 0.5
  )
  expected <- stats::fitted(stats::glm(hp ~ wt, stats::poisson, mtcars))
  expect_equal(predict(model, mtcars), unname(expected), tolerance = 1e-6)
})

test_that("a boosted learner moves though most rows are fitted exactly", {
  rows <- data.frame(x = 1:100, y = rep(c(0, 10), c(85, 15)))
  model <- gradient_boost(
    y ~ x, rows,
    loss = "absolute", learner = cart(max_depth = 1), rounds = 80
  )
  expect_equal(predict(model, rows), rows$y, tolerance = 0.01)
})
