# Numbers that stand for the levels of a factor of many: the mean response at
# each level, and how many rows have it. A split on the levels themselves would
# sort them by the very rows that it is judged on. Such a feature has `values`,
# one for each level and a last one for a missing or unseen label.

# The factors that may get features. Each class or response takes a column.
feature_factors <- function(set, least_levels = 25) {
  response <- set$response
  classes <- length(present_classes(set$y, response) %||% response[["each"]])
  which(set$table$levels >= least_levels & classes <= 10)
}

# Those whose features may take their place.
large_factors <- function(set) feature_factors(set, 256)

level_features <- function(set, j, target) {
  if (!j %in% feature_factors(set)) {
    return(NULL)
  }
  means <- level_means(set, j, adjusted = FALSE)
  if (!j %in% large_factors(set)) {
    return(Filter(\(mean) level_sums(mean, set, target)$differ, means))
  }
  rows <- as.double(tabulate(level_numbers(set, j), set$table$levels[j] + 1))
  c(
    means, if (!is.null(target$fitted)) level_means(set, j, adjusted = TRUE),
    list(list(kind = "level_count", column = j, label = "rows", values = rows))
  )
}

# A mean for a number or for the second of two classes, or else for each class.
# One that is `adjusted` is of what the other columns leave unexplained.
level_means <- function(set, j, adjusted) {
  mean_of <- function(words, name, ...) {
    label <- paste(if (adjusted) "effect on" else words, name)
    list(
      kind = "level_mean", column = j, label = label, adjusted = adjusted, ...
    )
  }
  present <- present_classes(set$y, set$response)
  if (is.null(present)) {
    response <- averaged_response(set$y, set$response)$response
    names <- output_names(response) %||% response$name
    return(lapply(seq_along(names), function(k) {
      c(mean_of("mean of", names[k]), class = if (length(names) > 1) k)
    }))
  }
  lapply(if (length(present) == 2) present[2] else present, function(class) {
    mean_of("share of", set$response$classes[class], class = class)
  })
}

level_values <- function(values, x) {
  values[replace(x, is.na(x), length(values))]
}

# Each row's level of a feature's factor or cross, or NA.
feature_levels <- function(feature, table) {
  if (feature$kind == "cross") {
    match(cross_keys(feature, table), feature$keys)
  } else {
    table_column(table, feature$column)
  }
}

feature_level_values <- function(feature, table) {
  level_values(feature$values, feature_levels(feature, table))
}

level_numbers <- function(set, j) {
  level_values(seq_len(set$table$levels[j] + 1), table_column(set$table, j))
}

has_level_values <- function(feature, types) {
  length(types) == 1 && types[[1]]$kind == "category" &&
    are_finite(feature$values, length(types[[1]]$levels) + 1)
}

target_folds <- 5L

# What the means are taken of: the `response`, each row's `y` and `weights`, any
# scores that the other columns have `fitted`, and its `fold`, from 0. Rows of
# one group share a fold, as they may share their noise.
target_of <- function(set, y = set$y, weights = set$fit_weights) {
  folds <- core_shuffle(unit_count(set), set$seed, 1) %% target_folds
  c(averaged_response(y, set$response), list(
    weights = weights %||% rep(1, NROW(y)),
    fitted = set[["fitted"]], fold = folds[set$groups %||% TRUE]
  ))
}

# Returns the `values` of a mean, and each row's `own`, learnt without its fold.
learn_level_mean <- function(feature, set, target) {
  sums <- level_sums(feature, set, target)
  shrunk <- function(total, weight) sums$centre + total / (weight + sums$prior)
  total <- rowSums(sums$total)
  weight <- rowSums(sums$weight)
  list(
    values = shrunk(total, weight),
    own = shrunk(total - sums$total, weight - sums$weight)[sums$cell]
  )
}

# The `weight`, and the `total` about the overall mean or `centre`, of each
# level (row) and fold (column). Also each row's `cell` in those, and what
# level_variances() returns.
level_sums <- function(feature, set, target) {
  count <- 1L + if (feature$kind == "cross") {
    length(feature$keys)
  } else {
    set$table$levels[feature$column]
  }
  cell <- level_values(seq_len(count), feature_levels(feature, set$table)) +
    count * target$fold
  by_cell <- \(x) matrix(core_sum_by(x, cell, count * target_folds), count)
  y <- target$y
  if (!is.null(feature$class)) {
    y <- if (is.matrix(y)) y[, feature$class] else y == feature$class
  }
  if (feature$adjusted) y <- y - target$fitted[, feature$class %||% 1]
  centre <- stats::weighted.mean(y, target$weights)
  y <- y - centre
  weight <- by_cell(target$weights)
  total <- by_cell(target$weights * y)
  c(
    list(weight = weight, total = total, centre = centre, cell = cell),
    level_variances(
      rowSums(weight), rowSums(total), sum(target$weights * y^2), length(y)
    )
  )
}

# A one-way analysis of variance. Returns whether the levels' means `differ`,
# and the `prior` weight that the overall mean deserves beside a level's own
# rows: the variance within the levels over that between them.
level_variances <- function(weights, totals, squares, rows) {
  seen <- weights > 0
  levels <- sum(seen)
  explained <- sum(totals[seen]^2 / weights[seen])
  within <- max(squares - explained, 0) / (rows - levels)
  between <- (explained - (levels - 1) * within) /
    (sum(weights) - sum(weights^2) / sum(weights))
  ratio <- within / max(between, 0)
  list(
    differ = isTRUE(explained > within * stats::qchisq(0.999, levels - 1)),
    prior = if (is.na(ratio)) 1 else min(max(ratio, 0.5), 200)
  )
}
