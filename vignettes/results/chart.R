# The chart of speedups(), for the vignette and the README.

plot_speedups <- function(speedups) {
  titles <- c(
    forest = "Forests, against ranger",
    booster = "Boosters, against LightGBM or xgboost"
  )
  usual <- graphics::par(
    mfrow = c(1, 2), mar = c(3.5, 5, 3.2, 1), mgp = c(2, 0.6, 0), las = 1,
    cex = 0.9, cex.main = 1
  )
  on.exit(graphics::par(usual))
  for (family in names(titles)) {
    rows <- speedups[rev(which(speedups$family == family)), ]
    ratios <- rbind(Predict = rows$predict, Fit = rows$fit)
    middles <- graphics::barplot(
      ratios,
      names.arg = rows$workload, beside = TRUE, horiz = TRUE, border = NA,
      col = c("#E69F00", "#0072B2"), xlim = c(0, 1.2 * max(ratios)),
      xlab = "Times as fast (dashed: the peer)", legend.text = TRUE,
      args.legend = list(
        x = "top", horiz = TRUE, bty = "n", border = NA, inset = -0.06,
        xpd = TRUE
      )
    )
    graphics::title(titles[[family]], line = 2)
    graphics::abline(v = 1, lty = 2)
    graphics::text(ratios, middles, signif(ratios, 2), pos = 4, cex = 0.9)
  }
}
