engine <- if (rlang::is_installed("mirai")) "mirai" else "parallel"
cluster <- local_cluster(engine)

mixed <- withr::with_seed(1, {
  rows <- 1500
  data <- data.frame(
    a = rnorm(rows), b = replace(round(runif(rows), 1), 1:500, NA),
    text = sample(c("x", "y", "z", NA), rows, TRUE), flag = runif(rows) < 0.3,
    grade = ordered(sample(3:1, rows, TRUE), 4:1), same = 1,
    day = as.Date("2024-01-01") + sample(90, rows, TRUE),
    wide = sample(paste0("v", 1:300), rows, TRUE), id = paste0("row", 1:rows)
  )
  data$text[1401:1500] <- "only here"
  signal <- with(data, a + flag + text %in% "only here" + as.integer(grade) / 2)
  data$number <- signal + rnorm(rows)
  data$count <- rpois(rows, exp(signal / 3))
  data$two <- as.integer(data$number > 1.5)
  data$class <- c("low", "high")[data$two + 1]
  data$class[1451:1500] <- "only here"
  data$w <- rep(0:4, 300)
  data
})
thirds <- rep(1:3, each = 500)

formula_for <- function(response, ...) {
  reformulate(c(names(mixed)[1:8], ...), response)
}

# The same trees, with leaves equal to rounding.
expect_same_booster <- function(found, expected) {
  parts <- c("schema", "response", "rows", "round_ends")
  testthat::expect_identical(found[parts], expected[parts])
  splits <- c("starts", "links", "thresholds", "level_sets", "rows")
  testthat::expect_identical(found$trees[splits], expected$trees[splits])
  testthat::expect_equal(
    suppressWarnings(predict(found, mixed, "link")),
    suppressWarnings(predict(expected, mixed, "link")),
    tolerance = 1e-10
  )
}

test_that("a booster on shards grows the trees of a local fit", {
  cases <- list(
    list(formula_for("number")),
    list(formula_for("two"), weights = "w", max_depth = 4),
    list(formula_for("class"), class_weights = "balanced", max_leaves = 8),
    list(formula_for("count", "offset(log(w + 1))"), loss = "poisson"),
    list(log(count + 1) ~ exp(a) + factor(w) + b, method = "gradient"),
    list(
      formula_for("number"),
      mtry = 3, random_cuts = TRUE, monotone = c(a = 1), l1 = 1, max_bins = 16,
      interactions = list(c("a", "flag")), threads = 1
    )
  )
  for (case in cases) {
    fitted <- function(data) {
      rlang::exec(gradient_boost, !!!case, data = data, rounds = 4, seed = 1)
    }
    sharded <- shards_of(mixed, thirds, cluster)
    expect_same_booster(fitted(sharded), fitted(mixed))
  }
})

test_that("CSV files may have empty columns, no rows, or no response", {
  data <- mixed[c("a", "b", "text", "id", "class")]
  data$class[c(3, 700)] <- NA
  parts <- c(split(data, thirds), list(data[0, ]))[c(1, 4, 2, 4, 3)]
  files <- replicate(5, tempfile())
  withr::defer(unlink(files))
  Map(write.csv, parts, files, row.names = FALSE)
  fitted <- function(data) data |> gradient_boost(class ~ ., rounds = 3)
  expect_warning(
    found <- fitted(shards(files, read.csv, cluster)), "Dropped 2 rows"
  )
  whole <- do.call(rbind, lapply(files[c(1, 3, 5)], read.csv))
  expect_same_booster(found, suppressWarnings(fitted(whole)))
  expect_equal(found$origin$left_out, "id")
  expect_output(print(shards(files, read.csv, cluster)), "5 sources on 2 work")
})

test_that("long sources, and columns of mostly zeros, give a local fit", {
  data <- withr::with_seed(1, data.frame(
    a = sample(20, 1e5, TRUE), rare = rbinom(1e5, 3, 0.01), y = rnorm(1e5)
  ))
  data$y <- data$y + sqrt(data$a) + data$rare
  fitted <- function(data) gradient_boost(y ~ ., data, rounds = 3, threads = 2)
  expected <- predict(fitted(data), data)
  expect_equal(predict(fitted(shards_of(data, 1:2, cluster)), data), expected)

  skip_if_not_installed("Matrix")
  as_sparse <- bare(function(part) {
    Matrix::Matrix(as.matrix(part), sparse = TRUE)
  })
  sparse <- shards(unname(split(data, 1:2)), as_sparse, cluster)
  expect_equal(predict(fitted(sparse), data), expected)
})

