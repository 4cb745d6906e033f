# Installs what the benchmarks need and runs them. See README.md.

source("tools/setup.R")
for (file in c(
  "arguments", "workloads", "peers", "python", "contenders", "suite", "race",
  "long", "blends", "survival", "memory", "report"
)) {
  source(sprintf("tools/bench/%s.R", file))
}
for (file in c("speedups", "accuracy", "efforts", "survival")) {
  source(sprintf("vignettes/results/%s.R", file))
}

benchmark_dir <- "tools/bench/benchmarks"
settings <- parse_arguments(
  commandArgs(trailingOnly = TRUE),
  benchmarks = tools::file_path_sans_ext(list.files(benchmark_dir)),
  choices = list(
    workloads = names(workloads), families = names(families),
    tables = names(c(suite, long_tables, further_tables, survival_tables))
  )
)
install_copse()

found <- list()
for (name in settings$benchmarks) {
  benchmark <- new.env()
  source(file.path(benchmark_dir, paste0(name, ".R")), local = benchmark)
  install_required(benchmark$packages)
  packages <- c("copse", package_name(benchmark$packages))
  lapply(packages, loadNamespace) # Loading is not part of anyone's time.

  writeLines(c("", paste("==", name), conditions(packages, settings)))
  results <- found[[name]] <- benchmark$run(settings)
  if (settings$save) save_results(results, name, conditions(packages, settings))
  print_results(results)
  if (!is.null(benchmark$summarize)) benchmark$summarize(results)
}

if (all(c("long", "small", "speed") %in% names(found)) &&
      "booster" %in% settings$families) {
  writeLines(c("", "== The booster against its targets"))
  print_results(booster_targets(found$long, found$small, found$speed))
}
