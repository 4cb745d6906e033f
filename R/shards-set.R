# The training set of shards, as the driver knows it. Its `table` has no values,
# and its `y` only the classes that occur, or the mean. Its `shards` has:
#
#   rows        how many each source has, and a hash of them in `hashes`
#   digest      a hash of those hashes
#   moments     of the response over all rows
#   by_worker   each worker's summary of its response, or NULL
#   columns     each predictor's summary (see shards-summary.R)
#   weighting   NULL, or a factor for the case weights of each class

combine_sets <- function(learner, given, team) {
  recipe <- read_recipe(given, team)
  names <- list(
    columns = recipe$names, response = recipe$response$name,
    sources = source_names(given$data$sources)
  )
  max_bins <- learner$settings$max_bins %||% 255
  found <- call_workers(team, "summarize_sources", recipe, names, max_bins)
  parts <- lapply(found, `[[`, "summary")
  summary <- Reduce(function(a, b) merge_summaries(a, b, names), parts)
  if (is.null(summary)) stop_copse("response", "There are no rows to use.")
  rows <- sum(as.double(summary$rows))
  check_row_limit(rows)
  warn_dropped_rows(sum(vapply(found, `[[`, 0, "dropped")), names$response)

  check_probes(do.call(c, lapply(found, `[[`, "probes")), recipe)
  task <- declared_task(learner)
  response <- combine_responses(summary$response, recipe, task)
  learnt <- combine_schemas(summary$columns, recipe, rows)
  schema <- learnt$schema
  table <- new_table(as.integer(rows), schema$names, list())
  unordered <- vapply(schema$types, function(x) any(x$kind == "category"), NA)
  table$levels <- level_counts(schema$types) * unordered
  by_source <- integer(length(names$sources))
  by_source[as.integer(names(summary$rows))] <- summary$rows
  hashes <- unname(summary$hashes[as.character(seq_along(by_source))])
  strata <- summary_strata(response, summary$response)
  set <- new_training_set(
    table, strata$y, schema, response,
    origin = list(left_out = learnt$left_out, weights_column = recipe$weights),
    shards = list(
      rows = by_source, hashes = hashes, digest = digest_text(hashes),
      moments = summary$response$moments,
      columns = learnt$columns, by_worker = lapply(parts, `[[`, "response")
    )
  )
  uneven <- diff(summary$weights) > 0
  with_weighting(set, strata$totals, uneven, learner$settings$class_weights)
}

# What to take from each source: the predictors' `names`, `terms` and whether
# they were `named`, the `response`, the `offset` and the column of `weights`.
read_recipe <- function(given, team) {
  formula <- given$formula
  calls <- setdiff(all.names(formula), c(all.vars(formula), "~", "+", "-", "("))
  count <- if (length(calls) > 0) 100 else 0
  table <- call_workers(team, "sample_first_source", count)[[1]]
  weights <- weights_column(given$weights, table)
  parts <- parts_of_formula(formula, table, weights)
  response <- parts$source
  if (is.data.frame(parts$y)) stop_not_on_shards("A response of several parts")
  if (is.null(response$column) && is.null(response$term)) {
    stop_not_on_shards("A response that depends on other rows")
  }
  recipe <- list(
    names = parts$predictors$labels, named = parts$predictors$named,
    terms = learn_terms(table, parts$predictors, parts$env)$terms,
    offset = learn_offset(parts$predictors$offsets, table, parts$env),
    response = response, weights = weights
  )
  lapply(recipe_terms(recipe), check_term_suits_shards)
  recipe
}

weights_column <- function(weights, table) {
  column <- tryCatch(
    read_per_row(weights, table, "weights")$column,
    copse_error_argument = function(e) NULL
  )
  if (is.null(column) && !rlang::quo_is_null(weights)) {
    stop_copse("argument", "`weights` must name a column of the shards.")
  }
  column
}

combine_responses <- function(summary, recipe, task) {
  if (isTRUE(summary$many) && identical(task, "classification")) {
    stop_not_on_shards("A response of over 4,096 classes")
  }
  y <- summarized_response(summary)
  response <- learn_response(
    y, recipe$response, task, as.matrix(summary$counts)[, 1]
  )
  warn_text_problems(response_problems(y, response))
  response$offset <- recipe$offset
  response
}

summarized_response <- function(summary) {
  if (has_levels(summary$type)) {
    summarized_labels(summary)
  } else if (summary$integers) {
    as.integer(summary$values)
  } else {
    decode_column(summary$values, summary$type)
  }
}

# What new_schema() returns, and the summaries of the `columns` that it keeps.
combine_schemas <- function(columns, recipe, rows) {
  names <- recipe$names
  left_out <- !recipe$named &
    unlist(Map(summarizes_identifier, columns, names, rows))
  learnt <- new_schema(
    names, lapply(columns, combined_type), recipe$terms,
    lapply(columns, summarized_labels), left_out
  )
  report_columns(learnt)
  columns <- columns[!left_out]
  learnt$schema$missing <- as.integer(vapply(columns, \(x) x$missing + 0, 0))
  c(learnt, list(columns = columns))
}

# As a schema has it, with NULL for plain numbers.
combined_type <- function(column) {
  if (is.null(column$type)) {
    list(kind = "empty")
  } else if (is.character(column$values)) {
    type_of(summarized_labels(column))
  } else if (column$type$kind != "number") {
    column$type
  }
}

summarizes_identifier <- function(column, name, rows) {
  if (is.null(column$unlisted)) {
    return(is.character(column$values) && has_too_many_labels(column$counts))
  }
  if (column$unlisted <= (rows - column$missing) / 2) {
    stop_copse(
      "column",
      sprintf("%s is like an identifier in some sources.", quote_name(name)),
      "In the formula, name it to keep it, or subtract it to leave it out."
    )
  }
  TRUE
}

# `totals` is the weight of each stratum, whose case weights may be `uneven`.
with_weighting <- function(set, totals, uneven, class_weights) {
  factors <- rep(1, length(totals))
  if (!is.null(class_weights)) {
    factors <- class_factors(set, totals[set$y], class_weights)
    set$fit_weights <- factors[set$y]
    factors[totals == 0] <- factors[set$y[1]]
  }
  if (uneven || any(factors != factors[1])) {
    set$shards$weighting <- factors * set$table$rows / sum(totals * factors)
  }
  set
}

# For each predictor, what the core needs to bin it alike on every worker.
shared_bins <- function(set, max_bins) {
  Map(set$shards$columns, set$schema$types, set$table$levels, f = function(
    column, type, levels
  ) {
    if (!is.null(type$levels)) {
      column$counts <- column$counts[match(type$levels, column$values)]
      column$values <- seq_along(type$levels)
    }
    values <- as.double(column$values)
    list(
      cuts = if (levels > 0) {
        numeric()
      } else {
        core_cut_points(values, as.double(column$counts), max_bins)
      },
      levels = levels, varies = length(values) + (column$missing > 0) > 1
    )
  })
}

# Has the workers read and bin their rows. `extras` are for load_sources().
load_shards <- function(set, bins, team, extras = list()) {
  plan <- c(
    set[c("schema", "response", "seed")], extras,
    set$shards[c("rows", "hashes")],
    list(weighting = set$shards$weighting, bins = bins)
  )
  extents <- Filter(Negate(is.null), call_workers(team, "load_sources", plan))
  call_workers(team, "widen_bins", do.call(pmax, extents))
}
