# The contract for fitted models, within one R process.

contract_on_model_seeds <- function(subject) {
  contract_case(subject, "threads change nothing", each_task = TRUE, {
    skip_on_cran()
    # Parallel sums begin at 20,000 rows.
    n <- 21000
    train <- contract_rows(task, n)
    train$size[seq(1, n, by = 7)] <- NA
    train$w <- 0.5 + scatter(seq_len(n), 13)
    one <- subject$fit(y ~ ., train, weights = "w", threads = 1)
    two <- subject$fit(y ~ ., train, weights = "w", threads = 2)
    expect_true(identical(
      scores_of(one, train, threads = 1), scores_of(two, train, threads = 2)
    ))
    if (!subject$wrapped) expect_true(identical(one, two))
  })

  contract_case(subject, "set.seed() works, and a seed leaves it alone", {
    unseeded <- function() {
      withr::with_seed(7, subject$fit(y ~ ., train, seed = NULL))
    }
    expect_same_scores(unseeded(), new, unseeded())
    withr::local_seed(7)
    before <- get(".Random.seed", globalenv())
    model <- subject$fit(y ~ ., train, seed = 2)
    expect_identical(predict(model, new), predict(model, new))
    expect_identical(scores_of(model, new), scores_of(model, new))
    expect_identical(get(".Random.seed", globalenv()), before)
  })
}

contract_on_model_contents <- function(subject) {
  contract_case(subject, "a model is plain vectors", each_task = TRUE, {
    formula <- y ~ . + log(size + shift)
    environment(formula) <- list2env(list(shift = 2, train = train))
    model <- do.call(subject$fit, list(formula, train))
    expect_identical(model$format, model_format)
    expect_identical(saved_references(model), character())
    parts <- parts_within(model)
    expect_false(any(vapply(parts, is.data.frame, NA)))
    if (!subject$keeps_predictors) {
      holds_column <- function(x) is.double(x) && all(train$size %in% x)
      expect_false(any(vapply(parts, holds_column, NA)))
    }
  }, applies = !subject$wrapped)

  contract_case(subject, "training rows are recognized", each_task = TRUE, {
    model <- subject$fit(y ~ ., train)
    shuffled <- rev(train[order(scatter(1:120, 17)), ])
    shuffled$port <- as.character(shuffled$port)
    said <- if (has_held_out(model)) "120 training rows" else "flatters"
    expect_message(
      found <- score(model, shuffled), said,
      class = "copse_message_training_rows"
    )
    # Shuffled columns need fresh predictions, which only bags can hold out.
    if (is.null(members(model, 1)[[1]]$bag)) said <- "flatters"
    expect_mentions(printed(importance(model, data = shuffled, seed = 1)), said)
    if (has_held_out(model)) {
      expect_length(predict(model), nrow(train))
      expect_equal(found, score(model))
    } else {
      expect_refusal(score(model), "no_held_out", "`data`")
    }
    expect_silent(score(model, cbind(new, y = train$y[1:30])))
  })

  contract_case(subject, "held-out predictions line up with the data", {
    model <- subject$fit(y ~ ., train, weights = rep(0:1, c(5, 115)))
    if (has_held_out(model)) {
      expected <- predict(subject$fit(y ~ ., train[-(1:5), ]))
      expect_identical(predict(model), expected[c(rep(NA, 5), 1:115)])
    } else {
      expect_refusal(predict(model), "no_held_out", "`newdata`")
    }
  })
}

contract_on_model_damage <- function(subject) {
  contract_case(subject, "a newer format or a lost part is a clear error", {
    model <- subject$fit(y ~ ., train)
    expect_refusal(
      predict(with_column(model, "format", model_format + 1L), new),
      "newer_format", paste("format", model_format + 1L)
    )
    for (part in c("format", "schema", "response")) {
      expect_refusal(
        predict(with_column(model, part, NULL), new), "damaged_model", part
      )
    }
  })
}

contract_on_model_limits <- function(subject) {
  reading_case(subject, "too many rows are refused, with the limit", {
    skip_if(.Machine$sizeof.pointer < 8)
    # R stores such a sequence as its two ends.
    rows <- 1:2^31
    long <- structure(list(x = rows, y = rows), class = "data.frame")
    expect_refusal(subject$fit(y ~ x, long), "limit", "2,147,483,647")
  })

  sizes <- intersect(
    c("trees", "bags", "rounds"), names(subject$learner$settings)
  )
  for (size in sizes) {
    contract_case(subject, paste("too many", size, "are refused"), {
      expect_refusal(
        do.call(update, c(list(subject$learner), stats::setNames(1e9, size))),
        "argument", size, "from 1 to"
      )
    })
  }

  for (package in c("ranger", "randomForest")) {
    contract_case(subject, paste0(package, "::importance() works"), {
      skip_if_not_installed(package)
      model <- subject$fit(y ~ ., train)
      theirs <- getExportedValue(package, "importance")
      # From outside the namespace, so that only registered methods are found.
      call <- as.call(list(theirs, model, data = train, seed = 1))
      expect_identical(
        eval(call, baseenv()), importance(model, data = train, seed = 1)
      )
    })
  }
}
