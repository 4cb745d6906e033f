# Methods for vetiver, which pins a model and serves it. See ?"copse-ecosystem".

# nolint start: object_name_linter, object_length_linter.

#' @exportS3Method vetiver::vetiver_create_description
vetiver_create_description.copse_model <- function(model) {
  paste("A copse model:", model_overview(read_model(model))$title)
}

#' @exportS3Method vetiver::vetiver_create_meta
vetiver_create_meta.copse_model <- function(model, metadata) {
  vetiver::vetiver_meta(metadata, required_pkgs = "copse")
}

# Reading a reference to copse's namespace loads it, which a server would not.
#' @exportS3Method vetiver::vetiver_prepare_model
vetiver_prepare_model.copse_model <- function(model) {
  structure(slim(model), namespace = environment(slim))
}

# Labels are text, so that a new one acts as it does in predict().
#' @exportS3Method vetiver::vetiver_ptype
vetiver_ptype.copse_model <- function(model, ...) {
  model <- read_model(model)
  kept <- if (inherits(model, "copse_selection")) kept_columns(model)
  schema <- lapply(model$schema, `[`, kept %||% TRUE)
  plain <- which(lengths(schema$terms) == 0)
  types <- c(
    stats::setNames(
      lapply(plain, column_type, schema = schema), schema$names[plain]
    ),
    do.call(
      c, lapply(c(schema$terms, list(model$response$offset)), `[[`, "inputs")
    )
  )
  tibble::as_tibble(lapply(types[!duplicated(names(types))], function(type) {
    is_label <-
      type$kind %in% c("category", "ordered", "factor", "text", "empty")
    if (is_label) character() else decode_column(numeric(), type)
  }))
}

#' @exportS3Method vetiver::handler_predict
handler_predict.copse_model <- function(vetiver_model, ..., type = "response") {
  predictor <- as_predictor(vetiver_model$model, type, ...)
  prototype <- vetiver_model$prototype
  function(req, res) {
    # plumber would round to four decimals.
    res$serializer <-
      plumber::serializer_unboxed_json(null = "null", digits = NA)
    rows <- req$body
    if (!is.null(prototype)) {
      rows <- vetiver::vetiver_type_convert(rows, prototype)
    }
    found <- predictor(rows)
    if (is.data.frame(found)) found else list2DF(spread_columns(".pred", found))
  }
}

# nolint end
