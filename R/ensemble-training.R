# Training many models: the members of an ensemble, or learners on folds.

# Calls `describe(i, set)` for each i up to `count`, which returns a list of a
# `learner`, the `set` to train it on, a `label` for errors and, unless the
# learner has one, a `seed`.
# Returns a list of `use(model, task, run)`, so that the models need not all be
# kept. Both functions may be sent to a cluster (see minimal_closure()).
train_each <- function(count, describe, set, run,
                       use = function(model, task, run) model) {
  work <- function(numbers, run) train_some(numbers, describe, set, run, use)
  if (is.null(run$cluster) || count == 1) {
    work(seq_len(count), run)
  } else {
    do.call(c, map_on_workers(count, work, run))
  }
}

train_some <- function(numbers, describe, set, run, use) {
  count <- length(numbers)
  # One small model cannot keep the threads busy, but several side by side can.
  small <- set$table$rows <= 5000 &&
    set$table$rows * as.double(column_count(set)) <= 1e5
  size <- if (small) 8 * run$threads else 1
  results <- vector("list", count)
  for (first in seq(1, count, by = size)) {
    batch <- first:min(first + size - 1, count)
    part <- run_part(run, (first - 1) / count, max(batch) / count)
    tasks <- lapply(numbers[batch], describe, set)
    results[batch] <- train_batch(tasks, part, use)
  }
  results
}

train_batch <- function(tasks, run, use) {
  quiet <- run["threads"]
  tasks <- lapply(tasks, function(task) {
    with_error_context(task$label, {
      task$set <- member_set(task$set, task$learner, task$seed)
      task$learner <- suited_to(task$learner, task$set$response)
      task$job <- training_job(task$learner, task$set, quiet)
    })
    task
  })
  jobs <- lapply(tasks, `[[`, "job")
  is_job <- lengths(jobs) > 0
  # Progress goes through the jobs, then through the other tasks.
  done <- (sum(is_job) + cumsum(!is_job)) / length(tasks)
  jobs[is_job] <- call_core(
    core_run_jobs(jobs[is_job], run_part(run, 0, mean(is_job)))
  )
  Map(function(task, result, done) {
    with_error_context(task$label, {
      model <- if (is.null(result)) {
        part <- run_part(run, done - 1 / length(tasks), done)
        train(task$learner, task$set, part)
      } else {
        task$job$finish(result, quiet)
      }
      report_progress(run, done)
      heartbeat()
      use(model, task, quiet)
    })
  }, tasks, jobs, done)
}

# Runs a member's code. An error in it names the member, as "<who> failed
# <where>", and keeps its own message and its kind.
with_error_context <- function(label, code) {
  withCallingHandlers(code, error = function(e) {
    own <- grep("^copse_error_", class(e), value = TRUE)
    kinds <- union("member", sub("^copse_error_", "", own))
    failure <- paste(c(label[1], "failed", label[-1]), collapse = " ")
    stop_copse(kinds, paste0(failure, "."), parent = e)
  })
}

member_label <- function(names, i) {
  if (is.null(names)) {
    sprintf("Member %d", i)
  } else {
    paste("Member", quote_name(names[i]))
  }
}

# Trains each of `learners` on each fold, and returns a matrix of
# `use(model, test table, run, fold, learner number)`, by default the test rows'
# scores, with a column for each learner. On a fold, all get the same seed.
train_on_folds <- function(learners, labels, folds, set, run, use = NULL) {
  current <- list(number = 0)
  describe <- function(i, set) {
    k <- (i - 1) %/% length(learners) + 1
    m <- (i - 1) %% length(learners) + 1
    if (current$number != k) {
      current <<- list(
        number = k, fold = folds[[k]], set = set_rows(set, folds[[k]]$train),
        test = table_rows(set$table, folds[[k]]$test)
      )
    }
    c(current, list(
      learner = learners[[m]], index = m, seed = core_derive_seed(set$seed, k),
      label = c(labels[m], sprintf("in fold %d", k))
    ))
  }
  results <- train_each(
    length(learners) * length(folds), describe, set, run,
    function(model, task, run) {
      if (is.null(use)) {
        return(predict_scores(model, task$test, run))
      }
      use(model, task$test, run, task$fold, task$index)
    }
  )
  matrix(results, length(folds), byrow = TRUE)
}

# Trains each of the named `learners` on the whole set.
train_members <- function(learners, set, run) {
  describe <- function(i, set) {
    list(
      learner = learners[[i]], set = set, seed = core_derive_seed(set$seed, -i),
      label = member_label(names(learners), i)
    )
  }
  members <- train_each(length(learners), describe, set, run)
  stats::setNames(members, names(learners))
}
