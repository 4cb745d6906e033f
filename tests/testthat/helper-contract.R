# The contract suite: what happens to users' data, for every learner. The cases
# are in the contract_on_*() functions of the helper-contract-*.R files. One
# call of test_contract(), in any test file, holds a learner to them.

# `tasks`: which of "binary", "multiclass" and "regression" the learner does.
# `tree`: FALSE if it has no thresholds, so that it refuses `Inf`, and fills in
#   missing values instead of splitting on them.
# `wrapped`: TRUE if it holds a foreign model, whose size limits, interrupts and
#   stored contents are its own.
# `keeps_predictors`: TRUE if it stores its training rows, as neighbours do.
# `offset`: TRUE if it honours `offset()`.
# `slow`: settings with which a fit to 30,000 rows would run for minutes, to
#   show that it can be stopped midway.
# `reading`: TRUE to run the reading_case()s too.
# `then`: a function to adjust each fitted model with.
# `only`: a pattern for the contract_on_*() functions to run.
# `on_cran`: TRUE for the few learners that CRAN has time for.
test_contract <- function(learner,
                          tasks = c("binary", "multiclass", "regression"),
                          tree = TRUE, wrapped = FALSE,
                          keeps_predictors = wrapped, offset = FALSE,
                          slow = list(), reading = FALSE, then = identity,
                          only = "", on_cran = FALSE) {
  name <- deparse1(substitute(learner))
  if (!missing(then)) name <- paste(name, "|>", deparse1(substitute(then)))
  # A skip out here would end the caller's whole file.
  if (!on_cran && !identical(Sys.getenv("NOT_CRAN"), "true")) {
    return(test_that(name, {
      skip("On CRAN")
    }))
  }
  subject <- list(
    learner = learner, name = name, tasks = tasks, tree = tree,
    wrapped = wrapped, keeps_predictors = keeps_predictors, offset = offset,
    slow = slow, reading = reading
  )
  subject$fit <- function(..., seed = 1) then(fit(learner, ..., seed = seed))
  helpers <- environment(test_contract)
  parts <- ls(helpers, pattern = paste0("^contract_on_(", only, ")"))
  for (part in parts) helpers[[part]](subject)
}

# Runs `code` as a test of the subject, once for each task that both allow, or
# only for the first of them. The code sees the `task`, a `train` table for it,
# and `new` rows without a response.
contract_case <- function(subject, description, code, tasks = subject$tasks,
                          each_task = FALSE, applies = TRUE,
                          env = parent.frame()) {
  code <- substitute(code)
  if (subject$wrapped) code <- bquote({
    without_foreign_warnings(.(code))
  })
  tasks <- if (applies) intersect(tasks, subject$tasks)
  for (task in utils::head(tasks, if (each_task) Inf else 1)) {
    given <- list(
      task = task, train = contract_rows(task), new = contract_new_rows()
    )
    title <- sprintf("%s, %s: %s", subject$name, task, description)
    eval(bquote(test_that(.(title), .(code))), given, env)
  }
}

# A case that is decided before the learner sees the data, or after it has
# given its scores, so that it need not run for every learner.
reading_case <- function(subject, ...) {
  contract_case(subject, ..., applies = subject$reading, env = parent.frame())
}

# A wrapped model may warn of separable classes and the like.
without_foreign_warnings <- function(code) {
  withCallingHandlers(code, simpleWarning = function(w) {
    invokeRestart("muffleWarning")
  })
}

# contract_case() gives it a value. It is declared here for the linter.
task <- NULL

class_tasks <- c("binary", "multiclass")

# Evenly spread in (0, 1), with no use of R's generator. Different `root`s give
# unrelated sequences.
scatter <- function(rows, root) (rows * sqrt(root)) %% 1

contract_predictors <- function(rows) {
  pick <- function(labels, root) {
    labels[ceiling(scatter(rows, root) * length(labels))]
  }
  data.frame(
    size = round(1 + 9 * scatter(rows, 2), 3),
    count = pick(0:5, 3),
    sex = pick(c("female", "male"), 5),
    port = factor(pick(c("S", "C", "Q"), 7), c("S", "C", "Q"))
  )
}

# Every predictor matters, and noise keeps the classes from being separable.
contract_rows <- function(task, n = 120) {
  data <- contract_predictors(seq_len(n))
  signal <- data$size / 3 + data$count / 3 + 2 * (data$sex == "male") +
    1.5 * (data$port == "C") + 4 * scatter(seq_len(n), 11)
  data$y <- as_response(signal, task)
  data
}

