# Several responses, and ranking.

cars <- transform(mtcars, cyl = NULL)
both <- cbind(mpg, hp) ~ wt + qsec + disp

test_that("a split removes the most standardized squared error", {
  y <- scale(cars[c("mpg", "hp")])
  left_over <- function(left) sum(scale(y[left, ], scale = FALSE)^2)
  values <- sort(unique(cars$qsec))
  cuts <- values[-1] - diff(values) / 2
  errors <- vapply(cuts, function(cut) {
    left_over(cars$qsec <= cut) + left_over(cars$qsec > cut)
  }, 0)
  stump <- cart(cbind(mpg, hp) ~ qsec, cars, max_depth = 1)
  nodes <- tree_table(stump)
  expect_equal(nodes$threshold[1], cuts[which.min(errors)])
  left <- cars$qsec <= nodes$threshold[1]
  expect_equal(nodes$prediction_hp[2], mean(cars$hp[left]))
  expect_equal(
    predict(stump, cars[left, ])[1, ], colMeans(cars[left, c("mpg", "hp")])
  )
})

test_that("no response dominates through its unit", {
  learners <- list(
    random_forest(trees = 20), gradient_boost(rounds = 20),
    stacking(learners = list(a = cart(), b = linear_model()))
  )
  for (learner in learners) {
    plain <- fit(learner, both, cars, seed = 1)
    scaled <- fit(learner, both, transform(cars, hp = hp / 1024), seed = 1)
    expect_equal(
      predict(scaled, cars), sweep(predict(plain, cars), 2, c(1, 1024), "/")
    )
  }
})

test_that("a booster has one tree in a round, and nears each response", {
  model <- gradient_boost(both, cars, rounds = 300, learning_rate = 0.5)
  expect_identical(tree_count(model$trees), 300L)
  expect_equal(
    unname(predict(model, cars)), cbind(cars$mpg, cars$hp),
    tolerance = 1e-3
  )
})

test_that("other learners fit one model to each response", {
  lines <- linear_model(both, cars, l2 = 0)
  expect_equal(coef(lines), coef(lm(both, cars)), tolerance = 1e-6)
  labels <- linear_model(cbind(vs, manual = am == 1) ~ wt, cars, l2 = 0)
  expect_equal(
    predict(labels, cars, "prob")[, "manual"],
    unname(fitted(glm(am ~ wt, binomial, cars))),
    tolerance = 1e-6
  )
  expect_named(members(labels), c("vs", "manual"))
  expect_refusal(
    add_members(adaboost(both, cars, rounds = 2), cars, 1), "argument"
  )
})

test_that("a metric comes as its mean, and then for each response", {
  model <- random_forest(both, cars, seed = 1)
  errors <- unname(sqrt(colMeans((predict(model) - cars[c("mpg", "hp")])^2)))
  worst <- function(truth, prediction) max(truth - prediction)
  found <- score(model, metric = list("rmse", worst = worst))
  expect_equal(
    found[1:3],
    c(rmse = mean(errors), rmse_mpg = errors[1], rmse_hp = errors[2])
  )
  expect_equal(found[["worst_hp"]], max(cars$hp - predict(model)[, "hp"]))
  expect_equal(
    learning_curve(model)$loss[500],
    mean(errors^2 / c(var(cars$mpg), var(cars$hp)))
  )
  labels <- random_forest(cbind(vs, am) ~ wt + qsec, cars, seed = 1)
  expect_equal(
    score(labels, metric = "brier")[["brier_am"]],
    2 * mean((predict(labels, type = "prob")[, "am"] - cars$am)^2)
  )
  expect_identical(predict(labels), (predict(labels, type = "prob") > 0.5) + 0)
})

test_that("SHAP values add up to each response, in its own units", {
  for (learner in list(random_forest(trees = 10), gradient_boost(rounds = 5))) {
    model <- fit(learner, both, cars, seed = 1)
    explained <- shap(model, cars)
    totals <- apply(explained$values, c(1, 3), sum)
    expect_equal(
      sweep(totals, 2, explained$baseline, "+"), predict(model, cars)
    )
  }
})

test_that("one response's SHAP values are chosen by `response`", {
  explained <- shap(cart(both, cars, max_depth = 2), cars[1, ])
  own <- explained$values[1, , "hp"]
  long <- as.data.frame(explained)
  expect_equal(long$shap[long$response == "hp"], unname(own))
  expect_equal(
    reasons(explained, 1, response = "hp")$shap, own[[which.max(abs(own))]]
  )
  expect_mentions(chart_of(explained, response = "hp")$options$sub, "hp")
  expect_refusal(reasons(explained, class = "hp"), "argument", "`response`")
  one <- shap(cart(mpg ~ wt, cars), cars)
  expect_refusal(reasons(one, response = "mpg"), "argument", "several")
})

