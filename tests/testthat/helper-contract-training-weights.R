# The contract for training data: weights and groups.

contract_on_training_weights <- function(subject) {
  uneven <- 0.2 + 3 * scatter(1:120, 13)

  contract_case(subject, "weight 0 deletes the row", each_task = TRUE, {
    gone <- seq(1, 120, by = 4)
    train$sex[gone[1:2]] <- c("other", NA)
    train$size[gone[3]] <- 1e6
    train$y[gone[4]] <- NA
    for (w in list(rep(1, 120), uneven)) {
      model <- expect_silent(
        subject$fit(y ~ ., train, weights = replace(w, gone, 0))
      )
      expected <- subject$fit(y ~ ., train[-gone, ], weights = w[-gone])
      expect_same_scores(model, new, expected)
      expect_equal(nobs(model), 90)
    }
  })

  contract_case(subject, "scaling weights changes nothing", each_task = TRUE, {
    scores_by <- function(w) {
      scores_of(subject$fit(y ~ ., train, weights = w), new)
    }
    expect_identical(scores_by(rep(7, 120)), scores_by(NULL))
    expected <- scores_by(uneven)
    for (scale in c(3, 1e-300, 1e300)) {
      expect_equal(scores_by(uneven * scale), expected)
    }
  })

  reading_case(subject, "a column of weights is no predictor", {
    expected <- subject$fit(y ~ ., train, weights = uneven)
    train$w <- uneven
    expect_same_scores(subject$fit(y ~ ., train, weights = w), new, expected)
    expect_same_scores(subject$fit(y ~ ., train, weights = "w"), new, expected)
    by_xy <- subject$fit(x = train[-5], y = train$y, weights = w)
    expect_same_scores(by_xy, new, expected)
  })

  contract_case(subject, "weights reach the fit", each_task = TRUE, {
    high <- rep(c(TRUE, FALSE), 100)
    data <- data.frame(x = rep(1:2, each = 100), y = two_valued(high, task))
    favoured <- high == (data$x == 1)
    model <- subject$fit(y ~ x, data, weights = ifelse(favoured, 9, 1))
    expect_lt(max(abs(highness(model, data[c(1, 200), ]) - c(0.9, 0.1))), 0.2)
  }, tasks = c("binary", "regression"))

  contract_case(subject, "weights reach scores", each_task = TRUE, {
    model <- subject$fit(y ~ ., train, weights = uneven)
    metric <- if (task == "regression") "mae" else "accuracy"
    by_hand <- function(predicted, y, w) {
      per_row <- if (is.factor(y)) predicted == y else abs(predicted - y)
      stats::setNames(stats::weighted.mean(per_row, w, na.rm = TRUE), metric)
    }
    new$y <- train$y[1:30]
    w <- replace(uneven[1:30], 1, 0)
    expected <- by_hand(predict(model, new), new$y, w)
    new$sex[1] <- "ignored with its row"
    found <- expect_silent(score(model, new, metric, weights = w))
    expect_equal(found, expected)
    if (has_held_out(model)) {
      expected <- by_hand(predict(model), train$y, uneven)
      expect_equal(score(model, metric = metric), expected)
    }
  })

  reading_case(subject, "bad weights are refused", {
    for (bad in c(-1, NA, Inf)) {
      expect_refusal(
        subject$fit(y ~ ., train, weights = replace(uneven, 7, bad)),
        "argument", "`weights`", "row 7", format(bad)
      )
    }
    expect_refusal(subject$fit(y ~ ., train, weights = 1:2), "argument", "120")
    expect_refusal(
      subject$fit(y ~ ., train, weights = 0 * uneven), "response", "`weights`"
    )
  })

  contract_case(subject, "class weights multiply the case weights", {
    train <- train[train$y == "no" | train$count > 2, ]
    weighted <- function(...) scores_of(subject$fit(y ~ ., train, ...), new)
    w <- uneven[seq_len(nrow(train))]
    expect_equal(
      weighted(weights = w, class_weights = c(yes = 4, no = 1)),
      weighted(weights = w * c(1, 4)[train$y])
    )
    expect_equal(
      weighted(class_weights = "balanced"),
      weighted(weights = 1 / tabulate(train$y)[train$y])
    )
    expect_refusal(weighted(class_weights = c(Yes = 2)), "argument", "\"Yes\"")
  }, tasks = "binary")

  contract_case(subject, "the rows of a group stay together", {
    # Only a group's own rows tell its outcome.
    id <- rep(1:100, each = 6)
    high <- withr::with_seed(1, sample(rep(c(TRUE, FALSE), 50)))[id]
    data <- data.frame(id, x = scatter(id, 2), y = two_valued(high, task))
    model <- subject$fit(y ~ ., data, groups = id)
    expect_valid_scores(model, data["x"])
    if (has_held_out(model)) {
      expect_lt(mean((highness(model) > 0.5) == high, na.rm = TRUE), 0.7)
    }
    data$id[3] <- NA
    expect_refusal(subject$fit(y ~ ., data, groups = id), "argument", "groups")
  }, tasks = c("binary", "regression"))
}
