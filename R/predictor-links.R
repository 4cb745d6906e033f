# A link turns raw scores into scores. A logit link has the classes that were
# `present` in training, and a `factor` for the raw scores. Links for numbers
# have a `centre` to add, and any `quantiles` that the columns stand for.

new_link <- function(name, response, present = NULL, factor = 1, centre = 0,
                     quantiles = NULL) {
  as.list(environment())
}

# Raw class scores are for the classes present, of which two need only one: the
# log odds of the second.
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

explain_logits <- function(link, outputs) {
  classes <- link$response$classes
  if (outputs < length(classes)) {
    classes <- classes[link$present]
    mix <- diag(link$factor, outputs)
    if (outputs > 1) colnames(mix) <- classes
  } else if (outputs == 2) {
    mix <- cbind(c(-1, 1))
  } else {
    mix <- explained_outputs(link$response)[, link$present, drop = FALSE]
  }
  list(mix = mix, scale = if (length(classes) > 2) {
    "each class's logit"
  } else {
    paste("the log odds of", quote_text(classes[length(classes)]))
  })
}

# Quantiles are sorted in each row, since their separate sums may cross.
link_values <- function(link, raw) {
  if (ncol(raw) > 1) {
    raw <- matrix(raw[order(row(raw), raw)], ncol = ncol(raw), byrow = TRUE)
  }
  raw + link$centre
}

number_link <- function(inverse, words, least = -Inf) {
  list(
    least = least,
    scores = function(link, raw) {
      values <- link_values(link, raw)
      middle <- which.min(abs(link$quantiles - 0.5))
      inverse(if (ncol(raw) > 1) values[, middle, drop = FALSE] else values)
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

# Each link has these, and may have the `least` score that it can give:
#
#   scores(link, raw)         the scores
#   shown(link, raw)          what `predict(type = "link")` returns
#   explained(link, outputs)  NULL, or the `mix` of raw scores (a matrix) that
#                             SHAP values add up to, and its `scale` in words
links <- list(
  none = list(
    scores = function(link, raw) raw,
    shown = function(link, raw) present_scores(raw, link, "link"),
    explained = function(link, outputs) {
      response <- link$response
      list(mix = explained_outputs(response), scale = score_scale(response))
    }
  ),
  identity = number_link(identity, ""),
  log = number_link(exp, "the logarithm of ", least = 0),
  logit = list(
    scores = function(link, raw) softmax(class_logits(link, raw)),
    shown = function(link, raw) {
      logits <- class_logits(link, raw)
      if (ncol(logits) == 2) {
        return(logits[, 2] - logits[, 1])
      }
      name_outputs(logits, link$response)
    },
    explained = explain_logits
  )
)
