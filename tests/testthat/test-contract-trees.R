test_contract(cart())
test_contract(
  random_forest(trees = 10),
  slow = list(trees = 3e4), reading = TRUE, on_cran = TRUE
)
test_contract(extra_trees(trees = 10), slow = list(trees = 3e4))
test_contract(bagging(bags = 10), slow = list(bags = 3e4))
