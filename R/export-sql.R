#' Write a model as SQL
#'
#' Gives one query that computes a model's predictions inside a database, from a
#' table or view with the predictors' columns.
#'
#' @section What can be exported:
#' Trees, forests, boosters, AdaBoost, linear models and isolation forests, and
#' any bag, vote, stack, selection, search, calibration or threshold of those.
#' Of survival, only the mean time of trees and `type = "link"` of the others. A
#' net, neighbours, [with_features()] and a wrapped model cannot be, and so
#' neither can an [auto_ensemble()] that has kept one. The error names the part.
#'
#' A formula's terms and offsets may use numbers and logicals with `+ - * /`,
#' `^2`, comparisons, `!`, `I()`, `log()`, `log1p()`, `exp()`, `sqrt()`,
#' `abs()`, `floor()`, `pmin()`, `pmax()`, `ifelse()`, `is.na()` and `scale()`.
#' `factor(x)` may hold labels or whole numbers.
#'
#' Missing values, empty text and labels that training never saw act as they do
#' in [predict()][predict.copse_model], but give no warning. Where `predict()`
#' would stop, as at a missing offset, the result is missing. So it is for a
#' time outside 1900 to 2100, if a booster reads its hour or day in another zone
#' than UTC.
#'
#' A term that divides by a product of 0 also gives a missing result, since the
#' sign of that 0 is unknown. A column's -0 divides as 0 does.
#'
#' Results agree with R's to 1e-9, and splits keep every bit of their
#' thresholds. But `log()` and `exp()` may differ in their last bit between
#' systems, which matters if that carries a term across a threshold. A predicted
#' date, time or duration comes as its number of days, seconds or units.
#'
#' @section The table:
#' Labels are compared as text, letter for letter. Logicals are booleans, dates
#' are `DATE`s, and date-times are `TIMESTAMP`s in UTC or with their zone. In
#' SQLite they are numbers of days and of seconds, as RSQLite writes them, so do
#' not store one as the other. Or they are text like `2024-03-01
#' 12:30:00-05:00`. Text that SQLite cannot read as a number or a time counts as
#' missing.
#'
#' Durations are numbers in their training units. A column of labels may also
#' hold them as whole numbers or booleans.
#'
#' A query that is not sorted may return its rows in any order, so `keep` a key.
#' It grows with the trees, by about 50 bytes for each leaf and class, and the
#' limit is two million leaves. SQLite must be 3.35 or later, with its math
#' functions, and PostgreSQL 12 or later.
#'
#' @inheritParams cart
#' @param object A fitted model.
#' @param table A string: the table's name, as it is. For one in a schema, give
#'   `DBI::Id()` or `DBI::SQL()`.
#' @param dialect A string: `"ansi"`, `"sqlite"`, `"duckdb"`, `"postgres"` or
#'   `"spark"`. Name the database if you can: `"ansi"` cannot keep an optimizer
#'   from repeating work, and leaves the database to round its numbers.
#' @param type A string: `"response"`, `"class"`, `"prob"` or `"link"`, as in
#'   `predict()`.
#' @param keep A character vector: columns of the table to return beside the
#'   prediction.
#' @return A string of class `SQL`. The query gives the column `prediction`. A
#'   result of several columns has `prob_<class>`, `link_<class>` or
#'   `prediction_<response>`.
#' @seealso [write_onnx()], [as_predictor()], `vignette("deploying")`
#' @examplesIf rlang::is_installed(c("DBI", "RSQLite"))
#' fit <- cart(Species ~ ., iris, max_leaves = 3)
#' database <- DBI::dbConnect(RSQLite::SQLite())
#' DBI::dbWriteTable(database, "flowers", iris[c(1, 51, 101), ])
#' query <- as_sql(fit, "flowers", "sqlite", keep = "Species")
#' DBI::dbGetQuery(database, query)
#' DBI::dbDisconnect(database)
#' @export
as_sql <- function(object, table, dialect = "ansi", type = "response", ...,
                   keep = character()) {
  check_dots_empty()
  object <- read_model(object)
  rlang::check_installed("DBI", "to quote names and labels.")
  check_choice(dialect, "dialect", names(dialects))
  if (missing(table) || !is_text(table) && !inherits(table, "Id")) {
    stop_copse("argument", "`table` must be the name of a table.")
  }
  if (!are_text(keep) || anyDuplicated(keep)) {
    stop_argument("keep", "distinct names of columns", keep)
  }
  type <- exported_type(type, object$response)
  if (type != "response") warn_labels_only(object)
  dialect <- dialects[[dialect]]
  program <- as_program(object, type)
  results <- program$results[[type]]
  columns <- sql_columns(program$steps, results, dialect)
  shown <- columns$results
  if (type == "response" && !is.null(program$labels)) {
    shown <- sql_labels(shown, program$labels, dialect)
  }
  check_distinct_in_sql(program$steps, keep, dialect)
  names <- c(keep, distinct_from(names(results), c(keep, tolower(keep))))
  DBI::SQL(sql_query(
    columns, shown, dialect$name(names), dialect$name(table), length(keep)
  ))
}

check_distinct_in_sql <- function(steps, keep, dialect) {
  names <- unique(c(keep, unlist(lapply(steps, `[[`, "name"))))
  clashes <- tolower(names) %in% tolower(names)[duplicated(tolower(names))]
  if (any(clashes) && dialect$ignores_case) {
    stop_export(
      paste("A model of", enumerate(quote_name(names[clashes]))),
      "The database ignores the case of names. Rename one, and fit again."
    )
  }
}

sql_labels <- function(number, labels, dialect) {
  labels <- if (is.logical(labels)) {
    as.character(labels)
  } else if (is.numeric(labels)) {
    sprintf("%.17g", as.double(labels))
  } else {
    dialect$text(as.character(labels))
  }
  sql_case(number, seq_along(labels), labels)
}

sql_case <- function(subject, cases, values, otherwise = NULL) {
  if (length(cases) == 0) {
    return("CAST(NULL AS INTEGER)")
  }
  paste(c(
    "CASE", subject, sprintf("WHEN %s THEN %s", cases, values),
    sprintf("ELSE %s", otherwise), "END"
  ), collapse = " ")
}

# A chain of stages, each of which adds some `columns` and passes on those that
# are still needed. The first `kept` of the result's `names` are the table's
# own.
sql_query <- function(columns, results, names, table, kept) {
  keys <- sprintf("k%d", seq_len(kept))
  count <- max(columns$stage, 1)
  stages <- vapply(seq_len(count), function(stage) {
    own <- columns$stage == stage
    passed <- columns$stage < stage & columns$needed_at > stage
    selected <- c(
      if (stage == 1) {
        sprintf("t.%s AS %s", names[seq_len(kept)], keys)
      } else {
        keys
      },
      columns$name[passed],
      sprintf("%s AS %s", columns$text[own], columns$name[own])
    )
    sprintf(
      "copse_stage_%d AS %s(SELECT\n  %s\nFROM %s)", stage, columns$barrier,
      paste(
        if (length(selected) > 0) selected else "1 AS one", collapse = ",\n  "
      ),
      if (stage == 1) {
        paste(table, "AS t")
      } else {
        paste0("copse_stage_", stage - 1)
      }
    )
  }, "")
  sprintf(
    "WITH %s\nSELECT\n  %s\nFROM copse_stage_%d",
    paste(stages, collapse = ",\n"),
    paste(c(keys, results), "AS", names, collapse = ",\n  "), count
  )
}
