# Measures a fit in an R process of its own, whose peak memory Linux reports.

# Returns the `seconds` of `fit(data)`, the `peak_mb` of memory above what the
# data and `packages` take, and the `saved_mb` of the model that it returns.
measure_alone <- function(fit, data, packages = "copse") {
  callr::r(args = list(fit, data, packages), function(fit, data, packages) {
    files <- c("workloads", "peers", "contenders", "suite", "race", "long")
    for (file in files) {
      source(sprintf("tools/bench/%s.R", file))
    }
    lapply(c(packages, "Matrix"), loadNamespace)
    megabytes <- function(name) {
      line <- grep(name, readLines("/proc/self/status"), value = TRUE)
      as.double(gsub("\\D", "", line)) * 1024 / 1e6
    }
    # A small fit first loads the code, which belongs to no table.
    fit(data[seq(1, nrow(data), length.out = 200), ])
    gc()
    before <- megabytes("VmRSS")
    fitted <- timed(fit(data))
    peak_mb <- megabytes("VmHWM") - before
    model <- environment(fitted$value)$fit
    c(
      seconds = fitted$seconds, peak_mb = peak_mb,
      saved_mb = length(serialize(model, NULL, xdr = FALSE)) / 1e6
    )
  })
}
