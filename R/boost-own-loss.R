# The user's own loss, and its link.

# Each `link` as a function, and its name among `links` in a regression.
own_links <- list(
  identity = list(apply = identity),
  log = list(apply = log, name = "log"),
  logit = list(apply = stats::qlogis, name = "share")
)

check_link <- function(settings) {
  check_choice(settings$link, "link", names(own_links), optional = TRUE)
  if (!is.null(settings$link) && !is.function(settings$loss)) {
    stop_copse(
      "argument", "`link` is for your own `loss` function only.",
      "A loss that is given by name has its own link."
    )
  }
}

# NULL if the link is that of the task's default loss.
own_link <- function(link, response) {
  if (!is_classification(response)) {
    return(own_links[[link %||% "identity"]]$name)
  }
  choose_by_task(link, "link", "logit", response)
  NULL
}

# A row's loss is least where its score is the link of its response.
warn_unstated_link <- function(settings, set) {
  if (!is.null(settings$link) || is_classification(set$response)) {
    return(invisible())
  }
  suits <- function(link) {
    best <- suppressWarnings(link$apply(set$y))
    known <- is.finite(best)
    step <- 0.01 * stats::sd(best[known])
    gradient_at <- function(scores) {
      settings$loss(set$y, replace(scores, !known, 0))$gradient[known]
    }
    # It may refuse scores that boosting never gave it.
    isTRUE(tryCatch(error = function(e) NA, suppressWarnings(
      mean(gradient_at(best - step) <= 0 & gradient_at(best + step) >= 0) > 0.9
    )))
  }
  link <- names(own_links)[Position(suits, own_links)]
  if (link %in% c("log", "logit")) {
    warn_copse(
      "link",
      sprintf(
        "Your `loss` takes scores for the %s of the response, %s.", link,
        "and predictions stay on that scale"
      ),
      sprintf("For the response's own scale, set `link = \"%s\"`.", link),
      "To keep them as they are, set `link = \"identity\"`."
    )
  }
}

# A user's loss as the core calls it: on the scores of a fold's training or
# validation rows, for the gradients and then the hessians.
own_derivatives <- function(fn, training, validation) {
  function(scores, held_out) {
    y <- (if (held_out) validation else training)$response$values
    found <- with_error_context("The `loss` function", fn(y, scores))
    c(
      own_derivative(found, "gradient", length(y), length(y)),
      own_derivative(found, "hessian", length(y), c(1, length(y)), least = 0)
    )
  }
}

own_derivative <- function(found, name, rows, lengths, least = -Inf) {
  values <- if (is.list(found)) found[[name]]
  problem <- if (!is.numeric(values) || !length(values) %in% lengths) {
    sprintf("is %s for %s", describe_value(values), count_of(rows, "row"))
  } else if (!all(is.finite(values) & abs(values) < 1e150)) {
    "has missing or infinite values"
  } else if (any(values < least) || all(values == least)) {
    "is negative, or 0 throughout"
  }
  if (!is.null(problem)) {
    stop_copse(
      "argument", sprintf("The `%s` from `loss` %s.", name, problem),
      "Return `list(gradient = , hessian = )`, with a number for each row.",
      if (name == "hessian") "If the loss has no curvature, give 1."
    )
  }
  rep_len(as.double(values), rows)
}
