# What every learner owes the responses that are more than one column.

skip_on_cran()

pair <- list(tree = cart(max_depth = 3), line = linear_model())
shared <- list(
  cart = cart(min_leaf = 8), forest = random_forest(trees = 30),
  extra_trees = extra_trees(trees = 20), linear = linear_model(),
  booster = gradient_boost(effort = "quick"),
  bagged_lines = bagging(learner = pair$line, bags = 5),
  vote = voting(learners = pair), stack = stacking(learners = pair, folds = 3),
  stack_final = stacking(learners = pair, final = pair$line, folds = 2),
  selection = select_variables(learner = pair$line, ranker = pair$tree)
)
ranker <- gradient_boost(loss = "rank", rounds = 20)
subjects <- list(
  survival = c(shared, list(aft = gradient_boost(loss = "aft", rounds = 30))),
  columns = c(shared, list(
    neighbors = nearest_neighbors(), wrapped = learner(lm),
    poisson = gradient_boost(loss = "poisson", rounds = 20)
  )),
  labels = shared[c("forest", "booster", "linear", "stack")],
  ranking = list(
    booster = gradient_boost(loss = "rank", effort = "quick"),
    bagged = bagging(learner = ranker, bags = 4),
    vote = voting(learners = list(a = ranker, b = update(ranker, rounds = 5)))
  )
)
least_scores <- c(survival = 0.62, columns = 0.3, labels = 0.68, ranking = 0.9)

finest <- function(model, data) {
  type <- switch(model$response$task,
    survival = "survival", classification = "prob", "response"
  )
  cbind(predict(model, data, type))
}

for (kind in names(subjects)) for (name in names(subjects[[kind]])) {
  learner <- subjects[[kind]][[name]]
  case <- function(description) sprintf("%s, %s: %s", name, kind, description)
  train <- response_rows(kind)
  new <- contract_new_rows()
  model <- expect_silent(fit_response(learner, kind))
  expected <- finest(model, new)

  test_that(case("it finds the signal in new rows"), {
    later <- response_rows(kind, 360)[-(1:120), ]
    expect_gt(score(model, later)[[1]], least_scores[[kind]])
  })

  test_that(case("new data are matched by name and label, row by row"), {
    other <- transform(rev(new), port = factor(port, c("Q", "C", "S")))
    expect_identical(finest(model, other), expected)
    expect_equal(finest(model, new[7, ]), expected[7, , drop = FALSE])
    expect_identical(dim(finest(model, new[0, ])), c(0L, ncol(expected)))
    expect_refusal(predict(model, new[-1]), "missing_column", "`size`")
  })

  test_that(case("threads and saving change nothing"), {
    again <- fit_response(learner, kind, threads = 1)
    expect_identical(finest(again, new), expected)
    expect_identical(finest(unserialize(serialize(model, NULL)), new), expected)
    expect_identical(
      saved_references(if (name != "wrapped") model), character()
    )
  })

  test_that(case("a row with no response or no weight is left out"), {
    more <- rbind(train, transform(train[1:2, ], y = NA))
    dropped <- expect_one_warning(
      fit_response(learner, kind, more), "missing_response", "2 rows"
    )
    expect_identical(finest(dropped, new), expected)
    more <- rbind(train, train[120:119, ])
    weighed <- fit_response(learner, kind, more, weights = rep(1:0, c(120, 2)))
    expect_identical(finest(weighed, new), expected)
  })

  test_that(case("every verb works, or says why not"), {
    expect_identical(verb_failures(model, train), character())
  })

  if (kind == "survival") test_that(case("curves start at 1 and never rise"), {
    curves <- predict(model, new, "survival", times = 0:max(train$y))
    expect_true(all(curves[, 1] == 1, curves >= 0, diff(t(curves)) <= 0))
    # The times are whole numbers, so this sum is the area under a curve.
    expect_equal(predict(model, new), rowSums(curves[, -ncol(curves)]))
    expect_equal(
      c(predict(model, new, "quantile", quantiles = 0.3)),
      apply(curves <= 0.7 + 1e-10, 1, match, x = TRUE) - 1
    )
    expect_equal(
      predict(model, new, "risk"), max(train$y) - predict(model, new)
    )
  })
}
