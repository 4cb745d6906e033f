# The kinds of error that some calls end in, in a process that may use only so
# much more memory than it needs to start. It then fits again.
under_memory_cap <- function(calls) {
  skip_if_no_new_process()
  testthat::skip_if_not(nzchar(Sys.which("prlimit")))
  # A sanitizer reserves terabytes of addresses.
  testthat::skip_if(Sys.getenv("COPSE_BUILD") %in% c("-address", "-thread"))
  callr::r(args = list(calls), function(calls) {
    library(copse)
    options(copse.threads = 2)
    data <- data.frame(a = runif(1e5), b = runif(1e5), y = runif(1e5))
    classes <- list(classes = transform(data, y = factor(1:1e5 %% 2000)))
    cart(y ~ ., data)
    used <- grep("VmSize", readLines("/proc/self/status"), value = TRUE)
    cap <- 1024 * as.double(gsub("\\D", "", used)) + 3e8
    system2("prlimit", sprintf("--pid=%d --as=%.0f", Sys.getpid(), cap))
    outcomes <- vapply(calls, function(call) {
      tryCatch(class(eval(call, classes))[1], error = function(e) class(e)[1])
    }, "")
    c(outcomes, again = class(random_forest(mpg ~ ., mtcars))[1])
  })
}

test_that("a fit that runs out of memory is an error, also within a thread", {
  found <- under_memory_cap(alist(
    in_threads = random_forest(y ~ ., data, trees = 1e3, min_split = 2),
    in_core = linear_model(y ~ ., classes),
    no_threads = random_forest(y ~ ., head(data), trees = 1e3, threads = 1e3),
    in_r = gradient_boost(y ~ ., classes, rounds = 1)
  ))
  expect_equal(found, c(
    in_threads = "copse_error_limit", in_core = "copse_error_limit",
    no_threads = "copse_error_limit", in_r = "copse_error_limit",
    again = "copse_random_forest"
  ))
})
