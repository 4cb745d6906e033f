# The losses of gradient boosting, which are computed in src/loss/. A model
# keeps its `loss` as a list of the `name`, whether it is the user's `own` and
# perhaps another `link`, the `centre` that was taken off the response, and any
# settings of its own.

new_loss <- function(
  # The kind of response that it is for, and what its reported value is called.
  task, measure,
  # How raw scores, times the `factor`, become scores (see predictor-links.R).
  link = "identity", factor = 1,
  # For each setting that is for this loss alone: a function of the user's
  # value, or of NULL, that returns the value to use.
  settings = list(),
  # Whether its leaves are quantiles of the residuals, not sums.
  quantile_leaves = FALSE,
  # Whether it takes an offset.
  offset = TRUE,
  # For a loss of many classes: the one to use for two.
  for_two = NULL,
  # For a log link: whether the response may be 0, and the power of the mean
  # that its variance follows, unless that is a setting.
  zeros = TRUE, power = NULL,
  # The metric that measures it, unless it is its task's usual loss.
  metric = NULL
) {
  as.list(environment())
}

# The first of each task is its default.
losses <- list(
  softmax = new_loss(
    "classification", "log loss", "logit",
    offset = FALSE, for_two = "logistic"
  ),
  logistic = new_loss("classification", "log loss", "logit"),
  exponential = new_loss(
    "classification", "exponential loss", "logit",
    factor = 2, offset = FALSE
  ),
  squared = new_loss("regression", "mean squared error"),
  absolute = new_loss(
    "regression", "mean absolute error",
    quantile_leaves = TRUE, metric = "mae"
  ),
  huber = new_loss(
    "regression", "mean absolute error",
    quantile_leaves = TRUE, metric = "mae"
  ),
  quantile = new_loss(
    "regression", "pinball loss",
    settings = list(quantiles = \(x) with_median(x)), quantile_leaves = TRUE,
    metric = "pinball"
  ),
  poisson = new_loss(
    "regression", "Poisson deviance", "log",
    power = 1, metric = "deviance"
  ),
  gamma = new_loss(
    "regression", "gamma deviance", "log",
    zeros = FALSE, power = 2, metric = "deviance"
  ),
  tweedie = new_loss(
    "regression", "Tweedie deviance", "log",
    settings = list(power = \(x) x %||% 1.5), metric = "deviance"
  ),
  cox = new_loss("survival", "Cox's loss", "hazard"),
  aft = new_loss("survival", "negative log likelihood", "log_time"),
  rank = new_loss("ranking", "1 - NDCG", "none")
)

# The name, among `links`, of the link of a model's `loss`.
link_of <- function(loss) loss[["link"]] %||% losses[[loss$name]]$link

#' @export
objective_of.copse_gradient_boost_learner <- function(learner) {
  settings <- learner$settings
  loss <- if (!is.null(named_loss(settings))) losses[[named_loss(settings)]]
  if (!is.null(loss$metric)) {
    list(
      metric = loss$metric,
      quantiles = if (loss$metric == "pinball") {
        sort(settings$quantiles %||% 0.5)
      },
      power = if (loss$link == "log") {
        loss$power %||% loss$settings$power(settings$power)
      }
    )
  }
}

# Under a log link the hessians have the response's unit, so `l2` must too. It
# counts rows whose response is the mean of those above 0. NULL for other links.
penalty_unit <- function(set, spec) {
  loss <- losses[[spec$loss$name]]
  if (loss$link != "log") {
    return(NULL)
  }
  weights <- set$fit_weights %||% rep(1, length(set$y))
  moments <- set$shards$moments %||% c(
    mean = stats::weighted.mean(set$y, weights), weight = sum(weights),
    above_0 = sum(weights[set$y > 0])
  )
  unit <- moments[["mean"]]^(2 - (loss$power %||% spec$loss$power)) *
    moments[["weight"]] / moments[["above_0"]]
  if (isTRUE(unit > 0)) unit else 1
}

# The loss that the settings name or imply, if any.
named_loss <- function(settings) {
  if (is.character(settings$loss)) {
    settings$loss
  } else if (is.null(settings$loss) && !is.null(settings$quantiles)) {
    "quantile"
  }
}

check_loss_settings <- function(settings) {
  if (!is.function(settings$loss)) {
    check_choice(settings$loss, "loss", names(losses), optional = TRUE)
  }
  for (other in setdiff(names(losses), named_loss(settings))) {
    for (name in names(losses[[other]]$settings)) {
      if (is.null(settings[[name]])) next
      problem <- sprintf("`%s` is for `loss = \"%s\"` only.", name, other)
      stop_copse("argument", problem)
    }
  }
  check_link(settings)
  check_quantiles(settings$quantiles)
  power <- settings$power %||% 1.5
  if (!is_number(power) || power <= 1 || power >= 2) {
    stop_argument("power", "a number between 1 and 2", power)
  }
}

