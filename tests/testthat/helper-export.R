# An engine is a function of a model, rows and a `type`, which predicts without
# predict(). It gives a vector or a matrix, with classes as strings.

has_onnx <- function() {
  nzchar(Sys.which("python")) &&
    system2(
      "python", c("-c", shQuote("import onnx, onnxruntime")), FALSE, FALSE
    ) == 0
}

sql_engine <- function(connection, dialect) {
  function(model, data, type) {
    query <- as_sql(model, "new \"rows", dialect, type, keep = "row key")
    data[] <- lapply(data, function(x) {
      if (is.factor(x)) {
        as.character(x)
      } else {
        if (inherits(x, "difftime")) as.double(x) else x
      }
    })
    data[["row key"]] <- seq_len(nrow(data))
    DBI::dbWriteTable(
      connection, "new \"rows", data, overwrite = TRUE, row.names = FALSE
    )
    found <- DBI::dbGetQuery(connection, query)
    as.matrix(found[order(found[["row key"]]), -1])
  }
}

# The same through a view of literals, for drivers that round what they write.
# The `templates` make a date and a time of a number.
view_engine <- function(run, dialect, templates) {
  own <- dialects[[dialect]]
  literals <- function(x) {
    if (is.character(x) || is.factor(x)) {
      text <- own$text(replace(as.character(x), is.na(x), ""))
      return(replace(text, is.na(x), "NULL"))
    }
    digits <- sub("Inf", "Infinity", sprintf("'%.17g'", as.double(x)))
    numbers <-
      sprintf("CAST(%s AS %s)", replace(digits, is.na(x), "NULL"), own$double)
    template <- c(templates, logical = "%s = 1")[class(x)[1]]
    if (is.na(template)) numbers else sprintf(template, numbers)
  }
  function(model, data, type) {
    data$key <- seq_len(nrow(data))
    rows <- do.call(paste, c(unname(lapply(data, literals)), sep = ", "))
    run("DROP VIEW IF EXISTS given")
    run(sprintf(
      "CREATE TEMPORARY VIEW given (%s) AS VALUES %s",
      toString(own$name(names(data))), toString(paste0("(", rows, ")"))
    ))
    found <- run(as_sql(model, "given", dialect, type, keep = "key"))
    as.matrix(found[order(found$key), -1])
  }
}

local_engine <- function(dialect, env = parent.frame()) {
  package <- c(sqlite = "RSQLite", duckdb = "duckdb")[[dialect]]
  testthat::skip_if_not_installed(package)
  driver <- if (dialect == "sqlite") RSQLite::SQLite() else duckdb::duckdb()
  connection <- DBI::dbConnect(driver)
  withr::defer(DBI::dbDisconnect(connection), env)
  sql_engine(connection, dialect)
}

onnx_engine <- function(model, data, type) {
  folder <- withr::local_tempdir()
  within <- function(name) file.path(folder, name)
  write_onnx(model, within("model.onnx"), type = sub("prob", "response", type))
  writeBin(names(data), within("names"))
  for (j in seq_along(data)) {
    x <- data[[j]]
    x <- if (is.character(x) || is.factor(x)) {
      enc2utf8(replace(as.character(x), is.na(x), ""))
    } else {
      as.double(x)
    }
    writeBin(x, within(j))
  }
  script <- testthat::test_path("reference", "run_onnx.py")
  stopifnot(system2("python", shQuote(c(script, folder))) == 0)
  is_text <- type == "response" && !is.null(model$response$classes)
  path <- within(if (type == "prob") "output-2" else "output-1")
  values <-
    readBin(path, if (is_text) "character" else "double", file.size(path))
  matrix(values, nrow(data), byrow = TRUE)
}

row_engine <- function(model, data, type) {
  predictor <- as_predictor(model, type)
  rows <- lapply(seq_len(nrow(data)), function(i) {
    as_plain(suppressWarnings(predictor(lapply(data, `[`, i))), model, type)
  })
  do.call(rbind, rows)
}

as_plain <- function(x, model, type) {
  if (is.data.frame(x)) x <- as.matrix(x)
  is_label <- type == "response" && !is.null(model$response$classes)
  matrix(if (is_label) as.character(x) else as.double(x), NROW(x))
}

# How an engine's predictions differ from R's, in words.
export_differences <- function(engine, model, data) {
  types <- c("response", if (model$response$task == "classification") "prob")
  if (inherits(model, c("copse_gradient_boost", "copse_linear_model"))) {
    types <- c(types, "link")
  }
  predicted <- function(type) suppressWarnings(predict(model, data, type))
  unlist(lapply(types, function(type) {
    expected <- as_plain(predicted(type), model, type)
    found <- engine(model, data, type)
    if (is.character(expected)) {
      if (is.logical(model$response$values) && is.numeric(found)) {
        found <- found == 1
      }
      # Classes that tie to within rounding may fall either way.
      gaps <- apply(predicted("prob"), 1, \(p) -diff(sort(p, TRUE)[1:2]))
      same <- as.character(found) == expected | gaps < 1e-12
    } else {
      same <- found == expected | abs(found - expected) <= 1e-9 * pmax(
        abs(expected), 1
      )
    }
    if (!isTRUE(all(same)) || length(found) != length(expected)) {
      sprintf("%s differs in row %s", type, toString(
        utils::head(row(expected)[!same %in% TRUE])
      ))
    }
  }))
}

