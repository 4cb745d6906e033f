# A model's columns as values of a program: inputs, terms and features.

# A function of a column's name and type that gives its value.
input_reader <- function(program) {
  known <- rlang::env(emptyenv())
  function(name, type, may_be_missing = FALSE) {
    key <- rlang::hash(list(name, type))
    value <- known[[key]] %||%
      add_step("input", list(), name = name, type = type, program = program)
    assign(key, value, known)
    if (!may_be_missing) note_rows("doubts", is_absent(value))
    value
  }
}

# The `columns` of a predictor's table, and its `offset` or NULL.
export_table <- function(predictor, program) {
  schema <- predictor$schema
  read <- input_reader(program)
  wanted <- predictor[["only_columns"]] %||% seq_along(schema$names)
  columns <- lapply(seq_along(schema$names), function(j) {
    type <- column_type(schema, j)
    if (!j %in% wanted || type$kind == "empty") {
      return(as_value(NA, program))
    }
    if (is.null(schema$terms[[j]])) {
      return(read(schema$names[j], type, schema$missing[j] > 0))
    }
    value <- export_term(schema$terms[[j]], type, read)
    note_rows("doubts", is_absent(value))
    value
  })
  offset <- predictor$response$offset
  if (!is.null(offset)) {
    offset <- export_term(offset, number_type, read)
    note_rows("refuses", or_else(is_infinite(offset), 1))
  }
  list(columns = columns, offset = offset, program = program)
}

is_infinite <- function(x) abs(x) > .Machine$double.xmax

safe_log <- function(x) {
  if_else(x > 0, log(if_else(x > 0, x, 1)), if_else(x == 0, -Inf, NA))
}

# Near 0, this makes up for the rounding of 1 + x (Goldberg, 1991).
safe_log1p <- function(x) {
  near <- clamp(x, -0.5, 1)
  rounded <- 1 + near - 1
  ratio <- near / if_else(rounded == 0, 1, rounded)
  logarithm <- safe_log(1 + x)
  if_else(x == near, if_else(rounded == 0, x, logarithm * ratio), logarithm)
}

safe_exp <- function(x) {
  within <- add_step("exp", list(clamp(x, -745.13, 709.78)))
  if_else(x > 709.78, Inf, if_else(x < -745.13, 0, within))
}

safe_ratio <- function(a, b) {
  if (!is_value(b) && b != 0) {
    return(a / b)
  }
  b <- as_value(b, Find(is_value, list(a, b))$program)
  a <- as_value(a, b$program)
  note_rows("doubts", or_else(b == 0, 0))
  # A product's 0 may be negative, which a database cannot tell.
  step <- b$program$steps[[b$number]]
  if (step$op %in% c("*", "/") && !anyDuplicated(step$args)) {
    note_rows("refuses", or_else((b == 0) * (a != 0), 0))
  }
  by_zero <- if_else(a == 0, NA, if_else(a > 0, Inf, -Inf))
  if_else(b == 0, by_zero, a / if_else(b == 0, 1, b))
}

# What a term may call, as it acts on values. Each gives NULL for arguments that
# it cannot take.
term_functions <- c(
  mget(envir = baseenv(), c(
    "(", "+", "-", "*", "<", "<=", ">", ">=", "==", "!=", "!", "abs", "floor"
  )),
  list(
    I = identity, as.numeric = identity, as.double = identity,
    is.na = \(x) is_absent(x),
    ifelse = \(test, yes, no) if_else(test != 0, yes, no),
    pmin = \(a, b) smaller(a, b),
    pmax = \(a, b) larger(a, b),
    "/" = safe_ratio, log = safe_log,
    log1p = safe_log1p,
    exp = safe_exp,
    sqrt = function(x) sqrt(if_else(x >= 0, x, NA)),
    "^" = function(x, power) if (identical(power, 2)) x * x,
    scale = function(x, center = FALSE, scale = FALSE) {
      safe_ratio(x - center, if (isFALSE(scale)) 1 else scale)
    }
  )
)

