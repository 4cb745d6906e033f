test_contract(linear_model(), tree = FALSE)
test_contract(nearest_neighbors(k = 40), tree = FALSE, keeps_predictors = TRUE)
test_contract(
  neural_net(hidden = 16, folds = 2),
  tree = FALSE, slow = list(epochs = 1e5, folds = NULL)
)
test_contract(with_features(learner = linear_model()), tree = FALSE)

# A wrapped model is handed the names, labels and types that were read.
test_contract(
  learner(rpart::rpart),
  tree = FALSE, wrapped = TRUE, reading = TRUE
)
test_contract(
  bagging(learner = learner(glm, family = binomial), bags = 4),
  tasks = "binary", tree = FALSE, wrapped = TRUE
)

pair <- list(tree = cart(max_depth = 3), linear = linear_model())
test_contract(voting(learners = pair), tree = FALSE)

stack <- stacking(learners = pair, folds = 2)
test_contract(
  stacking(learners = list(stack, cart(max_depth = 2)), folds = 2),
  tree = FALSE
)

test_contract(
  select_variables(
    learner = cart(), ranker = random_forest(trees = 5), feature_fraction = 1
  )
)

# The rest of the contract would take its portfolio too long.
test_contract(
  auto_ensemble(time_limit = Inf),
  tasks = "binary", only = "honest|model_damage"
)
test_contract(
  random_forest(trees = 30),
  tasks = "binary", then = calibrate_probabilities,
  only = "honest|model_(seeds|damage)|new_data"
)
