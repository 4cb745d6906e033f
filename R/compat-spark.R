# Scores a Spark table where it lies. spark_apply() changes some types on their
# way through R: it rounds long integers, and fails on times. So R gets the
# predictors only as doubles and marked text, and each row passes by as JSON.

predict_on_spark <- function(model, table, arguments) {
  rlang::check_installed("sparklyr", "to predict on a Spark table.")
  frame <- sparklyr::spark_dataframe(table)
  types <- vapply(sparklyr::sdf_schema(table), `[[`, "", "type")
  inputs <- input_names(model)
  kinds <- spark_kinds(types[locate_columns(inputs, names(types), "newdata")])
  task <- list(model = model, arguments = arguments, kinds = kinds)
  # No rows are enough to check the call, and to find what it returns.
  none <- lapply(kinds, function(kind) if (kind == "text") "" else NaN)
  outputs <- spark_predictions(task, lapply(none, `[`, 0))
  numbers <- sprintf("v%d", seq_along(outputs))

  packed <- select_in_spark(frame, c(
    sprintf("to_json(struct(*), %s) AS row", spark_json_options),
    sprintf(spark_packing[kinds], sql_name(inputs)) |>
      paste0(" AS v", seq_along(inputs))
  ))
  returned <- vapply(outputs, function(x) class(as_spark_values(x)), "")
  scored <- sparklyr::spark_apply(
    sparklyr::sdf_register(packed),
    rlang::set_env(function(rows, task) {
      asNamespace("copse")$score_partition(rows, task)
    }, baseenv()),
    columns = as.list(c(
      row = "character", problem = "character",
      stats::setNames(returned, numbers)
    )),
    context = task
  )
  scored <- sparklyr::spark_dataframe(scored)
  signal_spark_problems(scored)
  scored <- unpack_spark_rows(scored, frame, outputs, names(types))
  sparklyr::sdf_register(scored)
}

spark_kinds <- function(types) {
  patterns <- c(
    text = "^(String|Varchar|Char)Type", logical = "^BooleanType",
    number = "^(Byte|Short|Integer|Long|Float|Double|Decimal)Type",
    date = "^DateType", time = "^Timestamp"
  )
  vapply(names(types), function(name) {
    kind <- names(patterns)[vapply(patterns, grepl, NA, types[[name]])]
    if (length(kind) == 0) {
      stop_copse("column", sprintf(
        "Column %s has Spark's %s, which copse cannot use.",
        quote_name(name), types[[name]]
      ))
    }
    kind
  }, "")
}

# From a column to what R can be given, and from R's numbers to a column.
spark_packing <- c(
  text = "coalesce(concat('=', %1$s), '-')",
  number = "coalesce(double(%1$s), double('NaN'))",
  logical = "coalesce(double(%1$s), double('NaN'))",
  date = "coalesce(double(unix_date(%1$s)), double('NaN'))",
  time = "coalesce(double(timestamp(%1$s)), double('NaN'))"
)
spark_unpacking <- c(
  logical = "boolean(%s)", date = "date_from_unix_date(int(floor(%s)))",
  time = "timestamp_seconds(%s)"
)

# By default times would lose their microseconds.
spark_json_options <- paste0(
  "map('timestampFormat', 'yyyy-MM-dd HH:mm:ss.SSSSSSXXX', ",
  "'timestampNTZFormat', 'yyyy-MM-dd HH:mm:ss.SSSSSS')"
)

sql_name <- function(name) paste0("`", gsub("`", "``", name, fixed = TRUE), "`")

select_in_spark <- function(frame, expressions) {
  sparklyr::invoke(frame, "selectExpr", as.list(unname(expressions)))
}

as_spark_values <- function(x) {
  if (is.factor(x) || is.character(x)) as.character(x) else as.double(x)
}

# A named list of columns, from the packed predictors.
spark_predictions <- function(task, packed) {
  columns <- Map(task$kinds, packed, f = function(kind, x) {
    if (kind == "text") {
      Encoding(x) <- "UTF-8"
      return(replace(substring(x, 2), x == "-", NA))
    }
    decode_column(replace(x, is.nan(x), NA), list(kind = kind, zone = "UTC"))
  })
  found <- rlang::exec(predict, task$model, list2DF(columns), !!!task$arguments)
  if (is.null(dim(found))) {
    return(list(prediction = found))
  }
  type <- task$arguments$type
  prefix <- if (type %in% c("prob", "set", "link", "survival")) {
    paste0(type, "_")
  }
  columns <- lapply(seq_len(ncol(found)), function(j) unname(found[, j]))
  stats::setNames(columns, paste0(prefix, colnames(found)))
}

# Runs in Spark's R processes, whose conditions would only reach a log. So the
# first row carries any `problem` back.
score_partition <- function(rows, task) {
  problems <- character()
  note <- function(condition) {
    kind <- if (inherits(condition, "error")) "E" else "W"
    problems <<- c(paste0(kind, conditionMessage(condition)), problems)
  }
  found <- tryCatch(
    withCallingHandlers(spark_predictions(task, rows[-1]), warning = note),
    error = function(e) {
      note(e)
      lapply(spark_predictions(task, rows[0, -1, drop = FALSE]), `[`, 1)
    }
  )
  problem <- c(problems, rep("-", nrow(rows)))
  columns <- c(list(rows[[1]], problem), lapply(found, as_spark_values))
  columns <- lapply(columns, rep_len, nrow(rows))
  list2DF(stats::setNames(columns, paste0("v", seq_along(columns))))
}

signal_spark_problems <- function(scored) {
  found <- sparklyr::invoke(scored, "filter", "problem <> '-'") |>
    select_in_spark("problem") |>
    sparklyr::invoke("sort", "problem", list()) |>
    sparklyr::invoke("limit", 1L) |>
    sparklyr::sdf_collect()
  for (problem in found$problem) {
    signal <- if (startsWith(problem, "E")) stop_copse else warn_copse
    signal("spark", paste("In a partition:", substring(problem, 2)))
  }
}

unpack_spark_rows <- function(scored, frame, outputs, taken) {
  layout <- sparklyr::invoke(sparklyr::invoke(frame, "schema"), "toDDL")
  layout <- gsub("(['\\\\])", "\\\\\\1", layout)
  kinds <- vapply(outputs, function(x) type_of(x[0])$kind, "")
  kinds[vapply(outputs, is.logical, NA)] <- "logical"
  templates <- spark_unpacking[kinds]
  templates[is.na(templates)] <- "%s"
  numbers <- sprintf("v%d", seq_along(outputs))
  scored |>
    select_in_spark(c(
      sprintf("from_json(row, '%s', %s) AS row", layout, spark_json_options),
      numbers
    )) |>
    select_in_spark(c("row.*", paste(
      sprintf(templates, numbers), "AS",
      sql_name(distinct_from(names(outputs), taken))
    )))
}
