# The contract for training data: the call, formulas and the response.

contract_on_training_call <- function(subject) {
  contract_case(subject, "every way to call is the same", each_task = TRUE, {
    expected <- subject$fit(y ~ ., train)
    settings <- utils::modifyList(subject$learner$settings, list(seed = 1))
    model_function <- function(...) {
      do.call(subject$learner$name, c(list(...), settings))
    }
    expect_identical(model_function(y ~ ., train), expected)
    expect_identical(train |> model_function(y ~ .), expected)
    expect_identical(model_function(data = train, formula = y ~ .), expected)
    expect_identical(fit(model_function(), y ~ ., train), expected)
    by_xy <- model_function(x = train[1:4], y = train$y)
    expect_same_scores(by_xy, new, expected)
    expect_same_scores(subject$fit(x = train[1:4], y = train$y), new, expected)
  }, applies = !subject$wrapped)

  contract_case(subject, "a learner is checked, printed and updated", {
    learner <- subject$learner
    expect_s3_class(learner, "copse_learner")
    expect_mentions(printed(learner), "not fitted")
    expect_refusal(predict(learner, new), "argument", "fit(")
    expect_refusal(update(learner, seed = "a"), "argument", "`seed`", "\"a\"")
    # learner() alone forwards what it does not know.
    if (learner$name != "wrapped") {
      expect_refusal(update(learner, n_jobs = 2), "argument", "`threads`")
    }
    expect_refusal(
      subject$fit(y ~ ., train, random_state = 1), "argument", "`seed`"
    )
    model <- fit(update(learner, seed = 1), y ~ ., train)
    expect_s3_class(model, "copse_model")
    expect_same_scores(model, new, subject$fit(y ~ ., train))
    expect_refusal(predict(model, new_data = new), "argument", "`newdata`")
  })

  reading_case(subject, "the response keeps its type", tasks = "binary", {
    yes <- train$y == "yes"
    expected <- predict(subject$fit(y ~ ., train), new) == "yes"
    types <- list(
      identity, as.integer, as.double, function(x) c("no", "yes")[x + 1],
      function(x) ordered(x, c(FALSE, TRUE))
    )
    for (as_type in types) {
      model <- subject$fit(y ~ ., with_column(train, "y", as_type(yes)))
      expect_identical(predict(model, new), as_type(expected))
    }
    expect_mentions(printed(model), "positive: \"TRUE\"")
  })

  contract_case(subject, "`task` makes 0/1 a quantity", tasks = "regression", {
    train$y <- as.integer(train$y > stats::median(train$y))
    model <- subject$fit(y ~ ., train, task = "regression")
    expect_type(predict(model, new), "double")
    expect_refusal(predict(model, new, type = "prob"), "argument", "regression")
  })

  contract_case(subject, "`task` makes numbers classes", tasks = "multiclass", {
    train$y <- c(10, 9, 1e5)[train$y]
    model <- subject$fit(y ~ ., train, task = "classification")
    expect_identical(as.double(colnames(scores_of(model, new))), c(9, 10, 1e5))
    expect_true(all(predict(model, new) %in% train$y))
  })
}

