# Boosting from shards on two one-thread workers: against one process with two
# threads at 5 million rows, and alone at 20 million. Both read the same files,
# of 500,000 rows like those of `tall`, within their time.

packages <- c("mirai", "callr")

# In a process of its own, whose whole peak memory is reported.
boost_files <- function(files, sharded, test) {
  callr::r(args = list(files, sharded, test), function(files, sharded, test) {
    peak_mb <- function() {
      line <- grep("VmHWM", readLines("/proc/self/status"), value = TRUE)
      as.double(gsub("\\D", "", line)) * 1024 / 1e6
    }
    cluster <- if (sharded) mirai::make_cluster(2)
    clock <- function() proc.time()[["elapsed"]]
    started <- clock()
    data <- if (sharded) {
      copse::shards(files, readRDS, cluster)
    } else {
      list2DF(do.call(Map, c(list(c), lapply(files, readRDS))))
    }
    reading <- clock() - started
    fit <- copse::gradient_boost(
      y ~ ., data,
      rounds = 100, threads = if (sharded) 1 else 2
    )
    c(
      seconds = clock() - started, reading = if (sharded) NA else reading,
      driver_mb = peak_mb(),
      worker_mb = if (sharded) {
        max(unlist(parallel::clusterCall(
          cluster, rlang::set_env(peak_mb, baseenv())
        )))
      } else {
        NA
      },
      loss = copse::score(fit, test, "log_loss")[[1]]
    )
  })
}

run <- function(settings) {
  files <- file.path(tempdir(), sprintf("shard%d.rds", 1:40))
  on.exit(unlink(files))
  for (i in seq_along(files)) {
    saveRDS(simulated_binary(5e5, 28, seed = i), files[i], compress = FALSE)
  }
  test <- simulated_binary(1e5, 28, seed = 0)
  five <- median_of(settings$repeats, function() {
    cbind(
      local = boost_files(files[1:10], FALSE, test),
      shards = boost_files(files[1:10], TRUE, test)
    )
  })
  twenty <- cbind(shards = boost_files(files, TRUE, test))
  cbind(rows = c(5e6, 5e6, 2e7), by_contender(cbind(five, twenty)))
}
