#' A small neural net for tables
#'
#' Fits a multilayer perceptron. `neural_net(y ~ ., data)` needs no tuning and
#' no preprocessing. On its own the net is about as accurate as gradient
#' boosting. It makes different errors, so it is the most useful partner for a
#' booster in [stacking()] and [auto_ensemble()].
#'
#' Each column enters the net as an *embedding*, a short vector that is learnt.
#' A factor has one vector per level. A numeric column has vectors at its
#' quantiles, and a value is interpolated between the two nearest. So units do
#' not matter, and outliers do little harm. As with trees, tails with few rows
#' are fitted only roughly, and a value beyond the training range is treated as
#' the nearest end of the range. Missing values have their own vector, and `Inf`
#' is an error. Dates and times also supply their hour, weekday, day of the
#' month and day of the year.
#'
#' Training minimizes the squared error or, for classes, the log loss. It uses
#' the AdamW optimizer, a little dropout, and a running average of the weights.
#'
#' @section Stopping:
#' With `epochs = NULL`, early stopping chooses the number of epochs. One net is
#' trained per cross-validation fold: 10 folds up to 500 rows, and 5 up to
#' 10,000. With more rows, one net holds out a tenth of the rows and a second
#' net trains on all rows. All nets stop at the epoch with the lowest held-out
#' squared error or Brier score, and the model is their mean.
#'
#' The held-out score is that of single nets, so the mean usually does a little
#' better on new rows. If `folds` are in time order, they only choose the epoch,
#' and the model is a net trained on all rows. Each net uses one thread.
#'
#' @inheritParams cart
#' @inheritParams gradient_boost
#' @param hidden A vector of whole numbers: the units in each hidden layer. The
#'   default is `c(128, 128)`, with a smaller first layer beyond 1,024 columns.
#' @param epochs A whole number of passes over the training rows. With
#'   `validation` or `folds` it is the maximum for early stopping. Without them,
#'   the net trains on all rows for exactly this many epochs. The default
#'   maximum depends on the data: 111 for 1,000 rows, and 20 for 100,000.
#' @param learning_rate A number above 0 and up to 1: the initial learning rate.
#'   The default is 0.004.
#' @param nets A whole number up to 100: how many nets to average, per fold if
#'   there are folds. The default is 1. Two nets lower the loss by about 2%.
#' @return A model of class `copse_neural_net` or, without data, a
#'   [learner][copse-learners]. Plotting it shows its held-out error by epoch.
#' @examples
#' net <- neural_net(Species ~ ., iris, seed = 1)
#' net
#' plot(net)
#' predict(net, iris[c(1, 51, 101), ], type = "prob")
#' @export
neural_net <- function(formula = NULL, data = NULL, ..., x = NULL, y = NULL,
                       hidden = NULL, epochs = NULL, learning_rate = NULL,
                       nets = NULL, validation = NULL, folds = NULL,
                       weights = NULL, class_weights = NULL, groups = NULL,
                       task = NULL, positive = NULL, seed = NULL,
                       threads = NULL, progress = NULL) {
  check_dots_empty()
  fit_if_given(new_learner("neural_net", "Neural net"))
}

#' @export
check_settings.copse_neural_net_learner <- function(learner) {
  settings <- learner$settings
  hidden <- settings$hidden
  valid <- is.numeric(hidden) && length(hidden) <= 16 && all(hidden %in% 1:4096)
  if (!is.null(hidden) && !valid) {
    stop_argument(
      "hidden", "up to 16 whole numbers from 1 to 4,096", hidden,
      "It has the units of each layer, as in `c(128, 128)`."
    )
  }
  check_count(settings$epochs, "epochs", max = max_members, optional = TRUE)
  check_share(settings$learning_rate, "learning_rate")
  check_count(settings$nets, "nets", max = 100, optional = TRUE)
  check_stopping_rows(settings)
}

#' @export
abilities.copse_neural_net_learner <- function(learner) {
  new_abilities(
    stops_early = stops_early(as_stopping(learner$settings)),
    stops_on_folds = TRUE, makes_features = "date_parts", sequential = TRUE,
    not_kept = list(validation = 0.5)
  )
}

# Its settings as plan_stopping() takes them.
as_stopping <- function(settings) {
  c(
    settings[c("validation", "folds")],
    list(rounds = settings$epochs, effort = "normal")
  )
}

#' @export
training_job.copse_neural_net_learner <- function(learner, set, run) {
  settings <- learner$settings
  check_finite_columns(set$table, run)
  stopping <- plan_stopping(as_stopping(settings), set, run)
  sets <- net_sets(stopping, settings, set)
  config <- with_given(
    net_defaults(set$table$rows, column_count(set)), settings
  )
  dated <- lapply(seq_len(column_count(set)), date_parts, set = set)
  features <- unlist(dated, recursive = FALSE)
  if (length(features) == 0) features <- NULL
  inputs <- net_inputs(feature_table(features, set$table))
  target <- net_target(set)
  shape <- inputs$shape
  shape$units <- as.integer(c(config$hidden, target$outputs))
  check_net_size(shape, config$nets * length(sets))
  folds <- lapply(sets, lapply, function(rows) {
    list(
      table = feature_table(features, rows$table),
      response = target$encode(rows)
    )
  })
  finish <- function(result, run) {
    check_not_diverged(result)
    sizes <- vapply(sets, function(pair) pair$training$table$rows, 0)
    # Folds in time would only hold back the nets that saw the latest rows.
    if (leaves_rows_unlearnt(stopping, set)) sizes[-length(sizes)] <- 0
    shares <- rep(sizes, each = config$nets)
    result$parameters <- result$parameters[, shares > 0, drop = FALSE]
    shares <- shares[shares > 0]
    parts <- c(target[c("present", "centre", "scale")], list(
      features = features, shape = shape, parameters = result$parameters,
      shares = shares / sum(shares), epochs = result$epochs
    ))
    model <- new_model(learner, set, parts, "copse_neural_net")
    with_net_stopping(model, set, stopping, result, run)
  }
  c(config, list(
    kind = "net", shape = shape, start = inputs$start, folds = folds,
    seed = set$seed, seconds = 0.95 * seconds_left(), finish = finish
  ))
}

