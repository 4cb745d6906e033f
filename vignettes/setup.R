knitr::opts_chunk$set(
  collapse = TRUE, comment = "#>", fig.width = 7, fig.height = 4, dpi = 80
)
options(copse.threads = 2)
set.seed(1)

# Smaller pictures keep the installed package within R CMD check's 5 MB.
if (nzchar(Sys.which("pngquant"))) {
  knitr::knit_hooks$set(pngquant = knitr::hook_pngquant)
  knitr::opts_chunk$set(pngquant = "--nofs 64")
}