# The same rows with a further `kind` of response, and the `formula` for it.
response_rows <- function(kind, n = 120) {
  data <- contract_rows("regression", n)
  other <- scatter(seq_len(n), 13)
  if (kind == "survival") {
    data$y <- round(exp(6 - data$y / 2))
    data$ended <- other < 0.7
  } else if (kind == "ranking") {
    data$y <- as.integer(as_response(data$y, "multiclass")) - 1
    data$query <- paste("query", (seq_len(n) - 1) %/% 6)
  } else {
    data$z <- 100 * (data$size + 3 * other)
  }
  if (kind == "labels") {
    data[c("y", "z")] <- lapply(data[c("y", "z")], \(x) as.integer(x > mean(x)))
  }
  data
}

response_formulas <- list(
  survival = Surv(y, ended) ~ ., columns = cbind(y, z) ~ .,
  labels = cbind(y, z) ~ ., ranking = y ~ .
)

fit_response <- function(learner, kind, data = response_rows(kind), ...) {
  groups <- if (kind == "ranking") "query"
  fit(
    learner, response_formulas[[kind]], data, ...,
    groups = !!groups, seed = 1
  )
}

contract_new_rows <- function() contract_predictors(1001:1030)

as_response <- function(signal, task) {
  if (task == "regression") {
    return(signal)
  }
  labels <- if (task == "binary") c("no", "yes") else c("low", "mid", "high")
  ranks <- rank(signal, ties.method = "first")
  factor(labels[ceiling(ranks * length(labels) / length(ranks))], labels)
}

# A response that is low or high as `high` says.
two_valued <- function(high, task) {
  if (task == "regression") 10 * high else factor(high, c(FALSE, TRUE))
}

# The finest predictions that a model gives: probabilities, or numbers.
scores_of <- function(model, ...) {
  classifies <- model$response$task == "classification"
  predict(model, ..., type = if (classifies) "prob" else "response")
}

# How far each row is predicted towards the high value of two_valued(): 0 to 1.
highness <- function(model, ...) {
  scores <- scores_of(model, ...)
  if (is.matrix(scores)) scores[, "TRUE"] else scores / 10
}

rows_of <- function(x, i) if (is.matrix(x)) x[i, , drop = FALSE] else x[i]

with_column <- function(data, name, values) {
  data[[name]] <- values
  data
}

has_held_out <- function(model) {
  tryCatch(
    length(predict(model)) > 0,
    copse_error_no_held_out = function(e) FALSE
  )
}

expect_same_scores <- function(model, data, expected_model = model,
                               expected_data = data) {
  expect_identical(
    expect_silent(scores_of(model, data)),
    scores_of(expected_model, expected_data)
  )
}

expect_valid_scores <- function(model, data) {
  scores <- scores_of(model, data)
  expect_identical(NROW(scores), nrow(data))
  expect_true(all(is.finite(scores)))
  if (is.matrix(scores)) expect_equal(rowSums(scores), rep(1, nrow(data)))
}

expect_mentions <- function(text, words) {
  absent <- words[!vapply(words, grepl, NA, text, fixed = TRUE)]
  expect(
    length(absent) == 0,
    sprintf("No mention of %s in:\n%s", toString(absent), text)
  )
}

# An error of class `copse_error_<kind>` whose message has each of `...`.
expect_refusal <- function(code, kind, ...) {
  error <- expect_error(code, class = paste0("copse_error_", kind))
  expect_s3_class(error, "copse_error")
  expect_mentions(conditionMessage(error), c(...))
}

# Exactly one warning, of class `copse_warning_<kind>`. Returns the value.
expect_one_warning <- function(code, kind, ...) {
  caught <- list()
  value <- withCallingHandlers(code, warning = function(w) {
    caught <<- c(caught, list(w))
    invokeRestart("muffleWarning")
  })
  expect_length(caught, 1)
  for (condition in caught) {
    expect_s3_class(condition, paste0("copse_warning_", kind))
    expect_s3_class(condition, "copse_warning")
    expect_mentions(conditionMessage(condition), c(...))
  }
  invisible(value)
}

printed <- function(x) {
  gsub("\\s+", " ", paste(utils::capture.output(print(x)), collapse = " "))
}

# Every list element, attribute and part of a call within `x`, however deep.
parts_within <- function(x) {
  parts <- c(
    if (is.list(x) || is.call(x)) as.list(unclass(x)),
    attributes(x)[setdiff(names(attributes(x)), "names")]
  )
  parts <- unname(Filter(Negate(rlang::is_missing), parts))
  c(list(x), do.call(c, lapply(parts, parts_within)))
}

# The environments and pointers that saveRDS() would write along with `x`.
saved_references <- function(x) {
  found <- character()
  serialize(x, NULL, refhook = function(reference) {
    found <<- c(found, typeof(reference))
    NULL
  })
  found
}

# For a test that means to do what these warnings are about.
knowingly <- function(code) {
  kinds <- c("training_rows", "copied_rows", "row_numbers", "labels_only")
  suppressWarnings(code, classes = paste0("copse_warning_", kinds))
}
