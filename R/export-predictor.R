# Writes a predictor out as a program (see export-program.R). A `table` here has
# lists of values: its `columns`, and any `offset`. Scores are such lists too.

# The `steps`, and for each of the `types` of prediction the numbers of those
# that give its named columns. A class is given by its number, among the
# `labels`. Where predict() would refuse a row, all are missing.
as_program <- function(model, types) {
  predictor <- predictor_of(model)
  response <- predictor$response
  program <- new_program()
  raw <- export_raw(predictor, export_table(predictor, program))
  scores <- if (any(types != "link")) export_scores(predictor, raw)
  refused <- if (length(program$refuses) > 0) sum_of(program$refuses) > 0
  results <- lapply(stats::setNames(nm = types), function(type) {
    values <- if (type == "link") {
      export_link(predictor, raw)
    } else {
      export_result(scores, response, type)
    }
    vapply(values, function(value) {
      if (!is.null(refused)) value <- if_else(refused, NA, value)
      as_value(value, program)$number
    }, 0L)
  })
  doubted <- as_value(sum_of(c(0, program$doubts)), program)$number
  list(
    steps = program$steps, results = results, doubted = doubted,
    labels = response$values
  )
}

# The checked `type`, with "class" as "response".
exported_type <- function(type, response) {
  type <- prediction_type(type, "none", response)
  if (!type %in% c("response", "class", "prob", "link")) {
    stop_export(describe_type(type))
  }
  sub("class", "response", type)
}

export_result <- function(scores, response, type) {
  if (type == "prob") {
    return(stats::setNames(scores, paste0("prob_", output_names(response))))
  }
  if (has_columns(response)) {
    if (response$task == "classification") scores <- lapply(scores, `>`, 0.5)
    return(
      stats::setNames(scores, paste0("prediction_", output_names(response)))
    )
  }
  threshold <- response$threshold
  list(prediction = if (!is.null(threshold)) {
    positive <- threshold$positive
    chance <- as_value(scores[[positive]], Find(is_value, scores)$program)
    if_else(chance >= threshold$cut, positive, 3 - positive)
  } else if (is_classification(response)) {
    top_score(scores)
  } else {
    scores[[1]]
  })
}

# The number of the highest, and of the first in a tie.
top_score <- function(scores) {
  program <- Find(is_value, scores)$program
  entries <- Map(list, lapply(scores, as_value, program), seq_along(scores))
  reduce_pairs(entries, f = function(a, b) {
    later <- a[[1]] < b[[1]]
    list(if_else(later, b[[1]], a[[1]]), if_else(later, b[[2]], a[[2]]))
  })[[2]]
}

# A member's scores as its ensemble reads them (see read_member()).
export_member <- function(predictor, table, reading = "as_is") {
  scores <- export_scores(predictor, export_raw(predictor, table))
  scores <- lapply(scores, as_value, table$program)
  switch(reading,
    as_is = scores,
    vote = lapply(seq_along(scores), `==`, top_score(scores)),
    log_share = lapply(scores, function(x) log(larger(x / 1e-15, 1)))
  )
}

export_raw <- function(predictor, table) UseMethod("export_raw")

#' @export
export_raw.copse_predictor <- function(predictor, table) {
  stop_export(
    predictor$title,
    "Trees, forests, boosters, linear models and their ensembles can be."
  )
}

export_trees <- function(predictor, starts, columns) {
  outputs <- length(starts)
  features <- predictor[["features"]]
  levels <- level_counts(predictor$schema$types)
  is_ordered <- function(type) identical(type$kind, "ordered")
  levels[vapply(predictor$schema$types, is_ordered, NA)] <- 0L
  columns <- c(columns, export_features(features, columns))
  used <- call_core(core_columns_in_use(
    predictor$trees, tree_count(predictor$trees), length(columns)
  ))
  program <- columns[[1]]$program
  columns[!used] <- list(as_value(NA, program))
  starts <- lapply(starts, as_value, program)
  lapply(seq_len(outputs), function(k) {
    add_step(
      "trees", c(starts[k], columns),
      trees = predictor$trees, output = k, outputs = outputs,
      factors = predictor[["weights"]], reading = predictor$reading,
      levels = c(levels, integer(length(features)))
    )
  })
}

