# Okabe and Ito's colours, which stay distinct with every common kind of colour
# blindness. No longer set does, so further categories share a grey.
category_colours <- c(
  "#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#F0E442"
)

greys <- list(
  note = "grey35", line = "grey50", other = "grey75", grid = "grey90",
  panel = "grey96"
)

# Mixes colours with white. Not every device can draw transparency.
tint <- function(colours, strength) {
  channels <- t(grDevices::col2rgb(colours)) / 255
  grDevices::rgb(1 - (1 - channels) * strength)
}
