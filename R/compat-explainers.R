# Methods for DALEX and shapviz, whose generics set the names of the arguments.
# nolint start: object_name_linter.

#' @exportS3Method DALEX::yhat
yhat.copse_model <- function(X.model, newdata, ...) {
  response <- read_model(X.model, whole = FALSE)$response
  if (has_columns(response)) {
    stop_copse("argument", "DALEX explains one response at a time.")
  }
  if (!is_classification(response)) {
    return(as.double(predict(X.model, newdata, ...)))
  }
  chances <- predict(X.model, newdata, type = "prob", ...)
  class <- attr(X.model, "predict_function_target_column") %||%
    positive_class(response)
  if (is.null(class)) chances else unname(chances[, class])
}

#' @exportS3Method DALEX::model_info
model_info.copse_model <- function(model, is_multiclass = FALSE, ...) {
  structure(class = "model_info", list(
    package = "copse", ver = unname(getNamespaceVersion("copse")),
    type = if (is_multiclass) "multiclass" else model$response$task
  ))
}

#' @exportS3Method shapviz::shapviz
shapviz.copse_shap <- function(object, X = object$data, ...) {
  convert <- function(explained) {
    shapviz::shapviz(
      explained$values, X, explained$baseline,
      S_inter = explained$interactions, ...
    )
  }
  classes <- names(object$baseline)
  if (is.null(classes)) {
    return(convert(object))
  }
  by_class <- lapply(classes, shap_of_output, x = object)
  shapviz::mshapviz(stats::setNames(lapply(by_class, convert), classes))
}
# nolint end
