#' Folds
#'
#' In cross-validation, the rows are split into *folds*. Each fold is held out
#' in turn as a test set, and a model is trained on the other rows. Usually you
#' give just the number of folds. For data in time order, use `forward_folds()`,
#' which always trains on the past and tests on the future.
#'
#' The `folds` argument of [cross_validate()], the searches, [stacking()],
#' [auto_ensemble()], [gradient_boost()] and [neural_net()] is one of:
#'
#' * **A whole number**, at least 2. Rows are assigned to that many folds at
#'   random, stratified by class. With `groups`, whole groups are assigned.
#' * **A vector with a label for each row,** or the name of a column of labels,
#'   which is then left out of `.`. Each label is one fold. If an unquoted name
#'   is both a column and one of your variables, the variable is used, with a
#'   warning if the two differ.
#' * **A list of folds**, each a list of the row numbers `train` and `test`, as
#'   `forward_folds()` returns.
#' * **An `rset`** from rsample, made from the same rows in the same order. The
#'   columns that the `rset` shares with the data are compared: you get a
#'   warning if some differ, and an error if all do.
#'
#' Row numbers refer to the data as given. It is an error for a row, or one of
#' the `groups`, to be in both the training and the test set of a fold.
#'
#' Folds in time order can be nested, as when a booster uses them for early
#' stopping and is also cross-validated on them. If fewer than two of the folds
#' lie within the booster's training rows, these rows are split again in time
#' order, with the same `gap`.
#'
#' @param time A vector of numbers, dates or date-times, with one for each row.
#' @param count A whole number: how many folds to make.
#' @param gap A number or a `difftime`: the time to leave between a fold's
#'   training rows and its first test row, for outcomes that take time to be
#'   known. A number means days for dates, and seconds for date-times.
#' @param horizon `NULL`, or a number or `difftime` as for `gap`: the length of
#'   each test period. The periods are then consecutive, and end at the last
#'   time.
#' @return `forward_folds()` cuts the distinct times into `count + 1` periods,
#'   and returns a list of `count` folds. Each fold tests on one period and
#'   trains on all earlier periods, so the first period is never tested. `gap`
#'   and `horizon` adjust the periods.
#' @examples
#' days <- with(airquality, as.Date(ISOdate(1973, Month, Day)))
#' cross_validate(linear_model(), Temp ~ Wind + Ozone, airquality,
#'   folds = forward_folds(days, 3), metric = "rmse"
#' )
#' @aliases copse-folds
#' @export
forward_folds <- function(time, count = 5, gap = 0, horizon = NULL) {
  if (inherits(time, "POSIXlt")) time <- as.POSIXct(time)
  timely <- is.numeric(time) || inherits(time, c("Date", "POSIXct", "difftime"))
  if (!timely || anyNA(time)) {
    stop_argument("time", "numbers, dates or date-times with no `NA`", time)
  }
  times <- sort(unique(time))
  check_count(count, "count")
  if (count >= length(times)) {
    stop_copse("argument", sprintf(
      "`time` has %s, which is too few for %s.",
      count_of(length(times), "distinct value"), count_of(count, "fold")
    ))
  }
  ranks <- match(time, times)
  gap <- as_time_span(gap, time, "gap")
  at <- as.double(time)
  stretch <- if (is.null(horizon)) {
    ceiling(ranks * (count + 1) / length(times)) - 1
  } else {
    # The margin keeps rounding from moving a time to the next stretch.
    count - floor(
      (max(at) - at) / as_time_span(horizon, time, "horizon") + 1e-9
    )
  }
  folds <- lapply(seq_len(count), function(k) {
    test <- which(stretch == k)
    fold <- with_gap(list(train = which(stretch < k), test = test), at, gap)
    if (any(lengths(fold) == 0)) {
      stop_copse(
        "argument",
        sprintf("Fold %d would have no rows to %s on.", k, names(
          which.min(lengths(fold))
        )),
        paste0(
          "Change `count`, `gap` or `horizon`.",
          if (inherits(time, "POSIXct")) " For date-times, numbers are seconds."
        )
      )
    }
    fold
  })
  structure(
    folds,
    time = if (gap > 0) at else ranks, gap = if (gap > 0) gap,
    values = digest_values(time)
  )
}

with_gap <- function(fold, time, gap) {
  start <- min(time[fold$test], Inf) - gap * (1 + 1e-9)
  fold$train <- fold$train[time[fold$train] < start]
  fold
}

# A length of time as a number, in the units that `time` is stored in.
as_time_span <- function(span, time, name) {
  units <- switch(type_of(time)$kind,
    date = "days", time = "secs", duration = units(time)
  )
  if (inherits(span, "difftime") && !is.null(units)) {
    span <- as.double(span, units = units)
  }
  check_non_negative(span, name)
  if (span == 0 && name == "horizon") stop_argument(name, "above 0", span)
  span
}

# NULL, or numbers for the user's rows in whose order a list of folds goes.
time_order <- function(folds, rows) {
  goes_forward <- function(fold) max(fold$train, 0) < min(fold$test, Inf)
  attr(folds, "time") %||%
    if (all(vapply(folds, goes_forward, NA))) seq_len(rows)
}

is_timed <- function(folds) !is.null(attr(folds, "time"))

