#' Tune a learner without a grid
#'
#' Tunes a learner's settings (hyperparameters) by random search: it draws
#' candidate settings, cross-validates them on the same folds, and keeps the
#' best. Each learner has default ranges, so
#' `random_search(gradient_boost(), y ~ ., data)` is enough. A setting that you
#' gave the learner stays fixed, unless `ranges` names it.
#'
#' The first candidate is the learner as given. After the tenth, every second
#' candidate is drawn near the best so far. To save time, each candidate is
#' first scored on two fifths of the folds. It is dropped if it trails the best
#' by more than a standard error, or by more than the median earlier candidate
#' did.
#'
#' A booster or a net with early stopping stops on the search's own folds. The
#' result is then the mean of the folds' models, and needs no refit, but its
#' score is a little more optimistic. For an unbiased estimate, [score()] the
#' result on data that the search did not see.
#'
#' @inheritParams grid_search
#' @inheritParams cross_validate
#' @param ranges A named list, in place of the learner's default ranges. Two
#'   numbers are the ends of a range. The range is sampled on a log scale if the
#'   upper end is at least four times the lower, and in whole numbers if the
#'   setting requires them. Any other vector, or a list, holds the values to
#'   choose from. Names may refer to a nested learner, as in [grid_search()].
#' @param candidates A whole number: the maximum number of candidates. The
#'   default is 30 or, with a `time_limit`, 1,000.
#' @param time_limit A positive number of seconds for the whole search, or
#'   `Inf`. If the limit ends the search, the result depends on the machine's
#'   speed. The first candidate and the final fit always finish, even if they
#'   exceed the limit.
#' @param metric A character vector of [metrics][copse-metrics], a function, or
#'   a list of both. The first metric picks the winner. The default is the
#'   learner's loss: `"log_loss"` for classes and `"rmse"` for numbers, unless
#'   you gave the learner another loss.
#' @return As for [grid_search()], with the extra class `copse_random_search`.
#'   In `candidates`, `NA` marks a setting that was left as given, and the score
#'   of a candidate that was dropped.
#' @examples
#' tuned <- random_search(cart(), mpg ~ ., mtcars, candidates = 12, seed = 1)
#' tuned
#' predict(tuned, head(mtcars), interval = "prediction", level = 0.8)
#'
#' random_search(linear_model(), mpg ~ ., mtcars,
#'   ranges = list(l2 = c(0.1, 100)), candidates = 8, seed = 1
#' )$best_settings
#' @export
random_search <- function(learner, formula = NULL, data = NULL, ranges = NULL,
                          candidates = NULL, time_limit = Inf, folds = 5,
                          metric = NULL, ..., x = NULL, y = NULL,
                          maximize = NULL, positive = NULL, weights = NULL,
                          class_weights = NULL, groups = NULL, task = NULL,
                          seed = NULL, threads = NULL, cluster = NULL,
                          progress = NULL) {
  started <- clock()
  check_dots_empty()
  unpipe(environment(), "learner")
  check_is_learner(learner, "`learner`")
  check_count(candidates, "candidates", max = 1e5, optional = TRUE)
  check_time_limit(time_limit)
  learner <- with_call_options(learner, class_weights, seed, positive)
  objective <- objective_of(learner)
  resampling <- new_resampling(
    list(learner), given_in(environment()), mget(option_names),
    folds_in(environment()), 1, metric, objective,
    function(set) steady_metric(set$response, objective)
  )
  resampling$higher[1] <- choose_direction(resampling$higher[[1]], maximize)
  ranges <- without_frames(ranges) %||% default_ranges(learner, resampling$set)
  if (length(ranges) == 0) {
    stop_copse("argument", "This learner has nothing to tune. Give `ranges`.")
  }
  run <- with_progress(resampling$run, progress, "Random search")
  search <- once_each(draw_and_try(
    learner, as_draws(ranges, learner), resampling,
    candidates %||% if (is.finite(time_limit)) 1000 else 30,
    started + 0.97 * time_limit, run
  ))
  tuned_model(
    search$leader$learner, search$leader, search_table(search, resampling),
    resampling, mget(c("task", "positive")), run[names(run) != "report"],
    "copse_random_search"
  )
}

# Returns all the `trials`, each with its `settings`, and the `leader`.
draw_and_try <- function(learner, draws, resampling, count, deadline, run) {
  quiet <- run[names(run) != "report"]
  begun <- clock()
  leader <- try_settings(learner, list(), resampling, quiet)
  trials <- list(leader[c("settings", "values")])
  shares <- with_seed(
    resampling$set$seed,
    matrix(stats::runif(length(draws) * 3 * count), length(draws))
  )
  for (i in seq_len(ncol(shares))) {
    # The best is still to be fitted to all the rows.
    reserve <-
      is.null(leader$model) * 2 * leader$seconds / length(resampling$folds)
    allowed <- deadline - reserve - clock()
    if (length(trials) >= count || allowed < leader$seconds / 4) break
    place <- place_of_candidate(i, shares[, i], leader$place)
    settings <- Map(function(draw, share) draw(share), draws, place)
    if (any(vapply(trials, \(one) identical(one$settings, settings), NA))) next
    trial <- within_seconds(allowed, try_settings(
      learner, settings, resampling, quiet,
      function(values) is_hopeless(values, leader, trials, resampling)
    ))
    if (is.null(trial)) break
    trials[[length(trials) + 1]] <- trial[c("settings", "values")]
    lag <- mean(lags(trial$values, leader, resampling), na.rm = TRUE)
    if (!is.null(trial$scores) && isTRUE(lag < 0)) {
      leader <- c(trial, list(place = place))
    }
    spent <- (clock() - begun) / (deadline - begun)
    report_progress(run, max(length(trials) / count, spent))
  }
  list(trials = trials, leader = leader)
}

