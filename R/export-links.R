# Links and calibrations (see predictor-links.R) as steps of a program.

export_scores <- function(predictor, raw) {
  link <- predictor$link
  scores <- switch(link$name,
    none = raw,
    logit = softmax_of(export_logits(link, raw)),
    identity = ,
    log = ,
    share = {
      inverse <- switch(link$name, log = exp, share = sigmoid_of, identity)
      middle <- c(which.min(abs(link$quantiles - 0.5)), 1)[1]
      list(inverse(export_values(link, raw)[[middle]]))
    },
    scaled = export_in_units(link, raw),
    each_logit = lapply(raw, sigmoid_of),
    anomaly = list(exp(raw[[1]] * -log(2))),
    stop_export("A survival curve", "Use `type = \"link\"` for its risk.")
  )
  calibration <- predictor$calibration
  if (!is.null(calibration)) {
    classes <- calibration$classes
    scores[-classes] <- 0
    scores[classes] <- export_calibration(calibration, scores[classes])
  }
  scores[predictor[["class_order"]] %||% TRUE]
}

# The named columns of `predict(type = "link")`.
export_link <- function(predictor, raw) {
  link <- predictor$link
  response <- link$response
  if (inherits(predictor, "copse_joined")) {
    stop_export("The link of each response")
  }
  values <- switch(link$name,
    logit = export_logits(link, raw),
    identity = ,
    log = ,
    share = export_values(link, raw),
    scaled = export_in_units(link, raw),
    anomaly = list(-raw[[1]]),
    if (is_survival(response)) raw[1] else raw
  )
  if (link$name == "logit" && length(values) == 2) {
    values <- list((values[[2]] - values[[1]]) * odds_sign(1:2, response))
  }
  if (length(values) == 1) {
    return(list(prediction = values[[1]]))
  }
  stats::setNames(values, paste0(
    "link_", output_names(response) %||% quantile_names(link$quantiles)
  ))
}

export_logits <- function(link, raw) {
  present <- link$present
  logits <- as.list(rep(-Inf, output_count(link$response)))
  if (length(raw) == length(logits)) {
    return(replace(logits, present, raw[present]))
  }
  raw <- lapply(raw, `*`, link$factor)
  replace(logits, present, if (length(present) == 2) c(0, raw) else raw)
}

# Quantiles are sorted by swapping neighbours.
export_values <- function(link, raw) {
  for (last in rev(seq_along(raw))[-1]) {
    for (i in seq_len(last)) {
      raw[i + 0:1] <-
        list(smaller(raw[[i]], raw[[i + 1]]), larger(raw[[i]], raw[[i + 1]]))
    }
  }
  lapply(raw, `+`, link$centre)
}

export_in_units <- function(link, raw) {
  Map(
    \(x, scale, centre) x * scale + centre, raw, link$response$scales,
    link$response$centres
  )
}

sigmoid_of <- function(x) 1 / (1 + exp(smaller(-x, 300)))

shares_of <- function(values) lapply(values, `/`, sum_of(values))

softmax_of <- function(logits) {
  possible <- !vapply(logits, identical, NA, -Inf)
  top <- reduce_pairs(larger, logits[possible])
  odds <- lapply(logits[possible], function(x) exp(x - top))
  replace(as.list(numeric(length(logits))), possible, shares_of(odds))
}

# See wrapper-calibration-maps.R.
export_calibration <- function(calibration, scores) {
  map <- calibration$map
  scores <- lapply(scores, as_value, Find(is_value, scores)$program)
  if (calibration$method == "temperature") {
    return(softmax_of(lapply(scores, \(p) log(larger(p, map[[2]])) / map[[1]])))
  }
  kept <- kept_outputs(length(scores))
  apply <- if (calibration$method == "platt") {
    export_sigmoid
  } else {
    export_isotonic
  }
  scores[kept] <- Map(apply, map, scores[kept])
  if (length(kept) == 1) scores[[1]] <- 1 - scores[[2]]
  shares_of(scores)
}

export_sigmoid <- function(map, p) {
  p <- clamp(p, map[[3]], 1 - map[[3]])
  sigmoid_of(map[[1]] + map[[2]] * log(p / (1 - p)))
}

export_isotonic <- function(map, p) {
  x <- map[, 1]
  y <- map[, 2]
  # It is level before the first knot, and after the last.
  piece <- interval_of(p, x)
  along <- (p - look_up(c(0, x), piece)) / look_up(c(1, diff(x), 1), piece)
  look_up(c(y[1], y), piece) + look_up(c(0, diff(y), 0), piece) * along
}
