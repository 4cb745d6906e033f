# LambdaMART against LightGBM's: at equal settings, and each stopped early on
# its own defaults. NDCG is of the top ten rows of held-out queries.

packages <- c("lightgbm", "lme4", "modeldata")

# Each has the columns `query` and `y` first.
ranking_tables <- list(
  # Each student's lectures, by the rating that they gave.
  lectures = function() {
    d <- packaged("InstEval", "lme4")
    cbind(query = as.integer(d$s), y = d$y - 1, d[2:6])
  },
  # Each month's bookings, by the fifth of their price.
  hotels = function() {
    d <- packaged("hotel_rates", "modeldata")
    query <- as.integer(d$arrival_date)
    y <- stats::ave(d[[1]], query, FUN = \(x) ceiling(5 * rank(x) / length(x)))
    cbind(query, y = y - 1, d[2:22])
  },
  # 1,000 queries of 100 rows, few of which are relevant, as in web search.
  simulated = function() {
    set.seed(1)
    x <- matrix(stats::rnorm(1e5 * 50), ncol = 50)
    query <- rep(1:1000, each = 100)
    merit <- x[, 1] * x[, 2] + sin(2 * x[, 3]) + rowSums(x[, 4:13]) / 3 +
      stats::rnorm(1000)[query] + stats::rnorm(1e5)
    grades <- stats::quantile(merit, c(0.5, 0.8, 0.95, 0.99))
    data.frame(query, y = findInterval(merit, grades), x)
  }
)

ndcg_at_10 <- function(scores, test) {
  set.seed(1)
  found <- vapply(split(seq_along(scores), test$query), function(i) {
    total <- function(y) {
      y <- utils::head(y, 10)
      sum((2^y - 1) / log2(1 + seq_along(y)))
    }
    y <- test$y[i]
    total(y[order(-scores[i], stats::runif(length(i)))]) /
      total(sort(y, decreasing = TRUE))
  }, 0)
  mean(found, na.rm = TRUE)
}

copse_ranker <- function(...) {
  function(train) {
    fit <- copse::gradient_boost(
      y ~ ., train, ...,
      loss = "rank", groups = "query", seed = 1, threads = threads
    )
    function(test) predict(fit, test, threads = threads)
  }
}

lightgbm_ranker <- function(rounds) {
  function(train) {
    as_set <- function(d, ...) {
      lightgbm::lgb.Dataset(
        data.matrix(d[-(1:2)]),
        label = d$y, group = rle(d$query)$lengths, ...,
        categorical_feature = which(vapply(d[-(1:2)], is.factor, NA))
      )
    }
    held <- is.null(rounds) & match(train$query, unique(train$query)) %% 10 == 0
    learnt <- as_set(train[!held, ])
    fit <- lightgbm::lgb.train(
      list(objective = "lambdarank", eval_at = 10, num_threads = threads),
      learnt, min(rounds, 5000),
      valids = if (any(held)) {
        list(held = as_set(train[held, ], reference = learnt))
      } else {
        list()
      },
      early_stopping_rounds = if (any(held)) 50, verbose = -1
    )
    function(test) predict(fit, data.matrix(test[-(1:2)]))
  }
}

run <- function(settings) {
  contenders <- list(
    copse_100 = copse_ranker(rounds = 100), lightgbm_100 = lightgbm_ranker(100),
    copse = copse_ranker(), lightgbm = lightgbm_ranker(NULL)
  )
  do.call(rbind, lapply(names(ranking_tables), function(table) {
    message("Running ", table)
    data <- ranking_tables[[table]]()
    data <- data[order(data$query), ]
    held <- match(data$query, unique(data$query)) %% 3 == 0
    measures <- median_of(settings$repeats, function() {
      sapply(contenders, function(contender) {
        fitted <- timed(suppressWarnings(contender(data[!held, ])))
        scores <- suppressWarnings(fitted$value(data[held, ]))
        c(ndcg = ndcg_at_10(scores, data[held, ]), seconds = fitted$seconds)
      })
    })
    cbind(table, by_contender(measures))
  }))
}
