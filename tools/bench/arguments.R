# Reads the command line of run.R.

check_choices <- function(chosen, known, what) {
  if (length(chosen) == 0 || !all(chosen %in% known)) {
    stop("Choose ", what, " from: ", toString(known), ".", call. = FALSE)
  }
  chosen
}

# Returns the chosen `benchmarks`, what was chosen of each of `choices` (by
# default all), the number of `repeats`, and whether to `save`.
parse_arguments <- function(arguments, benchmarks, choices) {
  is_option <- startsWith(arguments, "--")
  given <- arguments[is_option]
  keys <- sub("^--([^=]*).*", "\\1", given)
  for (key in keys) {
    check_choices(key, c(names(choices), "repeats", "save"), "options")
  }
  values <- c(choices, repeats = "3")
  values[keys] <- strsplit(sub("^[^=]*=", "", given), ",")
  if (!identical(grepl("^[1-9][0-9]*$", values$repeats), TRUE)) {
    stop("--repeats must be a positive whole number.", call. = FALSE)
  }
  named <- if (all(is_option)) benchmarks else arguments[!is_option]
  c(Map(check_choices, values[names(choices)], choices, names(choices)), list(
    benchmarks = check_choices(named, benchmarks, "benchmarks"),
    repeats = as.integer(values$repeats), save = "save" %in% keys
  ))
}
