for (engine in c("mirai", "parallel")) {
  test_that(paste("predictions are identical on a cluster from", engine), {
    cluster <- local_cluster(engine)
    pair <- list(tree = cart(mtry = 2), boost = gradient_boost(rounds = 5))
    jittery <- learner(bare(function(formula, data) {
      lm(formula, data[sample(nrow(data), 100), ])
    }))
    learners <- list(
      random_forest(trees = 120), extra_trees(trees = 3), bagging(bags = 1),
      bagging(bags = 9, feature_count = 2), voting(learners = pair),
      bagging(learner = jittery, bags = 11),
      stacking(learners = pair, final = cart(max_depth = 2), folds = 3)
    )
    for (learner in learners) {
      fitted <- function(...) fit(learner, mag ~ ., quakes, seed = 1, ...)
      spread <- fitted(cluster = cluster)
      expect_identical(predict(spread, quakes), predict(fitted(), quakes))
      expect_identical(spread$held_out, fitted()$held_out)
      expect_null(spread$learner$settings$cluster)
    }
    compared <- function(...) {
      cross_validate(c(pair, list(jittery)), mag ~ ., quakes, seed = 1, ...)
    }
    expect_identical(compared(cluster = cluster), compared())
    tuned <- function(...) {
      grid <- list(trees = c(2, 9), mtry = 1:2)
      grid_search(random_forest(), Species ~ ., iris, grid, seed = 1, ...)
    }
    expect_identical(tuned(cluster = cluster), tuned())
  })

  test_that(paste("a killed worker of", engine, "is named"), {
    cluster <- local_cluster(engine)
    victim <- parallel::clusterCall(cluster, Sys.getpid)[[2]]
    fatal <- learner(bare(victim = victim, function(formula, data) {
      if (Sys.getpid() == victim) tools::pskill(victim)
      lm(formula, data)
    }))
    bagged <- bagging(learner = fatal, cluster = cluster)
    bag <- function() fit(bagged, mpg ~ wt, mtcars)
    expect_refusal(bag(), "worker", paste("process", victim), "was lost")
    expect_error(bag(), class = "copse_error_worker")
  })
}

test_that("members run in both workers, which are sent the data once", {
  cluster <- local_cluster("parallel")
  where <- learner(
    bare(function(x, y) Sys.getpid()), bare(function(pid, x) rep(pid, nrow(x)))
  )
  data <- data.frame(x = runif(1e5), y = runif(1e5))
  sent <- 0
  send <- call_all
  local_replacement("call_all", function(nodes, ticket, request, ...) {
    sent <<- sent + length(serialize(request, NULL))
    send(nodes, ticket, request, ...)
  })
  fit <- bagging(y ~ x, data, learner = where, bags = 8, cluster = cluster)
  expect_setequal(
    unlist(predict(fit, data[1, ], type = "members")),
    unlist(parallel::clusterCall(cluster, Sys.getpid))
  )
  # covr's counters would be sent too.
  skip_on_covr()
  # x and y, and each row's number and fingerprint.
  expect_lt(sent, 1e5 * (8 + 8 + 4 + 8) * 1.1)
})

test_that("a member's errors and warnings come back as they are", {
  cluster <- local_cluster()
  faulty <- learner(bare(function(formula, data) {
    warning("a {warning}")
    stop("100% wrong")
  }))
  expect_warning(
    expect_refusal(
      cross_validate(list(mine = faulty), mpg ~ wt, mtcars, cluster = cluster),
      "member", "`mine` failed in fold 1", "100% wrong"
    ),
    "a {warning}",
    fixed = TRUE
  )
  expect_message(
    adaboost(Species ~ ., iris, rounds = 2, cluster = cluster), "this machine"
  )
  expect_refusal(random_forest(cluster = 2), "argument", "make_cluster")
  best <- auto_ensemble(mpg ~ ., mtcars, time_limit = 30, cluster = cluster)
  expect_true(best$portfolio$in_time)
})

