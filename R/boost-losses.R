# The losses of gradient boosting, which are computed in src/loss/. A model
# keeps its `loss` as a list of the `name`, `quantiles` and `power`, and the
# `centre` that was taken off the response.

# Their leaves are quantiles of the residuals.
quantile_losses <- c("absolute", "huber", "quantile")
location_losses <- c("squared", quantile_losses)
log_link_losses <- c("poisson", "gamma", "tweedie")

losses <- list(
  classification = c("softmax", "logistic", "exponential"),
  regression = c(location_losses, log_link_losses)
)

loss_measures <- c(
  squared = "mean squared error", absolute = "mean absolute error",
  huber = "mean absolute error", quantile = "pinball loss",
  poisson = "Poisson deviance", gamma = "gamma deviance",
  tweedie = "Tweedie deviance", logistic = "log loss", softmax = "log loss",
  exponential = "exponential loss"
)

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
    check_choice(settings$loss, "loss", unlist(losses), optional = TRUE)
  }
  owners <- c(quantiles = "quantile", power = "tweedie")
  for (name in names(owners)[lengths(settings[names(owners)]) > 0]) {
    if (!identical(named_loss(settings), owners[[name]])) {
      stop_copse("argument", sprintf(
        "`%s` is for `loss = \"%s\"` only.", name, owners[[name]]
      ))
    }
  }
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
      "quantiles", "distinct shares between 0 and 1", quantiles,
      "For example: `c(0.1, 0.9)`."
    )
  }
}

name_quantiles <- function(values, quantiles) {
  colnames(values) <- paste0(signif(100 * quantiles, 10), "%")
  values
}

# Several quantiles need a middle one, to serve as the plain prediction.
with_median <- function(quantiles) {
  has_point <- length(quantiles) == 1 || any(abs(quantiles - 0.5) < 1e-9)
  sort(c(quantiles, if (!has_point) 0.5))
}

# A user's loss is reported as the task's default.
resolve_loss <- function(settings, set, present) {
  name <- choose_by_task(named_loss(settings), "loss", losses, set)
  if (name == "softmax" && length(present) <= 2) name <- "logistic"
  own <- is.function(settings$loss)
  check_loss_suits(name, own, set, present)
  centred <- name %in% location_losses && !own && is.null(set$table$offset)
  list(
    name = name, own = own,
    quantiles = if (name == "quantile") with_median(settings$quantiles),
    power = if (name == "tweedie") settings$power %||% 1.5,
    centre = if (centred) typical_value(set$y) else 0
  )
}

check_loss_suits <- function(name, own, set, present) {
  if (length(present) > 2 && (own || name != "softmax")) {
    stop_copse(
      "argument",
      sprintf("This `loss` is for two classes, not %d.", length(present)),
      "Use `loss = \"softmax\"`."
    )
  }
  if (!is.null(set$table$offset) && name %in% c("softmax", "exponential")) {
    stop_term(
      set$response$offset$label,
      sprintf("is not supported by the %s loss", name)
    )
  }
}

# One of the values, so that subtracting it from its neighbours loses nothing.
typical_value <- function(y) {
  sort(y[round(seq(1, length(y), length.out = 101))])[51]
}

loss_outputs <- function(loss, present) {
  max(length(loss$quantiles), logit_count(present))
}

# A set's response as the loss takes it. `model` has the `loss`, `response` and
# the classes `present`.
loss_response <- function(set, weights, model) {
  if (!is_classification(model$response)) {
    check_loss_domain(set$y, model)
    values <- set$y - model$loss$centre
    return(list(values = values, weights = weights, classes = 0))
  }
  values <- match(set$y, model$present) - 1
  if (anyNA(values)) {
    stop_copse("response", sprintf(
      "The loss is infinite on class %s, which had no training rows.",
      quote_text(model$response$classes[set$y[is.na(values)][1]])
    ))
  }
  classes <- max(length(model$present), 2)
  list(values = values, weights = weights, classes = classes)
}

check_loss_domain <- function(y, model) {
  name <- model$loss$name
  if (!name %in% log_link_losses) {
    return(invisible())
  }
  bad <- if (name == "gamma") y <= 0 else y < 0
  if (any(bad)) {
    stop_copse(
      "response",
      sprintf(
        "The %s loss needs a response %s 0, but %s has %s.",
        name, if (name == "gamma") "above" else "of at least",
        quote_name(model$response$name), format(y[bad][1])
      ),
      if (min(y) == 0) "With zeros, use `loss = \"tweedie\"`."
    )
  }
}

check_kept_loss <- function(model, outputs) {
  loss <- model[["loss"]]
  sound <- has_fields(loss, name = "character", centre = "double") &&
    rlang::is_string(loss$name, losses[[model$response$task]]) &&
    is_number(loss$centre) && is.numeric(loss$quantiles %||% 0) &&
    outputs == loss_outputs(loss, present_classes(model))
  if (!sound) stop_damaged("its loss does not match its scores")
}

# Raw scores as logits of every class, or as numbers before the inverse link.
as_link <- function(model, raw) {
  check_kept_loss(model, ncol(raw))
  loss <- model$loss
  if (is_classification(model$response)) {
    if (loss$name == "exponential") raw <- 2 * raw
    return(class_logits(raw, model))
  }
  if (ncol(raw) > 1) {
    raw <- matrix(raw[order(row(raw), raw)], ncol = ncol(raw), byrow = TRUE)
  }
  raw + loss$centre
}
