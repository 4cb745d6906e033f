# Whether `path` was replaced. `write()` makes a copy, and says whether that is
# whole. Renaming within a folder is atomic.
write_whole <- function(path, write) {
  copy <- tempfile(basename(path), dirname(path))
  on.exit(unlink(copy))
  tryCatch(
    suppressWarnings(write(copy) && file.rename(copy, path)),
    error = function(e) FALSE
  )
}
