# Two real workers on this machine, until the calling test or file ends.
local_cluster <- function(engine = "mirai", env = parent.frame()) {
  testthat::skip_on_cran()
  testthat::skip_if_not_installed(engine)
  libraries <- paste(.libPaths(), collapse = .Platform$path.sep)
  withr::local_envvar(R_LIBS = libraries)
  withr::local_options(socketOptions = "no-delay")
  no_delay <- c("-e", shQuote("options(socketOptions = 'no-delay')"))
  cluster <- switch(engine,
    mirai = mirai::make_cluster(2),
    parallel = parallel::makeCluster(2, rscript_args = no_delay)
  )
  withr::defer(stop_cluster(cluster), env)
  cluster
}

# stopCluster() would give up at a killed worker.
stop_cluster <- function(cluster) {
  if (inherits(cluster, "miraiCluster")) {
    return(parallel::stopCluster(cluster))
  }
  for (i in seq_along(cluster)) {
    tryCatch(
      parallel::stopCluster(cluster[i]),
      error = function(e) close(cluster[[i]]$con)
    )
  }
}

# Shards whose sources are the data frames themselves.
shards_of <- function(data, by, cluster) {
  shards(unname(split(data, by)), identity, cluster)
}

# A function that does not take the test's environment to the workers.
bare <- function(fn, ...) {
  rlang::set_env(fn, list2env(list(...), parent = globalenv()))
}

# Replaces one of copse's functions, in this process, until the caller ends.
local_replacement <- function(name, fn, env = parent.frame()) {
  original <- utils::getFromNamespace(name, "copse")
  utils::assignInNamespace(name, fn, "copse")
  withr::defer(utils::assignInNamespace(name, original, "copse"), env)
}
