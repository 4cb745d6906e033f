# Seeded random cases. The tests run a few, and tools/fuzz.R as many as you
# like. Each function of a seed returns what went wrong, as strings.

# What is wrong with how `code` ends: nothing, if it answers or gives one of
# copse's own errors, and warns only in copse's words.
unclear_failure <- function(code) {
  found <- character()
  is_foreign <- function(condition) {
    # A term is the user's own code, whose failure is quoted.
    while (inherits(condition[["parent"]], "condition") &&
             !inherits(condition, "copse_error_formula")) {
      condition <- condition$parent
    }
    !any(startsWith(class(condition), "copse_"))
  }
  note <- function(condition) {
    if (is_foreign(condition)) found <<- c(found, conditionMessage(condition))
    tryInvokeRestart("muffleWarning")
    tryInvokeRestart("muffleMessage")
  }
  tryCatch(
    withCallingHandlers(
      utils::capture.output(invisible(code)),
      warning = note, message = note
    ),
    error = note
  )
  unique(found)
}

# Every verb, as a function of a model and its training data.
all_verbs <- local({
  first <- function(data, n) utils::head(setdiff(names(data), "y"), n)
  shown <- function(x) plot(print(x))
  predicting <- function(...) function(fit, data) predict(fit, data, ...)
  list(
    predict = predicting(), prob = predicting("prob"),
    link = predicting("link"),
    each = predicting("members"), staged = predicting(members = 1),
    set = predicting("set", level = 0.5), quantile = predicting("quantile"),
    interval = predicting(interval = "prediction", level = 0.5),
    survival = predicting("survival"), risk = predicting("risk"),
    curves = function(fit, data) {
      shown(survival_curves(fit, data, by = is.na(y)))
    },
    held_out = function(fit, data) predict(fit),
    print = function(fit, data) print(fit),
    summary = function(fit, data) print(summary(fit)),
    plot = function(fit, data) plot(fit),
    coef = function(fit, data) coef(fit),
    score = function(fit, data) score(fit, data),
    tidy = function(fit, data) list(tidy(fit), glance(fit), augment(fit, data)),
    impurity = function(fit, data) shown(importance(fit)),
    permutation = function(fit, data) {
      shown(importance(fit, data = data, repeats = 1))
    },
    curve = function(fit, data) shown(learning_curve(fit, data)),
    members = function(fit, data) predict(print(members(fit, 1)[[1]]), data),
    tree = function(fit, data) shown(tree_table(fit, 1)),
    shap = function(fit, data) {
      shown(reasons(shown(shap(fit, data, samples = 2))))
    },
    dependence = function(fit, data) {
      shown(partial_dependence(fit, data, first(data, 1), grid = 3))
    },
    regions = function(fit, data) {
      shown(decision_regions(fit, data, first(data, 2), grid = 3))
    },
    limits = function(fit, data) {
      shown(score(fit, data, by = seq_len(nrow(data)) > 5))
    },
    gains = function(fit, data) shown(gains_table(fit, data)),
    bands = function(fit, data) shown(calibration_table(fit, data)),
    confidence = predicting(interval = "confidence"),
    pairs = function(fit, data) {
      shown(importance(fit, "interaction", data, variables = first(data, 2)))
    },
    proximity = function(fit, data) shown(proximity(fit, data, 2)),
    confusion = function(fit, data) shown(confusion_table(fit, data)),
    roc = function(fit, data) shown(roc_table(fit, data)),
    weights = function(fit, data) shown(row_weights(fit, data)),
    more = function(fit, data) add_members(fit, data, 1),
    calibrate = function(fit, data) shown(calibrate_probabilities(fit)),
    threshold = function(fit, data) shown(set_threshold(fit, "f1")),
    vote = function(fit, data) predict(voting(learners = list(fit, fit)), data),
    merge = function(fit, data) print(merge_forests(fit)),
    training = function(fit, data) learning_curve(fit, data, held_out = FALSE),
    compare = function(fit, data) {
      shown(compare_models(list(a = fit, b = fit), data))
    },
    test = function(fit, data) {
      shown(importance_test(fit, data, variables = first(data, 1), seed = 1))
    },
    slim = function(fit, data) predict(print(slim(fit)), data),
    serve = function(fit, data) as_predictor(fit)(as.list(data[1, ])),
    onnx = function(fit, data) write_onnx(fit, withr::local_tempfile())
  )
})

verb_failures <- function(fit, data, device = grDevices::pdf) {
  device(withr::local_tempfile())
  withr::defer(grDevices::dev.off())
  as.character(unlist(lapply(names(all_verbs), function(name) {
    sprintf("%s: %s", name, unclear_failure(all_verbs[[name]](fit, data)))
  })))
}

# Random fits ------------------------------------------------------------------

