skip_if_not_installed("survival")

lung <- stats::na.omit(survival::lung[2:7])
lung$w <- 1 + seq_len(nrow(lung)) %% 3
lung$entry <- floor(lung$time * scatter(seq_len(nrow(lung)), 2) / 2)
surv <- survival::Surv
times <- c(0, 30, 180, 365, 700)

curve_of <- function(fitted, at = times) {
  unname(summary(fitted, times = at, extend = TRUE)$surv)
}

test_that("a single leaf is the Kaplan-Meier curve", {
  for (formula in c(survival::Surv(time, status) ~ age,
                    survival::Surv(entry, time, status) ~ age)) {
    leaf <- cart(formula, lung, max_depth = 0, weights = w)
    expected <- survival::survfit(update(formula, ~1), lung, weights = w)
    expect_equal(
      c(predict(leaf, lung[1, ], "survival", times = times)), curve_of(expected)
    )
  }
  leaf <- cart(Surv(time, status) ~ age, lung, max_depth = 0)
  expected <- survival::survfit(surv(time, status) ~ 1, lung)
  expect_equal(predict(leaf, lung[1, ]), summary(expected)$table[["rmean"]])
  expect_equal(
    c(predict(leaf, lung[1, ], "quantile", quantiles = c(0.25, 0.5))),
    unname(stats::quantile(expected, c(0.25, 0.5))$quantile)
  )
})

test_that("a split has the largest log-rank statistic", {
  statistics <- list(
    log_rank = function(test) test$chisq,
    fast_log_rank = function(test) sum((test$obs - test$exp)^2 / test$exp)
  )
  for (criterion in names(statistics)) for (name in c("age", "ph.karno")) {
    for (rows in list(1:60, 61:226)) {
      data <- cbind(lung[rows, c("time", "status")], x = lung[rows, name])
      values <- sort(unique(data$x))
      cuts <- values[-1] - diff(values) / 2
      found <- vapply(cuts, function(cut) {
        test <- survival::survdiff(surv(time, status) ~ I(x > cut), data)
        statistics[[criterion]](test)
      }, 0)
      stump <- cart(
        Surv(time, status) ~ x, data,
        max_depth = 1, criterion = criterion
      )
      expect_equal(tree_table(stump)$threshold[1], cuts[which.max(found)])
    }
  }
})

test_that("the linear model, and a wrapped one, are Cox's", {
  formulas <- c(
    survival::Surv(time, status) ~ age + sex + ph.karno,
    survival::Surv(entry, time, status) ~ age + sex + ph.karno
  )
  for (formula in formulas) {
    lung$w <- lung$w / mean(lung$w)
    cox <- survival::coxph(formula, lung, weights = w, model = TRUE)
    curves <- t(curve_of(survival::survfit(cox, lung[1:4, ])))
    ours <- linear_model(formula, lung, l2 = 0, weights = w)
    expect_equal(coef(ours), coef(cox), tolerance = 1e-6)
    wrapped <- fit(
      learner(survival::coxph, takes_weights = TRUE), formula, lung,
      weights = w
    )
    for (model in list(ours, wrapped)) {
      found <- predict(model, lung[1:4, ], "survival", times = times)
      expect_equal(unname(found), curves, tolerance = 1e-6)
    }
  }
})

test_that("boosting a linear model nears coxph() and survreg()", {
  formula <- survival::Surv(time, status) ~ age + sex
  link <- function(loss) {
    booster <- gradient_boost(
      formula, lung,
      loss = loss, learner = linear_model(l2 = 0), rounds = 60,
      learning_rate = 0.5
    )
    predict(booster, lung, "link")
  }
  cox <- link("cox")
  expected <- unname(predict(survival::coxph(formula, lung)))
  expect_equal(cox - mean(cox), expected - mean(expected), tolerance = 1e-4)
  aft <- survival::survreg(formula, lung, dist = "loglogistic")
  expect_equal(link("aft"), unname(predict(aft, type = "lp")), tolerance = 1e-4)
})

