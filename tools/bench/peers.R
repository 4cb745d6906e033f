# copse and its peers behind one interface. A peer is function(train, ...)
# returning a predictor; a predictor maps a data frame to numbers (regression)
# or to a matrix of class probabilities. Conversion from the data frame is
# inside the timed part, as it is for a user.

threads <- as.integer(Sys.getenv("THREADS", "2"))

features <- function(d) d[names(d) != "y"]
n_classes <- function(d) nlevels(d$y)
zero_based <- function(y) if (is.factor(y)) as.integer(y) - 1L else y
unordered <- function(x) is.factor(x) && !is.ordered(x)

by_task <- function(d, regression, binary, multiclass) {
  if (n_classes(d) == 0) {
    regression
  } else if (n_classes(d) == 2) {
    binary
  } else {
    multiclass
  }
}

as_output <- function(p, d) {
  if (n_classes(d) == 2 && !is.matrix(p)) cbind(1 - p, p) else p
}

# Mean squared error, or the Brier score summed over classes.
loss <- function(prediction, y) {
  if (!is.factor(y)) {
    return(mean((prediction - y)^2))
  }
  mean(rowSums((prediction - diag(nlevels(y))[as.integer(y), ])^2))
}

# `model` is one of copse's model functions.
peer_copse <- function(train, model, ...) {
  fit <- model(y ~ ., train, ..., threads = threads, seed = 1)
  function(d) {
    if (!is.factor(train$y)) {
      return(predict(fit, d, threads = threads))
    }
    predict(fit, d, type = "prob", threads = threads)
  }
}

peer_ranger <- function(train, ...) {
  fit <- ranger::ranger(
    x = features(train), y = train$y, probability = is.factor(train$y),
    num.threads = threads, verbose = FALSE, seed = 1, ...
  )
  function(d) {
    predict(
      fit, features(d),
      num.threads = threads, verbose = FALSE
    )$predictions
  }
}

peer_lightgbm <- function(train, rounds = 100, ...) {
  x <- features(train)
  task <- by_task(
    train,
    list(objective = "regression"),
    list(objective = "binary"),
    list(objective = "multiclass", num_class = n_classes(train))
  )
  factors <- unname(which(vapply(x, unordered, NA)))
  data <- lightgbm::lgb.Dataset(
    unname(data.matrix(x)),
    label = zero_based(train$y),
    categorical_feature = if (length(factors)) factors
  )
  fit <- lightgbm::lgb.train(
    c(task, list(num_threads = threads, verbose = -1, ...)), data, rounds
  )
  function(d) {
    x <- data.matrix(features(d))
    as_output(predict(fit, x, params = list(num_threads = threads)), train)
  }
}

peer_xgboost <- function(train, rounds = 100, ...) {
  task <- by_task(
    train,
    list(objective = "reg:squarederror"),
    list(objective = "binary:logistic"),
    list(objective = "multi:softprob", num_class = n_classes(train))
  )
  prepare <- function(d) {
    x <- features(d)
    x[] <- lapply(x, function(v) if (is.ordered(v)) as.integer(v) else v)
    x
  }
  data <- xgboost::xgb.DMatrix(
    prepare(train),
    label = zero_based(train$y), nthread = threads
  )
  fit <- xgboost::xgb.train(
    c(task, list(nthread = threads, ...)), data, rounds,
    verbose = 0
  )
  function(d) as_output(predict(fit, prepare(d)), train)
}

peer_catboost <- function(train, ...) {
  objective <- by_task(train, "RMSE", "Logloss", "MultiClass")
  prepare <- function(d) {
    x <- features(d)
    x[] <- lapply(x, function(v) {
      if (unordered(v)) addNA(v, ifany = FALSE) else as.numeric(v)
    })
    x
  }
  pool <- catboost::catboost.load_pool(
    prepare(train),
    label = zero_based(train$y)
  )
  fit <- catboost::catboost.train(pool, params = list(
    loss_function = objective, thread_count = threads, logging_level = "Silent",
    allow_writing_files = FALSE, random_seed = 1, ...
  ))
  type <- if (is.factor(train$y)) "Probability" else "RawFormulaVal"
  function(d) {
    prediction <- catboost::catboost.predict(
      fit, catboost::catboost.load_pool(prepare(d)),
      prediction_type = type, thread_count = threads
    )
    as_output(prediction, train)
  }
}
