# ranger and randomForest each export a generic called importance(). Our method
# is registered on theirs, and our generic finds their methods.

#' @rawNamespace S3method(ranger::importance, copse_model)
#' @rawNamespace S3method(randomForest::importance, copse_model)
NULL

#' @export
importance.default <- function(x, ...) {
  # Calling their generic instead would come back here for an unknown class.
  for (package in intersect(c("ranger", "randomForest"), class(x))) {
    method <- utils::getS3method(
      "importance", package,
      envir = asNamespace(package)
    )
    return(method(x, ...))
  }
  read_model(x, "x")
}