test_that("factors keep their order, and weights may be huge integers", {
  levels <- c("well", "sick")
  data <- data.frame(
    x = 1:90, y = factor(rep(levels, c(60, 30)), levels), w = 2e9L - 1:90,
    grade = ordered(rep(c("z", "a", "m"), 30), c("z", "m", "a"))
  )
  parts <- list(droplevels(data[1:2, ]), data[-(1:2), ])
  fitted <- function(data) gradient_boost(y ~ ., data, rounds = 2, weights = w)
  found <- fitted(shards(parts, identity, cluster))
  expected <- knowingly(fitted(data))
  expect_equal(predict(found, data, "prob"), predict(expected, data, "prob"))
  expect_equal(found$schema, expected$schema)
})

test_that("a term that depends on its source is refused", {
  data <- data.frame(year = rep(1:2, each = 20), a = 1:40, y = 40:1)
  refused <- function(formula, words, by = data$year) {
    expect_error(gradient_boost(formula, shards_of(data, by, cluster)), words)
  }
  refused(y ~ I(year - min(year)), "one row alone")
  refused(y ~ rank(a), "one row alone", by = data$a > 1)
  refused(I(year - mean(year)) ~ a, "one row alone")
  refused(scale(y) ~ a, "first source alone")
})

test_that("many distinct values get bins of about equal size", {
  data <- withr::with_seed(1, data.frame(x = sort(rexp(2e5))))
  data$y <- data$x
  data$id <- paste("row", 1:2e5)
  fit <- gradient_boost(
    y ~ ., shards_of(data, findInterval(1:2e5, c(2e4, 4e4)), cluster),
    rounds = 1, max_bins = 20, max_depth = 10, l2 = 0, threads = 2
  )
  expect_equal(c(fit$trees$rows), rep(1e4, 20), tolerance = 0.02)
  expect_equal(fit$origin$left_out, "id")
})

test_that("it stops on given rows as a local fit does, or on its own", {
  fitted <- function(data) {
    gradient_boost(
      formula_for("two"), data,
      rounds = 200, learning_rate = 0.3, patience = 3,
      validation = mixed[1:300 * 5, ], class_weights = c("1" = 2)
    )
  }
  train <- mixed[-(1:300 * 5), ]
  found <- suppressWarnings(fitted(shards_of(train, 1:3, cluster)))
  expected <- suppressWarnings(fitted(train))
  expect_same_booster(found, expected)
  expect_equal(learning_curve(found), learning_curve(expected))

  sharded <- shards_of(mixed, 1:3, cluster)
  chosen <- gradient_boost(number ~ a + flag + grade, sharded, seed = 1)
  expect_output(print(chosen), "chosen on 150 held-out rows")
  local <- gradient_boost(number ~ a + flag + grade, mixed, seed = 1)
  expect_gt(cor(predict(chosen, mixed), predict(local, mixed)), 0.97)
})

test_that("held-out rows are never learnt, and their loss is pooled", {
  data <- data.frame(x = 1:40, y = rep(c(0, 8), c(10, 30)))
  sharded <- shards_of(data, data$y, cluster)
  fit <- gradient_boost(
    y ~ x, sharded,
    rounds = 1, validation = 0.2, max_depth = 0
  )
  expect_equal(sum(fit$trees$rows), 32)
  # Two zeros and six eights, about a mean of 6.
  expect_equal(learning_curve(fit)$loss, (2 * 36 + 6 * 4) / 8)
})

test_that("a run that loses a worker resumes to the same model", {
  doomed <- local_cluster(engine)
  folder <- withr::local_tempdir()
  path <- file.path(folder, "run.rds")
  fitted <- function(cluster, ..., data = mixed) {
    gradient_boost(
      class ~ a + b + text, shards_of(data, thirds, cluster),
      rounds = 7, max_leaves = 4, sample_fraction = 0.5, feature_fraction = 0.7,
      validation = 0.2, ...
    )
  }
  victim <- parallel::clusterCall(doomed, Sys.getpid)[[1]]
  local({
    write <- write_checkpoint
    local_replacement("write_checkpoint", function(...) {
      write(...)
      tools::pskill(victim)
    })
    expect_refusal(
      fitted(doomed, checkpoint = path, checkpoint_every = 3),
      "worker", paste("process", victim)
    )
  })
  saved <- readRDS(path)
  expect_length(members(saved), 3)
  resumed <- fitted(cluster, checkpoint = path)
  expect_identical(resumed[-2], fitted(cluster, seed = saved$seed)[-2])
  expect_equal(list.files(folder), "run.rds")

  before <- tools::md5sum(path)
  expect_refusal(fitted(cluster, checkpoint = path, l2 = 5), "checkpoint")
  swapped <- transform(mixed, a = a[c(2, 1, 3:1500)])
  expect_refusal(
    fitted(cluster, checkpoint = path, data = swapped),
    "checkpoint", "other data"
  )
  expect_equal(tools::md5sum(path), before)
  writeLines("precious", path)
  expect_refusal(fitted(cluster, checkpoint = path), "checkpoint", "other file")
  expect_equal(readLines(path), "precious")
  expect_refusal(
    fitted(cluster, checkpoint = file.path(path, "no", "x")),
    "checkpoint", "folder"
  )
})

