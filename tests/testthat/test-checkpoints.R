cluster <- local_cluster("parallel")
released <- readRDS(test_path("saved", "format-1-continued.rds"))$checkpoint

# The call that wrote the released checkpoint, with a function of the user's.
boost_to <- function(path, rounds, data = released$data, workers = cluster,
                     validation = released$data[1:9, ], ...) {
  formula <- y ~ . + doubled(count)
  environment(formula) <- list2env(list(doubled = bare(function(x) 2 * x)))
  gradient_boost(
    formula, shards(split(data, 1:3), identity, workers),
    rounds = rounds, max_leaves = 3, sample_fraction = 0.7,
    validation = validation, weights = "w", seed = 1, checkpoint = path, ...
  )
}

expect_other_calls_refused <- function(path) {
  refused <- function(difference, ...) {
    testthat::expect_error(
      boost_to(path, 6, ...), difference,
      fixed = TRUE, class = "copse_error_checkpoint"
    )
  }
  edited <- function(column, value) {
    replace(released$data, column, replace(released$data[[column]], 20, value))
  }
  before <- tools::md5sum(path)
  refused("`l2`", l2 = 5)
  refused("its rows", data = edited("size", 3.25))
  refused("its rows", data = edited("w", 99))
  refused("its rows", data = edited("port", setdiff(
    released$data$port, released$data$port[20]
  )[1]))
  refused("differs in its", validation = released$data[2:10, ])
  testthat::expect_identical(tools::md5sum(path), before)
}

test_that("a released checkpoint resumes to the model that its release gave", {
  path <- withr::local_tempfile()
  saveRDS(released$model, path)
  expect_other_calls_refused(path)
  expect_equal(
    predict(boost_to(path, 6), released$data), released$unbroken,
    tolerance = 1e-12
  )
  expect_identical(readRDS(path)$format, model_format)
})

test_that("a checkpoint refuses other rows, settings and numbers of workers", {
  path <- withr::local_tempfile()
  boost_to(path, 3)
  expect_other_calls_refused(path)
  expect_refusal(
    boost_to(path, 6, workers = cluster[1]), "checkpoint", "its workers"
  )
  expect_refusal(boost_to(path, 2), "checkpoint", "already has 3 rounds")
  damaged <- readRDS(path)
  damaged$checkpoint$history <- NULL
  saveRDS(damaged, path)
  expect_refusal(boost_to(path, 6), "damaged_model", "`checkpoint`")
})

test_that("a formula with the user's own function resumes in a new process", {
  skip_if_no_new_process()
  path <- withr::local_tempfile()
  in_new_process <- function(rounds, path) {
    callr::r(args = list(rounds, path), function(rounds, path) {
      cluster <- parallel::makeCluster(2)
      on.exit(parallel::stopCluster(cluster))
      # A function that has been called a few times is compiled.
      halved <- function(x) x / 2
      for (i in seq_len(rounds)) halved(i)
      model <- copse::gradient_boost(
        mpg ~ halved(wt) + hp,
        copse::shards(split(mtcars, 1:2), identity, cluster),
        rounds = rounds, checkpoint = path, seed = 1
      )
      predict(model, mtcars)
    })
  }
  in_new_process(1, path)
  expect_identical(in_new_process(6, path), in_new_process(6, NULL))
})

test_that("a run that has stopped gives the same model when it is repeated", {
  path <- withr::local_tempfile()
  stopped <- function(path) {
    boost_to(path, 500, learning_rate = 1.9, patience = 2)
  }
  first <- stopped(path)
  expect_lt(length(members(readRDS(path))), 500)
  expect_identical(stopped(path), first)
})

test_that("a draft that was cut short does not replace the checkpoint", {
  path <- file.path(withr::local_tempdir(), "saved.rds")
  model <- gradient_boost(mpg ~ ., mtcars, rounds = 9)
  write_checkpoint(model, list(), list(), path)
  before <- tools::md5sum(path)
  full_disk <- list(saveRDS = function(object, file) {
    writeBin(utils::head(memCompress(serialize(object, NULL)), 99), file)
  })
  write <- rlang::set_env(write_checkpoint, list2env(full_disk))
  expect_refusal(write(model, list(), list(1), path), "checkpoint", "disk")
  expect_identical(tools::md5sum(dir(dirname(path), full.names = TRUE)), before)
})
