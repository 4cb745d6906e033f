# How databases differ. In a template, %1$s is a column of the table.

new_dialect <- function(
  # The names of two types, and what keeps a stage from being merged with
  # others.
  double = "DOUBLE PRECISION", string = "VARCHAR", barrier = "MATERIALIZED ",
  # Templates that read each kind of column as a number, or as text to compare.
  number = sprintf("NULLIF(CAST(%%1$s AS %1$s), CAST('NaN' AS %1$s))", double),
  date = "%1$s - DATE '1970-01-01'", time = "EXTRACT(EPOCH FROM %1$s)",
  label = sprintf("CAST(%%1$s AS %s)", string),
  logical = "CASE WHEN %1$s THEN 1 WHEN NOT %1$s THEN 0 END",
  # That a column is not text, and how its booleans are written as text.
  not_text = "LOWER(typeof(%1$s)) NOT IN ('text', 'varchar', 'string')",
  booleans = c("false", "true"), log = "LN(%s)", ignores_case = TRUE,
  # Functions that write numbers, and a threshold so that it keeps every bit.
  finite = function(x) scientific(x), exact = finite,
  infinity = sprintf("CAST('Infinity' AS %s)", double),
  # Functions that quote.
  name = function(x) as.character(DBI::dbQuoteIdentifier(DBI::ANSI(), x)),
  text = function(x) as.character(DBI::dbQuoteString(DBI::ANSI(), enc2utf8(x)))
) {
  as.list(environment())
}

# With an exponent, most databases read it as a double and not as a decimal.
scientific <- function(x) {
  digits <- sprintf("%.17g", x)
  ifelse(grepl("e", digits, fixed = TRUE), digits, paste0(digits, "e0"))
}

# SQLite may round a decimal to the wrong double, but is exact on whole numbers
# and powers of two.
binary_fraction <- function(x) {
  power <- pmax(floor(log2(abs(x))) - 53, -1074)
  short <- abs(x) < 1e6 & x * 256 == round(x * 256)
  power[short] <- 0
  steps <-
    strrep(ifelse(power < 0, "/4294967296", "*4294967296"), abs(power) %/% 32)
  ifelse(short, scientific(x), sprintf(
    "(%.0f*1.0%s%s%.0f)", x / 2^power, steps, ifelse(power < 0, "/", "*"),
    2^(abs(power) %% 32)
  ))
}

# A column of SQLite may hold text among its numbers, as one from a file does.
unless_text <- function(from_text) {
  paste(
    "CASE WHEN typeof(%1$s) <> 'text' THEN %1$s * 1.0",
    "ELSE", from_text, "END"
  )
}

dialects <- list(
  ansi = new_dialect(
    barrier = "", number = "CAST(%1$s AS DOUBLE PRECISION)",
    not_text = "%1$s IS NOT NULL"
  ),
  sqlite = new_dialect(
    "REAL",
    number = unless_text(paste(
      "CASE trim(%1$s) WHEN CAST(%1$s AS NUMERIC) THEN CAST(%1$s AS REAL)",
      "WHEN 'Inf' THEN 9e999 WHEN '-Inf' THEN -9e999 END"
    )),
    logical = paste(
      "CASE WHEN %1$s IN (1, '1', 'TRUE', 'True', 'true', 'T') THEN 1",
      "WHEN %1$s IN (0, '0', 'FALSE', 'False', 'false', 'F') THEN 0 END"
    ),
    booleans = c("0", "1"),
    date = unless_text("julianday(%1$s) - 2440587.5"),
    time = unless_text(
      "strftime('%%s', %1$s) + (strftime('%%f', %1$s) - strftime('%%S', %1$s))"
    ),
    label = "CAST(%1$s AS TEXT) COLLATE BINARY",
    # Builds differ in the base of LOG, and some lack LN.
    log = "(LOG(%s) / LOG(2.718281828459045))",
    exact = binary_fraction, infinity = "9e999"
  ),
  duckdb = new_dialect("DOUBLE", time = "epoch_us(%1$s) / 1e6"),
  postgres = new_dialect(
    finite = function(x) sprintf("'%.17g'::float8", x), ignores_case = FALSE,
    not_text = "pg_typeof(%1$s)::text !~ 'text|char'"
  ),
  # DBI's quotes would be text to Spark, where a backslash escapes.
  spark = new_dialect(
    "DOUBLE", "STRING", "",
    date = "datediff(%1$s, DATE '1970-01-01')",
    time = "unix_micros(%1$s) / 1e6", name = function(x) {
      if (inherits(x, "SQL")) {
        return(as.character(x))
      }
      parts <- if (inherits(x, "Id")) x@name else x
      quoted <- paste0("`", gsub("`", "``", parts, fixed = TRUE), "`")
      if (inherits(x, "Id")) paste(quoted, collapse = ".") else quoted
    },
    text = function(x) {
      escaped <- gsub("([\\\\$])", "\\\\\\1", enc2utf8(x))
      # sparklyr would take a backslash and a quote for the end of the text.
      paste0("'", gsub("'", "\\u0027", escaped, fixed = TRUE), "'")
    }
  )
)

sql_numbers <- function(x, dialect, write = dialect$finite) {
  text <- rep(sprintf("CAST(NULL AS %s)", dialect$double), length(x))
  text[is.finite(x)] <- write(x[is.finite(x)])
  text[which(x == Inf)] <- dialect$infinity
  text[which(x == -Inf)] <- paste0("-", dialect$infinity)
  text
}

sql_input <- function(step, dialect) {
  column <- paste0("t.", dialect$name(step$name))
  type <- step$type
  if (has_levels(type)) {
    return(sql_level(column, type$levels, dialect))
  }
  template <- switch(type$kind,
    logical = dialect$logical, date = dialect$date, time = dialect$time,
    dialect$number
  )
  sprintf("CAST(%s AS %s)", sprintf(template, column), dialect$double)
}

# As encode_labels(), which also finds a label by its number or its truth.
sql_level <- function(column, levels, dialect) {
  label <- sprintf(dialect$label, column)
  numbers <- suppressWarnings(as.double(levels))
  if (anyDuplicated(numbers, incomparables = NA)) numbers[] <- NA
  digits <- ifelse(is.na(numbers), NA, sprintf("%.15g", numbers))
  others <- c(
    digits, ifelse(grepl("^-?[0-9]+$", digits), paste0(digits, ".0"), NA),
    dialect$booleans[as.logical(levels) + 1]
  )
  known <- !is.na(others) & !others %in% levels
  otherwise <- if (any(known)) {
    sql_case(NULL, sprintf(dialect$not_text, column), sql_case(
      label, dialect$text(others[known]), rep(seq_along(levels), 3)[known]
    ))
  }
  sql_case(label, dialect$text(levels), seq_along(levels), otherwise)
}
