# The user's `folds`, in their several forms, before they meet a training set.

# The argument `folds` in the `frame` of a call. A bare name that is no such
# variable is taken for a column's.
folds_in <- function(frame) {
  quosure <- eval(quote(enquo(folds)), frame)
  if (!rlang::quo_is_symbol(quosure)) {
    return(frame$folds)
  }
  name <- rlang::as_name(quosure)
  found <- get0(name, rlang::quo_get_env(quosure), ifnotfound = identity)
  given <- mget(c("formula", "data", "x"), frame)
  data <- Find(\(one) is.data.frame(one) && name %in% names(one), given)
  if (is.function(found) || !is.null(data) && is_model(found)) {
    return(name)
  }
  if (!is.null(data) && !identical(data[[name]], found)) {
    warn_copse(
      "other_rows",
      sprintf("`folds` is your variable %s, not the column.", quote_name(name)),
      "For the column, put its name in quotes."
    )
  }
  frame$folds
}

# Without an rset's data, or labels that data.table could change by reference.
as_plain_folds <- function(folds) {
  if (!inherits(folds, "rset")) {
    return(if (is.atomic(folds)) as_labels(folds)[TRUE] else folds)
  }
  rlang::check_installed("rsample", "to read an <rset>.")
  plain <- lapply(folds$splits, function(split) {
    list(
      train = as.integer(split, data = "analysis"),
      test = as.integer(split, data = "assessment")
    )
  })
  table <- as_table(folds$splits[[1]]$data, "folds")
  structure(
    plain,
    rows = table$rows,
    columns = column_digests(table, utils::head(table$names, 50))
  )
}

check_folds <- function(folds) {
  if (is.atomic(folds) && length(folds) <= 1 && !is.character(folds)) {
    return(check_count(folds, "folds", min = 2))
  }
  valid <- if (is.atomic(folds)) {
    rlang::is_string(folds) || all(!is.na(folds), length(unique(folds)) > 1)
  } else {
    rlang::is_bare_list(folds) &&
      all(length(folds) > 0, vapply(folds, is_fold, NA))
  }
  if (!valid) {
    stop_argument(
      "folds",
      "a count, a column, a label for each row, a list of folds or an <rset>",
      folds, "Labels, such as `data$site`, must differ and have no `NA`.",
      "Each fold in a list is `list(train = rows, test = rows)`."
    )
  }
}

is_fold <- function(fold) {
  numbers <- function(x) rlang::is_integerish(x, finite = TRUE) && all(x >= 1)
  is.list(fold) && numbers(fold[["train"]]) && numbers(fold[["test"]])
}

is_fold_count <- function(folds) is.numeric(folds) && length(folds) == 1

# A list of the `folds` that are set anywhere within a learner.
folds_within <- function(learner) {
  nested <- lapply(unname(nested_learners(learner)), folds_within)
  c(list(learner$settings[["folds"]]), do.call(c, nested))
}

# Checks a list of `folds` against the user's table. Returns the labels in each
# column that one names.
read_fold_columns <- function(folds, table) {
  for (one in unique(folds)) {
    check_rset_rows(one, table)
    if (is_timed(one)) check_time_rows(one, table)
  }
  names <- unique(unlist(Filter(rlang::is_string, folds)))
  lapply(stats::setNames(nm = names), function(name) {
    labels <- named_column(table, name, as_labels)
    if (any(is_missing(labels)) || length(unique(labels)) < 2) {
      stop_copse("argument", sprintf(
        "`folds` names %s, whose labels must differ and have no `NA`.",
        quote_name(name)
      ))
    }
    labels
  })
}

# A hash of the values, in order, of each of the named columns that varies.
column_digests <- function(table, names) {
  unlist(lapply(stats::setNames(nm = names), function(name) {
    x <- table_column(table, match(name, table$names))
    if (is.atomic(x) && length(x) == table$rows && length(unique(x)) > 1) {
      if (is.character(x) || is.factor(x)) {
        return(digest_text(x))
      }
      hashes <- value_hashes(as.double(unclass(x)), new_run(1))
      sprintf("%.0f", core_digest(list(hashes), TRUE))
    }
  }))
}

# An rset holds row numbers, which mean other rows in other data.
check_rset_rows <- function(folds, table) {
  made_from <- attr(folds, "columns")
  shared <- intersect(names(made_from), table$names)
  if (length(shared) == 0 || attr(folds, "rows") != table$rows) {
    return(invisible())
  }
  found <- c(column_digests(table, shared), character())[shared]
  differ <- shared[is.na(found) | found != made_from[shared]]
  if (length(differ) == 0) {
    return(invisible())
  }
  lines <- c(
    sprintf(
      "The <rset> in `folds` was made from data with other values in %s.",
      enumerate(quote_name(differ))
    ),
    "Make it from these same rows, in the same order."
  )
  if (length(differ) == length(shared)) stop_copse("argument", lines)
  warn_copse("other_rows", lines)
}

# A hash of numbers in any order.
digest_values <- function(x) core_digest(list(as.double(unclass(x))), FALSE)

# The same holds for forward_folds(), whose times may be among the columns.
check_time_rows <- function(folds, table) {
  ranks <- attr(folds, "time")
  columns <- lapply(
    seq_len(min(length(table$names), 50)), table_column, table = table
  )
  times <- Filter(function(x) {
    typeof(x) %in% c("double", "integer") &&
      identical(digest_values(x), attr(folds, "values"))
  }, columns)
  in_order <- vapply(times, \(x) !is.unsorted(x[order(ranks)]), NA)
  if (length(ranks) < table$rows || length(times) > 0 && !any(in_order)) {
    warn_copse(
      "other_rows", "`forward_folds()` was given the times of other rows.",
      "Give it the time of each of these rows, in the same order."
    )
  }
}
