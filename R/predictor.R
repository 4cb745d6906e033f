# A predictor describes how a model predicts, for predict() and shap() alike.
# Data are encoded by its `schema` and `response`. Its kind says how the table
# gives raw scores, in `outputs` columns, from the first of its `count` members.
# Its `link` (see predictor-links.R) turns those into scores, to which its
# `calibration`, if any, is applied. A member's may have a `class_order`, which
# puts its scores in the order of its ensemble's classes.

new_predictor <- function(kind, model, ..., count = 1L, calibration = NULL,
                          outputs = output_count(response),
                          link = list(name = "none", response = response)) {
  response <- model$response
  predictor <- list(
    schema = model$schema, response = response, title = model$learner$title,
    count = count,
    outputs = outputs, link = link, calibration = calibration, ...
  )
  `class<-`(predictor, paste0("copse_", c(kind, "predictor")))
}

#' @export
predictor_of.copse_predictor <- function(model) model

# What a kind of predictor has, beside exact_shap() and export_raw() -----------

# A list of `use(raw scores)` from each of the ascending `counts` of members.
raw_stages <- function(predictor, table, run, counts, use) {
  UseMethod("raw_stages")
}

# For a mean of bags: a predictor of tables whose rows stand for
# `training_rows`, which uses for each row only the members that did not draw
# it.
out_of_bag <- function(predictor, plan, training_rows, run) {
  UseMethod("out_of_bag")
}

# The `scores` of a set, and the `curve` of their loss member by member.
trace_loss <- function(predictor, set, run) UseMethod("trace_loss")

#' @export
trace_loss.copse_predictor <- function(predictor, set, run) {
  scores <- NULL
  counts <- seq_len(predictor$count)
  curve <- raw_stages(predictor, set$table, run, counts, function(raw) {
    scores <<- as_scores(raw, predictor)
    mean_loss(scores, set, predictor$response)
  })
  list(scores = scores, curve = unlist(curve))
}

# A model that none of the other kinds describes. `score(table, run)` returns
# its raw scores: a matrix with a row for each row and a column for each output.
opaque_predictor <- function(model, score, ...) {
  new_predictor("opaque", model, score = score, ...)
}

#' @export
raw_stages.copse_opaque <- function(predictor, table, run, counts, use) {
  list(use(predictor$score(table, run)))
}

# Running one ------------------------------------------------------------------

# The raw scores from the first `members`, or from all.
raw_scores <- function(predictor, table, run, members = NULL) {
  raw_stages(predictor, table, run, members %||% predictor$count, identity)[[1]]
}

as_scores <- function(raw, predictor) {
  scores <- links[[predictor$link$name]]$scores(predictor$link, raw)
  scores <- calibrated(scores, predictor$calibration)
  order <- predictor[["class_order"]]
  if (is.null(order)) scores else scores[, order, drop = FALSE]
}

# The next two take a model or its predictor, and an encoded table.
predict_scores <- function(model, table, run, members = NULL) {
  predictor <- predictor_of(model)
  as_scores(raw_scores(predictor, table, run, members), predictor)
}

# A list of scores, for each of the ascending `counts` of members.
predict_stages <- function(model, table, run, counts) {
  predictor <- predictor_of(model)
  raw_stages(predictor, table, run, counts, \(raw) as_scores(raw, predictor))
}

# What `predict(type = "link")` returns.
predict_link <- function(predictor, table, run, members = NULL) {
  if (inherits(predictor, "copse_joined")) {
    return(joined_links(predictor, table, run))
  }
  raw <- raw_scores(predictor, table, run, members)
  links[[predictor$link$name]]$shown(predictor$link, raw)
}
