#' Partial dependence: how predictions follow one or two variables
#'
#' Shows how a model's average prediction changes with a variable. For each
#' value \eqn{v}{v} on a grid, the variable is set to \eqn{v}{v} in every row of
#' `data`, and the predictions are averaged. This works for any model. Call
#' `plot()` on the result to see the curve.
#'
#' One row's predictions along the grid form its *individual* conditional
#' expectation (ICE) curve. Curves that are not parallel reveal interactions,
#' which the mean hides.
#'
#' The modified rows are artificial, so with correlated variables some are
#' unlike any real row. The result describes the model, not causal effects.
#'
#' One variable plots as a line over a rug of the data, or as points for a
#' factor, with up to 100 individual curves behind. Two variables plot as a heat
#' map. Three or more classes get a line or a panel each. With several
#' responses, `plot(response = )` names the one to show, by default the first.
#'
#' @inheritParams score
#' @inheritParams cart
#' @param data A data frame, matrix or `dgCMatrix` with the predictors, such as
#'   the training data.
#' @param variables A character vector: one or two columns of `data`. For a term
#'   such as `log(area)`, name the column, `"area"`.
#' @param grid A whole number: the maximum number of values to try for each
#'   variable. For a factor these are the most common levels. For a number they
#'   span the range, and lie closer together where the data are dense. Or a list
#'   of values, named by variable.
#' @param individual `TRUE` or `FALSE`: whether to keep each row's curve, for
#'   one variable.
#' @param max_rows A whole number or `Inf`. If `data` has more rows, a sample of
#'   this size is used. The sample is the same every time.
#' @param by A column of `data`, a vector or an expression: subgroups that each
#'   get a curve, from up to `max_rows` of their own rows. Rows where `by` is
#'   missing are left out.
#' @param times A numeric or `difftime` vector: for [survival][copse-survival],
#'   the times at which to show the survival probability, in place of the mean
#'   time.
#' @param weights Case weights for the mean: a numeric vector or a column. The
#'   default is the column of weights used in the fit, if `data` has it.
#' @return A data frame of class `copse_partial_dependence`, with `print()` and
#'   [`plot()`][plot.copse_model] methods. It has a column for each variable and
#'   the mean `prediction`. In classification the prediction is the probability
#'   of the positive class or, with more than two, of each `class`. Several
#'   responses or `times` add a column `response` or `time`, and `by` adds one
#'   of its own name. The attribute `"individual"` is `NULL`, or a similar data
#'   frame with the curve of each `row`.
#' @references Friedman (2001). Greedy function approximation: a gradient
#'   boosting machine. \doi{10.1214/aos/1013203451}
#'
#'   Goldstein, Kapelner, Bleich and Pitkin (2015). Peeking inside the black
#'   box. \doi{10.1080/10618600.2014.907095}
#' @examples
#' fit <- random_forest(mpg ~ ., mtcars, trees = 100, seed = 1)
#' partial_dependence(fit, mtcars, "wt", grid = 5)
#' plot(partial_dependence(fit, mtcars, "wt", individual = TRUE))
#' plot(partial_dependence(fit, mtcars, "wt", by = cyl))
#' plot(partial_dependence(fit, mtcars, c("wt", "hp")))
#' @export
partial_dependence <- function(object, data, variables, ..., grid = 20,
                               individual = FALSE, max_rows = 1000,
                               by = NULL, times = NULL, weights = NULL,
                               threads = NULL, progress = NULL) {
  check_dots_empty()
  object <- read_model(object)
  if (missing(data) || missing(variables)) {
    stop_copse("argument", "Give the `data`, and then the `variables`.")
  }
  check_variables(variables, object, 1:2)
  warn_labels_only(object)
  check_flag(individual, "individual")
  if (all(individual, length(variables) > 1)) {
    stop_copse("argument", "`individual` curves are for one variable.")
  }
  check_count(max_rows, "max_rows", infinite = TRUE)
  run <- new_run(threads)
  inputs <- read_inputs(object, data, run)
  weights <- case_weights_in(as_table(data, "data"), enquo(weights), object)
  by <- read_subgroups(enquo(by), as_table(data, "data"))
  if (!is.null(by) && any(individual, length(variables) > 1)) {
    stop_copse("argument", "`by` is for the mean curves of one variable.")
  }
  check_limit(
    length(unique(by$values)), "subgroup", 20, "Make fewer with `cut()`."
  )
  each <- rows_by_subgroup(inputs$rows, by, weights, max_rows)
  rows <- unlist(each, use.names = FALSE)
  observed <- input_columns(object, inputs, variables)
  values <- dependence_grid(grid, observed, object)
  points <- combinations(values)
  check_limit(length(points[[1]]) * length(rows), "prediction")

  run <- with_progress(run, progress, "Partial dependence")
  shown <- dependence_outputs(object, times)
  scores <- scores_at(object, shown, table_rows(inputs, rows), points, run)
  subgroup <- rep(seq_along(each), lengths(each))
  means <- lapply(split(seq_along(rows), subgroup), function(i) {
    shares <- (normalize_weights(weights[rows[i]]) %||% 1) / length(i)
    dependence_columns(
      points, colSums(scores[i, , , drop = FALSE] * shares), shown
    )
  })
  means <- do.call(Map, c(list(c), unname(means)))
  if (!is.null(by)) {
    by$name <- distinct_from(by$name, names(means))
    groups <- by$values[vapply(each, `[`, 0L, 1)]
    groups <- list(rep(groups, each = length(means[[1]]) / length(each)))
    means <- append(means, stats::setNames(groups, by$name), 1)
  }
  scale <- shown$scale
  new_result(
    means, "copse_partial_dependence",
    measure = paste("Partial dependence of", scale),
    basis = paste(c(
      paste("over", some_of(length(rows), inputs$rows, "row")),
      unlist(Map(labels_note, values, observed, variables)),
      if (!is.list(grid)) cycles_note(object, variables)
    ), collapse = ", "),
    variables = variables, by = by$name, lines = names(shown$lines),
    quantity = if (scale == object$response$name) scale else capitalize(scale),
    observed = lapply(observed, `[`, rows),
    individual = if (individual) {
      curves <- lapply(points, rep, each = length(rows))
      curves[[distinct_from("row", variables)]] <- rep(rows, ncol(scores))
      list2DF(dependence_columns(curves, scores, shown))
    }
  )
}

