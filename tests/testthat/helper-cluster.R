# Two real workers on this machine, until the calling test or file ends.
local_cluster <- function(engine = "mirai", env = parent.frame()) {
  testthat::skip_on_cran()
  testthat::skip_if_not_installed(engine)
  withr::local_envvar(R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep))
  cluster <- switch(engine,
    mirai = mirai::make_cluster(2),
    parallel = parallel::makeCluster(2)
  )
  withr::defer(try(parallel::stopCluster(cluster), silent = TRUE), env)
  cluster
}

# Shards whose sources are the data frames themselves.
shards_of <- function(data, by, cluster) {
  shards(unname(split(data, by)), identity, cluster)
}

# A function that does not take the test's environment to the workers.
bare <- function(fn, ...) {
  rlang::set_env(fn, list2env(list(...), parent = globalenv()))
}
