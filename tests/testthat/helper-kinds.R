# A small model of every kind, each with the `data` that it was fitted to.
model_kinds <- function() {
  pair <- list(tree = cart(max_depth = 2), line = linear_model())
  forest <- random_forest(trees = 8, max_depth = 3, min_leaf = 1)
  of <- function(learner, task, then = identity, formula = y ~ . + log(size),
                 by = fit) {
    data <- contract_rows(task, 48)
    data$size[7] <- NA
    list(model = then(by(learner, formula, data, seed = 1)), data = data)
  }
  with_kind <- function(learner, kind) {
    data <- response_rows(kind, 48)
    list(model = fit_response(learner, kind, data), data = data)
  }
  boost <- function(...) gradient_boost(max_leaves = 3, learning_rate = 1, ...)
  list(
    cart = of(cart(max_depth = 3), "multiclass"),
    forest = of(forest, "multiclass"),
    forest_numbers = of(forest, "regression"),
    extra_trees =
      of(extra_trees(trees = 3, max_depth = 3, min_leaf = 1), "binary"),
    merged = of(forest, "binary", merge_forests),
    slim = of(random_forest(trees = 8), "multiclass", slim),
    bagged_trees = of(bagging(learner = pair$tree, bags = 4), "binary"),
    bagged_lines = of(bagging(learner = pair$line, bags = 3), "regression"),
    adaboost = of(adaboost(rounds = 3), "multiclass"),
    adaboost_numbers = of(adaboost(rounds = 3), "regression"),
    adaboost_lines = of(adaboost(learner = pair$line, rounds = 2), "binary"),
    boost = of(boost(rounds = 3), "multiclass"),
    boost_chosen = of(boost(patience = 1, folds = 2), "binary"),
    boost_features = of(
      boost(patience = 1, folds = 2, effort = "quick"), "multiclass",
      formula = y ~ . + .Date(round(99 * size))
    ),
    boost_quantiles = of(boost(rounds = 2, quantiles = 1:2 / 3), "regression"),
    boost_counts = of(
      boost(rounds = 2, loss = "poisson"), "regression",
      formula = y ~ . + offset(count)
    ),
    boost_lines = of(gradient_boost(learner = pair$line, rounds = 2), "binary"),
    linear = of(pair$line, "multiclass"),
    neighbors = of(nearest_neighbors(), "binary"),
    net = of(neural_net(hidden = 4, epochs = 3, folds = 2), "multiclass"),
    net_numbers = of(
      neural_net(hidden = 4, epochs = 2), "regression",
      formula = y ~ . + .Date(round(99 * size))
    ),
    features = of(
      with_features(learner = pair$line), "regression",
      formula = I(y + 9 * count * pmax(size, 1, na.rm = TRUE)) ~ .
    ),
    survival_forest = with_kind(forest, "survival"),
    survival_boost = with_kind(boost(rounds = 2, loss = "aft"), "survival"),
    survival_stack = with_kind(
      stacking(learners = pair, folds = 2), "survival"
    ),
    columns_forest = with_kind(forest, "columns"),
    columns_lines = with_kind(pair$line, "columns"),
    labels_boost = with_kind(boost(rounds = 2), "labels"),
    ranking = with_kind(boost(rounds = 2, loss = "rank"), "ranking"),
    voting = of(voting(learners = pair), "multiclass"),
    stack = of(stacking(learners = pair, folds = 2), "regression"),
    stack_final = of(
      stacking(learners = pair, final = cart(), folds = 2), "binary"
    ),
    selection = of(
      select_variables(learner = cart(), ranker = forest), "binary"
    ),
    adjusted = of(forest, "binary", function(fit) {
      set_threshold(calibrate_probabilities(fit), "f1")
    }),
    grid_searched = of(cart(), "binary", by = function(...) {
      grid_search(..., grid = list(max_depth = 1:2), folds = 2)
    }),
    random_searched = of(cart(), "regression", by = function(...) {
      random_search(..., candidates = 3, folds = 2)
    }),
    isolation = of(isolation_forest(trees = 3), "binary", formula = ~.),
    imputer = of(imputer(trees = 2), "binary", formula = ~ size + sex)
  )
}

# What a saved model must go on answering, as functions of it, its training
# `data`, and `new` rows that it never saw.
lasting_verbs <- local({
  predicting <- function(...) function(fit, data, new) predict(fit, new, ...)
  list(
    response = predicting(), prob = predicting("prob"),
    link = predicting("link"), each = predicting("members", members = 1),
    set = predicting("set", level = 0.8), quantile = predicting("quantile"),
    survival = predicting("survival", times = c(10, 30)),
    interval = predicting(interval = "prediction", level = 0.8),
    held_out = function(fit, data, new) predict(fit),
    # The next three need the fingerprints, and the last two of them and `bag`
    # the random streams.
    score = function(fit, data, new) suppressMessages(score(fit, data)),
    more = function(fit, data, new) glance(add_members(fit, data, 1))$nobs,
    continued = function(fit, data, new) {
      type <- if (is.null(fit$response$classes)) "response" else "prob"
      predict(add_members(fit, data, 2), new, type)
    },
    bag = function(fit, data, new) members(fit, 1)[[1]]$bag,
    curve = function(fit, data, new) learning_curve(fit),
    importance = function(fit, data, new) importance(fit),
    nodes = function(fit, data, new) tree_table(fit),
    shap = function(fit, data, new) as.data.frame(shap(fit, new)),
    tidy = function(fit, data, new) tidy(fit),
    glance = function(fit, data, new) glance(fit)
  )
})
