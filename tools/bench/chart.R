# Draws the README's charts from the saved results of the benchmarks.
# Usage: Rscript tools/bench/chart.R

source("vignettes/results/speedups.R")
source("vignettes/results/efforts.R")
source("vignettes/results/chart.R")

saved <- function(name) {
  read.csv(sprintf("vignettes/results/%s.csv", name), comment.char = "#")
}

png("man/figures/speed.png", width = 1120, height = 800, res = 140)
plot_speedups(speedups(saved("speed")))
invisible(dev.off())

png("man/figures/efforts.png", width = 1120, height = 560, res = 140)
plot_efforts(saved("long"))
invisible(dev.off())

# They are installed with the package, so they should be small.
charts <- c("man/figures/speed.png", "man/figures/efforts.png")
stopifnot(system2("pngquant", c("--nofs --force --ext .png 64", charts)) == 0)
