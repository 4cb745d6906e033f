# Reads the command line of run.R.

check_choices <- function(chosen, known, what) {
  if (length(chosen) == 0 || !all(chosen %in% known)) {
    stop("Choose ", what, " from: ", toString(known), ".", call. = FALSE)
  }
  chosen
}

# Returns the chosen `benchmarks` and `workloads` (by default all), and the
# number of `repeats`.
parse_arguments <- function(arguments, benchmarks, workloads) {
  is_option <- startsWith(arguments, "-")
  given <- arguments[is_option]
  values <- list(
    "--workloads" = paste(workloads, collapse = ","), "--repeats" = "3"
  )
  if (any(is_option)) {
    keys <- check_choices(sub("=.*", "", given), names(values), "options")
    values[keys] <- sub("^[^=]*=", "", given)
  }
  if (!grepl("^[1-9][0-9]*$", values[["--repeats"]])) {
    stop("--repeats must be a positive whole number.", call. = FALSE)
  }
  named <- if (all(is_option)) benchmarks else arguments[!is_option]
  list(
    benchmarks = check_choices(named, benchmarks, "benchmarks"),
    workloads = check_choices(
      strsplit(values[["--workloads"]], ",")[[1]], workloads, "workloads"
    ),
    repeats = as.integer(values[["--repeats"]])
  )
}
