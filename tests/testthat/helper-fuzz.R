# Seeded random cases. The tests run a few, and tools/fuzz.R as many as you
# like. Each function of a seed returns what went wrong, as strings.

one_of <- function(...) ...elt(sample.int(...length(), 1))
draw <- function(values, n = 1) values[sample.int(length(values), n, TRUE)]

# What is wrong with how `code` ends: nothing, if it answers or gives one of
# copse's own errors, and warns only in copse's words.
unclear_failure <- function(code) {
  found <- character()
  is_foreign <- function(condition) {
    # A term is the user's own code, whose failure is quoted.
    while (inherits(condition[["parent"]], "condition") &&
             !inherits(condition, "copse_error_formula")) {
      condition <- condition$parent
    }
    !any(startsWith(class(condition), "copse_"))
  }
  note <- function(condition) {
    if (is_foreign(condition)) found <<- c(found, conditionMessage(condition))
    tryInvokeRestart("muffleWarning")
    tryInvokeRestart("muffleMessage")
  }
  tryCatch(
    withCallingHandlers(
      utils::capture.output(invisible(code)),
      warning = note, message = note
    ),
    error = note
  )
  unique(found)
}

# Every verb, as a function of a model and its training data.
all_verbs <- local({
  first <- function(data, n) utils::head(setdiff(names(data), "y"), n)
  shown <- function(x) plot(print(x))
  predicting <- function(...) function(fit, data) predict(fit, data, ...)
  list(
    predict = predicting(), prob = predicting("prob"),
    link = predicting("link"),
    each = predicting("members"), staged = predicting(members = 1),
    set = predicting("set", level = 0.5), quantile = predicting("quantile"),
    interval = predicting(interval = "prediction", level = 0.5),
    survival = predicting("survival"), risk = predicting("risk"),
    curves = function(fit, data) {
      shown(survival_curves(fit, data, by = is.na(y)))
    },
    held_out = function(fit, data) predict(fit),
    print = function(fit, data) print(fit),
    summary = function(fit, data) print(summary(fit)),
    plot = function(fit, data) plot(fit),
    coef = function(fit, data) coef(fit),
    score = function(fit, data) score(fit, data),
    tidy = function(fit, data) list(tidy(fit), glance(fit), augment(fit, data)),
    impurity = function(fit, data) shown(importance(fit)),
    permutation = function(fit, data) {
      shown(importance(fit, data = data, repeats = 1))
    },
    curve = function(fit, data) shown(learning_curve(fit, data)),
    members = function(fit, data) predict(print(members(fit, 1)[[1]]), data),
    tree = function(fit, data) shown(tree_table(fit, 1)),
    shap = function(fit, data) {
      shown(reasons(shown(shap(fit, data, samples = 2))))
    },
    dependence = function(fit, data) {
      shown(partial_dependence(fit, data, first(data, 1), grid = 3))
    },
    regions = function(fit, data) {
      shown(decision_regions(fit, data, first(data, 2), grid = 3))
    },
    limits = function(fit, data) {
      shown(score(fit, data, by = seq_len(nrow(data)) > 5))
    },
    gains = function(fit, data) shown(gains_table(fit, data)),
    bands = function(fit, data) shown(calibration_table(fit, data)),
    confidence = predicting(interval = "confidence"),
    pairs = function(fit, data) {
      shown(importance(fit, "interaction", data, variables = first(data, 2)))
    },
    proximity = function(fit, data) shown(proximity(fit, data, 2)),
    confusion = function(fit, data) shown(confusion_table(fit, data)),
    roc = function(fit, data) shown(roc_table(fit, data)),
    weights = function(fit, data) shown(row_weights(fit, data)),
    more = function(fit, data) add_members(fit, data, 1),
    calibrate = function(fit, data) shown(calibrate_probabilities(fit)),
    threshold = function(fit, data) shown(set_threshold(fit, "f1")),
    vote = function(fit, data) predict(voting(learners = list(fit, fit)), data),
    merge = function(fit, data) print(merge_forests(fit))
  )
})

verb_failures <- function(fit, data, device = grDevices::pdf) {
  device(withr::local_tempfile())
  withr::defer(grDevices::dev.off())
  as.character(unlist(lapply(names(all_verbs), function(name) {
    sprintf("%s: %s", name, unclear_failure(all_verbs[[name]](fit, data)))
  })))
}

# Random data and settings -----------------------------------------------------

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
    mtry = 1, max_bins = draw(c(2, 5, Inf)), prune = 0.01,
    sample_fraction = draw(c(0.01, 0.7))
  )
}

