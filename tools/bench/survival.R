# Real time-to-event tables, and the peers on them. Each table has the columns
# `time` and `event` first, and only complete rows, as Cox's model takes no
# others.

events_of <- function(name, time, event, drop = NULL, rows = TRUE,
                      package = "survival") {
  given <- list(
    time = substitute(time), event = substitute(event), rows = substitute(rows)
  )
  function() {
    # survival keeps several tables in one file, which data() cannot name.
    d <- as.data.frame(getExportedValue(package, name))
    d <- d[eval(given$rows, d), ]
    used <- c(all.vars(given$time), all.vars(given$event), drop)
    d <- cbind(
      time = eval(given$time, d), event = as.integer(eval(given$event, d)),
      d[setdiff(names(d), used)]
    )
    d[] <- lapply(d, function(x) if (is.character(x)) factor(x) else x)
    droplevels(stats::na.omit(d[d$time > 0, ]))
  }
}

survival_tables <- list(
  rotterdam = events_of("rotterdam", dtime, death, c("pid", "rtime", "recur")),
  flchain = events_of("flchain", futime, death, "chapter"),
  gbsg = events_of("gbsg", rfstime, status, "pid"),
  pbc = events_of("pbc", time, status == 2, "id"),
  veteran = events_of("veteran", time, status),
  cats = events_of("cat_adoption", time, event, package = "modeldata")
)

# Graf's Brier score, weighted for censoring and averaged over `times`.
# `survival` has a row for each row of `test` and a column for each time.
integrated_brier <- function(survival, train, test, times) {
  curve <- survival::survfit(survival::Surv(time, 1 - event) ~ 1, train)
  uncensored <- function(t, before = FALSE) {
    steps <- findInterval(t, curve$time, left.open = before)
    pmax(c(1, curve$surv)[steps + 1], 0.05)
  }
  mean(vapply(seq_along(times), function(k) {
    ended <- test$time <= times[k] & test$event == 1
    alive <- test$time > times[k]
    mean(ended * survival[, k]^2 / uncensored(test$time, before = TRUE) +
           alive * (1 - survival[, k])^2 / uncensored(times[k]))
  }, 0))
}

at_times <- function(curves, known, times) {
  cbind(1, curves)[, findInterval(times, known) + 1, drop = FALSE]
}

# A contender is function(train) returning function(data, times), which gives
# that matrix.
survival_peers <- list(
  cox = function(train) {
    fit <- suppressWarnings(
      survival::coxph(survival::Surv(time, event) ~ ., train, model = TRUE)
    )
    function(d, times) {
      curves <- survival::survfit(fit, d, se.fit = FALSE)
      at_times(t(curves$surv), curves$time, times)
    }
  },
  ranger = function(train) {
    fit <- ranger::ranger(
      x = train[-(1:2)], y = survival::Surv(train$time, train$event),
      num.threads = threads, seed = 1, verbose = FALSE
    )
    function(d, times) {
      found <- predict(fit, d, num.threads = threads, verbose = FALSE)
      at_times(found$survival, fit$unique.death.times, times)
    }
  },
  rfsrc = function(train) {
    options(rf.cores = threads)
    fit <- randomForestSRC::rfsrc(Surv(time, event) ~ ., train, seed = -1)
    function(d, times) {
      at_times(predict(fit, d[-(1:2)])$survival, fit$time.interest, times)
    }
  }
)

copse_survival <- function(learner) {
  function(train) {
    fit <- copse::fit(
      learner, Surv(time, event) ~ ., train,
      seed = 1, threads = threads
    )
    function(d, times) {
      predict(fit, d, "survival", times = times, threads = threads)
    }
  }
}

# A contender's mean held-out score, and its seconds for all five folds.
cross_validated_survival <- function(contender, data) {
  set.seed(1)
  fold <- integer(nrow(data))
  fold[order(data$event, stats::runif(nrow(data)))] <- rep_len(1:5, nrow(data))
  events <- data$time[data$event == 1]
  times <- unique(stats::quantile(events, 1:9 / 10, type = 1))
  run <- timed(vapply(1:5, function(k) {
    train <- data[fold != k, ]
    test <- data[fold == k, ]
    integrated_brier(contender(train)(test, times), train, test, times)
  }, 0))
  c(loss = mean(run$value), seconds = run$seconds)
}