test_that("a worker with another copse, or none, is named", {
  cluster <- local_cluster("parallel")
  pid <- parallel::clusterEvalQ(cluster[2], {
    info <- asNamespace("copse")$.__NAMESPACE__.
    info$spec[["version"]] <- "0.0.1"
    Sys.getpid()
  })[[1]]
  expect_refusal(
    random_forest(mpg ~ ., mtcars, cluster = cluster),
    "worker", sprintf("Worker 2 (process %d", pid), "has copse 0.0.1"
  )
  parallel::clusterEvalQ(cluster[1], {
    unloadNamespace("copse")
    # .libPaths() would keep R's own library, where copse may be installed.
    assign(".lib.loc", character(), environment(.libPaths))
  })
  expect_refusal(
    random_forest(mpg ~ ., mtcars, cluster = cluster), "worker", "no copse"
  )
})

test_that("a reply left over from an interrupt is never taken for ours", {
  cluster <- local_cluster("parallel")
  asNamespace("parallel")$sendCall(cluster[[1]], identity, list(1))
  expect_refusal(
    random_forest(mpg ~ ., mtcars, cluster = cluster), "worker", "interrupted"
  )
})

test_that("a request that misses a worker is repeated, and is done once", {
  cluster <- local_cluster("parallel")
  send <- call_all
  misses <- TRUE
  local_replacement("call_all", function(nodes, ticket, request, ...) {
    misses <<- !misses
    if (misses) {
      return(send(nodes, ticket, request))
    }
    c(send(nodes[1], ticket, request), send(nodes[1], ticket, request))
  })
  fitted <- function(data) gradient_boost(mag ~ ., data, rounds = 2)
  expect_equal(
    predict(fitted(shards_of(quakes, 1:2, cluster)), quakes),
    predict(fitted(quakes), quakes)
  )
})

test_that("merged forests predict the mean of all their trees", {
  one <- random_forest(Species ~ ., iris[c(TRUE, FALSE), ], trees = 3, seed = 1)
  other <- extra_trees(Species ~ ., iris[c(FALSE, TRUE), ], trees = 9, seed = 1)
  merged <- merge_forests(one, other)
  chances <- function(fit) predict(fit, iris, type = "prob")
  expect_equal(chances(merged), (chances(one) + 3 * chances(other)) / 4)
  expect_identical(merge_forests(list(one, other)), merged)
  expect_output(print(merged), "150 rows.*Trees: +12")
  expect_refusal(predict(merged), "no_held_out", "newdata")
  expect_refusal(merge_forests(merged, one), "argument", "same trees")
  again <- random_forest(Species ~ ., iris[c(TRUE, FALSE), ], trees = 1)
  expect_equal(nobs(merge_forests(merged, again)), 150)
  expect_refusal(merge_forests(one, members(one)[[1]]), "argument", "Model 2")
  parts <- lapply(list(1:100, 1:150), function(rows) {
    random_forest(Sepal.Width ~ ., iris[rows, ], trees = 2)
  })
  expect_refusal(merge_forests(parts), "argument", "labels of `Species`")
  expect_refusal(merge_forests(one, parts[[1]]), "argument", "its response")
})

test_that("forests that would read new rows differently are not merged", {
  forest <- function(formula, rows = 1:150, ...) {
    random_forest(formula, iris[rows, ], trees = 2, ...)
  }
  refused <- function(one, other, words) {
    expect_refusal(merge_forests(one, other), "argument", words)
  }
  both <- Species ~ Petal.Width + Sepal.Width
  refused(forest(both), forest(Species ~ Sepal.Width + Petal.Width), "order")
  refused(forest(both), forest(both, criterion = "entropy"), "its criterion")
  scaled <- Species ~ scale(Petal.Width)
  refused(forest(scaled), forest(scaled, -(1:9)), "terms learnt")
})

test_that("all the daemons that a scheduler starts are used", {
  skip_on_cran()
  skip_on_os("windows")
  skip_if_not_installed("mirai", "2.4.0")
  withr::local_envvar(R_LIBS = paste(.libPaths(), collapse = ":"))
  # A shell runs the job's script here and now, where Slurm would queue it.
  job <- mirai::cluster_config(
    "sh", rscript = file.path(R.home("bin"), "Rscript")
  )
  cluster <- mirai::make_cluster(2, url = mirai::local_url(), remote = job)
  withr::defer(parallel::stopCluster(cluster))
  for (attempt in 1:600) {
    if (mirai::status(cluster)$connections < 2) Sys.sleep(0.1)
  }
  expect_identical(with_team(cluster, 1, \(team) length(team$ids)), 2L)
  forest <- function(...) random_forest(mpg ~ ., mtcars, seed = 1, ...)
  expect_same_scores(forest(cluster = cluster), mtcars, forest())
})
