skip_if_not_installed("DBI")

engines <- list(
  SQLite = function(env) local_engine("sqlite", env),
  DuckDB = function(env) {
    skip_if_not_installed("duckdb")
    local_engine("duckdb", env)
  }
)

# tools/check-postgres.sh starts a server, whose socket is in this folder.
if (nzchar(Sys.getenv("COPSE_POSTGRES"))) {
  engines <- list(PostgreSQL = function(env) {
    driver <- getExportedValue("RPostgreSQL", "PostgreSQL")()
    connection <- DBI::dbConnect(
      driver,
      host = Sys.getenv("COPSE_POSTGRES"), user = "copse", dbname = "postgres"
    )
    withr::defer(DBI::dbDisconnect(connection), env)
    view_engine(\(query) DBI::dbGetQuery(connection, query), "postgres", c(
      Date = "DATE '1970-01-01' + CAST(%s AS INTEGER)",
      POSIXct = "to_timestamp(%s)"
    ))
  })
}

for (name in names(engines)) {
  test_that(paste(name, "predicts as R does, for every part of a model"), {
    skip_on_cran()
    expect_cases_exported(engines[[name]](environment()))
  })

  test_that(paste(name, "predicts as R does, for random tables and models"), {
    skip_on_cran()
    expect_no_export_differs(1:80, engines[[name]](environment()))
  })

  test_that(paste(name, "computes terms as R does, at their edges too"), {
    engine <- engines[[name]](environment())
    data <- data.frame(x = 1:12, k = rep(1:3, 4), y = sqrt(1:12))
    terms <- list(
      y ~ exp(-x * 60), y ~ log1p(x * 1e-18), y ~ log1p(x / 9), y ~ factor(k)
    )
    new <- transform(data, k = 0.1 * k * 10)
    for (formula in terms) expect_exported(engine, cart(formula, data), new)
    ratio <-
      engine(cart(y ~ I(x / -k), data), data.frame(x = 1, k = 0:1), "response")
    expect_identical(c(is.na(ratio)), c(TRUE, FALSE))
  })

  test_that(paste(name, "finds labels by their numbers and truth"), {
    data <- data.frame(k = c(1, 2, 3), flag = c(TRUE, FALSE), y = sqrt(1:12))
    fit <- cart(y ~ ., transform(data, k = factor(k), flag = factor(flag)))
    expect_exported(engines[[name]](environment()), fit, data)
  })

  test_that(paste(name, "tells apart numbers that differ in their last bit"), {
    start <- withr::with_seed(1, stats::rnorm(40) * 10^c(-19:18 * 7, 126, 126))
    data <- data.frame(
      x = c(start, start * (1 + 2^-52)), y = rep(0:1, each = 40) + 0.5
    )
    fit <- cart(y ~ x, data, max_bins = Inf)
    expect_equal(
      c(engines[[name]](environment())(fit, data, "response")), data$y
    )
  })
}

test_that("SQLite reads dates and numbers that came as text", {
  data <- data.frame(day = .Date(19000 + 1:40), x = rep(1:4, 10) / 2)
  fit <- linear_model(x = data, y = sqrt(1:40) + data$x)
  text <- data.frame(day = format(data$day), x = format(data$x))
  expect_equal(
    c(local_engine("sqlite")(fit, text, "response")), predict(fit, data)
  )
})

test_that("SQLite reads logicals and odd numbers that came as text", {
  data <- data.frame(
    x = c(1, NA, Inf, 2.5), flag = c(TRUE, TRUE, FALSE), y = sqrt(1:12)
  )
  text <-
    data.frame(x = c("1", "NA", "Inf", " 2.50"), flag = as.character(data$flag))
  expect_exported(local_engine("sqlite"), cart(y ~ ., data), text)
})

test_that("a row that predict() would refuse has no prediction", {
  fit <- gradient_boost(
    carb ~ wt + offset(log(hp)), mtcars, rounds = 2, loss = "poisson"
  )
  found <- local_engine("sqlite")(fit, data.frame(
    wt = 3, hp = c(NA, 0, 100)
  ), "response")
  expect_identical(c(is.na(found)), c(TRUE, TRUE, FALSE))
})

test_that("what cannot be exported is refused by name", {
  sql <- function(fit, ...) as_sql(fit, "cars", ...)
  expect_refusal(sql(cart(mpg ~ sin(wt), mtcars)), "export", "`sin(wt)`")
  log <- function(x) x
  expect_refusal(sql(cart(mpg ~ log(wt), mtcars)), "export", "`log(wt)`")
  members <- list(tree = cart(), near = nearest_neighbors())
  expect_refusal(
    sql(voting(mpg ~ wt, mtcars, learners = members)), "export", "`near`"
  )
  forest <- random_forest(mpg ~ wt, mtcars, trees = 2)
  expect_refusal(sql(forest, type = "quantile"), "export", "quantile")
  expect_refusal(sql(forest, keep = "WT"), "export", "`WT` and `wt`")
  expect_refusal(sql(forest, "oracle"), "argument", "`dialect`")
})
