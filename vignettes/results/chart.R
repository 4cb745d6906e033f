# The charts of the vignette and the README.

plot_speedups <- function(speedups) {
  titles <- c(
    forest = "Forests, against\nranger",
    booster = "Boosters, against\nLightGBM or xgboost"
  )
  usual <- graphics::par(
    mfrow = c(1, 2), mar = c(3.5, 5, 4.2, 1), mgp = c(2, 0.6, 0), las = 1,
    cex = 0.9, cex.main = 0.9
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

# Loss against time on the long tables. Needs efforts.R.
plot_efforts <- function(results) {
  labels <- c(
    quick = "copse, quick", normal = "copse", thorough = "copse, thorough",
    lightgbm_quick = "LightGBM, 127 leaves",
    lightgbm_patient = "LightGBM, 31 leaves", catboost = "CatBoost"
  )
  ratios <- long_ratios(results, names(labels))
  means <- vapply(ratios[-1], function(x) geometric_mean(x[!is.na(x)]), 0)
  loss <- means[names(labels)]
  time <- means[paste0(names(labels), "_time")]
  colours <- ifelse(names(labels) %in% efforts, "#0072B2", "grey35")
  usual <- graphics::par(
    mar = c(3.5, 4.5, 2, 1), mgp = c(2.2, 0.6, 0), las = 1, cex = 0.9,
    cex.main = 1
  )
  on.exit(graphics::par(usual))
  graphics::plot(
    time, loss,
    log = "x", pch = 19, col = colours, bty = "l", ylab = "",
    xlim = range(time) * c(0.6, 2), ylim = range(loss) + c(-0.005, 0.015),
    xlab = "Time to fit, relative to the faster LightGBM's",
    main = "Boosters with nothing set: lower and further left is better"
  )
  graphics::title(ylab = "Test loss, relative to the best peer's", line = 3.2)
  graphics::lines(time[seq_along(efforts)], loss[efforts], col = colours[1])
  graphics::text(time, loss, labels, pos = 3, col = colours)
}