#' @export
export_raw.copse_tree_mean <- function(predictor, table) {
  # Of survival's scores, only the mean time is in the leaves.
  outputs <- if (is_survival(predictor$response)) 1 else predictor$outputs
  sums <- export_trees(predictor, as.list(numeric(outputs)), table$columns)
  lapply(sums, `/`, predictor$count)
}

#' @export
export_raw.copse_sum <- function(predictor, table) {
  starts <- as.list(predictor$start)
  if (!is.null(table$offset)) starts <- lapply(starts, `+`, table$offset)
  if (!is.null(predictor$trees)) {
    return(export_trees(predictor, starts, table$columns))
  }
  terms <- lapply(starts, list)
  for (i in seq_along(predictor$members)) {
    part <- predictor$members[[i]]
    own <- lapply(
      export_member(part, table, predictor$reading), `*`, predictor$weights[i]
    )
    terms[part$adds_to] <-
      Map(\(sum, x) c(sum, list(x)), terms[part$adds_to], own)
  }
  lapply(terms, sum_of)
}

#' @export
export_raw.copse_nested <- function(predictor, table) {
  table$columns <- table$columns[predictor$columns]
  if (is.null(predictor$inner$response$offset)) table$offset <- NULL
  with_error_context(predictor$label, export_raw(predictor$inner, table))
}

#' @export
export_raw.copse_member_mean <- function(predictor, table) {
  used <- predictor$weights > 0
  weights <- predictor$weights[used]
  each <- Map(predictor$members[used], weights, f = function(member, weight) {
    lapply(export_member(member, table, predictor$reading), `*`, weight)
  })
  lapply(seq_len(min(lengths(each))), function(k) {
    sum_of(lapply(each, `[[`, k)) / Reduce(`+`, weights)
  })
}

#' @export
export_raw.copse_joined <- function(predictor, table) {
  lapply(predictor$parts, function(part) rev(export_member(part, table))[[1]])
}

#' @export
export_raw.copse_stack <- function(predictor, table) {
  final <- predictor$final
  if (is.null(final)) {
    return(export_raw(predictor$mean, table))
  }
  scores <- do.call(c, lapply(predictor$mean$members, function(member) {
    export_member(member, table)[main_outputs(predictor$response)]
  }))
  table$columns <-
    c(if (column_count(final) > length(scores)) table$columns, scores)
  table$offset <- NULL
  with_error_context("The final learner", export_member(final, table))
}

# The mean of the least predictions that reach, and that pass, half the weight.
#' @export
export_raw.copse_member_median <- function(predictor, table) {
  check_limit(predictor$count, "round", 200, "Export fewer rounds of AdaBoost.")
  each <-
    lapply(predictor$members, function(one) export_member(one, table)[[1]])
  weights <- predictor$weights
  below <- lapply(each, function(own) {
    sum_of(Map(function(other, weight) (other <= own) * weight, each, weights))
  })
  highest <- reduce_pairs(larger, each)
  least_beyond <- function(share) {
    reached <- lapply(below, `>=`, share * sum(weights))
    reduce_pairs(smaller, Map(if_else, reached, each, list(highest)))
  }
  list(least_beyond(0.5 - 1e-11) / 2 + least_beyond(0.5 + 1e-11) / 2)
}

# See src/linear/features.h.
#' @export
export_raw.copse_linear <- function(predictor, table) {
  levels <- level_counts(predictor$schema$types)
  places <- split(
    seq_len(sum(pmax(levels, 1))) + 1, rep(seq_along(levels), pmax(levels, 1))
  )
  moments <- predictor$moments
  for (x in table$columns[levels == 0]) {
    note_rows("refuses", or_else(is_infinite(x), 0))
  }
  varied <- which(moments["scale", ] > 0)
  features <- lapply(varied, function(j) {
    x <- or_else(table$columns[[j]], moments["centre", j])
    if (levels[j] > 0) {
      return(x)
    }
    scaled <- (x / 2 - predictor$origins[j] / 2) / moments["scale", j] * 2
    clamp(scaled, -1e150, 1e150)
  })
  lapply(seq_len(predictor$outputs), function(k) {
    coefficients <- predictor$coefficients[, k]
    terms <- Map(varied, features, f = function(j, x) {
      own <- coefficients[places[[j]]]
      if (levels[j] > 0) look_up(own, x) else x * own
    })
    sum_of(c(list(as_value(coefficients[1], table$program)), terms))
  })
}