test_that("the metrics are concordance() and Graf's Brier score", {
  train <- lung[1:150, ]
  test <- lung[-(1:150), ]
  forest <- random_forest(Surv(time, status) ~ age + sex, train, seed = 1)
  test$mean <- predict(forest, test)
  expect_equal(
    score(forest, test, weights = w)[["concordance"]],
    survival::concordance(surv(time, status) ~ mean, test, weights = w)[[1]]
  )
  late <- random_forest(Surv(entry, time, status) ~ age + sex, train, seed = 1)
  test$mean <- predict(late, test)
  expect_equal(
    score(late, test)[["concordance"]],
    survival::concordance(surv(entry, time, status) ~ mean, test)[[1]]
  )

  deciles <- stats::quantile(train$time[train$status == 2], 1:9 / 10, type = 1)
  censoring <- survival::survfit(surv(time, status == 1) ~ 1, train)
  followed <- stats::stepfun(censoring$time, c(1, censoring$surv))
  brier <- vapply(deciles, function(t) {
    alive <- c(predict(forest, test, "survival", times = t))
    died <- test$time <= t & test$status == 2
    mean(died * alive^2 / pmax(followed(test$time - 0.5), 0.05) +
           (test$time > t) * (1 - alive)^2 / followed(t))
  }, 0)
  expect_equal(score(forest, test, "integrated_brier")[[1]], mean(brier))
})

test_that("with delayed entry, the Brier score is that of the whole cohort", {
  set.seed(1)
  cohort <- data.frame(x = stats::runif(20000), event = TRUE)
  cohort$time <- stats::rexp(20000, 0.5 + cohort$x)
  cohort$entry <- pmax(stats::runif(20000, -0.5, 1), 0)
  seen <- cohort[cohort$entry < cohort$time, ]
  model <- linear_model(Surv(entry, time, event) ~ x, seen)
  curves <- predict(model, cohort, "survival")
  alive <- outer(cohort$time, as.double(colnames(curves)), ">")
  expect_equal(
    suppressMessages(score(model, seen, "integrated_brier"))[[1]],
    mean((curves - alive)^2),
    tolerance = 0.02
  )
})

test_that("a forest's curve and its out-of-bag score come from its trees", {
  formula <- Surv(time, status) ~ age + sex + ph.karno
  forest <- random_forest(formula, lung, trees = 20, seed = 1)
  sums <- counts <- 0
  for (tree in members(forest)) {
    left_out <- !seq_len(nrow(lung)) %in% tree$bag$rows
    sums <- sums + left_out * predict(tree, lung, "survival")
    counts <- counts + left_out
  }
  expect_equal(predict(forest, type = "survival"), sums / counts)
  expect_equal(
    learning_curve(forest)$loss[20],
    score(forest, metric = "integrated_brier")[[1]]
  )
  explained <- shap(forest, lung[1:5, ])
  expect_equal(
    explained$baseline + rowSums(explained$values), predict(forest, lung[1:5, ])
  )
})

test_that("every way to write the response gives the same model", {
  x <- lung[c("age", "sex")]
  expected <- predict(cart(Surv(time, status) ~ age + sex, lung), x)
  lung$outcome <- surv(lung$time, lung$status)
  lung$start <- as.Date("2020-01-01")
  lung$end <- lung$start + lung$time
  for (formula in c(
    Surv(time, status == 2) ~ age + sex, Surv(time, status - 1) ~ age + sex,
    survival::Surv(event = status, time = time) ~ age + sex, outcome ~ age + sex
  )) {
    expect_identical(predict(cart(formula, lung), x), expected)
  }
  expect_identical(predict(cart(x = x, y = lung$outcome), x), expected)
  in_days <- cart(Surv(end - start, status) ~ age + sex, lung)
  expect_identical(predict(in_days, x), as.difftime(expected, units = "days"))
  expect_identical(
    predict(in_days, x, "survival", times = as.difftime(2, units = "weeks")),
    predict(in_days, x, "survival", times = 14)
  )
  expect_one_warning(
    cart(outcome ~ age + time, lung), "response_in_predictors", "`time`"
  )
})

test_that("the codes of events are those of training, whatever new rows have", {
  model <- linear_model(Surv(time, status) ~ age, lung[1:150, ])
  censored <- lung[-(1:150), ][lung$status[-(1:150)] == 1, ]
  expect_identical(score(model, censored)[["concordance"]], NaN)
  expect_refusal(
    score(model, transform(censored, status = 0)), "response", "the value 0"
  )
})

