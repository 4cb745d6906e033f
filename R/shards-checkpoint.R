# A checkpoint is a booster with every round run so far. Its element
# `checkpoint` has the `course` of those rounds, and a `key` that stands for the
# data and the settings.

check_checkpoint_settings <- function(settings) {
  path <- settings$checkpoint
  if (!is.null(path) && !(rlang::is_string(path) && nzchar(path))) {
    stop_argument("checkpoint", "the name of a file", path)
  }
  check_count(settings$checkpoint_every, "checkpoint_every", optional = TRUE)
  if (is.null(path) && !is.null(settings$checkpoint_every)) {
    stop_copse("argument", "`checkpoint_every` needs a `checkpoint`.")
  }
}

check_checkpoint_path <- function(path) {
  if (!is.null(path) && file.access(dirname(path), 2) != 0) {
    stop_checkpoint(path, "is in no folder that can be written to")
  }
}

stop_checkpoint <- function(path, problem, ...) {
  problem <- sprintf("The checkpoint %s %s.", quote_text(path), problem)
  stop_copse("checkpoint", problem, ...)
}

# NULL if there is none yet.
read_checkpoint <- function(path) {
  if (is.null(path) || !file.exists(path)) {
    return(NULL)
  }
  model <- tryCatch(suppressWarnings(readRDS(path)), error = function(e) NULL)
  if (!inherits(model, "copse_gradient_boost") ||
        is.null(model[["checkpoint"]])) {
    stop_checkpoint(path, "is some other file", "Name another, or delete it.")
  }
  check_model(model)
  model
}

# What was `grown` (see boost_on()) by the time of the checkpoint `earlier`.
progress_in <- function(earlier, key, most_rounds, path) {
  if (is.null(earlier)) {
    return(list(
      course = list(rounds_run = 0, rounds = 0, baseline = 0, curve = numeric())
    ))
  }
  if (!identical(earlier$checkpoint$key, key)) {
    stop_checkpoint(
      path, "is from other data, settings or number of workers",
      "Name another file, or delete it to start again.",
      "To resume, R, rlang and copse must also be the versions that wrote it."
    )
  }
  if (member_count(earlier) > most_rounds) {
    stop_checkpoint(
      path, paste("already has", member_count(earlier), "rounds"),
      "Read it with `readRDS()`, and predict with fewer `members`."
    )
  }
  list(
    start = earlier$start, trees = list(earlier$trees),
    course = earlier$checkpoint$course
  )
}

# Renaming within a folder is atomic.
write_checkpoint <- function(model, key, course, path) {
  model$checkpoint <- list(key = key, course = course)
  draft <- tempfile(basename(path), dirname(path))
  on.exit(unlink(draft))
  saveRDS(model, draft)
  if (!file.rename(draft, path)) stop_checkpoint(path, "could not be replaced")
}
