# Plots that set models, or a linear model's coefficients, side by side.

#' @export
chart_of.copse_cross_validation <- function(x, ..., metric = NULL, top = NULL) {
  check_plottable(x, c("metric", "score", "std_error"))
  check_choice(metric, "metric", unique(x$metric), optional = TRUE)
  metric <- metric %||% x$metric[1]
  ranked <- ranked_by(x, metric)
  ranked <- ranked[!is.na(ranked$score), ]
  check_plottable(ranked, "score")
  if (is.null(top)) ranked <- in_order_of_setting(ranked)
  candidates <- as.list(ranked)[seq_len(match("metric", names(ranked)) - 1)]
  of_grid <- is.null(attr(x, "predictions"))
  labels <- lapply(candidates, function(values) {
    ifelse(is.na(values), "default", as.character(values))
  })
  named <- Map(paste, names(labels), "=", labels)
  # Long labels would be shortened, so then the axis names the settings.
  is_long <- max(nchar(do.call(paste, c(unname(named), sep = ", "))), 0) > 32
  if (of_grid && !is_long) labels <- named
  options <- plot_options(
    list(...),
    main = if (of_grid) "Candidates compared" else "Learners compared",
    xlab = metric,
    ylab = if (of_grid && is_long) toString(names(labels)),
    sub = paste0(attr(x, "measure"), "; whiskers show one standard error")
  )
  labels <- do.call(paste, c(unname(labels), sep = ", "))
  labels[Reduce(`&`, lapply(candidates, is.na))] <- "all defaults"
  chart_by_label(
    labels, ranked$score, ranked$std_error, options,
    new_ranking(top, if (of_grid) "candidates" else "learners"),
    dots = TRUE
  )
}

# In the order of their one number, a few candidates show under- and
# overfitting.
in_order_of_setting <- function(ranked) {
  has_one <- match("metric", names(ranked)) == 2 && is.numeric(ranked[[1]])
  if (has_one && nrow(ranked) <= 15) ranked[order(ranked[[1]]), ] else ranked
}

#' @export
chart_of.copse_scores <- function(x, ..., metric = NULL, top = NULL) {
  check_plottable(x, c("metric", "score"))
  by <- intersect(attr(x, "by"), names(x))
  check_choice(metric, "metric", unique(x$metric), optional = TRUE)
  if (length(by) > 0) metric <- metric %||% x$metric[1]
  rows <- x[x$metric %in% (metric %||% x$metric), ]
  options <- plot_options(
    list(...),
    main = attr(x, "measure"), sub = capitalize(attr(x, "basis")),
    xlab = metric %||% "Score", ylab = by
  )
  labels <- as.character(rows[[c(by, "metric")[1]]])
  chart_by_label(
    replace(labels, is.na(labels), "(missing)"), rows$score,
    cbind(rows[["lwr"]], rows[["upr"]]), options,
    new_ranking(top, "subgroups", FALSE), dots = TRUE
  )
}

#' @export
chart_of.copse_comparison <- function(x, ..., metric = NULL, top = NULL) {
  check_plottable(x, c("model", "metric", "difference", "lwr", "upr"))
  check_choice(metric, "metric", unique(x$metric), optional = TRUE)
  rows <- x[x$metric == (metric %||% x$metric[1]), ]
  options <- plot_options(
    list(...),
    main = attr(x, "measure"), sub = capitalize(attr(x, "basis")),
    xlab = paste("Difference in", rows$metric[1])
  )
  chart <- chart_by_label(
    rows$model, rows$difference, cbind(rows$lwr, rows$upr), options,
    new_ranking(top, "models"),
    dots = TRUE
  )
  zero <- new_layer("upright", x = 0, col = greys$line, dashed = TRUE)
  chart$layers <- c(list(zero), chart$layers)
  chart
}

#' @export
chart_of.copse_grid_search <- function(x, ...) chart_of(x$candidates, ...)

#' @export
chart_of.copse_selection <- function(x, ..., top = NULL) {
  ranking <- selection_table(x)
  options <- plot_options(
    list(...),
    main = "Selected variables", sub = "Those in grey were left out",
    xlab = attr(ranking, "measure"),
    col = ifelse(ranking$kept, tint(category_colours[1], 0.75), greys$other)
  )
  chart_by_label(
    ranking$variable, ranking$importance, NULL, options,
    new_ranking(top, "variables")
  )
}

#' @export
chart_of.copse_voting <- function(x, ..., top = NULL) {
  members <- member_table(x)
  options <- plot_options(
    list(...),
    main = "Members of the vote", xlab = "Weight"
  )
  chart_by_label(
    members$member, members$weight, NULL, options, new_ranking(top, "members")
  )
}

#' @export
chart_of.copse_stacking <- function(x, ..., top = NULL) {
  members <- member_table(x)
  metric <- names(members)[2]
  labels <- members$member
  if (!is.null(members[["weight"]])) {
    labels <- sprintf("%s (weight %.2f)", labels, members$weight)
  }
  ranks <- order(-members[[metric]])
  own <- if (!is.null(x$held_out)) score(x, metric = metric)
  options <- plot_options(
    list(...),
    main = "Members of the stack", xlab = paste("Out-of-fold", metric),
    col = rep(category_colours[2:1], c(length(own), length(ranks)))
  )
  chart_by_label(
    c(rep("The stack", length(own)), labels[ranks]),
    c(own, members[[metric]][ranks]), NULL, options,
    new_ranking(top, "models"),
    dots = TRUE
  )
}

#' @export
chart_of.copse_linear_model <- function(x, ..., top = NULL) {
  slopes <- as.matrix(coef(x))
  if (!is_survival(x$response)) slopes <- slopes[-1, , drop = FALSE]
  features <- linear_features(x)
  shown <- !features$is_level | duplicated(features$column)
  effects <- slopes * x$moments["scale", features$column[shown]]
  labels <- rownames(slopes)[row(slopes)]
  if (ncol(slopes) > 1) {
    labels <- paste0(labels, ": ", colnames(slopes)[col(slopes)])
  }
  check_plottable(data.frame(labels), "labels")
  ranks <- order(-abs(effects))
  options <- plot_options(
    list(...),
    main = "Coefficients",
    xlab = "Per standard deviation, or against the factor's first level"
  )
  chart_by_label(
    labels[ranks], effects[ranks], NULL, options,
    new_ranking(top, "coefficients")
  )
}