random_booster <- function() {
  with_some(
    random_tree(gradient_boost(rounds = 3)),
    learning_rate = draw(c(0.01, 1)), method = "gradient", l1 = 0.1, l2 = 0,
    random_cuts = TRUE, feature_fraction = 0.5, interactions = list(),
    validation = one_of(0.3, NULL), folds = one_of(2, NULL),
    loss = one_of(NULL, NULL, "absolute", "huber", "poisson", "exponential"),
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
      algorithm = one_of(NULL, "real", "m1"), learning_rate = 0.3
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

broken_promises <- function(fitted, fit, data) {
  scores <- function(model, rows) as.matrix(scores_of(model, rows))
  all <- scores(fit, data)
  some <- draw(seq_len(nrow(data)), 3)
  kept <- c(
    finite = all(is.finite(all)) && nrow(all) == nrow(data),
    shares = ncol(all) == 1 || all(all >= 0, abs(rowSums(all) - 1) < 1e-9),
    alone = identical(c(scores(fit, rev(data)[some, ])), c(all[some, ])),
    threads = identical(scores(fitted(threads = 1), data), all),
    saved = identical(scores(unserialize(serialize(fit, NULL)), data), all)
  )
  sprintf("broken promise: %s", names(kept)[!kept])
}

# Also says, as an attribute, whether the case was `fitted` or refused.
fuzz_fit <- function(seed) {
  withr::local_seed(seed)
  data <- random_table()
  learner <- random_learner()
  extras <- list(
    seed = 1,
    weights = one_of(NULL, NULL, draw(c(0, 1e-6, 1, 50), nrow(data))),
    groups = one_of(NULL, NULL, NULL, draw(1:6, nrow(data)))
  )
  fitted <- function(threads) {
    do.call(fit, c(list(learner, y ~ ., data, threads = threads), extras))
  }
  before <- serialize(data, NULL, version = 2)
  model <- NULL
  found <- sprintf("fit: %s", unclear_failure(model <- fitted(2)))
  if (!is.null(model)) {
    broken <- "broken promise: it predicts"
    unclear_failure(broken <- tryCatch(
      broken_promises(fitted, model, data),
      # `Inf` may be in a row that a linear member never saw.
      copse_error_column = function(e) character()
    ))
    # No check for damage may take a sound model for damaged.
    doubt <- tryCatch(read_model(model), error = conditionMessage)
    if (is.character(doubt)) found <- c(found, doubt)
    found <- c(found, broken, verb_failures(model, data))
  }
  if (!identical(serialize(data, NULL, version = 2), before)) {
    found <- c(found, "the data changed")
  }
  structure(found, fitted = !is.null(model))
}

# Damaged models ---------------------------------------------------------------

# The place of every part of a nested list, as indices for `[[`.
part_paths <- function(x, path = integer()) {
  deeper <- if (is.list(x)) {
    lapply(seq_along(x), function(i) part_paths(.subset2(x, i), c(path, i)))
  }
  c(if (length(path) > 0 && !is.null(x)) list(path), Reduce(c, deeper))
}

damage_part <- function(x) {
  if (is.numeric(x) && length(x) > 0 && stats::runif(1) < 0.6) {
    # Another of its own values can make a cycle among nodes.
    value <- one_of(-1L, 0L, 1L, .Machine$integer.max, NA, draw(x), Inf)
    return(replace(x, one_of(draw(seq_along(x)), TRUE), value))
  }
  one_of(NULL, "damaged", list(), NA, 1, x[-1], c(x, x), as.character(x))
}

# Returns the damaged `x`, and in words `where` it is.
damage_at <- function(x, path) {
  if (length(path) == 0) {
    return(list(x = damage_part(x)))
  }
  inner <- damage_at(.subset2(x, path[1]), path[-1])
  class <- oldClass(x)
  where <- c(names(x)[path[1]] %||% path[1], inner$where)
  oldClass(x) <- NULL
  x[[path[1]]] <- inner$x
  list(x = `oldClass<-`(x, class), where = where)
}

fuzz_damage <- function(seed, kinds) {
  withr::local_seed(seed)
  kind <- draw(names(kinds))
  model <- kinds[[kind]]$model
  # Otherwise the schema's many parts would crowd out the rest.
  top <- draw(which(lengths(unclass(model)) > 0))
  damaged <- damage_at(model, draw(part_paths(.subset2(model, top), top))[[1]])
  found <- verb_failures(damaged$x, kinds[[kind]]$data)
  sprintf("%s$%s, %s", kind, paste(damaged$where, collapse = "$"), found)
}
