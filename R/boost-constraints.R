# A booster's `monotone` and `interactions`.

check_constraints <- function(monotone, interactions) {
  valid <- is.numeric(monotone) && has_unique_names(monotone) &&
    all(monotone %in% -1:1)
  if (!is.null(monotone) && !valid) {
    stop_argument(
      "monotone", "1, 0 or -1 for each of some named predictors", monotone,
      "For example: `c(size = 1, age = -1)`."
    )
  }
  valid <- rlang::is_bare_list(interactions) &&
    all(vapply(interactions, is.character, NA))
  if (!is.null(interactions) && !valid) {
    stop_argument(
      "interactions", "a list of vectors of predictors' names", interactions,
      "For example: `list(c(\"lat\", \"long\"), c(\"age\", \"size\"))`."
    )
  }
}

check_are_predictors <- function(names, argument, set) {
  known <- c(set$predictors, set$schema$names, input_names(set))
  check_known_names(names, unique(known), argument, "predictor")
}

# For each set of `interactions`, its columns among the trees' `sources`, from
# 0. A term belongs wherever it or all the columns that it reads are named.
interaction_groups <- function(interactions, set, sources) {
  inputs <- lapply(set$schema$terms, function(term) names(term$inputs))
  computed <- which(lengths(inputs) > 0)
  lapply(unname(interactions), function(names) {
    check_are_predictors(names, "interactions", set)
    read <- Filter(function(j) all(inputs[[j]] %in% names), computed)
    which(sources %in% c(which(set$schema$names %in% names), read)) - 1L
  })
}

# NULL, or 1, 0 or -1 for each of the set's columns.
monotone_directions <- function(monotone, set, spec) {
  check_are_predictors(names(monotone), "monotone", set)
  if (!any(monotone != 0)) {
    return(NULL)
  }
  if (length(spec$present) > 2) {
    stop_copse("argument", "`monotone` needs a number, or two classes.")
  }
  schema <- set$schema
  directions <- as.integer(monotone[schema$names])
  for (j in which(lengths(schema$terms) > 0 & is.na(directions))) {
    type <- column_type(schema, j)
    directions[j] <- term_direction(schema$terms[[j]], type, monotone, set)
  }
  directions[is.na(directions)] <- 0L
  for (name in schema$names[directions != 0 & set$table$levels > 0]) {
    stop_copse(
      "argument",
      sprintf("`monotone` names %s, which has no order.", quote_name(name)),
      "Make it an ordered factor."
    )
  }
  # The direction is that of the predicted time, which falls as the hazard
  # rises.
  if (link_of(spec$loss) == "hazard") -directions else directions
}

# The direction that a term must take for the columns that it reads to keep
# theirs.
term_direction <- function(term, type, monotone, set) {
  name <- intersect(names(term$inputs), names(monotone)[monotone != 0])[1]
  if (is.na(name)) {
    return(0L)
  }
  steps_over <- function(span) {
    values <- if (length(term$inputs) == 1 && type$kind != "category") {
      values_along(term, type, span)
    }
    intersect(sign(diff(as.double(values))), c(-1, 1))
  }
  j <- if (is.null(set$shards)) which(set$schema$names == name)
  seen <- if (length(j) > 0) table_column(set$table, j[1])
  sizes <- 10^seq(-6, 10, by = 0.005)
  steps <- steps_over(c(-sizes, 0, sizes, seen))
  if (length(steps) > 1 && length(steps <- steps_over(seen)) == 1) {
    warn_copse("monotone", sprintf(
      "The term %s turns outside the training range of %s, and may undo %s.",
      quote_name(term$label), quote_name(name), "`monotone` there"
    ))
  }
  if (length(steps) != 1) {
    stop_term(
      term$label,
      sprintf(
        "need not rise or fall with %s, so it could undo `monotone`",
        quote_name(name)
      ),
      "Remove it, or give it a direction of its own in `monotone`."
    )
  }
  as.integer(steps * monotone[[name]])
}

# A term of one column, at ascending values of that: its levels, or else the
# numbers in `span`. NULL if there is no such order.
values_along <- function(term, type, span) {
  input <- term$inputs[[1]]
  name <- names(term$inputs)
  x <- if (isTRUE(input$ordered)) {
    factor(input$levels, input$levels, ordered = TRUE)
  } else if (!input$kind %in% c("factor", "text")) {
    decode_column(
      if (input$kind == "logical") 0:1 else sort(unique(span)), input
    )
  }
  values <- tryCatch(
    suppressWarnings(
      evaluate_term(term, new_table(length(x), name, list(x)), "data")
    ),
    copse_error = function(e) NULL
  )
  if (length(values) > 0) {
    values <- as.double(encode_column(values, type, term$label))
    values[!is.na(values)]
  }
}
