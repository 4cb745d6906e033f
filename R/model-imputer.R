#' Fill in missing values with forests
#'
#' Learns to predict each column from the others, and puts those predictions in
#' place of missing values. It works on numbers, dates, factors, text and
#' logicals, and can complete new rows without being fitted again.
#'
#' It starts from each column's mean or commonest label. Small forests then
#' improve the incomplete columns in turn, as in missForest. Last, it fits a
#' forest to every column, and completes any data by applying those in turn,
#' three times over. They are [extra_trees()], with larger leaves for noisier
#' columns.
#'
#' Filled-in values are less spread than real ones, and a later analysis will
#' take them as known. So use them to predict, and not for standard errors,
#' which need multiple imputation. Leave a later model's response out of the
#' formula, or it will leak into the predictors. copse's trees need no
#' imputation at all.
#'
#' @inheritParams isolation_forest
#' @inheritParams cart
#' @param formula A formula with no response and no computed terms, such as `~
#'   .` or `~ . - price`: the columns to use and to fill in.
#' @param data,x A data frame or a matrix.
#' @param trees A whole number: how many trees each column's forest has.
#' @param object A fitted imputer.
#' @param newdata A data frame or a matrix with the same columns. By default,
#'   the training data, which the model keeps in their completed form.
#' @return A model of class `copse_imputer` or, without data, a learner. It
#'   prints how well it predicts each incomplete column: R squared or, for
#'   labels, the same share of the Brier score.
#'
#'   `predict()` returns the data with the missing values filled in. Every
#'   column keeps its type, so integers and dates are rounded. Blank text counts
#'   as missing. Other values, other columns, and any column that was wholly
#'   missing in training stay as they are.
#' @references Stekhoven and Bühlmann (2012). MissForest: non-parametric missing
#'   value imputation for mixed-type data. *Bioinformatics* 28, 112-118.
#' @examples
#' fit <- imputer(~., airquality[1:120, ], seed = 1)
#' fit
#' head(predict(fit))
#' predict(fit, airquality[150, ])
#' @export
imputer <- function(formula = NULL, data = NULL, ..., x = NULL, trees = 25,
                    seed = NULL, threads = NULL, progress = NULL) {
  check_dots_empty()
  fit_if_given(new_learner("imputer", "Imputer"), given_alone(formula, data, x))
}

#' @export
check_settings.copse_imputer_learner <- function(learner) {
  check_count(learner$settings$trees, "trees", max = max_members)
}

#' @export
abilities.copse_imputer_learner <- function(learner) {
  new_abilities("unsupervised")
}

#' @export
train.copse_imputer_learner <- function(learner, set, run) {
  check_can_be_filled(set$data)
  for (term in Filter(Negate(is.null), set$schema$terms)) {
    stop_term(term$label, "cannot be filled in", "Name the column alone.")
  }
  given <- set$table
  starts <- vapply(seq_along(given$names), starting_value, 0, set)
  gaps <- gaps_in(given)
  set$table <- filled_with(given, gaps, starts)
  set$hold_out <- FALSE
  incomplete <- fill_order(gaps, starts)
  forests <- vector("list", length(starts))
  # Until it is known, a column is taken to be fairly well predicted.
  quality <- rep(0.7, length(starts))
  steps <- c(incomplete, which(lengths(gaps) == 0), incomplete)
  for (step in seq_along(steps)) {
    j <- steps[step]
    is_rough <- step <= length(incomplete)
    trees <- ceiling(learner$settings$trees / if (is_rough) 3 else 1)
    known <- which(is.finite(table_column(given, j)))
    found <- column_forest(set, j, known, trees, quality[j], run["threads"])
    forests[j] <- list(found$forest)
    quality[j] <- found$quality %||% NA
    set$table <- refill(set$table, j, gaps[[j]], found$forest, run["threads"])
    report_progress(run, step / length(steps))
  }
  whole <- vapply(seq_along(starts), function(j) {
    is.integer(table_column(given, j)) &&
      identical(column_type(set$schema, j), number_type)
  }, NA)
  parts <-
    list(forests = forests, starts = starts, quality = quality, whole = whole)
  model <- new_model(learner, set, parts, "copse_imputer")
  model$completed <- completed(model, set$data, given, run["threads"])
  model
}

