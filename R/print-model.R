#' Print and summarize a model
#'
#' `print()` shows the task, the held-out score beside that of always guessing
#' the commonest class or the mean, and notes on the data. A single tree also
#' prints its rules, and a vote or a stack its members.
#' `summary()` adds the settings, every held-out metric, the confusion matrix
#' and, for trees, the most important variables.
#'
#' @param x,object A fitted model.
#' @param max_nodes A whole number or `Inf`: a tree's rules are printed to the
#'   greatest depth that has no more nodes than this.
#' @param ... Ignored.
#' @return `print()` returns the model, invisibly. `summary()` returns a list of
#'   class `copse_summary` with the `settings`, the held-out `scores` and
#'   `confusion` matrix and the impurity `importance`, where there are any.
#'   `nobs()` returns
#'   the number of rows that the model learnt from.
#' @examples
#' fit <- random_forest(Species ~ ., iris, trees = 50, seed = 1)
#' fit
#' summary(fit)
#' @export
print.copse_model <- function(x, ...) {
  check_model(x, "x")
  write_overview(model_overview(x))
  invisible(x)
}

model_overview <- function(model) {
  list(
    title = sprintf("%s for %s", model$learner$title, model$response$task),
    facts = c(
      Response = describe_response(model$response),
      Data = paste0(
        count_of(model$rows, "row"), ", ",
        count_of(length(unique(model$schema$names)), "predictor")
      ),
      describe_structure(model), describe_adjustments(model),
      Score = describe_held_out(model)
    ),
    notes = data_notes(model),
    members = model[["leaderboard"]] %||% shape_table(model) %||%
      if (!is.null(names(model[["members"]]))) member_table(model)
  )
}

write_overview <- function(overview) {
  write_heading(overview$title)
  labels <- format(paste0(names(overview$facts), ": "))
  for (i in seq_along(labels)) write_wrapped(overview$facts[[i]], labels[i])
  for (note in overview$notes) write_wrapped(note, "* ")
  if (!is.null(overview$members)) {
    writeLines("")
    print(overview$members)
  }
}

describe_response <- function(response) {
  name <- paste(c(response$name, response$offset$label), collapse = ", with ")
  if (!is_classification(response)) {
    return(name)
  }
  classes <- quote_text(response$classes)
  positive <- classes[positive_class(response)]
  paste0(
    name, ", with classes ", enumerate(classes),
    if (length(positive) > 0) sprintf(" (positive: %s)", positive)
  )
}

describe_held_out <- function(model) UseMethod("describe_held_out")

# R squared would flatter an offset, and wrong a model that predicts no mean.
#' @export
describe_held_out.copse_gradient_boost <- function(model) {
  loss <- model$loss
  usual <- !is.null(model$held_out) && is.null(model$response$offset) &&
    loss$name != "quantile" && !(loss$own && loss$name == "squared")
  if (usual || is.null(model[["stopping"]])) {
    return(NextMethod())
  }
  paste0(
    "held-out ", model$curve$measure, " ",
    format(model$curve$loss[member_count(model)], digits = 3),
    if (!loss$own) {
      sprintf(
        " (baseline %s: before any round)",
        format(model$stopping$baseline, digits = 3)
      )
    }
  )
}

#' @export
describe_held_out.copse_model <- function(model) {
  if (is.null(model$held_out)) {
    return("no rows were held out; use cross_validate(), or score() new data")
  }
  judged <- judge_held_out(model)
  if (length(judged$y) == 0) {
    return(sprintf("no row has an %s prediction", model$held_out$kind))
  }
  known <- metrics[[model$response$task]]
  scores <- apply_metrics(known[names(known) %in% headline_metrics], judged)
  baseline <- judge_baseline(judged)
  paste(model$held_out$kind, if (is_classification(model$response)) {
    sprintf(
      "accuracy %.3f (baseline %.3f: always %s)",
      scores[["accuracy"]], known$accuracy(baseline),
      quote_text(model$response$classes[baseline$guess[1]])
    )
  } else {
    sprintf(
      "R squared %.3f, RMSE %s (baseline %s: always the mean)",
      scores[["r_squared"]], format(scores[["rmse"]], digits = 3),
      format(known$rmse(baseline), digits = 3)
    )
  })
}

headline_metrics <- c("accuracy", "r_squared", "rmse")

holds_out_a_share <- function(model) {
  identical(model[["stopping"]]$models %||% model[["fold_count"]], 1L)
}

data_notes <- function(model) {
  schema <- model$schema
  origin <- model$origin
  incomplete <- which(schema$missing > 0)
  fills <- !inherits(model, c("copse_trees", "copse_ensemble"))
  unscored <- sum(is.na(model$held_out$scores[, 1]))
  c(
    if (length(origin$left_out) > 0) left_out_note(origin$left_out),
    if (length(incomplete) > 0) {
      counts <- sprintf(
        "%s (%s)",
        quote_name(schema$names[incomplete]),
        format_count(schema$missing[incomplete])
      )
      sprintf("Missing values in %s; %s.", enumerate(counts), if (fills) {
        "the mean or commonest level stands in"
      } else {
        "those rows were kept"
      })
    },
    if (length(origin$dropped) > 0) {
      sprintf(
        "Dropped %s with no response or a weight of 0.",
        count_of(length(origin$dropped), "row")
      )
    },
    if (unscored > 0 && !holds_out_a_share(model)) {
      sprintf(
        "The score leaves out %s with no %s prediction.",
        count_of(unscored, "row"), model$held_out$kind
      )
    }
  )
}
