# From gradient boosting's settings to a job for the core, and back to a model.
# For each config (see boost-configs.R), a job boosts one model for each fold in
# step (see resample-stopping.R). The result is the weighted mean of them all.

most_chosen_rounds <- 5000

# All that follows from the settings. `stopping_for(spec)` returns what
# with_fold_shares() does. A model that goes on brings its own `config`, and its
# own `features`.
plan_boosting <- function(learner, set, stopping_for, config = NULL,
                          features = NULL) {
  settings <- learner$settings
  spec <- loss_spec(settings, set)
  stopping <- stopping_for(spec)
  if (makes_features(settings, set)) {
    features <- booster_features(settings, set, spec)
  }
  shapes <- choose_shapes(settings, set, spec, stopping, features)
  configs <- lapply(shapes, shape_config, settings, set)
  configs <- lapply(configs, c, l2_unit = penalty_unit(set, spec))
  if (!is.null(config)) {
    configs <- list(config)
    shapes <- list(config[intersect(names(shapes[[1]]), names(config))])
  }
  list(
    learner = learner, set = set, spec = spec, stopping = stopping,
    shapes = shapes, configs = configs, features = features,
    # What the core needs, wherever the rows are.
    job = list(
      loss = spec$loss, least_squares = settings$method == "gradient",
      rounds = settings$rounds %||%
        if (is.null(stopping$basis)) 100 else most_chosen_rounds,
      configs = lapply(configs, function(config) {
        list(settings = c(
          core_config(config, settings, set, spec, features),
          stopping_rule(settings, config, stopping, spec)
        ))
      })
    )
  )
}

# With an `earlier` model, the job adds the rounds that it lacks.
boosting_job <- function(learner, set, run, config = NULL, earlier = NULL) {
  settings <- learner$settings
  if (!is.null(settings$checkpoint)) {
    stop_copse("argument", "`checkpoint` is for `shards()` only.")
  }
  stopping_for <- function(spec) {
    with_fold_shares(plan_stopping(settings, set, run), set, spec)
  }
  features <- earlier[["features"]]
  if (makes_features(settings, set) || !is.null(features)) {
    set <- with_fitted(set, loss_spec(settings, set), run)
  }
  plan <- plan_boosting(learner, set, stopping_for, config, features)
  job <- plan$job
  sets <- plan$stopping$sets
  sets <- lapply(sets, with_feature_tables, plan$features, plan$spec)
  plan$features <- features %||% final_features(plan, sets)
  for (i in seq_along(job$configs)) {
    job$configs[[i]]$folds <- lapply(seq_along(sets), function(k) {
      pair <- sets[[k]]
      number <- (i - 1) * length(sets) + k
      pair$training$seed <- core_derive_seed(set$seed, number)
      fold <- boosting_fold(pair, plan$configs[[i]], plan$spec, earlier, run)
      c(fold, callbacks(settings, fold, pair, plan$spec, run))
    })
  }
  # R would keep what it no longer needs for as long as the core works.
  if (set$table$rows > 1e5) gc(verbose = FALSE, full = FALSE)
  done <- length(earlier$round_ends)
  job$rounds <- job$rounds - done
  c(job, list(
    kind = "boosting", shares = plan$stopping$shares, first_round = done,
    ends_in_refit = length(sets) > max(length(plan$stopping$folds), 1),
    # The rest of the time is for gathering the trees.
    seconds = 0.92 * seconds_left(), side_by_side = !calls_back(settings),
    finish = function(result, run) {
      result$starts <- if (done > 0) list(earlier$start) else result$starts
      boosted_model(plan, result, run, job$configs[[1]]$folds)
    }
  ))
}

# A pair of `training` and `validation` rows, as the core takes it.
boosting_fold <- function(pair, config, spec, earlier, run) {
  fold <- lapply(pair, function(set) {
    list(
      table = set$table,
      response = c(
        loss_response(set$y, set$fit_weights, spec),
        list(case_weights = set$weights)
      ),
      scores = set$scores %||%
        first_scores(set$table, loss_outputs(spec), earlier, run)
    )
  })
  columns <- column_count(pair$training)
  fold$plan <- plan_bags(
    0, list(replace = FALSE, sample_fraction = config$sample_fraction),
    pair$training,
    new_sampler(columns, max(round(config$feature_fraction * columns), 1))
  )
  fold
}

first_scores <- function(table, outputs, earlier, run) {
  if (is.null(earlier)) {
    starting_scores(numeric(outputs), table)
  } else {
    # The table has the features already.
    earlier$features <- NULL
    raw_scores(predictor_of(earlier), table, run["threads"])
  }
}

# The R functions that the core calls for a fold.
callbacks <- function(settings, fold, pair, spec, run) {
  c(
    own_loss = if (is.function(settings$loss)) {
      own_derivatives(settings$loss, fold$training, fold$validation)
    },
    if (!is.null(settings$learner)) {
      base_learner_callback(settings$learner, pair, loss_outputs(spec), run)
    }
  )
}

boosted_model <- function(plan, result, run, folds = NULL) {
  settings <- plan$learner$settings
  shares <- plan$stopping$shares
  weights <- result$config_weights
  parts <- c(plan$spec[c("loss", "present")], list(
    start = rowSums(do.call(cbind, result$starts) * shares),
    round_ends = result$round_ends,
    config = plan$configs[[which.max(weights)]],
    shapes = if (is.null(settings$rounds)) {
      Map(
        list,
        weight = weights, rounds = result$config_rounds,
        settings = plan$shapes[seq_along(weights)]
      )
    }
  ))
  if (is.null(settings$learner)) {
    class <- "copse_trees"
    parts$trees <- result$trees
    parts$features <- plan$features
  } else {
    class <- "copse_ensemble"
    parts <- c(parts, collect_base_models(folds, shares, result))
  }
  classes <- c("copse_gradient_boost", "copse_boosted", class)
  model <- new_model(plan$learner, plan$set, parts, classes)
  model <- with_baseline(model, plan$set, run, out_of_fold_raw(plan, result))
  with_stopping(model, plan, result, run)
}

# A booster spreads its training rows too far apart, so a baseline is better
# fitted to held-out scores. NULL unless folds give enough of those.
out_of_fold_raw <- function(plan, result) {
  folds <- plan$stopping$folds
  if (length(folds) > 1) {
    scores <- lapply(result$best_scores[seq_along(folds)], cbind)
    gather_folds(scores, folds, plan$set, outputs = 1)
  }
}

# Adds what early stopping found: the curve, and the held-out predictions.
with_stopping <- function(model, plan, result, run) {
  stopping <- plan$stopping
  folds <- stopping$folds
  set <- plan$set
  if (is.null(stopping$basis)) {
    return(model)
  }
  model$fold_count <- max(length(folds), 1L)
  model$stopping <- list(
    baseline = result$baseline,
    at_limit = length(result$round_ends) == plan$job$rounds,
    out_of_time = result$out_of_time
  )
  model <- with_curve(
    model, result$curve, stopping$basis,
    if (model$loss$own) "change in your loss"
  )
  with_stopping_rows(model, set, stopping, run, function(k) {
    predictor <- predictor_of(model)
    raw <- matrix(result$best_scores[[k]], ncol = predictor$outputs)
    seen <- stopping$sets[[k]]$training$y
    limit_to_seen(as_scores(raw, predictor), seen, set$response)
  })
}
