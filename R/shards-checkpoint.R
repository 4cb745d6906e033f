# A checkpoint is a booster with every round run so far. Its element
# `checkpoint` has the `history` of those rounds, and a `key` with what must
# stay the same that the model itself does not record.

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
  model <- read_model(model)
  saved <- model$checkpoint
  check_parts(checkpoint = is.list(saved$key) &&
                saved$history$rounds_run == member_count(model))
  model
}

checkpoint_key <- function(validation, team, run) {
  list(
    workers = length(team$ids),
    validation = if (!is.null(validation$y)) digest_source(validation, run)
  )
}

# Stops unless the checkpoint `earlier` comes from the same call. The shards'
# digest covers the values of any terms, so their functions are not compared.
check_resumes <- function(earlier, learner, set, validation, key, team, run) {
  path <- learner$settings$checkpoint
  facts <- function(x, settings) {
    settings[c("seed", "rounds")] <- list(x$seed, is.null(settings$rounds))
    c(settings, list(formula = list(
      x$schema[c("names", "types")], x$response[c("name", "task", "classes")]
    )))
  }
  now <- facts(set, as_kept(learner)$settings)
  then <- facts(earlier, earlier$learner$settings)[names(now)]
  alike <- vapply(Map(all.equal, now, then, tolerance = 0), isTRUE, NA)
  old_key <- earlier$checkpoint$key
  difference <- if (!all(alike)) {
    quote_name(names(now)[!alike][1])
  } else if (isTRUE(old_key$format_1)) {
    if (!has_format_1_data(earlier, set, validation, team, run)) "its rows"
  } else if (!identical(earlier$digest, set$shards$digest)) {
    "its rows"
  } else if (!identical(old_key, key)) {
    paste("its", names(key)[!unlist(Map(identical, key, old_key))][1])
  }
  if (!is.null(difference)) {
    stop_checkpoint(
      path, "is from other data, settings or number of workers",
      sprintf("It differs in %s.", difference),
      "Name another file, or delete it to start again."
    )
  }
  if (member_count(earlier) > (learner$settings$rounds %||% Inf)) {
    stop_checkpoint(
      path, paste("already has", member_count(earlier), "rounds"),
      "Read it with `readRDS()`, and predict with fewer `members`."
    )
  }
}

# saveRDS() may not notice a full disk.
write_checkpoint <- function(model, key, history, path) {
  model$checkpoint <- list(key = key, history = history)
  written <- write_whole(path, function(copy) {
    saveRDS(model, copy)
    identical(readRDS(copy), model)
  })
  if (!written) {
    stop_checkpoint(
      path, "could not be written in full",
      "The disk may be full. Any earlier checkpoint is as it was.",
      "Make room, and the same call goes on from there."
    )
  }
}
