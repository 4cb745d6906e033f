#' @rdname print.copse_model
#' @export
summary.copse_model <- function(object, ...) {
  object <- read_model(object)
  settings <- object$learner$settings
  settings <- with_given(settings, object[["config"]])
  parts <- list(
    overview = model_overview(object),
    settings = Filter(Negate(is.null), settings),
    importance = impurity_importance(object)
  )
  structure(c(parts, held_out_summary(object)), class = "copse_summary")
}

held_out_summary <- function(model) {
  scored <- if (!is.null(model$held_out)) held_out_rows(model)
  if (length(scored$y) == 0) {
    return(NULL)
  }
  known <- metrics_of(model$response)
  list(
    kind = model$held_out$kind,
    scores = data.frame(
      metric = names(known),
      model = unname(apply_metrics(known, scored)),
      baseline = unname(apply_metrics(known, baseline_rows(scored)))
    ),
    confusion = if (length(model$response$classes) %in% 2:1000) {
      confusion_counts(scored)
    }
  )
}

#' @export
print.copse_summary <- function(x, ...) {
  heading <- function(...) {
    writeLines("")
    write_heading(paste(...))
  }
  write_overview(x$overview)
  heading("Settings")
  write_settings(x$settings)
  if (!is.null(x$scores)) {
    heading(capitalize(x$kind), "scores")
    formats <- list(model = format_scores, baseline = format_scores)
    print_rows(x$scores, digits = 3, formats)
  }
  if (!is.null(x$confusion) && nrow(x$confusion) <= 12) {
    heading(capitalize(x$kind), "confusion matrix")
    print_counts(x$confusion)
  }
  if (!is.null(x$importance)) {
    heading("Most important variables")
    print(utils::head(x$importance, 10))
  }
  invisible(x)
}
