skip_if_not_installed("parsnip", "1.2.0")

engine <- function(spec, ...) parsnip::set_engine(spec, "copse", ...)

test_that("each of parsnip's models predicts as the copse model does", {
  pairs <- list(
    list(
      parsnip::rand_forest(trees = 20, mtry = 2, min_n = 10),
      random_forest(trees = 20, mtry = 2, min_split = 10)
    ),
    list(
      parsnip::boost_tree(
        trees = 8, mtry = 99, min_n = 12, tree_depth = 2, learn_rate = 0.3,
        loss_reduction = 0.01, sample_size = 0.8
      ),
      gradient_boost(
        rounds = 8, mtry = 4, min_leaf = 12, max_depth = 2,
        learning_rate = 0.3, min_gain = 0.01, sample_fraction = 0.8
      )
    ),
    list(parsnip::decision_tree(tree_depth = 3), cart(max_depth = 3))
  )
  for (pair in pairs) {
    spec <- engine(pair[[1]], seed = 1)
    theirs <- fit(parsnip::set_mode(spec, "classification"), Species ~ ., iris)
    ours <- fit(pair[[2]], Species ~ ., iris, seed = 1)
    expect_identical(predict(theirs, iris)$.pred_class, predict(ours, iris))
    chances <- predict(theirs, iris, type = "prob")
    expect_named(chances, paste0(".pred_", levels(iris$Species)))
    expect_equal(
      as.matrix(chances), predict(ours, iris, type = "prob"),
      ignore_attr = TRUE
    )
    theirs <- fit(parsnip::set_mode(spec, "regression"), Petal.Width ~ ., iris)
    ours <- fit(pair[[2]], Petal.Width ~ ., iris, seed = 1)
    expect_identical(predict(theirs, iris)$.pred, predict(ours, iris))
  }
})

test_that("a response of 0 and 1 is a quantity in regression mode", {
  spec <- engine(parsnip::decision_tree("regression", tree_depth = 1))
  means <- predict(fit(spec, am ~ vs, mtcars), mtcars)$.pred
  expect_equal(means, ave(mtcars$am, mtcars$vs))
})

test_that("a formula keeps incomplete rows and its offset", {
  spec <- engine(parsnip::boost_tree("regression", trees = 3), loss = "poisson")
  formula <- Temp ~ Ozone + offset(log(Day))
  ours <- gradient_boost(formula, airquality, rounds = 3, loss = "poisson")
  expect_identical(
    predict(fit(spec, formula, airquality), airquality)$.pred,
    predict(ours, airquality)
  )
})

test_that("cost_complexity prunes a regression tree as rpart's cp does", {
  skip_if_not_installed("rpart")
  for (cp in c(0.01, 0.05)) {
    spec <- engine(parsnip::decision_tree("regression", cost_complexity = !!cp))
    whole <- rpart::rpart(dist ~ speed, cars, cp = 0, minsplit = 2, xval = 0)
    expect_equal(
      predict(fit(spec, dist ~ speed, cars), cars)$.pred,
      unname(predict(rpart::prune(whole, cp), cars))
    )
  }
})

test_that("submodels equal smaller fits, and intervals are copse's", {
  for (model in list(parsnip::rand_forest, parsnip::boost_tree)) {
    fitted <- function(trees, mode = "classification", formula = Species ~ .) {
      fit(engine(model(mode, trees = !!trees), seed = 1), formula, iris)
    }
    rows <- iris[c(60, 120), ]
    for (type in c("class", "prob")) {
      found <- parsnip::multi_predict(fitted(9), rows, type, trees = c(7, 3))
      expect_equal(found$.pred[[2]]$trees, c(3, 7))
      expect_equal(found$.pred[[2]][1, -1], predict(fitted(3), rows, type)[2, ])
    }
    expect_refusal(
      parsnip::multi_predict(fitted(9), rows, trees = 10), "argument", "to 9"
    )
  }
  spec <- engine(parsnip::rand_forest("regression", trees = 50))
  forest <- fit(spec, mpg ~ ., mtcars)
  expect_equal(
    predict(forest, mtcars, "pred_int", level = 0.8)$.pred_upper,
    predict(forest$fit, mtcars, interval = "prediction", level = 0.8)[, "upr"]
  )
})

test_that("stop_iter stops a booster on a tenth of the rows", {
  spec <- engine(parsnip::boost_tree("regression", trees = 900, stop_iter = 2))
  boosted <- fit(spec, mag ~ ., quakes)
  expect_equal(sum(!is.na(predict(boosted$fit))), 100)
  last <- parsnip::multi_predict(boosted, quakes[1, ], trees = 900)
  expect_equal(last$.pred[[1]]$.pred, predict(boosted, quakes[1, ])$.pred)
})

