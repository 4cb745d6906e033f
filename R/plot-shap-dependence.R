# One predictor's SHAP values against its own values.

shap_dependence_chart <- function(x, variable, by, col) {
  own <- labels_as_factor(x$data[[variable]])
  effect <- x$values[, variable]
  options <- list(main = "SHAP dependence")
  if (is.null(by)) {
    by <- strongest_partner(effect, own, x$data[names(x$data) != variable])
    if (!is.na(by)) options$sub <- "coloured by its strongest interaction"
  }
  colouring <- if (!is.na(by)) shading_by(x$data[[by]], by, col)
  points <- function(...) {
    new_layer(
      "points", ...,
      shade = colouring$shade, size = 0.65, col = col %||% category_colours[1]
    )
  }
  if (is.factor(own)) {
    own <- addNA(droplevels(own), ifany = TRUE)
    levels(own)[is.na(levels(own))] <- "(missing)"
    span <- diff(value_range(effect))
    y <- as.double(own) + stats::ave(effect, own, FUN = \(v) swarm(v, span))
    options[c("xlab", "ylab")] <- c("SHAP value", variable)
    return(new_chart(
      options, list(points(x = effect, y = y)),
      y = axis_for(own), key = colouring$key
    ))
  }
  unplaced <- sum(!is.finite(own))
  options[c("xlab", "ylab")] <- c(axis_title(variable, own), "SHAP value")
  options$sub <- c(options$sub, if (unplaced > 0) {
    paste("without", count_of(unplaced, "missing or infinite value"))
  })
  new_chart(
    options, list(points(x = replace(own, !is.finite(own), NA), y = effect)),
    x = axis_for(own), key = colouring$key
  )
}

# The name of the one among the `others` that best explains how SHAP values
# differ between rows with nearly the same value of their `own` predictor, or
# NA.
strongest_partner <- function(effect, own, others) {
  rows <- order(own, na.last = NA)
  alike <- !is.factor(own) | own[rows[-1]] == own[rows[-length(rows)]]
  first <- rows[-length(rows)][alike]
  second <- rows[-1][alike]
  jumps <- (effect[second] - effect[first])^2
  if (length(jumps) < 20 || mean(jumps) < 0.01 * stats::var(effect)) {
    return(NA)
  }
  strengths <- vapply(others, function(x) {
    apart <- if (is_unordered(x)) {
      x[first] != x[second]
    } else {
      abs(rank_share(x)[first] - rank_share(x)[second])
    }
    apart <- replace(as.double(apart), is.na(apart), mean(apart, na.rm = TRUE))
    if (isTRUE(stats::sd(apart) * stats::sd(jumps) > 0)) {
      stats::cor(apart, sqrt(jumps))
    } else {
      0
    }
  }, 0)
  if (max(strengths, 0) > 0.15 + 1 / sqrt(length(jumps))) {
    names(which.max(strengths))
  } else {
    NA
  }
}
