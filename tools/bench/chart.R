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
