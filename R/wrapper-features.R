#' Fit a learner with generated columns
#'
#' Makes new columns from yours, keeps those that help on held-out rows, and
#' fits the `learner` to all of them. It prints what it made. New data need only
#' your own columns, and [importance()], [shap()] and [partial_dependence()]
#' speak of those. SHAP values are estimated, as for any model that is not a sum
#' of trees.
#'
#' | `features` | Makes |
#' |---|---|
#' | `"date_parts"` | The hour, weekday, day of the month and day of the year |
#' | `"target_means"` | The mean response by level, for 8 or more levels |
#' | `"crosses"` | The same for combinations of two or three columns |
#' | `"arithmetic"` | Sums, differences, products and ratios of two numbers |
#' | `"group_means"` | A number less its mean at each level of a factor |
#'
#' The last three are made from the dozen or so most important columns. In a
#' cross, a number counts by its range. Only a column that keeps its sign
#' divides, and in new data it is held to at least a tenth of its least size in
#' training. Means of the response are for numbers and for up to 10 classes, and
#' no training row's includes the row itself.
#'
#' Kinds that the learner makes for itself are not tried. [neural_net()] makes
#' parts of dates, and [gradient_boost()] with nothing set also makes means for
#' factors of 25 or more levels. An `offset()` is refused.
#'
#' @section How features are chosen:
#' A judge is cross-validated on 3 folds: the learner itself if it is one plain
#' fit, and otherwise a quick booster. Kind by kind, the candidates that best
#' explain the judge's held-out errors are tried, one by one or, by the booster,
#' together. They are kept if they lower its squared error or Brier score by
#' more than a standard error. With fewer than 30 rows or groups, none are
#' tried.
#'
#' For the model's held-out score, all of this is done anew within each of 5
#' folds or, above 10,000 rows, without a tenth of them. So a fit takes six
#' times, or twice, as long as one within an ensemble. If the learner has its
#' own `folds`, such as [forward_folds()], they serve for the judge and the
#' score.
#'
#' @inheritParams cart
#' @param learner A [learner][copse-learners]. It may have no `monotone`,
#'   `interactions` or `validation` rows, which could not cover the new columns.
#' @param features A character vector of the kinds to try. The default is all.
#' @param max_features A whole number, or `Inf`: the most columns to add.
#' @return A model of class `copse_with_features` or, without data, a learner.
#'   Its one [member][members()] is the fitted `learner`, which reads the new
#'   columns too. Impurity importance gives a new column's share to those that
#'   it was made from, in equal parts.
#' @examples
#' people <- data.frame(
#'   height = runif(200, 1.5, 2), weight = runif(200, 50, 110)
#' )
#' people$risk <- people$weight / people$height^2 + rnorm(200)
#' fit <- with_features(risk ~ ., people, learner = linear_model(), seed = 1)
#' fit
#' predict(fit, data.frame(height = 1.8, weight = 81))
#' @export
with_features <- function(formula = NULL, data = NULL, ..., x = NULL, y = NULL,
                          learner = gradient_boost(),
                          features = c(
                            "date_parts", "target_means", "crosses",
                            "arithmetic", "group_means"
                          ),
                          max_features = 30, weights = NULL,
                          class_weights = NULL, groups = NULL, task = NULL,
                          positive = NULL, seed = NULL, threads = NULL,
                          progress = NULL) {
  check_dots_empty()
  fit_if_given(new_learner("with_features", "Generated features"))
}

#' @export
check_settings.copse_with_features_learner <- function(learner) {
  settings <- learner$settings
  check_is_learner(settings$learner, "`learner`")
  if (!is.character(settings$features)) {
    stop_argument("features", "a character vector", settings$features)
  }
  for (kind in settings$features) {
    check_choice(kind, "features", all_feature_kinds)
  }
  check_count(settings$max_features, "max_features", min = 0, infinite = TRUE)
  check_takes_features(settings$learner)
}

check_takes_features <- function(learner) {
  settings <- learner$settings
  set <- c(
    "monotone", "interactions", if (is_rows(settings$validation)) "validation"
  )
  for (name in names(Filter(Negate(is.null), settings[set]))) {
    stop_copse(
      "argument",
      sprintf("The learner's `%s` cannot cover generated columns.", name),
      "Leave it out, or compute the columns that you want in the formula."
    )
  }
  map_nested(learner, check_takes_features)
}

