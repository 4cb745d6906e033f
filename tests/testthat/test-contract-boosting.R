test_contract(
  gradient_boost(rounds = 10, learning_rate = 0.4),
  offset = TRUE, slow = list(rounds = 1e5), on_cran = TRUE
)
test_contract(
  gradient_boost(learning_rate = 0.5, patience = 2),
  offset = TRUE, slow = list(patience = Inf)
)
test_contract(
  gradient_boost(learner = linear_model(), rounds = 3, learning_rate = 0.8),
  tree = FALSE, offset = TRUE
)

test_contract(
  adaboost(learner = cart(max_depth = 2), rounds = 10),
  slow = list(rounds = 3e4)
)
test_contract(adaboost(learner = linear_model(), rounds = 3), tree = FALSE)