check_can_be_filled <- function(data) {
  if (isS4(data)) {
    stop_argument(
      "data", "a data frame or a matrix", data, "Use `as.matrix()`."
    )
  }
}

# Column j's mean or commonest label, or NA if it has no values.
starting_value <- function(j, set) {
  x <- table_column(set$table, j)
  x <- as.double(x[is.finite(x)])
  labelled <- has_levels(column_type(set$schema, j))
  if (length(x) == 0) NA else if (labelled) which.max(tabulate(x)) else mean(x)
}

# A `forest` for column j, and its `quality`: the share of the squared error or
# Brier score that it removes out of bag. NULL if the others cannot help.
column_forest <- function(set, j, known, trees, quality, run) {
  own <- column_as_response(set, j, known)
  if (is.null(own)) {
    return(NULL)
  }
  # The noisier a column, the more rows its leaves need.
  noise <- 1 - max(quality, 0, na.rm = TRUE)
  learner <- extra_trees(
    trees = trees, mtry = ceiling(0.4 * column_count(own)),
    min_split = 2 + round(noise^2 * sqrt(length(known))), sample_fraction = 0.8
  )
  own <- member_set(own, learner, core_derive_seed(set$seed, j))
  own$hold_out <- TRUE
  forest <- train_model(learner, own, run)
  if (!is.null(forest$held_out)) {
    scored <- held_out_rows(forest)
    quality <- 1 - mean_row_loss(scored) / mean_row_loss(baseline_rows(scored))
  }
  forest[c("held_out", "curve")] <- list(NULL)
  list(forest = forest, quality = quality)
}

#' @rdname imputer
#' @export
predict.copse_imputer <- function(object, newdata, ..., threads = NULL) {
  check_dots_empty()
  object <- read_model(object)
  if (missing(newdata)) {
    check_not_slim(object, "the training data")
    return(unshared(object$completed))
  }
  check_can_be_filled(newdata)
  run <- new_run(threads)
  table <- suppressWarnings(
    encode_new_data(as_table(newdata, "newdata"), object, "newdata", run),
    "copse_warning_new_missing"
  )
  completed(object, newdata, table, run)
}

#' @export
predictor_of.copse_imputer <- function(model) {
  opaque_predictor(model, function(table, run) {
    check_has_response(model$response, "This function")
  })
}

#' @export
validate_model.copse_imputer <- function(model) {
  NextMethod()
  count <- column_count(model)
  is_forest <- function(j) {
    forest <- model$forests[[j]]
    is.null(forest) || identical(
      read_nested(forest, whole = TRUE)$schema$names, model$schema$names[-j]
    )
  }
  check_parts(
    forests = length(model$forests) == count &&
      all(vapply(seq_len(count), is_forest, NA)),
    starts = is.double(model$starts) && length(model$starts) == count,
    whole = is.logical(model$whole) && length(model$whole) == count,
    quality = is.double(model$quality) && length(model$quality) == count,
    completed = isTRUE(model[["slim"]]) || length(dim(model$completed)) == 2
  )
}

#' @export
describe_structure.copse_imputer <- function(model) {
  c(Forests = sprintf(
    "%s, of %s each", format_count(sum(lengths(model$forests) > 0)),
    count_of(model$learner$settings$trees, "tree")
  ))
}

#' @export
overview_table.copse_imputer <- function(model) {
  j <- which(model$schema$missing > 0)
  if (length(j) > 0) {
    new_result(
      list(
        column = model$schema$names[j], missing = model$schema$missing[j],
        r_squared = model$quality[j]
      ),
      "copse_members",
      measure = "How well known values are predicted, out of bag"
    )
  }
}

#' @export
chart_of.copse_imputer <- function(x, ..., top = NULL) {
  scores <- overview_table(x) %||%
    stop_copse("argument", "No value was missing.")
  options <- plot_options(
    list(...),
    main = attr(scores, "measure"), xlab = "R squared"
  )
  chart_by_label(
    scores$column, scores$r_squared, NULL, options, new_ranking(top, "columns")
  )
}
