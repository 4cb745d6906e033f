# A program is a prediction written out as steps, each of which gives one number
# for each row, or a missing value. It is made from a predictor (see
# export-predictor.R), and read by as_sql(), write_onnx() and as_predictor().
#
# A step has its `op` and the numbers of the earlier steps that are its `args`:
#
#   input     the column `name`, of a `type`. A label gives its level's number
#   constant  its `value`
#   + - * /   arithmetic, never with a divisor of 0
#   < <= ==   1 or 0
#   if        the second if the first is 1, and the third if it is 0
#   missing   1 if it is missing, and else 0
#   exp, log, sqrt, floor, abs    never outside their domains
#   sum       all of them, from left to right
#   interval  1 more than the number of ascending `cuts` at or below it
#   lookup    that one of the `values`
#   trees     the first, plus one `output` of some `trees` on the others. Those
#             have `levels`, and the trees `factors` and a `reading`. The steps
#             for all `outputs` follow each other
#
# All but `missing` and `trees` pass missing values on. The program also has
# values that are 1 where predict() `refuses` a row, and where it `doubts` one.
new_program <- function() {
  rlang::env(emptyenv(), steps = list(), refuses = list(), doubts = list())
}

# Adds a step, and returns its value. `args` are values, or plain numbers.
add_step <- function(op, args, ..., program = Find(is_value, args)$program) {
  numbers <- vapply(args, function(x) as_value(x, program)$number, 0L)
  steps <- program$steps
  # So that the list grows in place.
  program$steps <- NULL
  steps[[length(steps) + 1]] <- list(op = op, args = unname(numbers), ...)
  program$steps <- steps
  structure(
    list(program = program, number = length(steps)), class = "copse_value"
  )
}

is_value <- function(x) inherits(x, "copse_value")

as_value <- function(x, program) {
  if (is_value(x)) {
    x
  } else {
    add_step("constant", list(), value = as.double(x), program = program)
  }
}

utils::globalVariables(".Generic")

#' @export
Ops.copse_value <- function(e1, e2) {
  if (missing(e2)) {
    return(switch(.Generic, "-" = -1 * e1, "+" = e1, "!" = e1 == 0))
  }
  switch(.Generic,
    ">" = e2 < e1, ">=" = e2 <= e1, "!=" = 1 - (e1 == e2),
    add_step(.Generic, list(e1, e2))
  )
}

#' @export
Math.copse_value <- function(x, ...) {
  # Some databases stop at an overflow or an underflow.
  if (.Generic == "exp") x <- clamp(x, -300, 709.78)
  add_step(.Generic, list(x))
}

if_else <- function(condition, yes, no) add_step("if", list(condition, yes, no))
is_absent <- function(x) add_step("missing", list(x))
or_else <- function(x, other) if_else(is_absent(x), other, x)
larger <- function(a, b) if_else(a < b, b, a)
smaller <- function(a, b) if_else(b < a, b, a)
clamp <- function(x, least, most) smaller(larger(x, least), most)
interval_of <- function(x, cuts) {
  add_step("interval", list(x), cuts = as.double(cuts))
}
look_up <- function(values, x) {
  add_step("lookup", list(x), values = as.double(values))
}

sum_of <- function(terms) {
  if (any(vapply(terms, is_value, NA))) {
    add_step("sum", terms)
  } else {
    Reduce(`+`, terms)
  }
}

# As Reduce(), but in a balanced tree, so that the steps lie less deep.
reduce_pairs <- function(f, values) {
  if (length(values) == 1) {
    return(values[[1]])
  }
  first <- seq_len(length(values) %/% 2)
  f(reduce_pairs(f, values[first]), reduce_pairs(f, values[-first]))
}

note_rows <- function(kind, condition) {
  program <- condition$program
  program[[kind]] <- c(program[[kind]], list(condition))
}

# The numbers of the steps that some others need, with those, in order.
needed_steps <- function(steps, numbers) {
  needed <- replace(logical(length(steps)), numbers, TRUE)
  for (i in rev(seq_along(steps))) {
    if (needed[i]) needed[steps[[i]]$args] <- TRUE
  }
  which(needed)
}

stop_export <- function(part, ...) {
  stop_copse("export", paste(part, "cannot be exported."), ...)
}
