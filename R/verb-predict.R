#' Predict from a model
#'
#' Columns of `newdata` are matched to the training data by name, and levels by
#' label. A row's prediction never depends on the other rows. See [copse-data].
#'
#' @param object A fitted model.
#' @param newdata A data frame, matrix or `dgCMatrix` with the predictors. Leave
#'   it out to get the model's held-out (out-of-bag or out-of-fold) predictions,
#'   one for each row of the training data, with `NA` for a row that has none.
#' @param type A string:
#'   * `"response"`: a value of the response's own type. The class is the most
#'     probable one, and the first of them in a tie. `"class"` means the same,
#'     for classification only.
#'   * `"prob"`: class probabilities.
#'   * `"link"`: raw scores. For [linear_model()] and boosters these are the log
#'     odds of the second of two classes, a logit for each of more, or the
#'     logarithm under a log link. For other models they are the probabilities
#'     or, in regression, plain numbers.
#'   * `"quantile"`: the quantiles that [gradient_boost()] was fitted to.
#'   * `"members"`: each member's own prediction.
#' @param members A whole number: use only the first so many members, such as
#'   the trees of a forest. By default all are used.
#' @param quantiles A numeric vector of shares, for `type = "quantile"`.
#' @inheritParams cart
#' @return A vector with a value for each row, or a matrix with a named column
#'   for each class or quantile. For `"members"`, a data frame with a column for
#'   each member.
#' @examples
#' fit <- random_forest(Species ~ ., iris, trees = 50, seed = 1)
#' flowers <- iris[c(1, 71, 120), ]
#' predict(fit, flowers)
#' predict(fit, flowers, type = "prob")
#' predict(fit, flowers, type = "members", members = 3)
#'
#' table(out_of_bag = predict(fit), truth = iris$Species)
#' @export
predict.copse_model <- function(object, newdata, type = "response",
                                members = NULL, ..., quantiles = NULL,
                                threads = NULL) {
  check_dots_empty()
  check_model(object)
  check_prediction_type(type, quantiles, object)
  check_count(members, "members", max = member_count(object), optional = TRUE)
  if (missing(newdata)) {
    return(present_scores(held_out_scores(object, type, members), object, type))
  }
  run <- new_run(threads)
  table <- as_table(newdata, "newdata")
  table <- encode_new_data(table, object, "newdata", run)
  switch(type,
    members = predict_members(object, table, run, members),
    link = predict_link(object, table, run, members),
    quantile = predict_quantiles(object, table, run, quantiles, members),
    present_scores(predict_scores(object, table, run, members), object, type)
  )
}

check_prediction_type <- function(type, quantiles, model) {
  check_choice(
    type, "type", c("response", "class", "prob", "link", "quantile", "members")
  )
  if (type %in% c("class", "prob")) {
    check_classification(model$response$task, sprintf("`type = \"%s\"`", type))
  }
  if (!is.null(quantiles)) {
    check_quantiles(quantiles)
    if (type != "quantile") {
      stop_copse("argument", "`quantiles` needs `type = \"quantile\"`.")
    }
  }
}

#' @export
predict.copse_learner <- function(object, ...) check_model(object)

# For a table: a column `prob_<class>` for each class, if there are classes.
probability_columns <- function(scores, response) {
  columns <- lapply(seq_along(response$classes), function(k) scores[, k])
  stats::setNames(columns, sprintf("prob_%s", response$classes))
}

# Lined up with the user's data, including the rows that training dropped.
held_out_scores <- function(model, type, members) {
  if (is.null(model$held_out)) stop_no_held_out("newdata")
  unkept <- c(
    "members", "quantile", if (inherits(model, "copse_boosted")) "link"
  )
  if (type %in% unkept || !is.null(members)) {
    stop_copse(
      "argument", "`newdata` is needed for this `type`, or for some `members`.",
      "A model keeps only its final held-out responses and probabilities."
    )
  }
  given <- seq_len(model$rows + length(model$origin$dropped))
  rows <- match(given, given_row_numbers(model$rows, model$origin))
  model$held_out$scores[rows, , drop = FALSE]
}

predict_members <- function(model, table, run, count) {
  count <- count %||% member_count(model)
  columns <- lapply(seq_len(count), function(i) {
    present_scores(member_scores(model, i, table, run), model, "response")
  })
  names(columns) <- names(model[["members"]])[seq_len(count)] %||%
    paste0("member_", seq_len(count))
  list2DF(columns)
}