expect_exported <- function(engine, model, data) {
  testthat::expect_null(export_differences(engine, model, data))
}

# The rows, with some values missing and some labels new.
unsettled <- function(data) {
  data[] <- lapply(data, function(x) {
    x <- x[sample.int(length(x))]
    if (is.character(x) || is.factor(x)) {
      x <- replace(
        as.character(x), stats::runif(length(x)) < 0.1, draw(c("new'", ""))
      )
    }
    replace(x, stats::runif(length(x)) < 0.1, NA)
  })
  data
}

# A random model on a random table. Says as an attribute whether it was
# `fitted`.
fuzz_export <- function(seed, engine) {
  withr::local_seed(seed)
  data <- random_table()
  learner <- random_learner()
  adjust <- one_of(
    identity, identity, slim, \(fit) set_threshold(fit, threshold = 0.31),
    function(fit) {
      calibrate_probabilities(
        fit, method = draw(c("platt", "isotonic")), data = data
      )
    }
  )
  rows <- rbind(unsettled(data), data)[names(data) != "y"]
  or <- function(code, other) {
    tryCatch(suppressMessages(suppressWarnings(code)), copse_error = \(e) other)
  }
  model <- or(fit(learner, y ~ ., data, seed = 1), NULL)
  model <- or(adjust(model), model)
  can_be <- !is.null(or(predict(model %||% slim(NULL), rows), NULL)) &&
    !is.null(or(as_program(read_model(model), "response"), NULL))
  found <- if (can_be) export_differences(engine, model, rows)
  structure(as.character(found), fitted = can_be)
}

expect_no_export_differs <- function(seeds, engine) {
  found <- lapply(seeds, fuzz_export, engine)
  testthat::expect_gt(mean(vapply(found, attr, NA, "fitted")), 0.3)
  testthat::expect_identical(
    unlist(Map(sprintf, "%d, %s", seeds, found), use.names = FALSE), character()
  )
}

# Models that take every path of an export, each with rows to predict.
export_cases <- function() {
  withr::local_seed(1)
  n <- 400
  data <- data.frame(
    "it's \"x\"" = replace(stats::rnorm(n), 1:20, NA),
    size = stats::rexp(n) + 1,
    label = draw(c(odd_labels, "\u975e\u5e38", "$x"), n),
    shop = draw(sprintf("s%d", 1:60), n), flag = draw(c(TRUE, FALSE), n),
    day = .Date(draw(18000:19500, n)), cyl = draw(c(4, 6, 8), n),
    time = .POSIXct(round(1.6e9 + stats::runif(n) * 4e7), "Europe/Berlin"),
    check.names = FALSE
  )
  signal <- log(data$size) + (as.POSIXlt(data$day)$wday > 4) + data$flag +
    (as.POSIXlt(data$time)$hour > 11) + match(data$shop, unique(data$shop)) %% 3
  new <- replace(rbind(unsettled(data), data), "size", data$size)
  number <- signal + stats::rnorm(n)
  classes <- c("a'", "b", "\u975e")[findInterval(number, c(2, 3.5)) + 1]
  of <- function(learner, y, formula = y ~ ., then = identity) {
    data$y <- y
    list(model = then(fit(learner, formula, data, seed = 1)), data = new)
  }
  pair <- list(tree = cart(max_depth = 3), line = linear_model())
  forest <- random_forest(trees = 20)
  list(
    tree = of(cart(), classes), forest = of(forest, classes),
    boost = of(gradient_boost(effort = "quick"), number),
    boost_classes = of(gradient_boost(rounds = 10), classes),
    counts = of(
      gradient_boost(rounds = 10, loss = "poisson"), stats::rpois(n, data$size),
      y ~ . + offset(log(size))
    ),
    quantiles = of(gradient_boost(rounds = 5, quantiles = 1:3 / 4), number),
    adaboost = of(adaboost(rounds = 10), classes),
    adaboost_numbers = of(adaboost(rounds = 5), number),
    terms = of(
      linear_model(), number,
      y ~ factor(cyl) + factor(flag) + sqrt(size) + I(size^2 / cyl) +
        pmax(size, 2) +
        scale(cyl) +
        ifelse(flag, size, -1) + label
    ),
    vote = of(voting(learners = pair), classes),
    stack = of(stacking(learners = pair, final = linear_model()), classes),
    columns = of(forest, number, cbind(y, size) ~ .),
    adjusted = of(forest, number > 2, then = function(fit) {
      set_threshold(calibrate_probabilities(fit, method = "isotonic"), "f1")
    }),
    # Its depth is that of its rows.
    deep = list(
      model = cart(
        y ~ x, data.frame(x = 1:1100, y = 1:1100 %% 2 == 0), max_bins = Inf
      ),
      data = data.frame(x = 1:1100)
    ),
    many = of(gradient_boost(rounds = 1200, max_leaves = 2), number)
  )
}

expect_cases_exported <- function(engine, cases = export_cases()) {
  found <-
    lapply(cases, \(case) export_differences(engine, case$model, case$data))
  testthat::expect_null(unlist(found))
}