# Checked `folds` as a list of the set's `train` and `test` rows.
make_folds <- function(folds, set, seed) {
  if (is_fold_count(folds)) {
    return(folds_by_label(assign_folds(folds, set, seed)))
  }
  if (rlang::is_string(folds)) folds <- set$fold_labels[[folds]]
  if (is.atomic(folds)) {
    check_fold_rows(length(folds), set, "has labels for")
    made <- folds_by_label(folds[set$row_numbers])
  } else {
    check_fold_rows(attr(folds, "rows"), set, "was made from")
    made <- lapply(folds, place_fold, set)
  }
  for (k in seq_along(made)) check_no_leakage(made[[k]], k, set)
  # The rows of a fold may all have been dropped, or lie outside a member's set.
  made <- Filter(function(fold) all(lengths(fold) > 0), made)
  time <- if (is.list(folds) && !set$hold_out) time_order(folds, set$rows_given)
  if (!is.null(time) && length(made) < min(length(folds), 2)) {
    gap <- attr(folds, "gap") %||% 0
    made <-
      folds_within_time(time[set$row_numbers], length(folds), gap, set, seed)
  }
  if (length(made) == 0) {
    stop_copse("argument", "No fold has rows both to train and to test on.")
  }
  made
}

# Up to `count` folds for a member, whose rows have these times.
folds_within_time <- function(time, count, gap, set, seed) {
  # A group stays whole, at its last time.
  if (!is.null(set$groups)) time <- stats::ave(time, set$groups, FUN = max)
  count <- min(count, length(unique(time)) - 1)
  if (count == 0) {
    return(folds_that_fit(5, set, seed))
  }
  folds <- forward_folds(time, count)
  folds[] <- lapply(folds, with_gap, time, gap)
  usable <- vapply(folds, \(fold) length(fold$train) > 0, NA)
  if (all(usable)) folds else folds[usable]
}

# The folds that the user chose row by row, or NULL.
chosen_folds <- function(folds, set) {
  if (!is.null(folds) && !is_fold_count(folds)) make_folds(folds, set, NULL)
}

# Checked `folds` too, but a count is lowered to the rows or groups there are.
folds_that_fit <- function(folds, set, seed) {
  if (is_fold_count(folds)) folds <- max(min(folds, unit_count(set)), 2)
  make_folds(folds, set, seed)
}

folds_by_label <- function(labels) {
  keys <- if (is.character(labels)) as_bytes(labels) else labels
  number <- match(labels, unique(labels[order(keys, method = "radix")]))
  lapply(seq_len(max(number)), function(k) {
    list(train = which(number != k), test = which(number == k))
  })
}

# The units in random order within each stratum.
shuffled_units <- function(set, seed) {
  order <- core_shuffle(unit_count(set), seed, 0)
  strata <- strata_of(set$y, set$response)
  if (!is.null(set$groups)) {
    strata <- rowsum(strata, set$groups) / tabulate(set$groups)
  }
  order[order(strata[order])]
}

# One fold that tests on a `share` of two or more units, with every class's mix.
share_fold <- function(share, set, seed) {
  units <- unit_count(set)
  count <- min(max(round(share * units), 1), units - 1)
  places <- ceiling((seq_len(count) - 0.5) * units / count)
  tested <- replace(logical(units), shuffled_units(set, seed)[places], TRUE)
  tested <- tested[set$groups %||% TRUE]
  list(train = which(!tested), test = which(tested))
}

assign_folds <- function(count, set, seed) {
  units <- unit_count(set)
  if (count > units) {
    stop_copse("argument", sprintf(
      "%s cannot be made from %s.", count_of(count, "fold"),
      count_of(units, if (is.null(set$groups)) "row" else "group")
    ))
  }
  fold <- integer(units)
  fold[shuffled_units(set, seed)] <- rep_len(seq_len(count), units)
  fold[set$groups %||% TRUE]
}

check_fold_rows <- function(rows, set, relation) {
  if (!is.null(rows) && rows != set$rows_given) {
    stop_copse("argument", sprintf(
      "`folds` %s %s, but the data have %s.",
      relation, count_of(rows, "row"), format_count(set$rows_given)
    ))
  }
}

# From the user's row numbers to places in the set.
place_fold <- function(fold, set) {
  lapply(list(train = fold[["train"]], test = fold[["test"]]), function(rows) {
    check_fold_rows(if (any(rows > set$rows_given)) max(rows), set, "needs")
    times <- tabulate(rows, set$rows_given)[set$row_numbers]
    rep(seq_along(times), times)
  })
}

check_no_leakage <- function(fold, k, set) {
  units <- set$groups %||% set$row_numbers
  shared <- fold$test[units[fold$test] %in% units[fold$train]]
  if (length(shared) > 0) {
    stop_copse(
      "argument",
      sprintf(
        "Fold %d tests on row %s, but trains on %s.",
        k, format_count(set$row_numbers[shared[1]]),
        if (is.null(set$groups)) "it too" else "its group"
      ),
      "No row may be scored by a model that learnt from it or from its group."
    )
  }
}

# The mean of the scores that the folds give each row, or NA.
gather_folds <- function(scores, folds, set,
                         outputs = output_count(set$response)) {
  gathered <- matrix(NA_real_, set$table$rows, outputs)
  rows <- unlist(lapply(folds, `[[`, "test"))
  if (length(rows) > 0) {
    tested <- sort(unique(rows))
    sums <- rowsum(do.call(rbind, scores), rows)
    gathered[tested, ] <- sums / tabulate(rows)[tested]
  }
  gathered
}
