# From the data in a user's call to a training set (see data-set.R).

# `given` has the call's formula, data, x and y, and the quosures `weights` and
# `groups`. A framework may add that its `columns_are_meant`, and that it
# `groups_copies` of rows. `learners` are those that are to learn from it, and
# `options` what the call sets for them all.
training_set <- function(given, learners, run, options = list()) {
  given <- check_data_arguments(given)
  by_formula <- !is.null(given$formula)
  argument <- if (by_formula) "data" else "x"
  table <- as_table(given[[argument]], argument)
  weights <- read_per_row(given$weights, table, "weights")
  groups <- read_per_row(given$groups, table, "groups")
  folds <- do.call(c, lapply(unname(learners), folds_within))
  fold_labels <- read_fold_columns(c(list(options$folds), folds), table)
  reserved <- c(weights$column, groups$column, names(fold_labels))
  parts <- if (by_formula) {
    parts_of_formula(given$formula, table, reserved)
  } else {
    parts_of_xy(given$y, table, reserved)
  }

  if (is.data.frame(parts$y)) {
    warn_parts_in_predictors(parts$y, table, parts$predictors$labels)
  }
  chosen <- parts$predictors$labels[parts$predictors$named]
  if (isTRUE(given$columns_are_meant)) parts$predictors$named[] <- TRUE
  used <- usable_rows(parts$y, weights$values, parts$source$name)
  y <- take_rows(parts$y, used)
  task <- options$task %||% declared_task(learners)
  response <- learn_response(y, parts$source, task)
  rows_given <- table$rows
  if (length(used) < rows_given) {
    table <- table_rows(columns_read_by(parts$predictors, table), used)
  }
  learnt <- learn_schema(table, parts$predictors, parts$env, run)
  report_columns(learnt, response_problems(y, response))
  response$offset <- learn_offset(parts$predictors$offsets, table, parts$env)
  learnt$table$offset <- offset_values(response$offset, table, argument)
  set <- new_training_set(
    learnt$table, encode_rows(y, groups$values[used], response), learnt$schema,
    response,
    weights = normalize_weights(weights$values[used]),
    groups = encode_groups(groups$values[used]),
    no_intercept = isTRUE(parts$predictors$no_intercept),
    origin = list(
      dropped = if (length(used) < rows_given) seq_len(rows_given)[-used],
      weightless =
        sum(!is_missing(take_rows(parts$y, which(weights$values == 0)))),
      left_out = learnt$left_out,
      weights_column = weights$column, groups_column = groups$column
    )
  )
  set$fold_labels <- fold_labels
  if (!is.null(groups$column)) {
    set$origin$groups_seen <- group_hashes(groups$values[used], most = 2000)
  }
  warn_totals(set, used)
  set$origin$doubts <- row_number_doubt(set, chosen)
  warn_row_numbers(set$origin$doubts)
  set
}

# Which of the data arguments are given.
are_given <- function(given) {
  vapply(c("formula", "data", "x", "y"), \(name) !is.null(given[[name]]), NA)
}

check_data_arguments <- function(given) {
  # `data |> f(y ~ .)` puts the data first.
  if (inherits(given$data, "formula")) {
    given[c("formula", "data")] <- given[c("data", "formula")]
  }
  present <- are_given(given)
  usage <- "Give a formula and `data`, or `x = predictors, y = response`."
  if (present[["formula"]] && !inherits(given$formula, "formula")) {
    if (is_learner(given$formula)) usage <- "Give it by name, as `learner = `."
    stop_argument("formula", "a formula like `y ~ .`", given$formula, usage)
  }
  named <- names(which(present))
  if (!setequal(named, c("formula", "data")) && !setequal(named, c("x", "y"))) {
    stop_copse(
      "argument",
      if (any(present)) {
        sprintf(
          "A model cannot be fitted from %s%s.", enumerate(quote_name(named)),
          if (length(named) == 1) " alone" else ""
        )
      } else {
        "There are no data to fit to."
      },
      usage
    )
  }
  given
}

parts_of_formula <- function(formula, table, reserved) {
  env <- environment(formula) %||% baseenv()
  terms <- expand_formula(formula, table$names, reserved)
  check_column_names(terms$labels)
  response <- read_response(terms$response, table, env)
  if (are_times(response$values)) check_no_survival_specials(terms$calls)
  list(
    y = response$values, source = response$source,
    predictors = terms, env = env
  )
}

parts_of_xy <- function(y, table, reserved) {
  names <- table$names[!table$names %in% reserved]
  check_column_names(names)
  copies <- table$names[vapply(table$vectors, identical, NA, y)]
  if (length(copies) > 0) {
    warn_copse(
      "response_in_predictors",
      sprintf("Column %s of `x` is the same as `y`.", quote_name(copies[1])),
      "Remove it, or the model will learn only to copy it."
    )
  }
  list(
    y = read_given_response(y, table$rows),
    source = list(name = "y"),
    predictors = column_terms(names, named = FALSE)
  )
}

check_column_names <- function(names) {
  if (anyNA(names) || !all(nzchar(names))) {
    stop_copse(
      "column", "A column of the data has no name.",
      "Name it or remove it: new data are matched by name."
    )
  }
}

# The columns that the predictors read. The others may be of any type.
columns_read_by <- function(predictors, table) {
  computed <- lengths(predictors$calls) > 0
  calls <- c(predictors$calls[computed], predictors$offsets)
  inputs <- unlist(lapply(calls, term_columns, table$names))
  select_columns(table, union(predictors$labels[!computed], inputs), "data")
}