#' @export
objective_of.copse_with_features_learner <- function(learner) {
  objective_of(learner$settings$learner)
}

#' @export
train.copse_with_features_learner <- function(learner, set, run) {
  settings <- learner$settings
  check_can_learn(settings$learner, set$response)
  folds <- if (set$hold_out) {
    stopping_folds(
      list(folds = given_folds(learner)), set,
      list(fold_rows = 10000, ten_fold_rows = 0)
    )
  }
  own_part <- run_part(run, 0, 1 / (length(folds) + 1))
  searched <- unit_count(set) >= least_units_for_features &&
    length(settings$features) > 0 && settings$max_features > 0
  found <- if (searched) find_features(settings, set, run["threads"])
  extended <- with_own_columns(set, found)
  parts <- list(
    inner = train_members(settings["learner"], extended, own_part)[[1]],
    features = if (length(found$features) > 0) found$features,
    searched = searched
  )
  model <- new_model(learner, set, parts, "copse_with_features")
  if (is.null(folds)) {
    return(model)
  }
  # Each fold makes its own features, or they would flatter its score.
  rest <- run_part(run, 1 / (length(folds) + 1), 1)
  scores <- out_of_fold_scores(list(learner), folds, set, rest)[[1]]
  model$fold_count <- length(folds)
  kind <- if (length(folds) == 1) "held-out" else "out-of-fold"
  with_held_out(model, set, kind, scores, run)
}

#' @export
predictor_of.copse_with_features <- function(model) {
  features <- model[["features"]]
  part <- read_nested(model$inner)
  check_parts(
    features = are_features(features, model$schema),
    inner = identical(
      part$schema$names, feature_schema(features, model$schema)$names
    )
  )
  inner <- predictor_of(part)
  opaque_predictor(
    model, function(table, run) {
      raw_scores(inner, extended_table(model, table), run)
    },
    outputs = inner$outputs, link = inner$link, calibration = inner$calibration
  )
}

# The table that the inner model reads.
extended_table <- function(model, table) {
  table <- feature_table(model[["features"]], table)
  table$names <- member(model, 1)$schema$names
  table
}

#' @export
member.copse_with_features <- function(model, i) read_nested(model$inner)

#' @export
member_predictor.copse_with_features <- function(model, i) predictor_of(model)

#' @export
predict_quantiles.copse_with_features <- function(model, table, run, quantiles,
                                                  members = NULL) {
  inner <- member(model, 1)
  has_own <- inherits(inner, "copse_forest") ||
    !is.null(predictor_of(inner)$link$quantiles)
  if (!has_own) {
    return(NextMethod())
  }
  predict_quantiles(inner, extended_table(model, table), run, quantiles)
}

# A feature's share goes to its columns in equal parts.
#' @export
impurity_shares.copse_with_features <- function(model, run) {
  shares <- impurity_shares(member(model, 1), run)
  columns <- c(
    seq_len(column_count(model)), lapply(model[["features"]], `[[`, "column")
  )
  if (!is.null(shares)) {
    c(rowsum(rep(shares / lengths(columns), lengths(columns)), unlist(columns)))
  }
}

#' @export
describe_structure.copse_with_features <- function(model) {
  made <- length(model[["features"]])
  c(
    Model = describe_learner(model$learner$settings$learner),
    Features = if (made > 0) {
      paste(format_count(made), "that helped on held-out rows")
    } else if (isTRUE(model$searched)) {
      "none helped on held-out rows"
    } else {
      "none were tried"
    }
  )
}

#' @export
overview_table.copse_with_features <- function(model) {
  features <- model[["features"]]
  if (is.null(features)) {
    return(NULL)
  }
  own <- seq_len(column_count(model))
  kinds <- vapply(features, \(feature) feature_kinds[[feature$kind]]$family, "")
  new_result(
    list(feature = member(model, 1)$schema$names[-own], kind = kinds),
    "copse_members", measure = "Generated columns"
  )
}