check_quantiles <- function(quantiles) {
  valid <- is.numeric(quantiles) && length(quantiles) > 0 &&
    isTRUE(all(quantiles > 0 & quantiles < 1)) && !anyDuplicated(quantiles)
  if (!is.null(quantiles) && !valid) {
    stop_argument(
      "quantiles", "distinct shares above 0 and below 1", quantiles,
      "For example: `c(0.1, 0.9)`."
    )
  }
}

quantile_names <- function(quantiles) paste0(signif(100 * quantiles, 10), "%")

name_quantiles <- function(values, quantiles) {
  colnames(values) <- quantile_names(quantiles)
  values
}

# Several quantiles need a middle one, to serve as the plain prediction.
with_median <- function(quantiles) {
  has_point <- length(quantiles) == 1 || any(abs(quantiles - 0.5) < 1e-9)
  sort(c(quantiles, if (!has_point) 0.5))
}

# The `loss` with its `response` and the classes `present`, as a model has them.
# A user's loss is named as the task's default.
loss_spec <- function(settings, set) {
  response <- set$response
  present <- present_classes(set$y, response)
  name <- loss_name(settings, set, present)
  own <- is.function(settings$loss)
  has_offset <- !is.null(response$offset)
  if (has_offset && !losses[[name]]$offset) {
    problem <- sprintf("is not supported by the %s loss", name)
    stop_term(response$offset$label, problem)
  }
  known <- losses[[name]]
  centred <-
    known$link == "identity" && !own && !has_offset && !has_columns(response)
  centre <- if (centred) typical_value(set$y) else 0
  loss <- c(
    Map(\(use, x) use(x), known$settings, settings[names(known$settings)]),
    list(name = name, own = own, centre = centre)
  )
  loss$link <- own_link(settings$link, response)
  if (has_columns(response)) loss$link <- response_traits(response)$link
  list(loss = loss, present = present, response = response)
}

loss_name <- function(settings, set, present) {
  response <- set$response
  suited <- names(Filter(function(loss) loss$task == response$task, losses))
  name <- choose_by_task(named_loss(settings), "loss", suited, response)
  if (length(present) <= 2) name <- losses[[name]]$for_two %||% name
  own <- is.function(settings$loss)
  if (length(present) > 2 && (own || is.null(losses[[name]]$for_two))) {
    stop_copse(
      "argument",
      sprintf("This `loss` is for two classes, not %d.", length(present)),
      "Use `loss = \"softmax\"`."
    )
  }
  if (own && is.matrix(set$y)) {
    stop_copse("argument", paste0(
      "Your own `loss` is not supported in ", describe_task(response), "."
    ))
  }
  name
}

# About the median, but one of the values, so that subtracting it is exact.
typical_value <- function(y) {
  sort(y[round(seq(1, length(y), length.out = 101))])[51]
}

loss_outputs <- function(spec) {
  max(
    length(spec$loss$quantiles), logit_count(spec$present),
    length(spec$response[["each"]])
  )
}

# The response as the core's loss takes it.
loss_response <- function(y, weights, spec) {
  response <- spec$response
  if (losses[[spec$loss$name]]$link == "log") check_log_domain(y, spec)
  if (spec$loss$centre != 0) y <- y - spec$loss$centre
  core <- core_response(y, weights, response, spec$present)
  if (anyNA(core$values)) {
    stop_copse("response", sprintf(
      "The loss is infinite on class %s, which had no training rows.",
      quote_text(response$classes[y[is.na(core$values)][1]])
    ))
  }
  core
}

check_log_domain <- function(y, spec) {
  name <- spec$loss$name
  zeros <- losses[[name]]$zeros
  bad <- if (zeros) y < 0 else y <= 0
  if (any(bad)) {
    stop_copse(
      "response",
      sprintf(
        "The %s loss needs a response %s 0, but %s has %s.",
        name, if (zeros) "of at least" else "above",
        quote_name(spec$response$name), format(y[bad][1])
      ),
      if (min(y) == 0) "With zeros, use `loss = \"tweedie\"`."
    )
  }
}

is_loss <- function(loss, response) {
  all(
    is_text(loss$name), identical(losses[[loss$name]]$task, response$task),
    rlang::is_bool(loss$own), are_finite(loss$centre, 1),
    are_finite(loss$quantiles %||% 0), is_number(loss$power %||% 1),
    if (has_columns(response)) {
      identical(loss[["link"]], response_traits(response)$link)
    } else {
      is.null(loss[["link"]]) || loss$name == "squared" &&
        rlang::is_string(loss[["link"]], c("log", "share"))
    }
  )
}
