#' Predicted survival curves, as a table and a plot
#'
#' Gives the curve of each row or, with `by`, the mean curve of each subgroup.
#' If `data` has the response, a subgroup also gets its Kaplan-Meier curve,
#' which a well calibrated model follows.
#'
#' Training rows are scored out of bag if the model has bags. The result says
#' what it used.
#'
#' @inheritParams score
#' @inheritParams cart
#' @param object A model that was fitted to a `Surv()` response.
#' @param data A data frame, matrix or `dgCMatrix` with the predictors.
#' @param by A column of `data`, or a vector with a label for each row, or an
#'   expression such as `age > 60`. Rows where it is missing are left out.
#' @param times A numeric or `difftime` vector. The default is 0, the times of
#'   the training events (at most 200 of them), and the end of follow-up.
#' @return A data frame of class `copse_survival_curves`, with `print()` and
#'   [`plot()`][plot.copse_model] methods. It has the `row`, or the subgroup in
#'   a column named after `by`. Then come the `time`, the predicted `survival`,
#'   and perhaps the `observed` survival, which is `NA` once no row of the
#'   subgroup is at risk.
#' @seealso [copse-survival]
#' @examplesIf requireNamespace("survival", quietly = TRUE)
#' veteran <- survival::veteran
#' fit <- random_forest(Surv(time, status) ~ ., veteran, seed = 1)
#' plot(survival_curves(fit, veteran[c(1, 20, 60), ]))
#' survival_curves(fit, veteran, by = celltype, times = c(90, 365))
#' plot(survival_curves(fit, veteran, by = karno > 50))
#' @export
survival_curves <- function(object, data, by = NULL, times = NULL, ...,
                            y = NULL, weights = NULL, threads = NULL) {
  check_dots_empty()
  object <- read_model(object)
  response <- object$response
  check_is_survival(response, "`survival_curves()`")
  if (missing(data)) stop_needs_data("data")
  knots <- response$knots[evenly_among(length(response$knots), 200)]
  times <- read_times(times %||% c(0, knots, response$horizon), response)
  times <- sort(unique(times))
  run <- new_run(threads)
  table <- as_table(data, "data")
  by <- read_subgroups(enquo(by), table)
  # One row's curve needs no response, so a row that lacks it is not dropped.
  rows <- if (is.null(by) || is.null(response_in(table, y, response))) {
    rows_to_predict(object, table, enquo(weights), run)
  } else {
    evaluation_set(object, data, y, enquo(weights), run)
  }
  predictor <- predictor_for(object, rows, run)
  curves <- predict_curves(predictor, rows$table, times, run)
  columns <- if (is.null(by)) {
    list(row = c(t(row(curves))), survival = c(t(curves)))
  } else {
    subgroup_curves(curves, times, by$values[rows$used], rows)
  }
  line <- distinct_from(by$name %||% "row", c("time", "survival", "observed"))
  names(columns)[1] <- line
  time <- decode_scores(rep_len(times, length(columns[[1]])), response)
  new_result(
    append(columns, list(time = time), 1), "copse_survival_curves",
    measure = paste(c("Predicted survival", by$name), collapse = " by "),
    basis = if (isTRUE(rows$notable)) rows$basis, by = if (!is.null(by)) line
  )
}

# As evaluation_set(), for rows without their response.
rows_to_predict <- function(model, table, weights, run) {
  rows <- list(
    table = encode_new_data(table, model, "data", run),
    weights = case_weights_in(table, weights, model), used = seq_len(table$rows)
  )
  check_weights(rows$weights)
  without_stored_scores(c(rows, recognize_rows(model, rows, run)), model)
}

subgroup_curves <- function(curves, times, groups, rows) {
  weights <- rows$weights %||% rep(1, length(groups))
  known <- which(!is.na(curves[, 1]) & weights > 0)
  each <- split(known, labels_as_factor(groups)[known], drop = TRUE)
  over_groups <- function(use) unlist(lapply(each, use), use.names = FALSE)
  first <- vapply(each, `[`, 0L, 1)
  columns <- list(
    group = rep(groups[first], each = length(times)),
    survival = over_groups(function(i) {
      colSums(weights[i] * curves[i, , drop = FALSE]) / sum(weights[i])
    })
  )
  if (!is.null(rows$y)) {
    columns$observed <- over_groups(function(i) {
      y <- take_rows(rows$y, i)
      curve <- kaplan_meier(y, weights[i])
      observed <- step_at(curve$times, curve$survival, times)
      replace(observed, times > max(y[, "time"]) & observed > 0, NA)
    })
  }
  columns
}

#' @export
chart_of.copse_survival_curves <- function(x, ...) {
  line <- attr(x, "by") %||% "row"
  check_plottable(x, c(line, "time", "survival"))
  notes <- c(
    attr(x, "basis"), if ("observed" %in% names(x)) "dashed is Kaplan-Meier"
  )
  options <- plot_options(
    list(...),
    main = attr(x, "measure"), sub = capitalize(paste(notes, collapse = "; ")),
    xlab = axis_title("Time", x$time), ylab = "Survival", ylim = c(0, 1)
  )
  lines <- factor_in_order(x[[line]])
  title <- attr(x, "by") %||% "Row"
  many <- is.null(attr(x, "by")) && nlevels(lines) > length(category_colours)
  key <- category_key(if (many) "" else levels(lines), options[["col"]], title)
  # Between a few chosen times the curve is unknown, and not level.
  few <- length(unique(x$time)) < 15
  steps <- function(values, ...) {
    if (is.null(values)) {
      return(NULL)
    }
    # A step has the value before it, and then its own.
    own <- rep(seq_along(lines), each = 2)
    before <- seq_along(lines) - (duplicated(lines) & !few)
    y <- values[c(rbind(before, seq_along(lines)))]
    known <- which(!is.na(y))
    group <- as.integer(lines)[own][known]
    new_layer(
      "lines",
      x = x$time[own][known], y = y[known], group = group,
      shade = if (many) 1 else group, ...
    )
  }
  layers <- list(
    steps(x[["observed"]], dashed = TRUE),
    steps(x$survival, width = if (many) 0.5 else 2),
    if (few && !many) {
      new_layer("points", x = x$time, y = x$survival, shade = as.integer(lines))
    }
  )
  new_chart(options, layers, axis_for(x$time), key = key)
}
