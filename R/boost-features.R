# The features (see features.R) that gradient boosting makes with
# `rounds = NULL`.

makes_features <- function(settings, set) {
  chooses_shapes(settings) && is.null(set$shards)
}

booster_features <- function(settings, set, spec) {
  # A trend that may only rise cannot also have seasons.
  fixed <- which(monotone_directions(settings$monotone, set, spec) != 0)
  choose_features(set, boosting_target(set, spec), fixed)
}

# Adds the scores that a rough booster has `fitted` from all columns but the
# large factors. Strong columns would swamp a level's mean, unless it is taken
# of what they leave.
with_fitted <- function(set, spec, run) {
  factors <- large_factors(set)
  if (length(factors) %in% c(0, column_count(set))) {
    return(set)
  }
  target <- boosting_target(set, spec)
  others <- seq_len(column_count(set))[-factors]
  rough <- set_columns(set, others)
  rough[c("y", "response")] <- target[c("y", "response")]
  rough <- without_offset(rough)
  rough[c("folds", "scores")] <- NULL
  learner <- gradient_boost(
    rounds = 12, learning_rate = 0.4, l2 = 10,
    max_leaves = min(max(set$table$rows %/% 200, 4), 31)
  )
  rough <- member_set(reweighted_set(rough, target$weights), learner, 0)
  model <- train_model(learner, rough, run["threads"])
  set$fitted <- predict_scores(model, rough$table, run["threads"])
  set
}

# A pair of `training` and `validation` rows with the tables that the trees
# read, and the `features` that were learnt from the former.
with_feature_tables <- function(pair, features, spec) {
  if (is.null(features)) {
    return(pair)
  }
  training <- pair$training
  learnt <- learn_each(features, training, boosting_target(training, spec))
  pair$training$table <- feature_table(features, training$table, learnt$own)
  pair$training$schema <- feature_schema(features, training$schema)
  if (!is.null(pair$validation)) {
    pair$validation$table <-
      feature_table(learnt$features, pair$validation$table)
  }
  structure(pair, features = learnt$features)
}

# The response less any offset, and without the outliers that a loss resists.
boosting_target <- function(set, spec) {
  loss <- losses[[spec$loss$name]]
  y <- set$y
  weights <- set$fit_weights
  offset <- set$table$offset
  if (!is.null(offset) && link_of(spec$loss) == "identity") y <- y - offset
  if (!is.null(offset) && link_of(spec$loss) == "log") {
    exposure <- exp(pmax(offset - max(offset), -100))
    exposure <- exposure / mean(exposure)
    y <- y / exposure
    weights <- (weights %||% 1) * exposure
  }
  if (loss$quantile_leaves) {
    limits <- stats::quantile(y, c(0.02, 0.98), names = FALSE)
    y <- pmin(pmax(y, limits[1]), limits[2])
  }
  target_of(set, y, weights)
}

# The model's features learn from every row, unless the user held some out.
final_features <- function(plan, sets) {
  last <- sets[[length(sets)]]
  if (!is.null(last$validation) && is.null(plan$learner$settings$validation)) {
    whole <- list(training = plan$set)
    last <- with_feature_tables(whole, plan$features, plan$spec)
  }
  attr(last, "features")
}
