# What goes into a wrapped model, and what comes out of it.

# The `columns` that vary, with the `names`, `centres` and seen `levels` to give
# them.
foreign_layout <- function(set, by_formula, run) {
  table <- with_ordered_as_factors(set$table, set$schema)
  moments <- column_moments(table, set$fit_weights, run)
  # A bag may have drawn a column twice.
  columns <- which(moments["scale", ] > 0 & !duplicated(table$names))
  names <- table$names[columns]
  if (by_formula) {
    identifier <- "^[A-Za-z][A-Za-z0-9._]*$"
    plain <- grepl(identifier, names, perl = TRUE, useBytes = TRUE)
    plain[plain] <- names[plain] == make.names(names[plain])
    names[!plain] <- distinct_from(paste0("x", columns)[!plain], names[plain])
  }
  list(
    columns = columns, names = names, centres = moments["centre", columns],
    levels = lapply(columns, function(j) {
      if (table$levels[j] > 0) sort(unique(table_column(table, j)))
    })
  )
}

foreign_frame <- function(table, layout, schema) {
  columns <- Map(function(j, centre, seen) {
    values <- as.double(table_column(table, j))
    if (is.null(seen)) {
      return(replace(values, is.na(values), centre))
    }
    type <- schema$types[[j]]
    structure(
      match(values, seen, nomatch = match(centre, seen)),
      levels = type$levels[seen],
      class = c(if (type$kind == "ordered") "ordered", "factor")
    )
  }, layout$columns, layout$centres, layout$levels)
  list2DF(stats::setNames(columns, layout$names))
}

predict_method <- function(model) {
  for (class in .class2(model)) {
    method <- utils::getS3method("predict", class, TRUE, globalenv())
    if (!is.null(method)) {
      return(method)
    }
  }
}

packages_of_method <- function(model) {
  home <- topenv(environment(predict_method(model) %||% identity))
  if (isNamespace(home)) getNamespaceName(home)[[1]]
}

default_predict <- function(model, x) {
  offered <- as.list(formals(predict_method(model) %||% identity)$type)
  # randomForest does not list its types, and rpart lists "prob" for any tree.
  if (inherits(model, "randomForest") && model$type == "classification") {
    offered <- "prob"
  }
  if (inherits(model, "rpart") && model$method != "class") offered <- NULL
  # mgcv and others list only their default.
  if (identical(as.character(offered), "link")) offered <- "response"
  wanted <- c("prob", "probs", "raw", "response")
  type <- intersect(wanted, as.character(offered))
  output <- if (length(type) > 0) {
    predict(model, x, type = type[1])
  } else if (inherits(model, "svm") && isTRUE(model$compprob)) {
    predict(model, x, probability = TRUE)
  } else {
    predict(model, x)
  }
  if (is.list(output) && !is.data.frame(output)) {
    output <- output[["posterior"]] %||% output[["predictions"]] %||% output
  }
  output
}

stop_output <- function(model, problem, ...) {
  stop_copse(
    "member_output",
    sprintf("%s %s.", describe_learner(model$learner), problem), ...,
    "`?learner` says what its `predict` function must return."
  )
}

as_vector_or_matrix <- function(output, rows) {
  if (is.data.frame(output)) {
    output <- if (ncol(output) == 1) output[[1]] else as.matrix(output)
  }
  # Some methods drop the matrix of one row to a vector.
  dropped <- rows == 1 && is.numeric(output) && is.null(dim(output))
  if (dropped) t(output) else output
}

# A foreign model's output as checked scores.
read_output <- function(output, rows, model) {
  # e1071 attaches them to the labels.
  output <- as_vector_or_matrix(attr(output, "probabilities") %||% output, rows)
  if (!is.atomic(output) || NROW(output) != rows) {
    stop_output(model, sprintf(
      "predicted %s for %s", describe_value(output), count_of(rows, "row")
    ))
  }
  if (anyNA(output) || any(is.infinite(output))) {
    stop_output(model, "predicted missing or infinite values")
  }
  if (is_classification(model$response)) {
    return(read_class_output(output, rows, model))
  }
  if (!is.numeric(output) || NCOL(output) != 1) {
    stop_output(model, "did not predict one number for each row")
  }
  matrix(as.double(output), rows)
}

read_class_output <- function(output, rows, model) {
  classes <- model$response$classes
  scores <- matrix(0, rows, length(classes))
  if (!is.numeric(output)) {
    scores[cbind(seq_len(rows), output_classes(output, model))] <- 1
    return(structure(scores, from_labels = TRUE))
  }
  if (NCOL(output) > 1) {
    scores[, output_classes(colnames(output), model)] <- output
  } else if (length(model$present) == 2) {
    scores[, model$present] <- c(1 - output, output)
  } else {
    stop_output(model, sprintf(
      "predicted one number for each row, but there are %d classes",
      length(model$present)
    ))
  }
  if (any(scores < -1e-6) || any(abs(rowSums(scores) - 1) > 1e-4)) {
    stop_output(
      model, "predicted numbers that are not probabilities",
      "If the response is a quantity, set `task = \"regression\"`."
    )
  }
  scores <- pmax(scores, 0)
  scores / rowSums(scores)
}

output_classes <- function(labels, model) {
  if (is.null(labels)) {
    stop_output(model, "predicted a matrix without classes as column names")
  }
  places <- match(as.character(labels), model$response$classes)
  if (anyNA(places)) {
    stop_output(model, sprintf(
      "predicted %s, which is not a class", quote_text(labels[is.na(places)][1])
    ))
  }
  places
}

# A wrapped survival model must give log hazard ratios. A time would pass for
# one, and turn every curve around.
check_are_risks <- function(risks, set, model) {
  is_known <- inherits(model[["model"]], "coxph") || is.null(model[["model"]])
  if (is_known) {
    return(invisible())
  }
  if (is.null(model$learner$settings$predict)) {
    stop_output(model, "needs a `predict` that gives log hazard ratios")
  }
  scored <- scored_rows(-risks, set$y, set$weights, set$response)
  if (isTRUE(concordance_of(scored) < 0.4)) {
    stop_output(model, "predicted numbers that fall as the risk rises")
  }
}
