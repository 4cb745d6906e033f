# A link turns raw scores into scores. A logit link has the classes that were
# `present` in training, and a `factor` for the raw scores. Links for numbers
# have a `centre` to add, and any `quantiles` that the columns stand for. Those
# for survival have a `baseline`.

new_link <- function(name, response, present = NULL, factor = 1, centre = 0,
                     quantiles = NULL, baseline = NULL) {
  as.list(environment())
}

# Raw class scores are for the classes present, of which two need only one: the
# log odds of the last.
logit_count <- function(present) {
  if (length(present) > 2) length(present) else 1L
}

# A column for every class, with -Inf for one that had no rows. AdaBoost's raw
# scores have all the columns already.
class_logits <- function(link, raw) {
  classes <- output_count(link$response)
  if (ncol(raw) == classes) {
    if (length(link$present) < classes) raw[, -link$present] <- -Inf
    return(raw)
  }
  logits <- matrix(-Inf, nrow(raw), classes)
  two <- length(link$present) == 2
  if (two) logits[, link$present[1]] <- 0
  logits[, if (two) link$present[2] else link$present] <- link$factor * raw
  logits
}

# A matrix with a column that picks each of the `chosen` among some `outputs`.
picking <- function(chosen, outputs) {
  mix <- matrix(
    0, outputs, length(chosen), dimnames = list(NULL, names(chosen))
  )
  replace(mix, cbind(chosen, seq_along(chosen)), 1)
}

explain_logits <- function(link, outputs) {
  response <- link$response
  present <- link$present
  classes <- response$classes
  if (outputs > 2) {
    places <- if (outputs < length(classes)) seq_len(outputs) else present
    mix <- picking(stats::setNames(places, classes[present]), outputs)
    return(list(mix = link$factor * mix, scale = "each class's logit"))
  }
  mix <- if (outputs == 2) {
    c(-1, 1) * odds_sign(1:2, response)
  } else {
    link$factor * odds_sign(present, response)
  }
  positive <- classes[positive_class(response) %||% present[length(present)]]
  list(
    mix = matrix(mix), scale = paste("the log odds of", quote_text(positive))
  )
}

# Quantiles are sorted in each row, since their separate sums may cross.
link_values <- function(link, raw) {
  if (ncol(raw) > 1) {
    raw <- matrix(raw[order(row(raw), raw)], ncol = ncol(raw), byrow = TRUE)
  }
  raw + link$centre
}

# plogis() alone would drop the dimensions of a matrix with no rows.
logistic <- function(x) `[<-`(x, value = stats::plogis(x))

number_link <- function(inverse, words, least = -Inf, most = Inf) {
  list(
    least = least, most = most,
    scores = function(link, raw) {
      values <- link_values(link, raw)
      if (ncol(raw) == 1) {
        return(inverse(values))
      }
      # Metrics may read them all.
      structure(
        values[, which.min(abs(link$quantiles - 0.5)), drop = FALSE],
        quantiles = name_quantiles(values, link$quantiles)
      )
    },
    shown = function(link, raw) {
      values <- link_values(link, raw)
      if (ncol(raw) > 1) name_quantiles(values, link$quantiles) else values[, 1]
    },
    explained = function(link, outputs) {
      scale <- paste0(words, link$response$name)
      if (outputs == 1) list(mix = diag(1), scale = scale)
    }
  )
}

# For several responses, which the core sees on one scale.
columns_link <- function(inverse, words = NULL) {
  in_units <- function(link, raw) {
    t(t(raw) * link$response$scales + link$response$centres)
  }
  list(
    scores = function(link, raw) inverse(in_units(link, raw)),
    shown = \(link, raw) name_outputs(in_units(link, raw), link$response),
    explained = function(link, outputs) {
      response <- link$response
      list(
        mix = response$scales * picking(explained_outputs(response), outputs),
        centre = response$centres, scale = words %||% score_scale(response)
      )
    }
  )
}

# Each link has these, and may have the `least` and `most` that it can give:
#
#   scores(link, raw)         the scores
#   shown(link, raw)          what `predict(type = "link")` returns
#   explained(link, outputs)  NULL, or the `mix` of raw scores (a matrix) that
#                             SHAP values add up to, its `scale` in words,
#                             and any `centre` in place of the link's
links <- list(
  none = list(
    scores = function(link, raw) raw,
    shown = function(link, raw) present_scores(raw, link, "link"),
    explained = function(link, outputs) {
      response <- link$response
      mix <- picking(explained_outputs(response), outputs)
      list(mix = mix, scale = score_scale(response))
    }
  ),
  identity = number_link(identity, ""),
  log = number_link(exp, "the logarithm of ", least = 0),
  share = number_link(logistic, "the log odds of ", least = 0, most = 1),
  anomaly = list(
    scores = function(link, raw) 2^-raw, shown = function(link, raw) -raw[, 1],
    explained = function(link, outputs) {
      list(mix = -diag(1), scale = "the base-2 logarithm of the anomaly score")
    }
  ),
  scaled = columns_link(identity),
  each_logit = columns_link(logistic, "each response's logit"),
  hazard = curve_link(FALSE, "the log hazard ratio"),
  log_time = curve_link(TRUE, "the logarithm of the median time"),
  logit = list(
    scores = function(link, raw) core_softmax(class_logits(link, raw)),
    shown = function(link, raw) {
      logits <- class_logits(link, raw)
      if (ncol(logits) == 2) {
        return((logits[, 2] - logits[, 1]) * odds_sign(1:2, link$response))
      }
      name_outputs(logits, link$response)
    },
    explained = explain_logits
  )
)