export_term <- function(term, type, read) {
  refuse <- function(...) {
    stop_export(
      paste("The term", quote_name(term$label)), ...,
      "Compute it as a column of the data, and fit again."
    )
  }
  input <- function(name) {
    own <- term$inputs[[name]]
    if (!own$kind %in% c("number", "logical")) {
      refuse(sprintf("It reads %s, which is no number.", quote_name(name)))
    }
    read(name, own)
  }
  value_of <- function(code) {
    if (!any(all.vars(code) %in% names(term$inputs))) {
      value <- tryCatch(
        eval(code, restore_bindings(term$bindings)),
        simpleError = \(e) NULL
      )
      if (length(value) != 1 || !is.numeric(value) && !is.logical(value)) {
        refuse()
      }
      return(c(value))
    }
    if (is.symbol(code)) {
      return(input(as.character(code)))
    }
    name <- deparse1(code[[1]])
    if (is.null(term_functions[[name]]) ||
          name %in% names(term$bindings$functions)) {
      refuse(
        sprintf("copse cannot write out %s.", quote_name(paste0(name, "()")))
      )
    }
    arguments <- lapply(as.list(code)[-1], value_of)
    tryCatch(
      do.call(term_functions[[name]], arguments), simpleError = \(e) NULL
    ) %||%
      refuse(
        sprintf("copse cannot write out this use of %s.", quote_name(name))
      )
  }
  if (has_levels(type)) {
    export_factor(term, type, read) %||% refuse()
  } else {
    value_of(term$call)
  }
}

# For `factor(x)` of labels, logicals or whole numbers. NULL for any other such
# term.
export_factor <- function(term, type, read) {
  name <- names(term$inputs)[1]
  plain <- rlang::is_call(term$call, c("factor", "as.factor"), n = 1) &&
    identical(term$call[[2]], as.name(name))
  if (!plain || length(term$bindings$functions) > 0) {
    return(NULL)
  }
  if (term$inputs[[1]]$kind %in% c("text", "factor")) {
    return(read(name, type))
  }
  if (term$inputs[[1]]$kind == "logical") {
    places <- match(c("FALSE", "TRUE"), type$levels)
    return(look_up(places, read(name, term$inputs[[1]]) + 1))
  }
  numbers <- suppressWarnings(as.double(type$levels))
  if (term$inputs[[1]]$kind == "number" &&
        isTRUE(all(numbers == round(numbers)))) {
    x <- read(name, number_type)
    level <- look_up(c(NA, order(numbers)), interval_of(x, sort(numbers) - 0.5))
    # factor() rounds to 15 digits.
    slack <- look_up(5e-15 * 10^floor(log10(abs(numbers))), level)
    if_else(abs(x - look_up(numbers, level)) <= slack, level, NA)
  }
}

# A booster's features, which have one column each.
export_features <- function(features, columns) {
  lapply(features, function(feature) {
    x <- columns[[feature$column]]
    if (feature$kind == "date_part") {
      return(export_date_part(feature, x))
    }
    look_up(feature$values, or_else(x, length(feature$values)))
  })
}

export_date_part <- function(feature, x) {
  seconds <- local_seconds(floor(x) * feature$unit, feature$zone)
  seconds <- if_else(abs(seconds) > 1e12, NA, seconds)
  days <- floor(seconds / seconds_per_day)
  remainder <- function(x, divisor) x - divisor * floor(x / divisor)
  if (feature$label == "hour") {
    minutes <- floor(remainder(seconds, seconds_per_day) / 60)
    return(floor(minutes / 60) + remainder(minutes, 60) / 60)
  }
  if (feature$label == "weekday") {
    return(remainder(days + 3, 7) + 1)
  }
  # The calendar repeats every 400 years, and 1 January 2000 is day 10,957.
  day <- remainder(days - 10957, 146097)
  years <- as.double(as.Date(sprintf("%d-01-01", 2000:2400))) - 10957
  year <- interval_of(day, years[-1])
  of_year <- day - look_up(years, year) + 1
  if (feature$label == "day of year") {
    return(of_year)
  }
  # As in a leap year, whose 29 February the others skip.
  is_common <- look_up(diff(years) == 365, year)
  look_up(
    as.POSIXlt(as.Date("2000-01-01") + 0:365)$mday,
    of_year + is_common * (of_year > 59)
  )
}

# The time on the clocks of a zone, by its rules from 1900 to 2100.
local_seconds <- function(seconds, zone) {
  if (zone %in% c("UTC", "GMT", "Etc/UTC")) {
    return(seconds)
  }
  ahead <- function(at) {
    clock <- as.POSIXlt(.POSIXct(at, zone))
    as.double(as.Date(clock)) * seconds_per_day + clock$hour * 3600 +
      clock$min * 60 + clock$sec - at
  }
  ends <- as.double(as.Date(c("1900-01-01", "2100-01-01"))) * seconds_per_day
  days <- seq(ends[1], ends[2], by = seconds_per_day)
  changes <- days[which(diff(ahead(days)) != 0)]
  for (step in 2^(16:0)) {
    changes <- changes + step * (ahead(changes + step) == ahead(changes))
  }
  note_rows("refuses", or_else((seconds < ends[1]) + (seconds > ends[2]), 0))
  seconds +
    look_up(ahead(c(ends[1], changes + 1)), interval_of(seconds, changes + 1))
}