are_curves <- function(fit, data) {
  curves <- predict(fit, data, "survival", times = c(0, 0.5, 1, 2, 3))
  all(curves >= 0, curves <= 1, diff(t(curves)) <= 0)
}

broken_promises <- function(fitted, fit, data) {
  scores <- function(model, rows) {
    if (inherits(model, "copse_imputer")) {
      filled <- lapply(predict(model, rows)[names(data)], as.character)
      return(do.call(cbind, filled))
    }
    as.matrix(scores_of(model, rows))
  }
  has_shares <- length(fit$response$classes) > 0
  all <- scores(fit, data)
  some <- draw(seq_len(nrow(data)), 3)
  kept <- c(
    finite = is.character(all) || all(is.finite(all)),
    rows = nrow(all) == nrow(data),
    shares = !has_shares || all(all >= 0, abs(rowSums(all) - 1) < 1e-9),
    curves = fit$response$task != "survival" || are_curves(fit, data),
    alone = identical(c(scores(fit, rev(data)[some, ])), c(all[some, ])),
    threads = identical(scores(fitted(threads = 1), data), all),
    saved = identical(scores(unserialize(serialize(fit, NULL)), data), all)
  )
  sprintf("broken promise: %s", names(kept)[!kept])
}

# Also says, as an attribute, whether the case was `fitted` or refused.
fuzz_fit <- function(seed) {
  withr::local_seed(seed)
  case <- random_case()
  data <- case$data
  extras <- list(
    seed = 1,
    weights = one_of(NULL, NULL, draw(c(0, 1e-6, 1, 50), nrow(data))),
    groups = case$groups %||% one_of(NULL, NULL, NULL, draw(1:6, nrow(data)))
  )
  searched <- function(...) random_search(..., candidates = 2, folds = 2)
  by <- if (stats::runif(1) < 0.05) searched else fit
  fitted <- function(threads) {
    given <- list(case$learner, case$formula, data, threads = threads)
    do.call(by, c(given, extras))
  }
  before <- serialize(data, NULL, version = 2)
  model <- NULL
  found <- sprintf("fit: %s", unclear_failure(model <- fitted(2)))
  if (!is.null(model)) {
    broken <- "broken promise: it predicts"
    unclear_failure(broken <- tryCatch(
      broken_promises(fitted, model, data),
      # `Inf` may be in a row that a linear member never saw.
      copse_error_column = function(e) character()
    ))
    # No check for damage may take a sound model for damaged.
    doubt <- tryCatch(read_model(model), error = conditionMessage)
    if (is.character(doubt)) found <- c(found, doubt)
    found <- c(found, broken, verb_failures(model, data))
  }
  if (!identical(serialize(data, NULL, version = 2), before)) {
    found <- c(found, "the data changed")
  }
  structure(found, fitted = !is.null(model))
}

# Damaged models ---------------------------------------------------------------

# The place of every part of a nested list, as indices for `[[`.
part_paths <- function(x, path = integer()) {
  deeper <- if (is.list(x)) {
    lapply(seq_along(x), function(i) part_paths(.subset2(x, i), c(path, i)))
  }
  c(if (length(path) > 0 && !is.null(x)) list(path), Reduce(c, deeper))
}

damage_part <- function(x) {
  if (is.numeric(x) && length(x) > 0 && stats::runif(1) < 0.6) {
    # Another of its own values can make a cycle among nodes.
    value <- one_of(-1L, 0L, 1L, .Machine$integer.max, NA, draw(x), Inf)
    return(replace(x, one_of(draw(seq_along(x)), TRUE), value))
  }
  one_of(NULL, "damaged", list(), NA, 1, x[-1], c(x, x), as.character(x))
}

# Returns the damaged `x`, and in words `where` it is.
damage_at <- function(x, path) {
  if (length(path) == 0) {
    return(list(x = damage_part(x)))
  }
  inner <- damage_at(.subset2(x, path[1]), path[-1])
  class <- oldClass(x)
  where <- c(names(x)[path[1]] %||% path[1], inner$where)
  oldClass(x) <- NULL
  x[[path[1]]] <- inner$x
  list(x = `oldClass<-`(x, class), where = where)
}

fuzz_damage <- function(seed, kinds) {
  withr::local_seed(seed)
  kind <- draw(names(kinds))
  model <- kinds[[kind]]$model
  # Otherwise the schema's many parts would crowd out the rest.
  top <- draw(which(lengths(unclass(model)) > 0))
  damaged <- damage_at(model, draw(part_paths(.subset2(model, top), top))[[1]])
  found <- verb_failures(damaged$x, kinds[[kind]]$data)
  sprintf("%s$%s, %s", kind, paste(damaged$where, collapse = "$"), found)
}
