# Arguments with a value for each row: `weights`, `groups` and `by`.

# Evaluates such an argument among the columns, as lm() does. Returns its
# `values`, and the `column` that it names, if it is just that.
read_per_row <- function(quosure, table, argument) {
  if (rlang::quo_is_null(quosure)) {
    return(list())
  }
  expr <- rlang::quo_get_expr(quosure)
  if (is.symbol(expr) && as.character(expr) %in% table$names) {
    values <- as.character(expr)
  } else {
    values <- evaluate_per_row(quosure, table, argument)
  }
  prepare <- if (argument == "weights") identity else as_labels
  if (rlang::is_string(values)) {
    column <- named_column(table, values, prepare)
    return(list(values = column, column = values))
  }
  if (is.null(values)) {
    return(list())
  }
  if (NROW(values) != table$rows) {
    stop_copse("argument", sprintf(
      "`%s` has %s, but the data have %s.",
      argument, count_of(NROW(values), "value"), count_of(table$rows, "row")
    ))
  }
  list(values = as_basic(prepare(values), argument, table$rows))
}

evaluate_per_row <- function(quosure, table, argument) {
  mentioned <- which(table$names %in% all.vars(quosure))
  columns <- lapply(mentioned, table_column, table = table)
  withCallingHandlers(
    rlang::eval_tidy(quosure, stats::setNames(columns, table$names[mentioned])),
    error = function(e) {
      stop_copse(
        "argument",
        sprintf("`%s` must be a column of the data, or a vector.", argument),
        parent = e
      )
    }
  )
}

# NULL, or the `values` and the `name` of the subgroups that `by` asks for.
read_subgroups <- function(quosure, table) {
  expr <- rlang::quo_get_expr(quosure)
  if (rlang::is_call(expr, "~", n = 1)) {
    quosure <- rlang::quo_set_expr(quosure, expr[[2]])
  }
  if (rlang::is_call(expr, "c") && length(expr) > 2 &&
        all(as.character(expr[-1]) %in% table$names)) {
    stop_copse(
      "argument", "`by` takes one column.", "Join several with `interaction()`."
    )
  }
  by <- read_per_row(quosure, table, "by")
  if (!is.null(by$values)) {
    check_limit(
      length(unique(by$values)), "subgroup", 1000, "Cut it into bands."
    )
    list(
      values = replace(by$values, is_missing(by$values), NA),
      name = by$column %||% rlang::as_label(quosure)
    )
  }
}

check_weights <- function(weights) {
  if (is.null(weights)) {
    return(invisible())
  }
  if (!is.numeric(weights) && !is.logical(weights)) {
    stop_argument("weights", "numbers", weights)
  }
  bad <- which(!is.finite(weights) | weights < 0)
  if (length(bad) > 0) {
    stop_copse(
      "argument",
      sprintf(
        "`weights` must be finite and at least 0, but row %s has %s.",
        format_count(bad[1]), format(weights[bad[1]])
      ),
      "A weight of 0 leaves a row out."
    )
  }
}

# Positive weights scaled to mean 1, or NULL if they are all alike.
normalize_weights <- function(weights) {
  if (is.null(weights) || all(weights == weights[1])) {
    return(NULL)
  }
  # The floor keeps a vanishing weight from becoming zero when it is squared.
  weights <- pmax(weights / max(weights), 1e-150)
  weights / mean(weights)
}

# The rows that are `used` for having a response and a positive weight, and how
# many are `dropped` only for want of a response.
select_rows <- function(y, weights) {
  check_weights(weights)
  if (is.null(weights) && !any_missing(y)) {
    return(list(used = seq_len(NROW(y)), dropped = 0L))
  }
  weighed <- (weights %||% 1) > 0
  known <- !is_missing(y)
  list(used = which(weighed & known), dropped = sum(weighed & !known))
}

# The used rows, of which there must be some.
usable_rows <- function(y, weights, name) {
  rows <- select_rows(y, weights)
  if (length(rows$used) == 0) {
    cause <- if (NROW(y) == 0) {
      "the data have none"
    } else if (rows$dropped == 0) {
      "all `weights` are 0"
    } else {
      sprintf("the response %s is missing in all of them", quote_name(name))
    }
    stop_copse("response", sprintf("There are no rows to use: %s.", cause))
  }
  warn_dropped_rows(rows$dropped, name)
  rows$used
}

# Group numbers from 1, in order of appearance.
encode_groups <- function(groups) {
  if (is.null(groups)) {
    return(NULL)
  }
  missing <- sum(is_missing(groups))
  if (missing > 0) {
    stop_copse(
      "argument",
      sprintf("`groups` is missing in %s.", count_of(missing, "row")),
      "Give every row a group, if need be one of its own."
    )
  }
  if (is.double(groups) && any(abs(unclass(groups)) >= 2^53)) {
    warn_copse(
      "merged_values",
      "`groups` has numbers beyond 2^53, where neighbours are rounded to one.",
      "Read that column as text, as with `colClasses = \"character\"`."
    )
  }
  match(groups, unique(groups))
}

# The same for rows that are only scored, where one with no group is its own.
known_groups <- function(groups) {
  if (!is.null(groups)) {
    first <- match(groups, groups)
    encode_groups(ifelse(is_missing(groups), seq_along(groups), first))
  }
}

check_class_weights <- function(x) {
  valid <- is.null(x) || identical(x, "balanced") ||
    (is.numeric(x) && has_unique_names(x) && all(is.finite(x) & x > 0))
  if (!valid) {
    stop_argument(
      "class_weights", "\"balanced\" or positive numbers named by class", x
    )
  }
}

# The weights to learn with: `weights` times the class weights.
fitting_weights <- function(set, weights, class_weights) {
  if (is.null(class_weights)) {
    return(weights)
  }
  factors <- class_factors(set, weights, class_weights)
  normalize_weights(factors[set$y] * (weights %||% 1))
}

class_factors <- function(set, weights, class_weights) {
  check_has_classes(set$response, "`class_weights`")
  classes <- set$response$classes
  if (identical(class_weights, "balanced")) {
    return(1 / class_totals(set$y, weights, length(classes)))
  }
  named <- match_classes(names(class_weights), classes, "class_weights")
  replace(rep(1, length(classes)), named, class_weights)
}

# The weight of each class.
class_totals <- function(y, weights, classes) {
  if (is.null(weights)) {
    return(as.double(tabulate(y, classes)))
  }
  totals <- numeric(classes)
  totals[sort(unique(y))] <- rowsum(weights, y)
  totals
}
