knitr::opts_chunk$set(
  collapse = TRUE, comment = "#>", fig.width = 7, fig.height = 4, dpi = 80
)
options(copse.threads = 2)
set.seed(1)
