# Long real tables, on which a default fit is judged by its loss and its time
# together. Each returns list(train, test). Needs workloads.R, peers.R, suite.R.

# As split_of(), for a table that `prepare()` makes, with its response in `y`.
prepared <- function(name, package, prepare) {
  function() {
    d <- prepare(packaged(name, package))
    holdout(droplevels(with_response(d[!is.na(d$y), ], "y")))
  }
}

long_tables <- list(
  flights = workloads$flights,
  diamonds = workloads$diamonds,
  letter = workloads$letter,
  adult = workloads$adult,
  ratings = workloads$ratings,
  houses = split_of("kc_housing", "mlr3data", "price", transform = log)
)

further_tables <- list(
  movielens = prepared("movielens", "dslabs", function(d) {
    data.frame(
      user = factor(d$userId), movie = factor(d$movieId), year = d$year,
      genres = d$genres, time = .POSIXct(d$timestamp, "UTC"), y = d$rating
    )
  }),
  vehicles = split_of("vehicles", "fueleconomy", "hwy", c("id", "cty"), log),
  chem = split_of("Chem97", "mlmRev", "score", c("student", "gcsecnt")),
  movies = split_of(
    "movies", "ggplot2movies", "rating", c("title", paste0("r", 1:10))
  ),
  votes = split_of("TV16", "stevedata", "votetrump", "uid", factor),
  bikes = prepared("bike_sharing", "mlr3data", function(d) {
    d$date <- as.Date(d$date)
    cbind(d[setdiff(names(d), c("month", "weekday", "year", "count"))],
          y = d$count)
  }),
  taxiing = prepared("hflights", "hflights", function(d) {
    d <- d[!is.na(d$ArrDelay), ]
    data.frame(
      date = as.Date(sprintf("2011-%d-%d", d$Month, d$DayofMonth)),
      d[c("UniqueCarrier", "TailNum", "Origin", "Dest", "Distance")],
      flight = factor(d$FlightNum), hour = d$DepTime %/% 300, y = log(d$TaxiOut)
    )
  }),
  wages = prepared("gss_wages", "stevedata", function(d) {
    d$occ10 <- factor(d$occ10)
    cbind(d[names(d) != "realrinc"], y = log(d$realrinc))
  }),
  claims = split_of(
    "dataCar", "insuranceData", "clm", c("numclaims", "claimcst0", "X_OBSTAT_"),
    factor
  ),
  fielding = prepared("Fielding", "Lahman", function(d) {
    d <- d[d$yearID > 1975, ]
    counts <- c("G", "GS", "InnOuts", "PO", "A", "E", "DP")
    cbind(d[c("yearID", "teamID", "lgID", counts)], y = d$POS)
  }),
  hotel = split_of(
    "hotel_rates", "modeldata", "avg_price_per_room",
    c("arrival_date_num", "historical_adr")
  )
)

# LightGBM as a practitioner runs it: stopped on a tenth of the training rows.
peer_stopped <- function(train, ...) {
  x <- features(train)
  task <- by_task(
    train, list(objective = "regression"), list(objective = "binary"),
    list(objective = "multiclass", num_class = n_classes(train))
  )
  factors <- unname(which(vapply(x, unordered, NA)))
  x <- unname(data.matrix(x))
  y <- zero_based(train$y)
  set.seed(1)
  held <- sample(nrow(x), round(nrow(x) / 10))
  data <- lightgbm::lgb.Dataset(
    x[-held, ],
    label = y[-held], categorical_feature = if (length(factors)) factors
  )
  valid <- lightgbm::lgb.Dataset.create.valid(data, x[held, ], label = y[held])
  fit <- lightgbm::lgb.train(
    c(task, list(num_threads = threads, verbose = -1, ...)), data, 10000,
    valids = list(held = valid), early_stopping_rounds = 50, verbose = -1
  )
  function(d) {
    x <- data.matrix(features(d))
    as_output(predict(fit, x, params = list(num_threads = threads)), train)
  }
}

long_contenders <- list(
  quick = \(d) peer_copse(d, copse::gradient_boost, effort = "quick"),
  normal = \(d) peer_copse(d, copse::gradient_boost),
  thorough = \(d) peer_copse(d, copse::gradient_boost, effort = "thorough"),
  lightgbm_quick = function(d) {
    peer_stopped(d, num_leaves = 127, learning_rate = 0.1, lambda_l2 = 1)
  },
  lightgbm_patient = function(d) {
    peer_stopped(
      d,
      num_leaves = 31, learning_rate = 0.05, feature_fraction = 0.8
    )
  }
)

# A row for each contender on each of the chosen `tables`.
race_long <- function(tables, contenders, settings) {
  chosen <- intersect(settings$tables, names(tables))
  do.call(rbind, lapply(chosen, function(table) {
    message("Running ", table)
    data <- tables[[table]]()
    cbind(table, by_contender(median_of(settings$repeats, function() {
      suppressWarnings(
        vapply(contenders(table), measure, numeric(3), data),
        "copse_warning_unseen_level"
      )
    })))
  }))
}
