# Installs what the benchmarks need and runs them; README.md has the method.
# Usage: Rscript tools/bench/run.R [benchmark ...] [--workloads=spam,letter]
#          [--repeats=3]

source("tools/setup.R")
source("tools/bench/arguments.R")
source("tools/bench/workloads.R")
source("tools/bench/peers.R")
source("tools/bench/suite.R")
source("tools/bench/race.R")
source("tools/bench/report.R")

benchmark_dir <- "tools/bench/benchmarks"
settings <- parse_arguments(
  commandArgs(trailingOnly = TRUE),
  benchmarks = tools::file_path_sans_ext(list.files(benchmark_dir)),
  workloads = names(workloads)
)
install_copse()

for (name in settings$benchmarks) {
  benchmark <- new.env()
  source(file.path(benchmark_dir, paste0(name, ".R")), local = benchmark)
  install_required(benchmark$packages)
  packages <- c("copse", package_name(benchmark$packages))
  lapply(packages, loadNamespace) # Loading is not part of anyone's time.

  cat("\n== ", name, "\n", sep = "")
  print_conditions(packages, settings)
  benchmark$run(settings)
}