# A sample of the rows of each subgroup, or of all.
rows_by_subgroup <- function(count, by, weights, most) {
  groups <- labels_as_factor(by$values %||% logical(count))
  each <- lapply(split(seq_len(count), groups), function(i) {
    i[sampled_rows(length(i), weights[i], most)]
  })
  if (all(lengths(each) == 0)) stop_copse("argument", "No row is left to use.")
  each[lengths(each) > 0]
}

labels_note <- function(values, observed, name) {
  labels <- if (is.factor(observed)) length(labels_in(observed)) else 0
  if (length(values) < labels) {
    paste("for", some_of(length(values), labels, "label"), "of", name)
  }
}

# A coarse grid of dates falls on hours and weekdays by chance.
cycles_note <- function(model, variables) {
  parts <- unlist(lapply(model[["features"]], function(feature) {
    if (any(model$schema$names[feature$column] %in% variables)) feature$label
  }))
  short <- intersect(c("hour", "weekday"), parts)
  if (length(short) > 0) {
    sprintf("at points that differ in %s too (see `grid`)", enumerate(short))
  }
}

dependence_grid <- function(grid, observed, model) {
  if (!is.list(grid) && length(grid) <= 1) {
    check_count(grid, "grid", min = 2, max = 1000)
    return(Map(grid_values, observed, names(observed), grid))
  }
  if (!has_unique_names(grid) || any(lengths(grid) == 0) ||
        !all(names(grid) %in% names(observed))) {
    stop_argument("grid", "a list of values, named by the `variables`", grid)
  }
  values <- Map(grid_values, observed, names(observed), 20)
  values[names(grid)] <- Map(given_values, grid, names(grid), list(model))
  values
}

given_values <- function(given, name, model) {
  table <- new_table(length(given), name, list(given))
  values <- input_columns(model, select_columns(table, name, "grid"), name)[[1]]
  for (i in which(is.na(values))) {
    stop_copse("argument", sprintf(
      "`grid` gives %s the value %s, which is missing or new to the model.",
      quote_name(name), quote_text(given[i])
    ))
  }
  sort(values[!duplicated(values)])
}

# What is shown: some `outputs` of a `predictor`, their `scale` in words, how to
# `decode` them and, if they are several, a named list that tells their `lines`.
dependence_outputs <- function(model, times) {
  response <- model$response
  predictor <- predictor_of(model)
  if (!is.null(times)) {
    times <- sort(unique(read_times(times, response)))
    return(list(
      predictor = with_times(predictor, times), outputs = 1 + seq_along(times),
      scale = "the chance of survival", decode = identity,
      lines = list(time = decode_scores(times, response))
    ))
  }
  outputs <- explained_outputs(response)
  list(
    predictor = predictor, outputs = outputs, scale = score_scale(response),
    decode = function(scores) decode_scores(scores, response),
    lines = if (has_columns(response)) {
      list(response = names(outputs))
    } else if (length(outputs) > 1) {
      list(class = response$values)
    }
  )
}

# The scores that are `shown`, as an array by row, point and output.
scores_at <- function(model, shown, inputs, points, run) {
  explained <- shown$outputs
  count <- length(points[[1]])
  scores <- array(0, c(inputs$rows, count, length(explained)))
  predictor <- shown$predictor
  quiet <- run["threads"]
  lost <- NULL
  cells <- (length(inputs$names) + length(explained)) * as.double(inputs$rows)
  for (batch in in_batches(count, cells)) {
    table <- table_at(model, inputs, lapply(points, `[`, batch), quiet)
    lost <- union(lost, table$lost)
    scores[, batch, ] <- predict_scores(predictor, table, quiet)[, explained]
    report_progress(run, max(batch) / count)
  }
  warn_lost_terms(lost)
  scores
}

# The `columns`, once for each output, and the scores.
dependence_columns <- function(columns, scores, shown) {
  found <- c(
    lapply(shown$lines, rep, each = length(columns[[1]])),
    list(prediction = shown$decode(c(scores)))
  )
  columns <- lapply(columns, rep, length(shown$outputs))
  names(found) <- distinct_from(names(found), names(columns))
  c(columns, found)
}
