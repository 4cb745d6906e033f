# The table of metrics, and the user's own.

new_metric <- function(
  # The task that it is for, and its function of scored_rows().
  task, value, higher = TRUE,
  # Whether summaries show it. The first such of a task is its default.
  usual = FALSE,
  # Whether it is a mean over the rows, and so stays what it is on a few.
  by_row = FALSE,
  # Whether it is undefined if no row of some class could be scored.
  by_class = FALSE,
  # Whether it reads probabilities, and what else it `wants` (see
  # metric-bounds.R).
  chances = FALSE, wants = NULL
) {
  as.list(environment())
}

of_counts <- function(name, by_class = TRUE, ...) {
  value <- function(scored) count_metrics[[name]](class_counts(scored))
  new_metric("classification", value, by_class = by_class, ...)
}

of_curves <- function(measure, ...) {
  new_metric(
    "classification", over_curves(measure),
    by_class = TRUE, chances = TRUE, ...
  )
}

of_losses <- function(task, value, ...) {
  new_metric(task, value, higher = FALSE, by_row = TRUE, ...)
}

mean_row_loss <- function(scored) {
  weighted_mean(scored, row_losses(scored$scores, scored$y, scored$response))
}

r_squared <- function(scored) {
  centre <- weighted_mean(scored, scored$y)
  variance <- weighted_mean(scored, (scored$y - centre)^2)
  constant <- all(scored$y == scored$y[1])
  if (constant) NaN else 1 - mean_row_loss(scored) / variance
}

metric_table <- list(
  accuracy = of_counts("accuracy", FALSE, usual = TRUE, by_row = TRUE),
  error_rate = of_losses(
    "classification", \(scored) 1 - count_metrics$accuracy(class_counts(scored))
  ),
  balanced_accuracy = of_counts("balanced_accuracy", usual = TRUE),
  log_loss = of_losses(
    "classification", mean_objective("log_loss"),
    usual = TRUE, chances = TRUE
  ),
  brier = of_losses(
    "classification", mean_row_loss, usual = TRUE, chances = TRUE
  ),
  auc = of_curves(area_under, usual = TRUE),
  f1 = of_counts("f1", usual = TRUE),
  precision = of_counts("precision"), recall = of_counts("recall"),
  specificity = of_counts("specificity"), mcc = of_counts("mcc"),
  kappa = of_counts("kappa"),
  pr_auc = of_curves(average_precision), ks = of_curves(largest_gap),
  r_squared = new_metric("regression", r_squared, usual = TRUE),
  rmse = new_metric(
    "regression", function(scored) sqrt(mean_row_loss(scored)),
    higher = FALSE, usual = TRUE
  ),
  mae = of_losses("regression", mean_objective("mae"), usual = TRUE),
  mape = of_losses("regression", function(scored) {
    100 * weighted_mean(scored, abs(1 - scored$predicted / scored$y))
  }),
  pinball = of_losses("regression", mean_objective("pinball")),
  deviance = of_losses("regression", mean_objective("deviance")),
  coverage = new_metric(
    "regression", function(scored) {
      bounds <- scored$bounds[[bounds_key("band")]]
      weighted_mean(scored, bounds[, 1] <= scored$y & scored$y <= bounds[, 2])
    },
    higher = NA, by_row = TRUE, wants = list(list(kind = "band"))
  ),
  concordance =
    new_metric(
      "survival", function(scored) concordance_of(scored), usual = TRUE
    ),
  integrated_brier = of_losses("survival", mean_row_loss, usual = TRUE),
  ndcg = new_metric("ranking", function(scored) mean_ndcg(scored), usual = TRUE)
)

metric_names <- function(where) names(Filter(where, metric_table))

# Those that summaries show.
metrics_of <- function(response) {
  usual <- metric_names(\(one) one$task == response$task && one$usual)
  as_metrics(usual, response)
}

