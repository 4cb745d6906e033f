# Random tables, responses and learners.

one_of <- function(...) ...elt(sample.int(...length(), 1))
draw <- function(values, n = 1) values[sample.int(length(values), n, TRUE)]

odd_labels <- c("a", "B b", "{x}", "100%s", "`q`", "\"it's\"", "NA", "1", "\\d")

random_column <- function(n) {
  x <- one_of(
    stats::rnorm(n), stats::rnorm(n) * draw(c(1e-300, 1e150)), rep(1, n),
    1e9 + stats::runif(n), draw(c(0, 0, 0, 0, 1e6), n), draw(1:4, n),
    draw(c(-Inf, 0, 1, Inf), n), draw(c(TRUE, FALSE), n), rep(NA, n),
    draw(odd_labels, n), draw(paste0("v", 1:300), n), draw(c("", " ", "x"), n),
    factor(draw(odd_labels[1:3], n), rev(odd_labels)), ordered(draw(1:5, n)),
    .Date(draw(1:400, n)), .POSIXct(stats::runif(n) * 1e9, "Asia/Tokyo"),
    .difftime(stats::rexp(n), "hours")
  )
  replace(x, stats::runif(n) < draw(c(0, 0, 0.2, 0.9)), NA)
}

random_table <- function() {
  n <- draw(c(1, 2, 3, 5, 12, 25, 60, 60, 200))
  columns <- replicate(draw(c(1, 2, 3, 5, 12)), random_column(n), FALSE)
  names(columns) <- make.unique(draw(odd_labels, length(columns)))
  columns$y <- one_of(
    stats::rnorm(n), stats::rexp(n) * 1e12, stats::rpois(n, 1) * 2,
    replace(numeric(n), 1, 5), draw(0:1, n), seq_len(n) == 1,
    draw(odd_labels, n), factor(draw(c("a", "a", "c"), n), c("c", "b", "a")),
    ordered(draw(c(1:3, NA), n)), .Date(draw(1:400, n))
  )
  list2DF(columns)
}

# A learner, with each of the settings in `...` half of the time.
with_some <- function(learner, ...) {
  for (i in which(stats::runif(...length()) < 0.5)) {
    change <- stats::setNames(list(...elt(i)), ...names()[i])
    learner <- tryCatch(
      do.call(update, c(list(learner), change)),
      copse_error = function(e) learner
    )
  }
  learner
}

random_tree <- function(learner) {
  with_some(
    learner,
    max_depth = draw(0:3), max_leaves = draw(1:6), min_leaf = draw(1:5),
    mtry = 1, max_bins = draw(c(2, 5, Inf)), prune = 0.01, vote = "hard",
    sample_fraction = draw(c(0.01, 0.7))
  )
}

random_booster <- function() {
  with_some(
    random_tree(gradient_boost(rounds = 3)),
    learning_rate = draw(c(0.01, 1)), method = "gradient", l1 = 0.1, l2 = 0,
    random_cuts = TRUE, feature_fraction = 0.5, interactions = list(),
    validation = one_of(0.3, NULL), folds = one_of(2, NULL),
    loss = one_of(NULL, "absolute", "huber", "poisson", "exponential", "aft"),
    quantiles = one_of(NULL, NULL, NULL, c(0.2, 0.9))
  )
}

random_learner <- function(depth = 2) {
  inner <- function() random_learner(depth - 1)
  if (depth == 0 || stats::runif(1) < 0.5) {
    return(one_of(
      random_tree(cart()), random_tree(random_forest(trees = 4)),
      random_tree(extra_trees(trees = 3)), random_booster(), random_booster(),
      gradient_boost(patience = 2, learning_rate = 1),
      with_some(neural_net(hidden = 4, epochs = 2), folds = 2),
      with_some(linear_model(), l2 = draw(c(0, 100)), standardize = FALSE),
      with_some(nearest_neighbors(k = draw(1:3)), kernel = "distance")
    ))
  }
  one_of(
    with_some(
      bagging(learner = inner(), bags = 3),
      feature_fraction = 0.6, replace_features = TRUE, vote = "hard"
    ),
    with_some(
      adaboost(learner = inner(), rounds = 3),
      algorithm = one_of(NULL, "real", "m1"), learning_rate = 0.3,
      stop_weak = FALSE
    ),
    gradient_boost(learner = inner(), rounds = 2),
    with_some(voting(learners = list(inner(), inner())), vote = "hard"),
    with_some(
      stacking(learners = list(inner(), inner()), folds = 2),
      final = inner(), passthrough = TRUE
    ),
    with_features(learner = linear_model()),
    select_variables(learner = inner(), ranker = random_forest(trees = 2))
  )
}

# A `learner`, its `formula` and `data`, and any `groups` that it needs. Half of
# the cases have one plain response.
random_case <- function() {
  data <- random_table()
  n <- nrow(data)
  case <- function(formula, ..., learner = random_learner(), groups = NULL) {
    data[...names()] <- list(...)
    list(learner = learner, formula = formula, data = data, groups = groups)
  }
  times <- function() {
    one_of(stats::rexp(n), draw(0:3, n), draw(c(1e-9, 1e12, NA), n), rep(1, n))
  }
  events <- function() stats::runif(n) < draw(c(0.1, 0.7, 1))
  number <- function() one_of(times(), stats::rnorm(n))
  if (stats::runif(1) < 0.5) {
    return(case(y ~ ., y = data$y))
  }
  one_of(
    case(Surv(y, ended) ~ ., y = times(), ended = events()),
    case(
      Surv(entry, y, ended) ~ .,
      y = times() + 1, entry = draw(0:3 / 2, n), ended = events()
    ),
    case(cbind(y, z) ~ ., y = number(), z = number()),
    case(cbind(y, z) ~ ., y = draw(0:1, n), z = as.integer(events())),
    case(
      y ~ .,
      y = draw(0:draw(1:4), n), groups = draw(seq_len(draw(c(1, 6, n))), n),
      learner = random_tree(
        gradient_boost(loss = "rank", rounds = one_of(3, NULL))
      )
    ),
    case(
      ~.,
      y = data$y, learner = one_of(
        imputer(trees = 2),
        with_some(isolation_forest(trees = 3), sample_size = draw(2:5))
      )
    )
  )
}