# The pairs of `training` and `validation` rows. Nets on all the rows join those
# of a held-out share, or of folds that leave rows unlearnt.
net_sets <- function(stopping, settings, set) {
  folds <- length(stopping$folds)
  refits <- folds == 1 && is.null(settings$validation) ||
    leaves_rows_unlearnt(stopping, set)
  c(
    stopping$sets[seq_len(max(folds, 1))],
    if (refits) list(list(training = set))
  )
}

# More rows get more steps, and larger ones, but fewer passes.
net_defaults <- function(rows, columns = 1) {
  list(
    hidden = c(min(max(2^17 %/% columns, 16), 128), 128), learning_rate = 0.004,
    nets = 1, dropout = 0.08,
    epochs = min(ceiling(max(3500 / sqrt(rows), 350 / rows^0.25)), 300),
    batch_rows = min(max(4 * round(20 * (rows / 2000)^0.4), 16), 256)
  )
}

check_not_diverged <- function(result) {
  if (!are_finite(result$parameters) || !are_finite(unlist(result$scores))) {
    stop_copse(
      "diverged", "The neural net diverged: its weights grow without bound.",
      "Lower `learning_rate`, or use fewer `hidden` layers."
    )
  }
}

check_net_size <- function(shape, nets) {
  units <- pmax(as.double(shape$units), 16)
  inputs <- c(sum(shape$widths), utils::head(units, -1))
  each <- sum((shape$vectors + 1) * shape$widths, inputs * units)
  check_limit(
    nets * each, "parameter", 2^26, "Lower `hidden`, `nets` or `folds`."
  )
}

# A net learns the classes that are `present`, or numbers about their `centre`
# and in units of `scale`. `encode(rows)` gives their response to the core.
net_target <- function(set) {
  present <- present_classes(set$y, set$response)
  weights <- set$fit_weights %||% 1
  centre <- mean(set$y * weights)
  size <- max(abs(set$y - centre))
  scale <- if (size > 0) {
    size * sqrt(mean(((set$y - centre) / size)^2 * weights))
  }
  encode <- function(rows) {
    if (length(present) < 2) {
      y <- (rows$y - centre) / (scale %||% 1)
      return(core_response(y, rows$fit_weights, number_response()))
    }
    # Rows to stop on may have a class that training lacks.
    known <- rows$y %in% present
    core_response(
      replace(rows$y, !known, present[1]),
      if (all(known)) rows$fit_weights else (rows$fit_weights %||% 1) * known,
      set$response, present
    )
  }
  list(
    present = present, centre = centre, scale = scale %||% 0, encode = encode,
    outputs = max(length(present), 1)
  )
}

# The scores, from what the nets give.
net_scores <- function(outputs, model) {
  if (is.null(model$present)) {
    return(model$centre + model$scale * outputs)
  }
  scores <- matrix(0, nrow(outputs), output_count(model$response))
  scores[, model$present] <- if (ncol(outputs) > 1) outputs else 1
  scores
}

# Adds what early stopping found: the curve, and the held-out predictions.
with_net_stopping <- function(model, set, stopping, result, run) {
  if (is.null(stopping$basis)) {
    return(model)
  }
  model$fold_count <- max(length(stopping$folds), 1L)
  unit <- if (is.null(model$present)) model$scale^2 else 1
  model <- with_curve(model, unit * result$curve, stopping$basis)
  model$curve$best_epoch <- result$epochs
  with_stopping_rows(model, set, stopping, run, function(k) {
    outputs <- matrix(
      result$scores[[k]], nrow = length(stopping$folds[[k]]$test)
    )
    seen <- stopping$sets[[k]]$training$y
    limit_to_seen(net_scores(outputs, model), seen, set$response)
  })
}

#' @export
predictor_of.copse_neural_net <- function(model) {
  model <- unclass(model)
  check_parts(
    present = are_present_classes(model$present, model$response),
    shape = rev(model$shape$units)[1] == max(length(model$present), 1),
    features = are_features(model$features, model$schema),
    centre = are_finite(model$centre, 1), scale = are_finite(model$scale, 1),
    shares = is.double(model$shares) && isTRUE(all.equal(sum(model$shares), 1))
  )
  opaque_predictor(model, function(table, run) {
    check_finite_columns(table, run)
    table <- feature_table(model$features, table)
    net_scores(model = model, call_core(
      core_net_scores(model$shape, model$parameters, model$shares, table, run)
    ))
  })
}

#' @export
validate_model.copse_neural_net <- function(model) {
  NextMethod()
  check_parts(
    parameters = are_finite(model$parameters), epochs = is_whole(model$epochs),
    curve = is_whole(model$curve$best_epoch %||% 1),
    shape = are_finite(unlist(model$shape))
  )
}

#' @export
describe_structure.copse_neural_net <- function(model) {
  hidden <- utils::head(model$shape$units, -1)
  c(
    Nets = sprintf(
      "%s, with %s", format_count(length(model$shares)),
      if (length(hidden) == 0) {
        "no hidden layer"
      } else {
        paste("hidden layers of", enumerate(format_count(hidden)), "units")
      }
    ),
    Epochs = paste0(
      format_count(model$epochs),
      if (!is.null(model$curve)) paste(", the best", model$curve$basis)
    )
  )
}
