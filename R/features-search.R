# How with_features() chooses. One kind after another, it screens candidates by
# what they explain of a judge's held-out errors. It keeps the best of them if
# the judge then does better on held-out rows.

all_feature_kinds <-
  c("date_parts", "target_means", "arithmetic", "crosses", "group_means")

# With fewer rows or groups, nothing could be shown to help.
least_units_for_features <- 30

# Returns the learnt `features`, and the set's `own` values of each.
find_features <- function(settings, set, run) {
  set$seed <- core_derive_seed(set$seed, 0)
  judge <- new_judge(settings$learner, set, run)
  found <- judge$score(list(features = list(), own = list()))
  leading <- leading_columns(set, run)
  kinds <- intersect(all_feature_kinds, settings$features)
  kinds <- setdiff(kinds, abilities(settings$learner)$makes_features)
  for (kind in c(kinds, if ("crosses" %in% kinds) "longer_crosses")) {
    room <- settings$max_features - length(found$features)
    if (room == 0) break
    set$fitted <- found$scores
    more <- as.list(candidates_of(kind, set, leading, found$features))
    more <- utils::head(more, room)
    for (trial in split(more, ceiling(seq_along(more) / judge$at_once))) {
      learnt <- learn_each(trial, set, target_of(set))
      tried <- judge$score(Map(c, found[names(learnt)], learnt))
      if (is_better(tried$losses, found$losses, set$groups)) found <- tried
    }
  }
  found[c("features", "own")]
}

# `score(found)` adds to some features the held-out `scores` and `losses` that
# come with them. A learner of one plain fit is its own judge, and tries one
# feature `at_once`. A quick booster stands in for one that would take long.
new_judge <- function(learner, set, run) {
  able <- abilities(learner)
  is_plain <- is.null(able$size) && !able$stops_early &&
    length(nested_learners(learner)) == 0
  judge <- list(judge = if (is_plain) learner else quick_booster(set))
  folds <- folds_that_fit(given_folds(learner) %||% 3, set, set$seed)
  # The judge also gets what the learner will make for itself.
  target <- target_of(set)
  made <- Filter(
    \(feature) feature_kinds[[feature$kind]]$family %in% able$makes_features,
    if (length(able$makes_features) > 0) choose_features(set, target)
  )
  known <- with_own_columns(set, learn_each(made, set, target))
  score <- function(found) {
    extended <- with_own_columns(known, found)
    # The final fit repeats any warning that is about the model.
    found$scores <-
      suppressWarnings(out_of_fold_scores(judge, folds, extended, run))[[1]]
    found$losses <- row_losses(found$scores, set$y, set$response) *
      (set$fit_weights %||% 1)
    found
  }
  list(score = score, at_once = if (is_plain) 1 else 100)
}

# The first folds within a learner that say which rows go together, or NULL.
given_folds <- function(learner) {
  Find(\(folds) !is.null(folds) && !is_fold_count(folds), folds_within(learner))
}

quick_booster <- function(set) {
  rows <- set$table$rows
  gradient_boost(
    rounds = if (length(present_classes(set$y, set$response)) > 5) 30 else 100,
    learning_rate = if (rows > 3000) 0.2 else 0.1, l2 = 3, max_bins = 127,
    max_leaves = min(max(round(sqrt(rows) / 5), 4), 63),
    min_leaf = min(ceiling(rows / 40), 10)
  )
}

# The columns that matter, most important first.
leading_columns <- function(set, run) {
  shares <- impurity_shares(
    train_members(list(quick_booster(set)), set, run)[[1]], run
  )
  utils::head(order(-shares), sum(shares > 0))
}

# Whether the first losses are lower by more than chance or rounding would make
# them. Rows that no fold tests have none.
is_better <- function(losses, others, groups) {
  units <- (groups %||% seq_along(losses))[!is.na(losses)]
  gains <- rowsum((others - losses)[!is.na(losses)], units)
  isTRUE(mean(gains) > stats::sd(gains) / sqrt(length(gains))) &&
    sum(gains) > 1e-4 * sum(others, na.rm = TRUE)
}

# Features of a kind that are worth a trial, best first.
candidates_of <- function(kind, set, leading, kept) {
  is_factor <- set$table$levels[leading] > 0
  numbers <- utils::head(leading[!is_factor], 12)
  each <- \(columns, fn) unlist(lapply(columns, fn), recursive = FALSE)
  columns <- utils::head(leading, 10)
  crosses_with <- function(bases) {
    # Each class takes a column.
    if (length(present_classes(set$y, set$response)) <= 10) {
      crosses <- screen_features(cross_features(set, columns, bases), set)
      each(crosses, \(cross) cross_means(cross, set))
    }
  }
  switch(kind,
    date_parts = each(seq_len(column_count(set)), \(j) date_parts(set, j)),
    target_means = Filter(
      \(mean) level_sums(mean, set, target_of(set))$differ,
      each(feature_factors(set, 8), \(j) level_means(set, j, FALSE))
    ),
    arithmetic = screen_features(arithmetic_features(set, numbers), set),
    group_means = screen_features(group_features(
      set, utils::head(numbers, 6), utils::head(leading[is_factor], 6)
    ), set),
    crosses = crosses_with(columns),
    longer_crosses = crosses_with(
      lapply(Filter(\(one) one$kind == "cross", kept), `[[`, "column")
    )
  )
}

# The set with further columns: the `own` values of some `features`.
with_own_columns <- function(set, found) {
  if (length(found$features) == 0) {
    return(set)
  }
  set$schema <- feature_schema(found$features, set$schema)
  added <- length(set$table$names) + seq_along(found$own)
  set$schema$missing[added] <- vapply(found$own, \(x) sum(is.na(x)), 0L)
  set$schema$missing <- as.integer(set$schema$missing)
  set$table <- append_columns(set$table, set$schema$names[added], found$own)
  set[c("fingerprints", "fitted")] <- NULL
  set
}