test_that("a forest's trees each learn one worker's rows", {
  whole <- function(data, ...) {
    random_forest(number ~ a, data, replace = FALSE, min_split = 2, ...)
  }
  data <- mixed[1:240, ]
  by <- rep(c(1, 1, 2), 80)
  forest <- whole(shards_of(data, by, cluster), trees = 6)
  own <- predict(forest, data, type = "members")
  expect_equal(own[by == 1, 4], data$number[by == 1])
  expect_equal(own[by == 2, 5], data$number[by == 2])
  expect_equal(vapply(members(forest), nobs, 0), rep(c(160, 80), c(4, 2)))

  expect_silent(classes <- extra_trees(
    formula_for("class"), shards_of(mixed, 1:4, cluster),
    trees = 20, weights = w
  ))
  used <- mixed[mixed$w > 0, ]
  expect_gt(mean(predict(classes, used) == used$class), 0.9)
})

test_that("a forest warns of workers whose responses differ", {
  unlike <- function(formula, by) {
    expect_warning(
      random_forest(formula, shards_of(mixed, by, cluster), trees = 2),
      "Worker 2.*against",
      class = "copse_warning_unlike_shards"
    )
  }
  unlike(number ~ a, mixed$flag)
  unlike(class ~ a, rep(1:2, each = 750))
})

test_that("what shards cannot do is refused, and a bad source is named", {
  sharded <- shards_of(mixed, thirds, cluster)
  refused <- function(words, ..., kind = "argument", data = sharded) {
    expect_refusal(gradient_boost(..., data = data), kind, words)
  }
  refused("`groups`", two ~ a, groups = w)
  refused("`folds`", two ~ a, folds = 3)
  refused("huber loss", number ~ a, loss = "huber")
  refused("own `loss`", number ~ a, loss = identity)
  refused("max_bins", number ~ a, max_bins = Inf)
  refused("name a column", two ~ a, weights = 1:1500)
  refused("other rows", a > median(a) ~ b)
  refused("for `shards()` only", two ~ a, checkpoint = "x", data = mixed)
  expect_refusal(cart(two ~ a, sharded), "argument", "not supported")
  expect_refusal(cross_validate(cart(), two ~ a, sharded), "argument", "Shards")
  expect_refusal(shards("a.csv", "read.csv", cluster), "argument", "`read`")

  with_second <- function(part) shards(list(mixed, part), identity, cluster)
  refused(
    c("`a` has numbers in source 1", "labels in source 2"), two ~ a,
    kind = "column", data = with_second(transform(mixed, a = text))
  )
  refused(
    c("Source 2", "no column `two`"), two ~ a,
    kind = "missing_column", data = with_second(mixed[1])
  )
  refused(
    c("Source 2", "must be a data frame"), two ~ a,
    data = with_second(NULL)
  )
  fickle <- bare(function(n) data.frame(a = runif(n), y = 2))
  refused("read again", y ~ a, data = shards(1:4, fickle, cluster))
})

test_that("a worker whose responses are small does not cry divergence", {
  data <- data.frame(x = 1:40, o = 0.5, y = rep(c(0, 1e8), each = 20))
  fitted <- function(data) gradient_boost(y ~ x + offset(o), data, rounds = 2)
  sharded <- shards_of(data, data$y, local_cluster("parallel"))
  expect_equal(predict(fitted(sharded), data), predict(fitted(data), data))
})

test_that("a rare code keeps its own bin on shards", {
  withr::local_seed(1)
  rows <- data.frame(x = sample(c(-9999, -9999, runif(40000))))
  rows$y <- 100 * (rows$x < 0)
  model <- gradient_boost(
    y ~ x, shards_of(rows, 1:2, cluster),
    rounds = 1, learning_rate = 1, min_leaf = 1, l2 = 0
  )
  expect_equal(predict(model, rows), rows$y)
})