place_of_candidate <- function(number, shares, best) {
  is_near <- number > 10 && number %% 2 == 0 && !is.null(best)
  if (is_near) pmin(pmax(best + (shares - 0.5) / 2, 0), 1) else shares
}

# How far each fold's first metric is behind the leader's.
lags <- function(values, leader, resampling) {
  ahead <- values[, 1] - leader$values[seq_len(nrow(values)), 1]
  if (resampling$higher[[1]]) -ahead else ahead
}

is_hopeless <- function(values, leader, trials, resampling) {
  own <- lags(values, leader, resampling)
  others <- vapply(trials, function(one) {
    mean(lags(one$values, leader, resampling)[seq_along(own)])
  }, 0)
  error <- if (length(own) > 1) stats::sd(own) / sqrt(length(own)) else Inf
  usual <- if (length(others) > 4) stats::median(others, na.rm = TRUE) else Inf
  isTRUE(mean(own) > max(min(error, usual), 0))
}

# A trial (see resample-search.R) on all the folds, or only on the first few if
# their values are `hopeless()`.
try_settings <- function(learner, settings, resampling, run, hopeless = NULL) {
  started <- clock()
  learner <- with_nested_settings(learner, settings)
  stops <- stops_on_search_folds(learner, resampling)
  on_folds <- function(k) {
    resampling$folds <- resampling$folds[k]
    if (stops) {
      return(try_stopping_on_folds(learner, resampling, run))
    }
    try_candidates(list(learner), lapply(settings, list), resampling, run)[[1]]
  }
  all <- seq_along(resampling$folds)
  first <- all[all <= max(round(0.4 * length(all)), 2)]
  races <- !is.null(hopeless) && length(all) > 2
  trial <- on_folds(if (races) first else all)
  if (races && hopeless(trial$values)) {
    trial <- trial["values"]
  } else if (races && stops) {
    trial <- on_folds(all)
  } else if (races) {
    rest <- on_folds(all[-first])
    trial <- list(
      values = rbind(trial$values, rest$values),
      scores = c(trial$scores, rest$scores)
    )
  }
  c(trial, list(
    learner = learner, settings = settings, seconds = clock() - started
  ))
}

stops_on_search_folds <- function(learner, resampling) {
  able <- abilities(learner)
  tested <- unlist(lapply(resampling$folds, `[[`, "test"))
  all(
    able$stops_on_folds, able$stops_early || is.null(able$size),
    is.null(learner$settings$validation %||% learner$settings$folds),
    !anyDuplicated(tested), length(wishes_of(resampling$metrics)) == 0,
    length(resampling$objective$quantiles) < 2
  )
}

try_stopping_on_folds <- function(learner, resampling, run) {
  set <- member_set(resampling$set, learner, resampling$set$seed)
  set[c("folds", "hold_out")] <- list(resampling$folds, TRUE)
  model <- train_model(learner, set, run)
  scores <- lapply(resampling$folds, function(fold) {
    take_rows(model$held_out$scores, fold$test)
  })
  values <- Map(score_fold, scores, resampling$folds, list(resampling))
  list(values = do.call(rbind, values), scores = scores, model = model)
}

# As best_candidate() returns it, with the dropped candidates last.
search_table <- function(search, resampling) {
  trials <- search$trials
  names <- unique(unlist(lapply(trials, function(one) names(one$settings))))
  candidates <- lapply(stats::setNames(nm = names), function(name) {
    lapply(
      trials,
      \(one) if (length(one$settings) > 0) one$settings[[name]] else as_given
    )
  })
  done <-
    vapply(trials, \(one) nrow(one$values) == length(resampling$folds), NA)
  found <-
    best_candidate(lapply(candidates, `[`, done), trials[done], resampling)
  metrics <- names(resampling$metrics)
  dropped <- lapply(
    found$table, function(x) x[rep(NA_integer_, sum(!done) * length(metrics))]
  )
  described <- candidate_columns(candidates)
  dropped$metric <- rep(metrics, each = sum(!done))
  table <- Map(c, found$table, dropped)
  table[names(described)] <- lapply(described, function(x) {
    c(rep(x[done], length(metrics)), rep(x[!done], length(metrics)))
  })
  list(table = table, settings = search$leader$settings)
}
