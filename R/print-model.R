#' Print and summarize a model
#'
#' `print()` shows the task, the held-out score beside that of always guessing
#' the commonest class or the mean, and notes on the data. A single tree also
#' prints its rules, and a vote or a stack its members.
#' `summary()` adds the settings, every held-out metric, the confusion matrix
#' and, for trees, the most important variables.
#'
#' @section R Markdown:
#' When a chunk's value is a model, its summary or one of copse's tables, it is
#' knitted as real tables with captions, in HTML, PDF and Word. Call `print()`
#' to get the console's text instead.
#'
#' @param x,object A fitted model.
#' @param digits A whole number: the significant digits of a tree's thresholds.
#'   By default, enough to tell them apart.
#' @param max_nodes A whole number or `Inf`: a tree's rules are printed to the
#'   greatest depth that has no more nodes than this.
#' @param ... Ignored.
#' @return `print()` returns the model, invisibly. `summary()` returns a list of
#'   class `copse_summary` with the `settings`, the held-out `scores` and
#'   `confusion` matrix and the impurity `importance`, where there are any.
#'   `nobs()` returns the number of rows that the model learnt from, and
#'   `formula()` and `terms()` list its response and up to 5,000 predictors.
#' @examples
#' fit <- random_forest(Species ~ ., iris, trees = 50, seed = 1)
#' fit
#' summary(fit)
#' @export
print.copse_model <- function(x, ...) {
  write_overview(model_overview(read_model(x, "x")))
  invisible(x)
}

model_overview <- function(model) {
  supervised <- !lacks_response(model$response)
  list(
    title = paste(c(
      model$learner$title,
      if (supervised) c("for", describe_task(model$response))
    ), collapse = " "),
    facts = c(
      Response = describe_response(model$response),
      Data = paste0(
        count_of(model$rows, "row"), ", ",
        count_of(
          length(unique(model$schema$names)),
          if (supervised) "predictor" else "column"
        )
      ),
      describe_structure(model),
      Score = if (supervised) describe_held_out(model)
    ),
    notes = data_notes(model),
    members = overview_table(model)
  )
}

# Named facts about how the model is built.
describe_structure <- function(model) UseMethod("describe_structure")

#' @export
describe_structure.copse_model <- function(model) NULL

# NULL, or a table to print below the facts.
overview_table <- function(model) UseMethod("overview_table")

#' @export
overview_table.copse_model <- function(model) NULL

write_overview <- function(overview) {
  write_heading(overview$title)
  labels <- format(paste0(names(overview$facts), ": "))
  if (writes_markdown()) {
    cells <- list(c("", names(overview$facts)), c("", overview$facts))
    write_pipe_table(cells, c(12, 68), c(TRUE, TRUE))
  } else {
    for (i in seq_along(labels)) write_wrapped(overview$facts[[i]], labels[i])
  }
  for (note in overview$notes) write_wrapped(note, "* ")
  if (!is.null(overview$members)) {
    writeLines("")
    print(overview$members)
  }
}

describe_held_out <- function(model) UseMethod("describe_held_out")

#' @export
describe_held_out.copse_model <- function(model) {
  validated <- model[["validated"]]
  if (is.null(model$held_out) && !is.null(validated)) {
    scored <- scored_rows(
      validated$scores, validated$y, validated$weights, model$response
    )
    return(paste("validation", describe_quality(model$response, scored)))
  }
  if (isTRUE(model[["slim"]])) {
    return("dropped by slim(); score() new data")
  }
  if (is.null(model$held_out)) {
    return("no rows were held out; use cross_validate(), or score() new data")
  }
  scored <- held_out_rows(model)
  if (length(scored$y) == 0) {
    return(sprintf("no row has an %s prediction", model$held_out$kind))
  }
  paste(model$held_out$kind, describe_quality(model$response, scored))
}

data_notes <- function(model) {
  schema <- model$schema
  origin <- model$origin
  incomplete <- if (!inherits(model, "copse_imputer")) which(schema$missing > 0)
  fills <- abilities(model$learner)$fills_missing
  unscored <- sum(is.na(model$held_out$scores[, 1]))
  lacking <- if (unscored > 0) held_out_rows(model)$unscored
  c(
    origin[["doubts"]],
    if (length(lacking) > 0) unscored_note(lacking, model$response),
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
    if (unscored > 0 && !identical(model[["fold_count"]], 1L)) {
      sprintf(
        "The score leaves out %s with no %s prediction.",
        count_of(unscored, "row"), model$held_out$kind
      )
    }
  )
}
