# The contract for results that could be wrong without a word.

contract_on_honest_scores <- function(subject) {
  contract_case(subject, "copied rows are not called held out in silence", {
    twice <- rbind(train, train)
    grouped <- expect_silent(subject$fit(y ~ ., twice, groups = rep(1:120, 2)))
    if (has_held_out(grouped)) {
      model <- expect_one_warning(
        subject$fit(y ~ ., twice), "copied_rows", "120 of 240 rows", "`groups`"
      )
      expect_mentions(printed(model), "are copies")
    } else {
      expect_silent(subject$fit(y ~ ., twice))
    }
  })

  contract_case(subject, "the numbers of sorted rows are named", {
    sorted <- cbind(X = 1:120, train[order(train$y), ])
    model <- expect_one_warning(
      without_foreign_warnings(subject$fit(y ~ ., sorted)), "row_numbers", "`X`"
    )
    expect_mentions(printed(model), "only numbers rows")
  })
}

contract_on_honest_requests <- function(subject) {
  contract_case(subject, "every verb is about the `positive` class", {
    model <- subject$fit(y ~ ., train, positive = "no")
    expect_mentions(printed(model), "positive: \"no\"")
    chance <- scores_of(model, new)[, "no"]
    link <- as.matrix(predict(model, new, "link"))
    expect_gt(stats::cor(link[, 1], chance), 0.5)
    men <- with_column(new, "sex", "male")
    dependence <- partial_dependence(model, new, "sex")
    expect_equal(dependence$prediction[2], mean(scores_of(model, men)[, "no"]))
    explained <- shap(model, new, samples = 4, seed = 1)
    expect_mentions(explained$scale, "\"no\"")
    total <- explained$baseline + rowSums(explained$values)
    expect_gt(stats::cor(total, chance), 0.5)
    new$y <- train$y[1:30]
    expect_identical(
      score(model, new, "f1"), score(model, new, "f1", positive = "no")
    )
    expect_refusal(
      subject$fit(y ~ ., train, positive = "No"), "argument", "`positive`"
    )
  }, tasks = "binary")

  contract_case(subject, "a threshold is not ignored", tasks = "binary", {
    model <- subject$fit(y ~ ., train)
    model$threshold <- 0.9
    expect_refusal(predict(model, new), "argument", "set_threshold()")
  })
}

contract_on_honest_reading <- function(subject) {
  contract_case(subject, "text that was meant as amounts is named", {
    train$paid <- paste("USD", 500 + train$size * 100)
    expect_message(
      expect_one_warning(subject$fit(y ~ ., train), "suspect_text", "`paid`"),
      "Left out `paid`",
      class = "copse_message_left_out"
    )
    expect_refusal(
      subject$fit(paid ~ size, train), "response", "`paid`", "task"
    )
  })

  contract_case(subject, "a row of totals is named", {
    train[121, ] <- train[1, ]
    train[121, 1:2] <- colSums(train[1:120, 1:2])
    expect_one_warning(subject$fit(y ~ ., train), "suspect_row", "Row 121")
  })
}

contract_on_honest_results <- function(subject) {
  contract_case(subject, "results share nothing with a data.table", {
    skip_if_not_installed("data.table")
    given <- data.table::as.data.table(train)
    model <- subject$fit(y ~ ., given)
    results <- list(
      model, augment(model, given), shap(model, given, samples = 2),
      partial_dependence(model, given, "size", grid = 2)
    )
    before <- serialize(results, NULL)
    data.table::setorderv(given, "size")
    expect_true(identical(serialize(results, NULL), before))
  })

  contract_case(subject, "it has a formula and terms", {
    model <- subject$fit(y ~ log(size) + . - count, train)
    expect_equal(
      formula(model), y ~ log(size) + size + sex + port,
      ignore_formula_env = TRUE
    )
    expect_identical(labels(terms(model))[1:2], c("log(size)", "size"))
  })
}
