#' Fit a learner with generated columns
#'
#' Automatic feature engineering: derives new columns (*features*) from your
#' predictors, keeps the features that help on held-out rows, and fits the
#' `learner` to the original and new columns. The model prints its features.
#'
#' New data need only the original columns, and [importance()], [shap()] and
#' [partial_dependence()] refer to the original columns. SHAP values are
#' estimated, as for any model that is not a sum of trees.
#'
#' | `features` | Makes |
#' |---|---|
#' | `"date_parts"` | The hour, weekday, day of the month and day of the year |
#' | `"target_means"` | The mean response by level, for 8 or more levels |
#' | `"crosses"` | The mean response by combination of two or three columns |
#' | `"arithmetic"` | Sums, differences, products and ratios of two numbers |
#' | `"group_means"` | A number minus its mean within each level of a factor |
#'
#' The last three kinds use only the dozen or so most important columns. In a
#' cross, a numeric column is binned. A ratio's denominator must be all positive
#' or all negative in training. In new data it keeps that sign and at least a
#' tenth of its smallest training magnitude. Mean responses (target encoding)
#' are made for regression and for up to 10 classes, and a training row's mean
#' never includes the row's own response.
#'
#' Features that the learner derives itself are not tried. [neural_net()]
#' derives date parts, and [gradient_boost()] with default settings also derives
#' target means for factors of 25 or more levels. An `offset()` is an error.
#'
#' @section How features are chosen:
#' Features are tested by 3-fold cross-validation of a *judge*: the learner
#' itself if it is a single plain fit, and otherwise a quick booster. For each
#' kind of feature, the candidates that best explain the judge's held-out
#' residuals are tried, one by one or, with the booster, together. Candidates
#' are kept if they lower the squared error or Brier score by more than a
#' standard error. With fewer than 30 rows or groups, none are tried.
#'
#' To give the model a fair held-out score, the whole search is repeated within
#' each of 5 folds, which takes six times as long. Above 10,000 rows it is
#' repeated once, with a tenth of the rows held out, which takes twice as long.
#' A fit within an ensemble skips this step. If the learner has its own `folds`,
#' such as [forward_folds()], they are used for both the judge and the score.
#'
#' @inheritParams cart
#' @param learner A [learner][copse-learners]. It must not have `monotone`,
#'   `interactions` or `validation` rows, which could not cover the new columns.
#' @param features A character vector of the kinds to try. The default is all.
#' @param max_features A whole number, or `Inf`: the most columns to add.
#' @return A model of class `copse_with_features` or, without data, a learner.
#'   Its one [member][members()] is the fitted `learner`, which reads the new
#'   columns too. A feature's impurity importance is divided equally among the
#'   columns that it was derived from.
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