contract_on_training_formula <- function(subject) {
  reading_case(subject, "a removed column is not needed again", {
    model <- subject$fit(y ~ . - id, cbind(id = seq_len(nrow(train)), train))
    expect_same_scores(model, new, subject$fit(y ~ ., train))
    expect_refusal(subject$fit(y ~ . - Size, train), "missing_column", "`Size`")
  })

  reading_case(subject, "terms are replayed on new data", {
    model <- subject$fit(y ~ log(size) + scale(count) + sex, train)
    by_hand <- function(data) {
      data.frame(
        a = log(data$size),
        b = c(scale(data$count, mean(train$count), stats::sd(train$count))),
        sex = data$sex
      )
    }
    expected <- subject$fit(x = by_hand(train), y = train$y)
    expect_equal(scores_of(model, new), scores_of(expected, by_hand(new)))
    expect_equal(
      scores_of(model, new[2, ]), scores_of(expected, by_hand(new[2, ]))
    )
  })

  reading_case(subject, "the response may be a term", tasks = "regression", {
    model <- subject$fit(log(y) ~ ., train)
    expected <- subject$fit(y ~ ., with_column(train, "y", log(train$y)))
    expect_same_scores(model, new, expected)
    new$y <- new$size + 2
    expect_equal(
      score(model, new, "rmse"),
      c(rmse = sqrt(mean((log(new$y) - predict(model, new))^2)))
    )
  })

  contract_case(subject, "a term that cannot be honoured is refused", {
    expect_refusal(subject$fit(y ~ rank(size), train), "formula", "rank(size)")
    if (!subject$offset) {
      expect_refusal(
        subject$fit(y ~ sex + offset(size), train), "formula", "offset(size)"
      )
    }
  })

  contract_case(subject, "an offset is replayed", applies = subject$offset, {
    model <- subject$fit(y ~ sex + offset(size), train)
    shifted <- with_column(new, "size", new$size + 3)
    expect_equal(predict(model, shifted), predict(model, new) + 3)
  }, tasks = "regression")

  contract_case(subject, "the dot takes 100,000 columns", {
    skip_on_cran()
    wide <- wide_columns()
    wide$y <- as_response(seq_len(nrow(wide)), task)
    model <- subject$fit(y ~ . - x2, wide)
    expect_mentions(printed(model), "99,999 predictors")
    expect_valid_scores(model, wide)
  }, applies = !subject$wrapped)
}

wide_columns <- local({
  wide <- NULL
  function() {
    if (is.null(wide)) {
      columns <- split(scatter(seq_len(12e5), 2), rep(seq_len(1e5), each = 12))
      wide <<- list2DF(stats::setNames(columns, paste0("x", seq_len(1e5))))
    }
    wide
  }
})

contract_on_training_response <- function(subject) {
  contract_case(subject, "a missing response drops a row", each_task = TRUE, {
    train$y[c(2, 50, 51)] <- NA
    model <- expect_one_warning(
      subject$fit(y ~ ., train), "missing_response", "3 rows", "`y`"
    )
    expect_equal(nobs(model), nrow(train) - 3)
    expect_same_scores(model, new, subject$fit(y ~ ., train[-c(2, 50, 51), ]))
    train$y[] <- NA
    expect_refusal(subject$fit(y ~ ., train), "response", "`y`")
  })

  reading_case(subject, "an infinite response is refused", {
    train$y[4] <- -Inf
    expect_refusal(subject$fit(y ~ ., train), "response", "`y`", "infinite")
  }, tasks = "regression")

  contract_case(subject, "an unused class has probability 0", {
    classes <- append(levels(train$y), "unused", after = 1)
    train$y <- factor(train$y, classes)
    model <- subject$fit(y ~ ., train)
    expect_valid_scores(model, new)
    expect_identical(colnames(scores_of(model, new)), classes)
    expect_identical(scores_of(model, new)[, "unused"], numeric(nrow(new)))
    expect_identical(levels(predict(model, new)), classes)
  }, tasks = class_tasks, each_task = TRUE)

  contract_case(subject, "a class may be missing from a fold or bag", {
    classes <- c("rare", levels(train$y))
    train$y <- replace(factor(train$y, classes), 1, "rare")
    model <- subject$fit(y ~ ., train)
    for (part in c(list(model), members(model))) {
      expect_valid_scores(part, new)
      expect_identical(colnames(scores_of(part, new)), classes)
    }
    if (has_held_out(model)) {
      # Whatever did not see row 1 never saw its class.
      expect_true(scores_of(model)[1, "rare"] %in% c(0, NA))
    }
  }, tasks = "multiclass")

  contract_case(subject, "one class is refused", tasks = class_tasks, {
    train$y[] <- levels(train$y)[2]
    expect_refusal(
      subject$fit(y ~ ., train), "response", "one class", levels(train$y)[2]
    )
  })

  contract_case(subject, "predictions scale and shift with the response", {
    # On a grid, so that adding 1e9 loses nothing of the response itself.
    train$y <- round(train$y * 1024) / 1024
    expected <- predict(subject$fit(y ~ ., train), new)
    small <- subject$fit(y ~ ., with_column(train, "y", train$y * 2^-30))
    expect_equal(predict(small, new) * 2^30, expected)
    far <- subject$fit(y ~ ., with_column(train, "y", train$y + 1e9))
    expect_lt(max(abs(predict(far, new) - 1e9 - expected)), 1e-5)
  }, tasks = "regression")
}
