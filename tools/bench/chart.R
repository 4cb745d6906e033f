# Draws the README's chart from the saved results of the `speed` benchmark.
# Usage: Rscript tools/bench/chart.R

source("vignettes/results/speedups.R")
source("vignettes/results/chart.R")

results <- read.csv("vignettes/results/speed.csv", comment.char = "#")
png("man/figures/speed.png", width = 1120, height = 640, res = 140)
plot_speedups(speedups(results))
invisible(dev.off())
