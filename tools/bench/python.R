# The peers that run under Python, from a ready matrix with factors as integers.

# Returns the `fit` and `predict` seconds and the `loss` of a model in peers.py.
python_peer <- function(data, model, ...) {
  files <- vapply(data, function(part) {
    file <- tempfile()
    numbers <- data.matrix(part[c(names(features(part)), "y")])
    writeBin(as.double(t(numbers)), file)
    file
  }, "")
  on.exit(unlink(files))
  answer <- system2("python", stdout = TRUE, c(
    "tools/bench/peers.py", files, ncol(data$train), n_classes(data$train),
    threads, model, ...
  ))
  stats::setNames(as.double(answer), c("fit", "predict", "loss"))
}
