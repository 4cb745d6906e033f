# random_search() over the booster against tidymodels' tune_bayes() over
# xgboost, on the 14 small tables. tune_bayes() tries 8 candidates and then up
# to 8 more on 5 folds, and random_search() gets the seconds that this took, up
# to ten. The loss is on a third of the rows, which neither saw.

packages <- c(
  "tune", "parsnip", "workflows", "rsample", "dials", "xgboost", "titanic",
  "mlbench", "kernlab", "modeldata"
)

tuned_xgboost <- function(train) {
  # xgboost takes only numbers, and keeps their missing values.
  as_numbers <- function(d) {
    frame <- stats::model.frame(~., features(d), na.action = stats::na.pass)
    x <- stats::model.matrix(~ . - 1, frame)
    stats::setNames(as.data.frame(x), paste0("x", seq_len(ncol(x))))
  }
  mode <- by_task(train, "regression", "classification", "classification")
  spec <- parsnip::boost_tree(
    mode,
    trees = tune::tune(), tree_depth = tune::tune(), learn_rate = tune::tune(),
    min_n = tune::tune(), sample_size = tune::tune()
  )
  flow <- workflows::add_variables(
    workflows::workflow(
      spec = parsnip::set_engine(spec, "xgboost", nthread = !!threads)
    ),
    "y", dplyr::starts_with("x")
  )
  ranges <- stats::update(
    tune::extract_parameter_set_dials(flow),
    trees = dials::trees(c(50L, 500L)),
    tree_depth = dials::tree_depth(c(2L, 8L)),
    learn_rate = dials::learn_rate(c(-2, -0.5)),
    min_n = dials::min_n(c(1L, 10L)),
    sample_size = dials::sample_prop(c(0.5, 1))
  )
  rows <- cbind(as_numbers(train), y = train$y)
  metrics <- if (is.factor(train$y)) {
    yardstick::metric_set(yardstick::mn_log_loss)
  } else {
    yardstick::metric_set(yardstick::rmse)
  }
  set.seed(1)
  search <- tune::tune_bayes(
    flow, rsample::vfold_cv(rows, 5),
    param_info = ranges, initial = 8, iter = 8, metrics = metrics
  )
  best <- tune::select_best(search)
  model <- parsnip::fit(tune::finalize_workflow(flow, best), rows)
  function(d) {
    type <- if (is.factor(d$y)) "prob" else "numeric"
    drop(as.matrix(predict(model, as_numbers(d), type = type)))
  }
}

run <- function(settings) {
  chosen <- intersect(settings$tables, names(suite))
  do.call(rbind, lapply(chosen, function(table) {
    message("Running ", table)
    data <- holdout(suite[[table]](), 1 / 3)
    theirs <-
      timed(suppressMessages(suppressWarnings(tuned_xgboost(data$train))))
    ours <- timed(suppressWarnings(copse::random_search(
      copse::gradient_boost(), y ~ ., data$train,
      time_limit = min(theirs$seconds, 10), seed = 1, threads = threads
    )))
    type <- if (is.factor(data$test$y)) "prob" else "response"
    found <- suppressWarnings(predict(ours$value, data$test, type))
    data.frame(
      table,
      copse = loss(found, data$test$y),
      xgboost = loss(theirs$value(data$test), data$test$y),
      copse_seconds = ours$seconds, xgboost_seconds = theirs$seconds,
      candidates = nrow(ours$value$candidates)
    )
  }))
}

summarize <- function(results) {
  cat(sprintf(
    "\nAt or below xgboost's loss on %d of %d tables (target 12 of 14).\n",
    sum(results$copse <= results$xgboost), nrow(results)
  ))
}