# The user's `metric` as a named list of such records.
as_metrics <- function(metric, response) {
  check_has_response(response, "A metric")
  known <- metric_names(function(one) one$task == response$task)
  wanted <- if (is.function(metric)) {
    list(metric)
  } else {
    as.list(metric %||% known[1])
  }
  if (length(wanted) == 0) check_choice(metric, "metric", known)
  chosen <- lapply(wanted, function(one) {
    if (!is.function(one)) check_metric_name(one, known, response)
    record <- if (is.function(one)) own_metric(one) else metric_table[[one]]
    if (has_columns(response)) record$value <- mean_over_columns(record$value)
    record
  })
  fallback <- vapply(wanted, \(one) if (is.function(one)) "metric" else one, "")
  given <- rlang::names2(wanted)
  stats::setNames(chosen, make.unique(ifelse(nzchar(given), given, fallback)))
}

# For the verbs that follow one metric of point predictions.
one_metric <- function(metric, model) {
  metrics <- as_metrics(metric, model$response)
  if (length(metrics) > 1 || length(wishes_of(metrics)) > 0) {
    stop_argument("metric", "one metric that needs no intervals", metric)
  }
  if (reads_probabilities(metrics)) warn_labels_only(model)
  metrics
}

score_on <- function(metric, scores, set, model) {
  scored <- scored_rows(scores, set$y, set$weights, model$response)
  scored$objective <- objective_of(model$learner)
  apply_metrics(metric, scored)[[1]]
}

check_metric_name <- function(name, known, response) {
  task <- if (rlang::is_string(name)) metric_table[[name]]$task
  if (!is.null(task) && !name %in% known) {
    stop_argument(
      "metric", enumerate(quote_text(known), "or", most = 12), name,
      sprintf("That one is for %s, and this is %s.", task, response$task)
    )
  }
  check_choice(name, "metric", known)
}

# A metric that tells models apart more surely than counts of errors do.
steady_metric <- function(response, objective = NULL) {
  objective$metric %||% if (response$task == "classification") {
    "log_loss"
  } else if (has_columns(response)) {
    "r_squared"
  } else {
    response_traits(response)$error_metric
  }
}

# For each metric: whether higher is better, or NA if that is unknown.
higher_is_better <- function(metrics) vapply(metrics, `[[`, NA, "higher")

reads_probabilities <- function(metrics) {
  any(vapply(metrics, `[[`, NA, "chances"))
}

apply_metrics <- function(metrics, scored) {
  vapply(metrics, function(metric) {
    undefined <- length(scored$y) == 0 ||
      metric$by_class && length(scored$unscored) > 0
    if (undefined) NaN else metric$value(scored)
  }, 0)
}

# One of copse's metrics, by name.
metric_value <- function(name, scored) {
  apply_metrics(as_metrics(name, scored$response), scored)[[1]]
}

own_metric <- function(fn) {
  defaults <- formals(args(fn))
  takes <- names(defaults)
  wants <- wanted_by(defaults, environment(fn))
  value <- function(scored) {
    if (scored$weighted && !"weights" %in% takes) {
      stop_copse(
        "argument",
        "The rows have weights, but the `metric` function cannot take them.",
        "Give it an argument called `weights`."
      )
    }
    extras <- c(metric_extras(scored), lapply(wants, function(wanted) {
      decode_columns(
        scored$bounds[[do.call(bounds_key, wanted)]], scored$response
      )
    }))
    # It may have no use for the point prediction.
    plain <- !takes %in% c(names(extras), if (length(wants) > 0) bound_settings)
    given <- utils::head(
      unname(scored[c("y", "predicted")]),
      if ("..." %in% takes) 2 else sum(plain)
    )
    value <- with_error_context("The `metric` function", do.call(fn, c(
      lapply(given, decode_response, scored$response),
      extras[names(extras) %in% takes]
    )))
    if (!is.numeric(value) || length(value) != 1) {
      stop_copse("argument", sprintf(
        "The `metric` function must return one number, not %s.",
        describe_value(value)
      ))
    }
    as.double(value)
  }
  new_metric(
    NULL, value,
    higher = NA, by_row = TRUE, chances = "prob" %in% takes, wants = wants
  )
}

metric_extras <- function(scored) {
  response <- scored$response
  extras <- list(weights = scored$weights)
  if (is_classification(response)) {
    extras$prob <- name_outputs(scored$scores, response)
  }
  if (response$task == "ranking") {
    extras$query <- encode_groups(scored$y[, "query"])
  }
  if (is_survival(response)) {
    extras$survival <- curves_in(scored$scores, response$times, response$times)
  }
  extras
}
