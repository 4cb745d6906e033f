# How with_features() chooses. One kind after another, it screens candidates by
# what they explain of a judge's held-out errors. It keeps the best of them if
# the judge then does better on held-out rows.

all_feature_kinds <-
  c("date_parts", "target_means", "crosses", "arithmetic", "group_means")

# Returns the learnt `features`, and the set's `own` values of each.
find_features <- function(settings, set, run) {
  found <- list(features = list(), own = list())
  # With so few, nothing could be shown to help.
  if (unit_count(set) < 30) {
    return(found)
  }
  set$seed <- core_derive_seed(set$seed, 0)
  judge <- judge_of(settings$learner, set)
  folds <- folds_that_fit(3, set, set$seed)
  kinds <- intersect(all_feature_kinds, settings$features)
  known <- set
  # The judge gets what the learner will make for itself.
  if (abilities(settings$learner)$makes_features) {
    kinds <- setdiff(kinds, c("date_parts", "target_means"))
    target <- target_of(set)
    known <- with_own_columns(set, learn_each(choose_features(set, target), set, target))
  }
  judged <- function(found) {
    extended <- with_own_columns(known, found)
    found$scores <- out_of_fold_scores(list(judge), folds, extended, run)[[1]]
    found$losses <- squared_errors(found$scores, set$y, set$response) *
      (set$fit_weights %||% 1)
    found
  }
  found <- judged(found)
  leading <- leading_columns(set, run)
  # Crosses that help are crossed again.
  steps <- c(kinds, intersect(kinds, "crosses"))
  for (step in seq_along(steps)) {
    kind <- steps[step]
    crosses <- Filter(\(feature) feature$kind == "cross", found$features)
    if (duplicated(steps)[step] && length(crosses) == 0) break
    room <- settings$max_features - length(found$features)
    set$fitted <- found$scores
    more <- if (room > 0) candidates_of(kind, set, leading, crosses)
    more <- utils::head(more, room)
    if (length(more) == 0) next
    learnt <- learn_each(more, set, target_of(set))
    tried <- judged(Map(c, found[names(learnt)], learnt))
    if (is_better(tried$losses, found$losses, set$groups)) found <- tried
  }
  found[c("features", "own")]
}

# A learner of one plain fit is its own judge. A quick booster stands in for one
# that would take long.
judge_of <- function(learner, set) {
  able <- abilities(learner)
  is_plain <- is.null(able$size) && !able$stops_early && !able$offset &&
    length(nested_learners(learner)) == 0 && learner$name != "auto_ensemble"
  if (is_plain) learner else quick_booster(set)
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
  shares <- impurity_shares(train_members(list(quick_booster(set)), set, run)[[1]], run)
  utils::head(order(-shares), sum(shares > 0))
}

# Whether the first losses are lower by more than chance would make them.
is_better <- function(losses, others, groups) {
  gains <- rowsum(others - losses, groups %||% seq_along(losses))
  isTRUE(mean(gains) > stats::sd(gains) / sqrt(length(gains)))
}

# Features of a kind that are worth a trial, best first.
candidates_of <- function(kind, set, leading, crosses) {
  is_factor <- set$table$levels[leading] > 0
  numbers <- utils::head(leading[!is_factor], 12)
  each <- \(columns, fn) unlist(lapply(columns, fn), recursive = FALSE)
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
    # Each class takes a column.
    crosses = if (length(present_classes(set$y, set$response)) <= 10) {
      crosses <- cross_features(set, utils::head(leading, 10), crosses)
      each(screen_features(crosses, set), \(cross) cross_means(cross, set))
    }
  )
}

# The candidates that explain some of the errors that the set's `fitted` scores
# leave. Each must explain what those before it do not.
screen_features <- function(candidates, set) {
  rows <- seq_len(set$table$rows)
  if (length(rows) > 1e5) rows <- sort(core_shuffle(length(rows), set$seed, 2)[1:1e5])
  table <- table_rows(set$table, rows)
  errors <- score_errors(set$fitted, set$y, set$response) * (set$fit_weights %||% 1)
  errors <- errors[rows, kept_outputs(ncol(errors)), drop = FALSE]
  errors <- errors / max(abs(errors), .Machine$double.xmin)
  errors <- sweep(errors, 2, colMeans(errors))
  test <- function(bins) core_test_bins(bins, max(bins), errors)
  bins_of <- function(feature) feature_bins(feature, table)
  strengths <- vapply(candidates, \(feature) test(bins_of(feature)), 0)
  # In standard deviations of what chance gives.
  least <- 3
  best <- utils::head(order(-strengths), min(sum(strengths > least), 40))
  bins <- lapply(candidates[best], bins_of)
  chosen <- integer()
  strengths <- strengths[best]
  while (length(chosen) < 10 && max(strengths, 0) > least) {
    top <- which.max(strengths)
    chosen <- c(chosen, top)
    means <- rowsum(errors, bins[[top]]) / (c(table(bins[[top]])) + 10)
    errors <- errors - means[match(bins[[top]], sort(unique(bins[[top]]))), ]
    open <- setdiff(which(strengths > least), chosen)
    strengths <- replace(0 * strengths, open, vapply(bins[open], test, 0))
  }
  candidates[best[chosen]]
}

# Each row's level of a cross, or range of another feature, numbered from 1.
feature_bins <- function(feature, table) {
  if (feature$kind == "cross") {
    keys <- cross_keys(feature, table)
    return(match(keys, unique(keys)))
  }
  values <- feature_values(feature, table)
  count <- min(max(round(table$rows^(1 / 3)), 4), 32)
  some <- sort(values[round(seq(1, table$rows, length.out = 16 * count))])
  cuts <- some[seq_len(count - 1) * length(some) / count]
  bins <- findInterval(values, cuts) + 2L
  replace(bins, is.na(bins), 1L)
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