test_that("what copse cannot model is refused by name", {
  refuses <- function(formula, ...) {
    expect_refusal(cart(formula, lung), "response", ...)
  }
  lung$cause <- lung$status * (lung$sex - 1)
  lung$states <- surv(lung$time, factor(lung$cause))
  lung$between <- surv(lung$entry, lung$time, type = "interval2")
  refuses(Surv(time, cause) ~ age, "Competing risks", "0, 1 and 2")
  refuses(states ~ age, "Competing risks")
  refuses(between ~ age, "Interval censoring")
  refuses(Surv(entry, time, type = "interval2") ~ age, "Interval censoring")
  refuses(Surv(time - 20, status) ~ age, "negative")
  refuses(Surv(time, status > 2) ~ age, "no event")
  refuses(Surv(time, letters[status]) ~ age, "Say which is the event")
  refuses(Surv(time, entry, status) ~ age, "entry is not before the time")
  refuses(Surv(.Date(time), status) ~ age, "dates")
  expect_refusal(
    cart(Surv(time, status) ~ strata(sex), lung), "formula", "strata"
  )
  outcome <- Surv(time, status) ~ age
  expect_refusal(
    gradient_boost(outcome, lung, loss = "squared"), "response", "time to event"
  )
  expect_refusal(
    gradient_boost(age ~ sex, lung, loss = "cox"), "response", "Surv"
  )
  expect_refusal(adaboost(outcome, lung), "argument", "survival")
  expect_refusal(
    fit(learner(survival::survreg), outcome, lung), "member_output", "hazard"
  )
  expect_refusal(
    fit(
      learner(survival::survreg, predict), Surv(time, status) ~ ph.karno + sex,
      lung
    ),
    "member_output", "fall as the risk rises"
  )
  model <- cart(outcome, lung, max_depth = 1)
  expect_refusal(predict(model, lung, "prob"), "argument", "time to event")
  expect_refusal(confusion_table(model, lung), "argument", "survival")
  expect_refusal(
    predict(cart(age ~ sex, lung), lung, "risk"), "argument", "Surv"
  )
  expect_one_warning(
    predict(model, lung, "survival", times = 5000), "beyond_follow_up", "1022"
  )
})

test_that("`monotone` is the direction of the time under either loss", {
  ages <- data.frame(age = 40:80, sex = 1)
  for (loss in c("cox", "aft")) {
    model <- gradient_boost(
      Surv(time, status) ~ age + sex, lung,
      loss = loss, rounds = 30, monotone = c(age = -1)
    )
    steps <- diff(predict(model, ages))
    expect_true(all(steps <= 0) && any(steps < 0))
  }
})

test_that("more rounds, and a search over rounds, are as fitting afresh", {
  outcome <- Surv(time, status) ~ age + ph.karno
  boost <- function(rounds) gradient_boost(rounds = rounds)
  expect_equal(
    predict(add_members(fit(boost(3), outcome, lung), lung, 5), lung),
    predict(fit(boost(8), outcome, lung), lung)
  )
  search <- grid_search(
    boost(1), outcome, lung, list(rounds = c(2, 40)),
    metric = "integrated_brier", seed = 1
  )
  apart <- cross_validate(
    list(a = boost(2), b = boost(40)), outcome, lung,
    metric = "integrated_brier", seed = 1
  )
  expect_equal(search$candidates$score, apart$score)
})

test_that("a subgroup's curves are its mean and its Kaplan-Meier curve", {
  model <- linear_model(Surv(time, status) ~ age + sex, lung)
  curves <- survival_curves(model, lung, by = sex, times = times)
  women <- lung[lung$sex == 2, ]
  expect_equal(
    curves$survival[curves$sex == 2],
    unname(colMeans(predict(model, women, "survival", times = times)))
  )
  expect_equal(
    curves$observed[curves$sex == 2],
    curve_of(survival::survfit(surv(time, status) ~ 1, women))
  )
  expect_mentions(printed(curves), c("by sex", "flatters"))
  dependence <- partial_dependence(model, lung, "sex", times = 180)
  expect_equal(
    dependence$prediction[2],
    mean(predict(model, transform(lung, sex = 2), "survival", times = 180))
  )
})

test_that("a blend for survival tries Cox's model", {
  skip_on_cran()
  model <- auto_ensemble(
    Surv(time, status) ~ age + sex + ph.karno, lung,
    time_limit = Inf, seed = 1
  )
  expect_true(all(c("linear", "forest") %in% model$leaderboard$learner))
})
