# Messages are assembled with sprintf(), with users' text only ever among its
# arguments, so that braces and percent signs in names and labels stay text.

# Signals an error of class `copse_error_<kind>`. The first string in `...` is
# the problem, and the others are ways out.
stop_copse <- function(kind, ..., parent = NULL) {
  rlang::abort(
    as_bullets(c(...)),
    class = c(paste0("copse_error_", kind), "copse_error"),
    call = entry_frame(),
    parent = parent
  )
}

# rlang::warn() would take longer than many a prediction.
warn_copse <- function(kind, ...) {
  usual <- options(warning.length = 8170)
  on.exit(options(usual))
  warning(rlang::warning_cnd(
    c(paste0("copse_warning_", kind), "copse_warning"),
    message = rlang::format_error_bullets(as_bullets(c(...)))
  ))
}

inform_copse <- function(kind, ...) {
  rlang::inform(
    as_bullets(c(...)),
    class = c(paste0("copse_message_", kind), "copse_message")
  )
}

# Lets each of copse's warnings through once, however many members give it.
once_each <- function(code) {
  seen <- character()
  withCallingHandlers(code, copse_warning = function(w) {
    if (conditionMessage(w) %in% seen) rlang::cnd_muffle(w)
    seen <<- c(seen, conditionMessage(w))
  })
}

as_bullets <- function(lines) {
  stats::setNames(lines, c("", rep("i", length(lines) - 1)))
}

# The outermost call into copse, which is the one that the user typed.
entry_frame <- function() {
  for (i in seq_len(sys.nframe())) {
    if (identical(environment(sys.function(i)), environment(entry_frame))) {
      return(sys.frame(i))
    }
  }
}

stop_damaged <- function(what) {
  stop_copse(
    "damaged_model",
    sprintf("The model is damaged: %s.", what),
    "Fit it again, or restore it from another copy."
  )
}

# Gives the C++ core's exceptions copse's classes. R acts on a pending interrupt
# after any garbage collection, which would jump over the core's threads. So
# interrupts wait until the core asks for them, in call_r().
call_core <- function(expr) {
  withCallingHandlers(
    suspendInterrupts(expr),
    "copse::DamagedModel" = function(e) stop_damaged(conditionMessage(e)),
    "copse::Diverged" = function(e) {
      stop_copse(
        "diverged", "Boosting diverged: its scores grow without bound.",
        "Lower `learning_rate`. In your own `loss`, check the gradient's sign."
      )
    },
    "std::system_error" = function(e) {
      stop_copse("limit", "No more threads can be started. Lower `threads`.")
    },
    "std::bad_alloc" = function(e) stop_out_of_memory()
  )
}

stop_out_of_memory <- function() {
  stop_copse(
    "limit", "There is not enough memory for this.",
    "Use fewer or smaller trees, fewer rows or fewer threads."
  )
}

# R's own errors for running out of memory or time have no class, and their
# messages are translated.
is_r_error <- function(error, messages) {
  starts <- sub("%.*", "", gettext(messages, domain = "R"))
  any(startsWith(conditionMessage(error), starts))
}

out_of_memory <- "cannot allocate vector of size %0.1f Gb"
out_of_time <- c("reached elapsed time limit", "reached CPU time limit")
