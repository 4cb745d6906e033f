# The share of a fit's work that only one thread does, from a profile by Linux's
# `perf`. With two threads, that is what the first does more than the second.

packages <- "processx"

# The thread and the function of each sample that is taken during `work`.
samples_of <- function(work) {
  file <- tempfile()
  on.exit(unlink(file))
  recorder <- processx::process$new("perf", c(
    "record", "--quiet", "--call-graph=fp", "--user-callchains",
    "--pid", Sys.getpid(), "--output", file
  ))
  Sys.sleep(1)
  force(work)
  recorder$interrupt()
  recorder$wait()
  report <- processx::run("perf", c(
    "script", "--input", file, "--fields", "tid,ip,sym", "--max-stack", "1"
  ))
  samples <- trimws(strsplit(report$stdout, "\n\n")[[1]])
  data.frame(thread = as.integer(sub("\\s.*", "", samples)), place = samples)
}

run <- function(settings) {
  only <- c("flights", "tall")
  for_workloads(settings, only = only, function(fits, data, ...) {
    fits$copse(data$test)
    gc()
    samples <- samples_of(replicate(settings$repeats, fits$copse(data$train)))
    waiting <- grepl("ThreadTeam::|yield|clock|sleep|futex|vdso", samples$place)
    is_first <- samples$thread[!waiting] == Sys.getpid()
    data.frame(serial_share = mean(is_first) - mean(!is_first))
  })
}
