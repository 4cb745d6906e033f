test_contract(random_forest(trees = 10), slow = list(trees = 3e4))
test_contract(
  gradient_boost(rounds = 10, learning_rate = 0.4),
  offset = TRUE, slow = list(rounds = 1e5)
)

# CRAN has no time for the others.
skip_on_cran()

test_contract(cart())
test_contract(extra_trees(trees = 10), slow = list(trees = 3e4))

test_contract(linear_model(), tree = FALSE)
test_contract(nearest_neighbors(k = 40), tree = FALSE, keeps_predictors = TRUE)
test_contract(learner(rpart::rpart), tree = FALSE, wrapped = TRUE)

test_contract(bagging(bags = 10), slow = list(bags = 3e4))
test_contract(
  bagging(learner = learner(glm, family = binomial), bags = 4),
  tasks = "binary", tree = FALSE, wrapped = TRUE
)

test_contract(
  adaboost(learner = cart(max_depth = 2), rounds = 10),
  slow = list(rounds = 3e4)
)
test_contract(adaboost(learner = linear_model(), rounds = 3), tree = FALSE)
test_contract(
  gradient_boost(learning_rate = 0.5, patience = 2),
  offset = TRUE, slow = list(patience = Inf)
)
test_contract(
  gradient_boost(learner = linear_model(), rounds = 3, learning_rate = 0.8),
  tree = FALSE, offset = TRUE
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
