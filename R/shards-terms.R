# A term must mean the same in every source, though it is made from the first.

recipe_terms <- function(recipe) {
  terms <- c(recipe$terms, list(recipe$offset, recipe$response$term))
  Filter(Negate(is.null), terms)
}

check_term_suits_shards <- function(term) {
  way_out <- "Compute it as a column in `read`, with fixed numbers or levels."
  by_position <- vapply(term$inputs, function(x) isTRUE(x$by_position), NA)
  if (isTRUE(term$learnt) || any(by_position)) {
    stop_term(term$label, "would learn from the first source alone", way_out)
  }
  if (any(vapply(term$inputs, `[[`, "", "kind") == "empty")) {
    stop_term(
      term$label, "reads a column that is empty in the first source",
      "Put another source first, or make `read` give the column its type."
    )
  }
}

# For each term, its `inputs` and `values` in a few rows of one source.
probe_terms <- function(table, recipe) {
  rows <- unique(round(seq(1, table$rows, length.out = 5)))
  lapply(recipe_terms(recipe), function(term) {
    list(
      inputs = lapply(term_inputs(term, table, "data"), `[`, rows),
      values = evaluate_term(term, table, "data")[rows]
    )
  })
}

# Those rows must keep their values alone, and among other sources' rows.
check_probes <- function(probes, recipe) {
  terms <- recipe_terms(recipe)
  for (k in seq_along(terms)) {
    own <- lapply(probes, `[[`, k)
    inputs <- do.call(Map, c(list(c), lapply(own, `[[`, "inputs")))
    values <- do.call(c, lapply(own, `[[`, "values"))
    table <- new_table(length(values), names(inputs), unname(inputs))
    check_row_by_row(terms[[k]], table, values, list(seq_along(values)))
  }
}
