# What runs in Spark's R processes needs no Spark.
test_that("a partition's rows are unpacked, and its problems are carried", {
  data <- data.frame(x = c(1, NA, 3, 4), text = c("NA", NA, "-", "a"), y = 1:4)
  task <- list(
    model = cart(y ~ ., data), arguments = list(type = "response"),
    kinds = c(x = "number", text = "text")
  )
  rows <- data.frame("{}", c(1, NaN, 3, 4), c("=NA", "-", "=-", "=a"))
  found <- score_partition(rows, task)
  expect_equal(unname(as.list(found[2:3])), list(rep("-", 4), 1:4))
  rows[4, 3] <- "=new"
  expect_match(suppressWarnings(score_partition(rows, task))[1, 2], "^WLabels")
  task$kinds[["x"]] <- "text"
  rows[[2]] <- "=one"
  expect_match(score_partition(rows, task)[1, 2], "^EColumn `x`")
})

# A connection that lasts until the calling test ends.
local_spark <- function(env = parent.frame()) {
  testthat::skip_on_cran()
  testthat::skip_if_not_installed("sparklyr")
  # Spark writes a database in the working directory.
  withr::local_dir(withr::local_tempdir(.local_envir = env), env)
  spark <- sparklyr::spark_connect("local[2]")
  withr::defer(sparklyr::spark_disconnect(spark), env)
  spark
}

# tools/check-spark.sh runs these.
if (nzchar(Sys.getenv("SPARK_HOME"))) {
  test_that("predictions on Spark equal local ones, and rows pass unchanged", {
    spark <- local_spark()
    table <- sparklyr::sdf_sql(spark, "
      SELECT int(id) AS i, id + 9007199254740993 AS big, array(id) AS list,
        if(id % 9 = 0, null, id * 37 % 101 / 7) AS `{x} 100%`,
        element_at(array('NA', null, '\u975e\u5e38', 'a b'), int(id % 4) + 1)
          AS text,
        if(id % 7 = 0, null, id % 3 = 0) AS flag,
        if(id % 5 = 0, null, date_from_unix_date(int(id % 50))) AS day,
        timestamp_micros(id * 1000001) AS time
      FROM range(0, 400, 1, 3)")
    id <- 0:399
    data <- data.frame(
      number = replace((id * 37) %% 101 / 7, id %% 9 == 0, NA),
      text = c("NA", NA, "\u975e\u5e38", "a b"),
      flag = replace(id %% 3 == 0, id %% 7 == 0, NA),
      day = .Date(replace(id %% 50, id %% 5 == 0, NA)),
      time = .POSIXct(id * 1000001 / 1e6)
    )
    names(data)[1] <- "{x} 100%"
    y <- withr::with_seed(1, rnorm(400))
    scored <- function(...) {
      found <- predict(..., newdata = table)
      frame <- sparklyr::spark_dataframe(found)
      given <- select_in_spark(frame, sql_name(colnames(table)))
      original <- sparklyr::spark_dataframe(table)
      changed <- sparklyr::invoke(given, "except", original)
      expect_equal(sparklyr::invoke(changed, "count"), 0)
      found <- as.data.frame(sparklyr::sdf_collect(frame))
      found[order(found$i), -(1:8)]
    }
    numbers <- random_forest(x = data, y = y, trees = 50)
    expect_identical(
      unname(as.matrix(scored(numbers, interval = "prediction"))),
      unname(predict(numbers, data, interval = "prediction"))
    )
    labels <- c("\u975e", "b", "c")[findInterval(y, -1:0) + 1]
    classes <- gradient_boost(x = data, y = labels, rounds = 20)
    expect_identical(scored(classes), predict(classes, data))
    expect_identical(
      scored(classes, type = "prob")$prob_b,
      predict(classes, data, "prob")[, "b"]
    )
    flags <- cart(x = data[-2, ], y = y[-2] > 0)
    expect_identical(scored(flags), predict(flags, data))
    known <- data$text %in% c("NA", "a b")
    expect_warning(
      predict(cart(x = data[known, ], y = y[known]), table), "In a partition"
    )
    expect_refusal(predict(cart(mpg ~ wt, mtcars), table), "missing_column")
  })

  test_that("Spark's SQL predicts as R does", {
    spark <- local_spark()
    # sdf_sql() fails on any query in which a name has a quote.
    run <- function(query) {
      session <- sparklyr::spark_session(spark)
      sparklyr::sdf_collect(
        sparklyr::invoke(session, "sql", as.character(query))
      )
    }
    engine <- view_engine(run, "spark", c(
      Date = "date_from_unix_date(int(%s))", POSIXct = "timestamp_seconds(%s)"
    ))
    expect_cases_exported(engine)
  })
}
