# The little of Protocol Buffers' wire format that an ONNX file needs. A message
# is a raw vector, and joining two with c() merges them.

# Whole numbers from 0 to 2^49, seven bits to a byte.
varints <- function(x) {
  shifted <- outer(128^(0:6), x, function(unit, x) x %/% unit)
  kept <- shifted > 0 | row(shifted) == 1
  as.raw((shifted %% 128 + 128 * (shifted >= 128))[kept])
}

# The `field` of that number, once for each of some whole numbers.
number_field <- function(field, x) varints(c(rbind(8 * field, x)))

# The same for each of some strings, or of a list of messages.
bytes_field <- function(field, values) {
  if (is.character(values)) values <- lapply(enc2utf8(values), charToRaw)
  if (is.raw(values)) values <- list(values)
  unlist(lapply(values, function(bytes) {
    c(varints(c(8 * field + 2, length(bytes))), bytes)
  }), use.names = FALSE)
}
