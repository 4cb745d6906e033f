#' Predict from a model
#'
#' `predict(fit, newdata)` returns a predicted class or number for each row of
#' `newdata`. Add `type = "prob"` for class probabilities, or
#' `interval = "prediction"` for prediction intervals.
#'
#' Columns of `newdata` are matched to the training data by name, and factor
#' levels by label. A row's prediction never depends on the other rows. See
#' [copse-data].
#'
#' @section On Spark:
#' Given a sparklyr table, `predict()` runs on Spark's workers, partition by
#' partition, and returns a cached Spark table. The table has the columns of
#' `newdata`, followed by `prediction` or by the usual output columns, such as
#' `prob_<class>` or `lwr`. The workers need R and copse. If they give warnings,
#' one is passed on.
#'
#' @param object A fitted model.
#' @param newdata A data frame, matrix or `dgCMatrix` with the predictors, or a
#'   Spark table. Leave it out to get the model's held-out (out-of-bag or
#'   out-of-fold) predictions, one for each row of the training data, with `NA`
#'   for a row that has none.
#' @param type A string: what to predict.
#'   * `"response"`: a value of the same type as the response. In classification
#'     this is the most probable class (the first, in a tie), unless you used
#'     [set_threshold()]. `"class"` is a synonym, for classification only.
#'   * `"prob"`: class probabilities.
#'   * `"link"`: raw scores. For [linear_model()] and boosters these are the log
#'     odds of the positive class for two classes, one logit per class for more,
#'     or the log of the prediction with a log link. For other models they are
#'     the probabilities or, in regression, plain numbers.
#'   * `"quantile"`: quantiles of the response.
#'   * `"survival"` and `"risk"`: curves and risk scores. See [copse-survival].
#'   * `"set"`: the classes that cannot be ruled out at the given `level`.
#'   * `"members"`: each member's own prediction.
#' @param members A whole number: predict with only this many members, such as
#'   the first 10 trees of a forest. By default all are used. For
#'   [gradient_boost()] it counts rounds, and 0 gives the starting constant.
#' @param interval A string: `"none"`, `"prediction"` for an interval that
#'   covers a new response, or `"confidence"` for the uncertainty of a forest's
#'   mean. See [copse-uncertainty] for intervals, class sets and quantiles.
#' @param by_class `TRUE` or `FALSE`: whether class sets must reach the coverage
#'   `level` within each class, and not only overall.
#' @param level A number between 0 and 1: the share of new rows that intervals
#'   or sets should cover, or the confidence level. The default is 0.95.
#' @param quantiles A numeric vector of probabilities, for `type = "quantile"`.
#'   The default is the quantiles that a booster was fitted to, or else 0.1, 0.5
#'   and 0.9.
#' @param calibration A data frame with the response, or `list(x = , y = )`:
#'   rows that were not used in training, from which to estimate the size of the
#'   errors. By default the model's held-out predictions are used.
#' @param times A numeric or `difftime` vector, for `type = "survival"`. The
#'   default is the deciles of the event times in the training data.
#' @inheritParams cart
#' @return A vector with a value for each row, or a matrix with a named column
#'   for each class, quantile, time or response. An interval has the columns
#'   `fit`, `lwr` and `upr`. If the response is a date, time or duration, a data
#'   frame replaces the matrix. `type = "members"` gives a data frame with a
#'   column for each member.
#' @examples
#' fit <- random_forest(Species ~ ., iris, trees = 50, seed = 1)
#' flowers <- iris[c(1, 71, 120), ]
#' predict(fit, flowers)
#' predict(fit, flowers, type = "prob")
#' predict(fit, flowers, type = "set", level = 0.99)
#' predict(fit, flowers, type = "members", members = 3)
#'
#' table(out_of_bag = predict(fit), truth = iris$Species)
#' @export
predict.copse_model <- function(object, newdata, type = "response",
                                members = NULL, ..., interval = "none",
                                level = NULL, quantiles = NULL,
                                calibration = NULL, by_class = FALSE,
                                times = NULL, threads = NULL) {
  check_dots_empty()
  read <- read_to_predict(object)
  object <- read$model
  predictor <- read$predictor
  asked <- type
  type <- prediction_type(type, interval, predictor$response)
  if (!is.null(level %||% quantiles %||% calibration %||% times)) {
    check_prediction_options(type, level, quantiles, calibration, times)
  }
  if (!isFALSE(by_class)) {
    check_flag(by_class, "by_class")
    check_is_for(by_class, "by_class", "set", type)
  }
  check_member_count(members, predictor, type)
  if (type %in% c("prob", "link", "set")) warn_labels_only(object)
  if (missing(newdata)) {
    scores <- held_out_scores(object, predictor, type, members)
    if (type == "survival") {
      return(held_out_curves(scores, times, predictor$response))
    }
    return(present_scores(scores, predictor, type))
  }
  if (inherits(newdata, "tbl_spark")) {
    # Spark itself keeps the cores busy.
    arguments <- c(
      mget(c("members", "interval", "level", "quantiles", "calibration")),
      list(type = asked, times = times, by_class = by_class),
      list(threads = threads %||% 1)
    )
    return(predict_on_spark(object, newdata, arguments))
  }
  run <- new_run(threads)
  table <- as_table(newdata, "newdata")
  table <- encode_new_data(table, predictor, "newdata", run)
  if (type %in% c("interval", "confidence", "set") || !is.null(calibration)) {
    check_all_members(members)
  }
  level <- level %||% 0.95
  switch(type,
    members = predict_members(undecorated(object), table, run, members),
    link = predict_link(predictor, table, run, members),
    set = predict_sets(object, table, level, calibration, by_class, run),
    confidence = decode_columns(
      predict_confidence(object, table, level, run), object$response
    ),
    interval = decode_columns(
      predict_interval(object, table, level, calibration, run), object$response
    ),
    quantile = decode_columns(
      quantiles_of(object, table, quantiles, calibration, members, run),
      object$response
    ),
    survival = predict_curves(
      predictor, table, read_times(times, object$response), run, members
    ),
    present_scores(predict_scores(predictor, table, run, members), object, type)
  )
}