test_that("responses are matched by name, however they are given", {
  x <- cars[c("wt", "qsec", "disp")]
  model <- cart(both, cars[1:20, ], max_depth = 2)
  for (y in list(cars[c("mpg", "hp")], as.matrix(cars[c("mpg", "hp")]))) {
    given <- cart(x = x[1:20, ], y = y[1:20, ], max_depth = 2)
    expect_identical(predict(given, x), predict(model, x))
    expect_identical(
      score(given, x[21:32, ], y = y[21:32, 2:1]), score(model, cars[21:32, ])
    )
  }
  turned <- cart(x = x[1:20, ], y = cars[1:20, c("hp", "mpg")], max_depth = 2)
  vote <- voting(learners = list(a = model, b = turned))
  expect_equal(predict(vote, x), predict(model, x))
})

test_that("what several responses cannot do is refused", {
  expect_refusal(
    cart(cbind(Species, Sepal.Width) ~ ., iris), "response", "`Species`"
  )
  expect_refusal(cart(cbind(hp, hp) ~ ., cars), "response", "`hp`")
  expect_refusal(
    cart(both, cars, task = "classification"), "response", "numbers"
  )
  expect_refusal(
    gradient_boost(cbind(mpg, hp) ~ wt + offset(qsec), cars), "formula",
    "several"
  )
  labels <- random_forest(cbind(vs, am) ~ wt, cars, trees = 5)
  expect_refusal(set_threshold(labels), "argument", "one response")
  expect_refusal(predict(labels, cars, "set"), "argument", "several responses")
})

plain_ndcg <- function(grades, scores) {
  discounts <- 1 / log2(1 + seq_along(grades))
  shared <- stats::ave(discounts[rank(-scores, ties.method = "first")], scores)
  sum((2^grades - 1) * shared) /
    sum((2^sort(grades, decreasing = TRUE) - 1) * discounts)
}

test_that("NDCG is the mean over the queries that have a relevant row", {
  model <- fit_response(gradient_boost(loss = "rank", rounds = 2), "ranking")
  test <- response_rows("ranking", 300)[300:121, ]
  test$y[test$query == "query 30"] <- 0
  test$score <- predict(model, test)
  each <- vapply(split(test, test$query), \(d) plain_ndcg(d$y, d$score), 0)
  expected <- c(ndcg = mean(each, na.rm = TRUE))
  expect_equal(score(model, test), expected)
  expect_equal(score(model, test[-6], groups = test$query), expected)
  expect_equal(learning_curve(model, test)$loss[2], 1 - expected[[1]])
  expect_refusal(score(model, test[-6]), "argument", "query of each row")
})

test_that("ranking learns only from differences within a query", {
  # Across queries the grade rises with `x`, and within each it falls.
  data <- data.frame(query = rep(1:4, each = 40), step = 0:1)
  data$x <- 10 * data$query + data$step
  data$grade <- 2 * data$query - data$step
  model <- gradient_boost(
    grade ~ x, data,
    loss = "rank", groups = query, rounds = 30, min_leaf = 1
  )
  expect_equal(suppressMessages(score(model, data)), c(ndcg = 1))
})

test_that("ranking says what it needs", {
  data <- response_rows("ranking")
  ranker <- gradient_boost(loss = "rank")
  expect_refusal(fit(ranker, y ~ size, data), "argument", "groups = query")
  expect_refusal(
    fit(ranker, I(y - 1) ~ size, data, groups = query), "response", "-1"
  )
  expect_refusal(
    fit(ranker, sex ~ size, data, groups = query), "response", "ordered factor"
  )
  expect_refusal(
    random_forest(y ~ size, data, groups = query, task = "ranking"), "argument",
    "loss = \"rank\""
  )
})

test_that("a model for each response keeps that response's meaning", {
  labels <- linear_model(cbind(vs, am) ~ wt, cars)
  alone <- linear_model(am ~ wt, cars)
  expect_identical(
    predict(labels, cars, "link")[, "am"], predict(alone, cars, "link")
  )
  expect_identical(
    score(members(labels)$am, cars[1:9, ]), score(alone, cars[1:9, ])
  )
  expect_refusal(
    gradient_boost(both, cars, quantiles = c(0.1, 0.9)), "argument",
    "`quantiles`"
  )
  expect_refusal(
    voting(learners = list(labels, labels), vote = "hard"), "argument",
    "hard vote"
  )
  expect_refusal(
    score(labels, cars, y = cbind(AM = cars$am, VS = cars$vs)), "response",
    "`vs`"
  )
  expect_one_warning(
    cart(cbind(time = mpg, status = am) ~ wt, cars), "suspect_response",
    "Surv()"
  )
})

test_that("your own ranking metric gets the queries", {
  model <-
    fit_response(gradient_boost(loss = "rank", effort = "quick"), "ranking")
  queries <- function(truth, prediction, query) length(unique(query))
  expect_identical(score(model, metric = queries)[[1]], 20)
})
