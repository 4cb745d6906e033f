# Prints and saves what was measured, and on what.

processor <- function() {
  # Only Linux names the model in a file.
  info <- if (file.exists("/proc/cpuinfo")) readLines("/proc/cpuinfo")
  models <- sub(".*: ", "", grep("^model name", info, value = TRUE))
  paste(c(unique(models), R.version$arch), collapse = ", ")
}

conditions <- function(packages, settings) {
  versions <- vapply(packages, getNamespaceVersion, "")
  c(
    paste0("R ", getRversion(), ", ", toString(paste(packages, versions)), "."),
    sprintf("%s, %d cores; %s.", processor(), core_count(), utils::osVersion),
    sprintf("Threads: %d. Repeats: %d.", threads, settings$repeats)
  )
}

rounded <- function(results) {
  numeric <- vapply(results, is.double, NA)
  results[numeric] <- lapply(results[numeric], signif, 4)
  results
}

print_results <- function(results) {
  cat("\n")
  print(rounded(results), row.names = FALSE)
}

# The benchmarks vignette reads these files. Cases that were not run again stay.
save_results <- function(results, name, conditions) {
  path <- file.path("vignettes", "results", paste0(name, ".csv"))
  keys <- intersect(c("family", "workload", "table"), names(results))
  if (file.exists(path) && any(c("workload", "table") %in% keys)) {
    case <- function(rows) do.call(paste, rows[keys])
    earlier <- utils::read.csv(path, comment.char = "#")
    results <- rbind(earlier[!case(earlier) %in% case(results), ], results)
    results <- results[order(match(case(results), case(earlier))), ]
  }
  writeLines(
    c(
      paste("#", conditions),
      utils::capture.output(utils::write.csv(
        rounded(results),
        row.names = FALSE, quote = FALSE
      ))
    ),
    path
  )
}
