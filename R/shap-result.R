# What shap() returns.

# `found` has the `scale`, and a named or lone `baseline`. Its `values` and
# `pairs` are arrays by row, column (with any offset last) and quantity.
new_shap <- function(found, model, table, exact) {
  names <- c(model$schema$names, model$response$offset$label)
  variables <- unique(names)
  classes <- names(found$baseline)
  values <- found$values
  if (anyDuplicated(names)) {
    # Copies of a column are learnt together, and the first has the credit.
    values <- values[, !duplicated(names), , drop = FALSE]
  }
  labelled <- function(x, ...) {
    labels <- c(list(NULL, ...), if (!is.null(classes)) list(classes))
    array(x, dim(x)[seq_along(labels)], labels)
  }
  # Copies, since data.table changes the user's columns in place.
  data <- rlang::duplicate(players_of(table))
  typed <- which(lengths(model$schema$types) > 0)
  data[typed] <- Map(decode_column, data[typed], model$schema$types[typed])
  structure(class = "copse_shap", scales = model$response[["scales"]], list(
    data = list2DF(stats::setNames(data, names)[!duplicated(names)]),
    values = labelled(values, variables), baseline = found$baseline,
    scale = found$scale, exact = exact,
    interactions = if (!is.null(found$pairs)) {
      labelled(found$pairs, variables, variables)
    }
  ))
}

# What the outputs of a result are, if it has several.
output_kind <- function(x) {
  if (is.null(attr(x, "scales"))) "class" else "response"
}

# The name of the output that the user chose, or NULL.
named_output <- function(x, class, response) {
  outputs <- names(x$baseline)
  has_responses <- output_kind(x) == "response"
  if (!is.null(response) && !has_responses) {
    stop_copse("argument", "`response` names one of several responses.")
  }
  check_choice(response, "response", outputs, optional = TRUE)
  if (is.null(class)) {
    return(response)
  }
  if (is.null(outputs) || has_responses || length(class) != 1) {
    stop_copse(
      "argument", "`class` names one of three or more classes.",
      if (has_responses) did_you_mean("`response`")
    )
  }
  outputs[match_classes(class, outputs, "class")]
}

# The highest class of a `row`, or else the first output that has anything to
# explain, which a class with no training rows has not.
usual_output <- function(x, row = NULL) {
  outputs <- names(x$baseline)
  if (output_kind(x) == "response") {
    return(outputs[1])
  }
  if (is.null(outputs) || is.null(row)) {
    return(outputs[which.max(x$baseline != 0)])
  }
  totals <- x$baseline + colSums(x$values[row, , , drop = FALSE], dims = 2)
  outputs[which.max(totals)]
}

# The part of a result that explains one `output`, or all of it for NULL.
shap_of_output <- function(x, output) {
  if (is.null(output)) {
    return(x)
  }
  k <- match(output, names(x$baseline))
  slice <- function(values) {
    kept <- seq_len(length(dim(values)) - 1)
    size <- prod(dim(values)[kept])
    part <- values[(k - 1) * size + seq_len(size)]
    array(part, dim(values)[kept], dimnames(values)[kept])
  }
  x$values <- slice(x$values)
  if (!is.null(x$interactions)) x$interactions <- slice(x$interactions)
  x$baseline <- x$baseline[[k]]
  attr(x, "scales") <- NULL
  template <- sub("each [a-z]+'s ([a-z]+)", "the \\1 of %s", x$scale)
  x$scale <- sprintf(template, quote_text(output))
  x
}

# For each set of predictors, by default each alone: the mean absolute sum of
# their values, summed over the classes, or over the standardized responses.
shap_sizes <- function(explained, sets = NULL) {
  names <- names(explained$data)
  shape <- c(dim(explained$data), length(explained$baseline))
  by_variable <- aperm(array(explained$values, shape), c(2, 1, 3))
  vapply(sets %||% stats::setNames(seq_along(names), names), function(j) {
    sizes <- colMeans(abs(colSums(by_variable[j, , , drop = FALSE])))
    sum(sizes / (attr(explained, "scales") %||% 1))
  }, 0)
}

#' @export
as.data.frame.copse_shap <- function(x, ...) {
  sides <- list(row = seq_len(nrow(x$data)), variable = names(x$data))
  sides[[output_kind(x)]] <- names(x$baseline)
  list2DF(c(combinations(sides), list(shap = c(x$values))))
}

#' @export
print.copse_shap <- function(x, digits = 3, ...) {
  write_heading(paste(
    if (x$exact) "Exact" else "Estimated", "SHAP values for",
    count_of(nrow(x$values), "row")
  ))
  write_wrapped(x$scale, "Scale:    ")
  baseline <- trimws(paste(names(x$baseline), signif(x$baseline, digits)))
  write_wrapped(toString(baseline), "Baseline: ")
  writeLines("")
  sizes <- sort(shap_sizes(x), decreasing = TRUE)
  columns <- list(variable = names(sizes), mean_absolute = unname(sizes))
  if (any(attr(x, "scales") != 1)) {
    write_wrapped("Summed over the responses, each in its standard deviations:")
  }
  print_rows(list2DF(columns), digits)
  invisible(x)
}
