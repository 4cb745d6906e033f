#' Gains and calibration, band by band
#'
#' Both sort the rows by their prediction, and cut them into bands of about
#' equal weight. Rows with the same prediction stay in one band.
#'
#' `gains_table()` shows how well a model sorts. Its first band has the highest
#' predictions. `calibration_table()` shows whether predictions can be taken at
#' face value: in each band, the mean that was observed should be the one that
#' was predicted.
#'
#' @inheritSection score Training rows
#' @inheritParams score
#' @inheritParams cart
#' @param object A fitted model of classes or of numbers. Of more than two
#'   classes, name the `positive` one. Gains of numbers need a response of at
#'   least 0, such as the cost of claims.
#' @param bands A whole number: the most bands to make.
#' @return A data frame with `print()` and [`plot()`][plot.copse_model] methods.
#'   Each `band` has its number of `rows`, and the mean `predicted` and
#'   `observed` value, which for a class is its share.
#'
#'   `gains_table()` adds the `lowest` prediction in the band, its `lift` (the
#'   observed value over that of all rows), and for it and the bands above:
#'   their `share` of the rows, the `gain` (their share of all positives, or of
#'   the total), and their `cumulative_lift`.
#'
#'   `calibration_table()` adds `lwr` and `upr`, 95% limits for the observed
#'   value if the rows are independent. For a share they are Wilson's.
#' @seealso [calibrate_probabilities()] to correct the probabilities.
#' @examples
#' path <- system.file("extdata", "titanic_train.csv", package = "copse")
#' fit <- random_forest(Survived ~ Sex + Age + Fare, read.csv(path), seed = 1)
#' gains_table(fit)
#' plot(gains_table(fit))
#' plot(calibration_table(fit))
#' @export
gains_table <- function(object, data = NULL, ..., bands = 10, y = NULL,
                        weights = NULL, positive = NULL, threads = NULL) {
  check_dots_empty()
  rows <- rows_for_bands(object, data, y, enquo(weights), positive, threads)
  if (any(rows$observed < 0) || all(rows$observed == 0)) {
    stop_copse(
      "response", "Gains need some positive rows, and no response below 0."
    )
  }
  found <- band_means(rows, bands, decreasing = TRUE)
  share <- found$weight / sum(found$weight)
  lift <- found$observed / sum(share * found$observed)
  columns <- c(
    found[c("band", "rows", "lowest", "predicted", "observed")],
    list(
      lift = lift, share = cumsum(share), gain = cumsum(share * lift),
      cumulative_lift = cumsum(share * lift) / cumsum(share)
    )
  )
  new_result(
    columns, "copse_gains",
    measure = paste("Gains by", rows$scale), basis = rows$basis
  )
}

#' @rdname gains_table
#' @export
calibration_table <- function(object, data = NULL, ..., bands = 10, y = NULL,
                              weights = NULL, positive = NULL, threads = NULL) {
  check_dots_empty()
  rows <- rows_for_bands(object, data, y, enquo(weights), positive, threads)
  found <- band_means(rows, bands)
  mean <- found$observed
  size <- found$size
  z <- stats::qnorm(0.975)
  if (rows$of_classes) {
    reach <- z * sqrt(mean * (1 - mean) * size + z^2 / 4) / (size + z^2)
    mean <- (mean * size + z^2 / 2) / (size + z^2)
  } else {
    freedom <- ifelse(size > 1.5, size - 1, NA)
    reach <- stats::qt(0.975, freedom) * sqrt(found$variance / freedom)
  }
  columns <- c(
    found[c("band", "rows", "predicted", "observed")],
    list(lwr = mean - reach, upr = mean + reach)
  )
  columns[-(1:2)] <- lapply(columns[-(1:2)], decode_scores, rows$response)
  new_result(
    columns, "copse_calibration",
    measure = paste("Calibration of", rows$scale), basis = rows$basis
  )
}

# Each row's `predicted` and `observed` number, and its `weights`.
rows_for_bands <- function(model, data, y, weights, positive, threads) {
  model <- read_model(model)
  response <- model$response
  if (!inherits(response, single_responses)) {
    stop_copse(
      "argument", sprintf("Bands are not for %s.", describe_task(response)),
      if (is_survival(response)) "Use `survival_curves(by = )`."
    )
  }
  warn_labels_only(model)
  scored <- scored_data(model, data, y, weights, positive, threads)
  if (length(scored$y) == 0) stop_copse("response", "No row could be scored.")
  class <- scored$positive
  if (is_classification(response) && is.null(class)) {
    stop_copse("argument", "Of more than two classes, name the `positive` one.")
  }
  c(scored[c("weights", "basis", "response")], list(
    predicted = scored$scores[, class %||% 1], of_classes = !is.null(class),
    observed = if (is.null(class)) scored$y else as.double(scored$y == class),
    scale = if (is.null(class)) {
      paste("the predicted", response$name)
    } else {
      paste("the probability of", quote_text(response$classes[class]))
    }
  ))
}

# For each band: its `rows`, their `weight`, and the `size` that they are worth
# by Kish's rule; the `lowest` and the mean prediction; and the mean and the
# `variance` of what was observed.
band_means <- function(rows, count, decreasing = FALSE) {
  check_count(count, "bands", max = 1000)
  weights <- rows$weights
  values <- sort(unique(rows$predicted), decreasing)
  step <- match(rows$predicted, values)
  tied <- c(rowsum(weights, step))
  middle <- (cumsum(tied) - tied / 2)[step]
  band <- floor(count * middle / sum(weights))
  band <- match(band, sort(unique(band)))
  weight <- c(rowsum(weights, band))
  mean_of <- function(x) c(rowsum(weights * x, band)) / weight
  observed <- mean_of(rows$observed)
  list(
    band = seq_along(weight), rows = tabulate(band), weight = weight,
    size = weight / mean_of(weights),
    lowest = unname(vapply(split(rows$predicted, band), min, 0)),
    predicted = mean_of(rows$predicted), observed = observed,
    variance = mean_of((rows$observed - observed[band])^2)
  )
}