check_member_count <- function(members, predictor, type) {
  has_start <- isTRUE(predictor[["has_start"]]) && type != "members"
  check_count(
    members, "members",
    min = if (has_start) 0 else 1, max = predictor$count, optional = TRUE
  )
}

usual_quantiles <- c(0.1, 0.5, 0.9)

quantiles_of <- function(model, table, quantiles, calibration, members, run) {
  if (is_survival(model$response)) {
    if (!is.null(calibration)) {
      stop_copse("argument", "Quantiles of survival take no `calibration`.")
    }
    quantiles <- quantiles %||% usual_quantiles
    return(predict_times(predictor_of(model), table, quantiles, run, members))
  }
  if (is.null(calibration)) {
    return(predict_quantiles(model, table, run, quantiles, members))
  }
  quantiles <- quantiles %||% sort(model$learner$settings[["quantiles"]])
  quantiles <- quantiles %||% usual_quantiles
  conformal_quantiles(model, table, quantiles, calibration, run)
}

# The checked `type`, or "interval" or "confidence".
prediction_type <- function(type, interval, response) {
  shared <- c("response", "link", "members")
  own <- response_traits(response)$types
  if (!rlang::is_string(type, c(shared, own[own != "interval"]))) {
    known <- setdiff(c(shared, unlist(trait_by_task("types"))), "interval")
    check_choice(type, "type", known)
    if (type %in% c("survival", "risk")) {
      check_is_survival(response, describe_type(type))
    }
    stop_wrong_type(response, type)
  }
  check_choice(interval, "interval", c("none", "prediction", "confidence"))
  if (interval == "none") {
    return(type)
  }
  if (!"interval" %in% own) stop_wrong_type(response, "interval")
  if (type != "response") {
    stop_copse("argument", "`interval` needs `type = \"response\"`.")
  }
  if (interval == "prediction") "interval" else interval
}

describe_type <- function(type) {
  calls <- sprintf("`type = \"%s\"`", type)
  intervals <- c(interval = "prediction", confidence = "confidence")[type]
  ifelse(is.na(intervals), calls, sprintf("`interval = \"%s\"`", intervals))
}

check_is_for <- function(value, name, types, type) {
  if (!is.null(value) && !type %in% types) {
    calls <- enumerate(unique(describe_type(types)), "or")
    stop_copse("argument", sprintf("`%s` needs %s.", name, calls))
  }
}

check_prediction_options <- function(type, level, quantiles, calibration,
                                     times) {
  check_is_for(level, "level", c("interval", "confidence", "set"), type)
  check_is_for(times, "times", "survival", type)
  check_is_for(quantiles, "quantiles", "quantile", type)
  check_is_for(
    calibration, "calibration", c("interval", "set", "quantile"), type
  )
  check_quantiles(quantiles)
  check_level(level)
  if (!is.null(calibration) && !is_rows(calibration)) {
    stop_argument(
      "calibration", "a data frame, or `list(x = , y = )`", calibration
    )
  }
}

check_all_members <- function(members) {
  if (!is.null(members)) {
    stop_copse(
      "argument",
      "`members` cannot be set here: the errors are those of the whole model."
    )
  }
}

#' @export
predict.copse_learner <- function(object, ...) read_model(object)

# Lined up with the user's data, including the rows that training dropped.
held_out_scores <- function(model, predictor, type, members) {
  if (is.null(model$held_out)) stop_no_held_out(model, "newdata")
  are_raw <- predictor$link$name == "none" && is.null(predictor$calibration) &&
    !inherits(predictor, "copse_joined")
  kept <- c(
    "response", "class", "prob", "survival", "risk", if (are_raw) "link"
  )
  if (!type %in% kept || !is.null(members)) {
    stop_copse(
      "argument",
      "`newdata` is needed for this `type`, `interval` or `members`.",
      "A model keeps only its final held-out responses and probabilities."
    )
  }
  given <- seq_len(model$rows + length(model$origin$dropped))
  rows <- match(given, given_row_numbers(model$rows, model$origin))
  model$held_out$scores[rows, , drop = FALSE]
}

held_out_curves <- function(scores, times, response) {
  times <- read_times(times, response)
  if (!all(times %in% response$times)) {
    stop_copse(
      "argument", "`newdata` is needed for these `times`.",
      sprintf(
        "A model keeps its held-out curves at %s.",
        enumerate(format_each(response$times, 15), most = 9)
      ),
      "For a forest, `survival_curves(fit, data)` is out of bag at any times."
    )
  }
  curves_in(scores, response$times, times)
}

predict_members <- function(model, table, run, count) {
  count <- count %||% member_count(model)
  columns <- lapply(seq_len(count), function(i) {
    scores <- predict_scores(member_predictor(model, i), table, run)
    present_scores(scores, model, "response")
  })
  names(columns) <- names(model[["members"]])[seq_len(count)] %||%
    paste0("member_", seq_len(count))
  # The columns may be matrices, which list2DF() would refuse.
  structure(
    columns, class = "data.frame", row.names = .set_row_names(table$rows)
  )
}
