#' Write a model as an ONNX file
#'
#' ONNX Runtime can then predict with it from Python, Java, C#, JavaScript and
#' other languages, without R.
#'
#' The file has an input for each column that the model reads, with its name and
#' the shape `[rows, 1]`. Labels are strings, in which a missing one is `""`.
#' All others are doubles, in which a missing value is `NaN`: logicals as 0 and
#' 1, dates as days since 1970, date-times as seconds, and durations in their
#' training units.
#'
#' The output `prediction` has the shape `[rows, 1]`, or a column for each of
#' several responses. A class is its label, as a string. A classifier also has
#' `prob`, with a column for each class, in the order of `predict(type =
#' "prob")`. Trees are summed in the runtime's own order, so two classes that
#' tie exactly in R may not there.
#'
#' It uses the operator sets `ai.onnx` 21 and `ai.onnx.ml` 5, in double
#' precision. The limit is two million leaves.
#'
#' @inheritSection as_sql What can be exported
#' @inheritParams as_sql
#' @inheritParams cart
#' @param path A string: the file to write. It is replaced only once the new one
#'   is whole.
#' @param type A string: `"response"`, or `"link"` for raw scores as
#'   `prediction`.
#' @return `path`, invisibly.
#' @seealso `vignette("deploying")`, which has the Python side.
#' @examples
#' fit <- gradient_boost(Species ~ ., iris, rounds = 10)
#' path <- write_onnx(fit, tempfile(fileext = ".onnx"))
#' file.size(path)
#' unlink(path)
#' @export
write_onnx <- function(object, path, type = "response", ...) {
  check_dots_empty()
  object <- read_model(object)
  if (missing(path) || !is_text(path) || !nzchar(path)) {
    stop_copse("argument", "`path` must be the name of a file.")
  }
  check_choice(type, "type", c("response", "link"))
  classifies <- object$response$task == "classification" && type == "response"
  program <- as_program(object, c(type, if (classifies) "prob"))
  operator_sets <- list(
    number_field(2, 21), c(bytes_field(1, "ai.onnx.ml"), number_field(2, 5))
  )
  # The numbers of all fields are those in onnx.proto.
  model <- c(
    number_field(1, 10), bytes_field(2, "copse"),
    bytes_field(7, onnx_graph(program)), bytes_field(8, operator_sets)
  )
  written <- write_whole(path, function(copy) {
    writeBin(model, copy)
    file.size(copy) == length(model)
  })
  if (!written) {
    stop_copse(
      "file", sprintf("%s could not be written.", quote_text(path)),
      "Its folder may be missing, read-only or full. Nothing was changed."
    )
  }
  invisible(path)
}

onnx_types <- c(raw = 2, integer = 6, character = 8, double = 11)

onnx_tensor <- function(x) {
  c(
    number_field(1, length(x)), number_field(2, onnx_types[[typeof(x)]]),
    if (is.character(x)) {
      bytes_field(6, x)
    } else {
      bytes_field(9, writeBin(c(x), raw(), endian = "little"))
    }
  )
}

# A raw `value` is a tensor, a list has whole numbers, and a number is one.
onnx_attribute <- function(name, value) {
  c(bytes_field(1, name), switch(typeof(value),
    raw = c(bytes_field(5, value), number_field(20, 4)),
    list = c(bytes_field(8, varints(unlist(value))), number_field(20, 7)),
    character = c(bytes_field(9, value), number_field(20, 8)),
    c(number_field(3, value), number_field(20, 2))
  ))
}

# An input or an output, of any number of rows.
onnx_port <- function(name, type, columns) {
  shape <-
    bytes_field(1, list(bytes_field(2, "rows"), number_field(1, columns)))
  tensor <- c(number_field(1, onnx_types[[type]]), bytes_field(2, shape))
  c(bytes_field(1, name), bytes_field(2, bytes_field(1, tensor)))
}

onnx_graph <- function(program) {
  steps <- program$steps
  inputs <- Filter(function(step) step$op == "input", steps)
  names <- vapply(inputs, `[[`, "", "name")
  types <- vapply(
    inputs, \(step) if (has_levels(step$type)) "character" else "double", ""
  )
  if (length(inputs) == 0 || any(types != types[match(names, names)])) {
    stop_export("A model with no input, or that reads one as two types,")
  }
  graph <- new_onnx_graph(names)
  # Adding it gives a constant a row for each row.
  first <- graph$add("Shape", names[1])
  zero <- graph$add("ConstantOfShape", first, value = onnx_tensor(0))
  written <- character(length(steps))
  for (i in needed_steps(steps, unlist(program$results))) {
    written[i] <- onnx_step(steps[[i]], written[steps[[i]]$args], graph, zero)
  }
  outputs <- distinct_from(c("prediction", "prob"), names)
  outputs <- outputs[seq_along(program$results)]
  add_output <- function(numbers, type, name) {
    columns <- vapply(written[numbers], \(x) graph$add("Add", c(x, zero)), "")
    value <- graph$add("Concat", columns, axis = 1)
    is_label <- type == "response" && !is.null(program$labels)
    if (is_label) {
      value <- onnx_look_up(c("", as.character(program$labels)), value, graph)
    }
    graph$add("Identity", value, output = name)
    onnx_port(name, if (is_label) "character" else "double", length(numbers))
  }
  ports <- Map(add_output, program$results, names(program$results), outputs)
  distinct <- !duplicated(names)
  c(
    graph$bytes(outputs), bytes_field(2, "copse"),
    bytes_field(11, Map(onnx_port, names[distinct], types[distinct], 1)),
    bytes_field(12, ports)
  )
}

# `add()` appends a node with the attributes in `...`, and returns its output's
# name, which differs from those of the `inputs`. `bytes()` gives the nodes that
# some outputs need, since a runtime warns of others.
new_onnx_graph <- function(inputs) {
  nodes <- reads <- list()
  gives <- character()
  prefix <- "copse_"
  while (any(startsWith(inputs, prefix))) prefix <- paste0(prefix, "_")
  add <- function(op, inputs, ..., output = NULL) {
    force(inputs)
    attributes <- Map(onnx_attribute, ...names(), list(...))
    output <- output %||% paste0(prefix, length(nodes))
    reads[[length(nodes) + 1]] <<- inputs
    gives[length(nodes) + 1] <<- output
    nodes[[length(nodes) + 1]] <<- c(
      bytes_field(1, inputs), bytes_field(2, output), bytes_field(4, op),
      bytes_field(5, attributes),
      if (op %in% c("LabelEncoder", "TreeEnsemble")) {
        bytes_field(7, "ai.onnx.ml")
      }
    )
    output
  }
  bytes <- function(outputs) {
    reader <- factor(rep(seq_along(reads), lengths(reads)), seq_along(reads))
    sources <- split(match(unlist(reads), gives, 0), reader)
    steps <- lapply(sources, function(args) list(args = args))
    bytes_field(1, nodes[needed_steps(steps, match(outputs, gives))])
  }
  list(
    add = add, bytes = bytes,
    constant = function(x) add("Constant", character(), value = onnx_tensor(x))
  )
}
