# Draws on a device of its own, and returns the arguments of the calls that
# reached the device, by the name of the graphics primitive.
record <- function(code, width = 7, height = 5, device = grDevices::pdf) {
  device(withr::local_tempfile(), width = width, height = height)
  withr::defer(grDevices::dev.off())
  grDevices::dev.control("enable")
  force(code)
  calls <- lapply(grDevices::recordPlot()[[1]], function(x) as.list(x[[2]]))
  names <- vapply(calls, function(call) call[[1]]$name %||% "", "")
  drawn <- split(lapply(calls, `[`, -1), names)
  drawn$text <- do.call(rbind, lapply(drawn$C_text, text_extents))
  drawn
}

# Horizontal text's edges, which are in inches if the plot is a tree.
text_extents <- function(call) {
  call <- unname(call)
  cex <- call[[7]]
  width <- graphics::strwidth(call[[2]], "inches", cex, font = call[[9]])
  left <- call[[1]]$x - width * (call[[3]][1] %||% 0.5)
  data.frame(
    label = as.character(call[[2]]), points = 12 * cex,
    left = left, right = left + width,
    bottom = call[[1]]$y - cex / 12, top = call[[1]]$y + cex / 12
  )
}