test_that("a workflow with case weights tunes as copse's own search does", {
  for (name in c("dials", "rsample", "tune", "workflows")) {
    skip_if_not_installed(name)
  }
  data <- transform(quakes[1:200, ], weights = depth)
  weights <- rep(c(1, 5), 100)
  data$w <- hardhat::importance_weights(weights)
  folds <- withr::with_seed(1, rsample::vfold_cv(data, 2))
  untuned <- function(spec) {
    workflows::workflow(mag ~ lat + weights + stations, spec) |>
      workflows::add_case_weights("w")
  }
  spec <- parsnip::boost_tree(
    "regression",
    trees = tune::tune(), tree_depth = tune::tune()
  )
  grid <- expand.grid(trees = c(5, 20), tree_depth = 1:2)
  tuned <- tune::tune_grid(
    untuned(engine(spec)), folds,
    grid = grid, control = tune::control_grid(save_pred = TRUE)
  )
  found <- tune::collect_predictions(tuned)
  found <- found[found$trees == 5 & found$tree_depth == 2, ]
  ours <- cross_validate(
    gradient_boost(rounds = 5, max_depth = 2), mag ~ lat + weights + stations,
    data,
    folds = folds, weights = "w"
  )
  ours <- attr(ours, "predictions")
  expect_equal(found$.pred[order(found$.row)], ours$prediction[order(ours$row)])

  for (spec in list(
    parsnip::rand_forest("regression", trees = tune::tune()),
    parsnip::decision_tree("regression", cost_complexity = tune::tune()),
    parsnip::boost_tree("regression", trees = 5, sample_size = tune::tune())
  )) {
    tuned <- tune::tune_grid(untuned(engine(spec)), folds, grid = 2)
    expect_equal(tune::collect_metrics(tuned)$n, rep(2, 4))
    expect_equal(nrow(tune::collect_notes(tuned)), 0)
  }
})

test_that("the engine and mlr3's keys are there whichever is loaded first", {
  skip_on_cran()
  skip_if_not_installed("mlr3")
  known <- callr::r(function() {
    for (name in c("parsnip", "mlr3", "copse")) loadNamespace(name)
    unloadNamespace("copse")
    loadNamespace("copse")
    c(parsnip::show_engines("boost_tree")$engine, mlr3::mlr_learners$keys())
  })
  expect_true(all(c("copse", "regr.copse_cart") %in% known))
})

test_that("tidymodels' conventions hold", {
  data <- contract_rows("binary", 300)
  spec <- parsnip::boost_tree("classification", trees = 9)
  model <- fit(engine(spec, monotone = c(size = -1)), y ~ size, data)
  first <- predict(model, data.frame(size = 1:10), "prob")$.pred_no
  expect_true(!is.unsorted(-first) && first[1] > first[10])
  threads <- function(spec) parsnip::translate(spec)$method$fit$args$threads
  expect_equal(threads(engine(spec)), 1)
  expect_equal(rlang::eval_tidy(threads(engine(spec, threads = 2))), 2)

  times <- rep(0:2, 100)
  spec <- engine(parsnip::rand_forest("classification", min_n = 9), seed = 1)
  counted <- expect_silent(
    fit(spec, y ~ ., data, case_weights = hardhat::frequency_weights(times))
  )
  repeated <- expect_silent(fit(spec, y ~ ., data[rep(1:300, times), ]))
  once <- fit(spec, y ~ ., data[times > 0, ])
  expect_equal(score(repeated$fit), score(once$fit), tolerance = 0.05)
  expect_same_scores(counted$fit, data, repeated$fit)
})

test_that("a workflow keeps its columns, and its settings have ranges", {
  for (name in c("dials", "tune", "workflows")) skip_if_not_installed(name)
  data <- transform(mtcars, name = rownames(mtcars))
  spec <- engine(parsnip::decision_tree("regression"))
  flow <- fit(workflows::workflow(mpg ~ name + wt, spec), data)
  terms <- tidy(workflows::extract_fit_engine(flow))$term
  expect_setequal(terms, c("name", "wt"))

  spec <- parsnip::boost_tree("regression", learn_rate = tune::tune())
  ranges <- parsnip::extract_parameter_set_dials(engine(spec))$object
  expect_equal(unlist(ranges[[1]]$range), c(lower = -3, upper = -0.5))
  folds <- withr::with_seed(1, rsample::vfold_cv(quakes, 2))
  for (name in names(parsnip_models)) {
    settings <- rlang::rep_named(
      parsnip_models[[name]]$tuned, list(quote(tune()))
    )
    spec <- getExportedValue("parsnip", name)("regression")
    if (name != "decision_tree") spec <- parsnip::set_args(spec, trees = 5)
    spec <- rlang::inject(engine(spec, !!!settings))
    found <- tune::collect_metrics(
      tune::tune_grid(spec, mag ~ ., folds, grid = 3)
    )
    expect_true(all(names(settings) %in% names(found)))
    expect_length(unique(found$mean), 6)
  }
})

test_that("censored regression gives times and curves", {
  skip_if_not_installed("prodlim")
  formula <- survival::Surv(time, status) ~ age + karno
  patients <- survival::veteran
  spec <- parsnip::rand_forest("censored regression", trees = 20)
  theirs <- fit(engine(spec, seed = 1), formula, patients)
  ours <- random_forest(formula, patients, trees = 20, seed = 1)
  expect_equal(predict(theirs, patients)$.pred_time, predict(ours, patients))
  curves <- predict(theirs, patients, "survival", eval_time = c(100, 1 / 3))
  expect_identical(curves$.pred[[2]]$.eval_time, c(100, 1 / 3))
  expect_equal(
    curves$.pred[[2]]$.pred_survival,
    c(predict(ours, patients[2, ], "survival", times = c(100, 1 / 3)))
  )
})
