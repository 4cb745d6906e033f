# The outlines of a tree's boxes: the only rectangles with a line width.
box_extents <- function(drawn) {
  call <- Find(function(call) length(call$lwd) > 1, drawn$C_rect)
  stats::setNames(list2DF(call[1:4]), c("left", "bottom", "right", "top"))
}

count_overlaps <- function(boxes) {
  across <- outer(boxes$left, boxes$right, `<`)
  up <- outer(boxes$bottom, boxes$top, `<`)
  sum(across & t(across) & up & t(up)) - nrow(boxes)
}

expect_tidy_diagram <- function(fit, width = 7, height = 5, style = NULL, ...) {
  drawn <- record(plot(fit, style = style), width, height, ...)
  boxes <- box_extents(drawn)
  both <- rbind(boxes, drawn$text[names(boxes)])
  testthat::expect_equal(count_overlaps(boxes), 0)
  testthat::expect_equal(count_overlaps(drawn$text), 0)
  testthat::expect_true(all(both$left >= 0 & both$right <= width))
  testthat::expect_true(all(both$bottom >= 0 & both$top <= height))
  testthat::expect_gte(min(drawn$text$points), 6.99)
  # No text crosses the side of a box.
  for (side in boxes[c("left", "right")]) {
    crossing <- outer(drawn$text$left, side, `<`) &
      outer(drawn$text$right, side, `>`) &
      outer(drawn$text$bottom, boxes$top, `<`) &
      outer(drawn$text$top, boxes$bottom, `>`)
    testthat::expect_false(any(crossing))
  }
}

alphabet <- data.frame(x = 1:260, y = rep(LETTERS, each = 10))

importance_table <- function(values, ...) {
  names <- paste0("v", seq_along(values))
  columns <- list(variable = names, importance = values, ...)
  new_result(columns, "copse_importance", measure = "Gain")
}

test_that("a diagram has each node's split, class, rows and impurity", {
  drawn <- record(plot(cart(Species ~ ., iris, max_depth = 2)))
  wanted <- c(
    "Decision tree for Species", "all rows", "Petal.Length <= 2.45",
    "Petal.Width > 1.75", "versicolor (91%)", "54 rows", "Gini 0.168", "setosa"
  )
  expect_equal(setdiff(wanted, drawn$text$label), character())
  expect_equal(nrow(box_extents(drawn)), 5)
  expect_false(any(grepl("Showing", drawn$text$label)))
})

test_that("a single leaf shows its mean and variance", {
  fit <- cart(y ~ x, data.frame(x = 1:2, y = c(2, 6)), max_depth = 0)
  expect_equal(
    record(plot(tree_table(fit)))$text$label,
    c("all rows", "mean 4", "2 rows", "variance 4")
  )
})

test_that("no box or text overlaps another or leaves the device", {
  awkward <- data.frame(
    state = state.name, day = as.Date("2024-01-01") + (1:50 * 7) %% 50,
    time = as.POSIXct("2024-01-30", tz = "UTC") + (1:50 * 11) %% 50,
    y = paste(state.division, "division of the United States of America")
  )[rep(1:50, 4), ]
  names(awkward)[1] <- strrep("a_long_name_", 8)
  fits <- list(
    cart(Species ~ ., iris), cart(mpg ~ ., mtcars), cart(y ~ x, alphabet),
    cart(y ~ x, data.frame(x = 1:20, y = 3^(1:20))),
    cart(y ~ ., awkward), cart(y ~ day + time, awkward)
  )
  for (fit in fits) {
    for (style in c("full", "compact")) {
      expect_tidy_diagram(fit, style = style)
      expect_tidy_diagram(fit, 14, 9, style)
    }
  }
})

test_that("by default a tree is compact if that shows more of it", {
  labels <- function(...) record(plot(cart(Species ~ ., iris), ...))$text$label
  expect_equal(sum(grepl("^100% of", labels())), 9)
  expect_match(labels(style = "full"), "^Showing", all = FALSE)
  expect_match(labels(depth = 1), "^Gini", all = FALSE)
})

test_that("a booster's leaves say what they add", {
  fit <-
    gradient_boost(mpg ~ wt, mtcars, rounds = 1, max_depth = 1, min_leaf = 5)
  labels <- record(plot(tree_table(fit)))$text$label
  steps <- unique(predict(fit, mtcars) - mean(mtcars$mpg))
  expect_true(all(sprintf("adds %+.3g", steps) %in% labels))
  expect_false(any(grepl("mean|variance", labels)))
})

test_that("Chinese labels fit", {
  skip_on_cran()
  skip_if_not(capabilities("cairo") && l10n_info()[["UTF-8"]])
  skip_on_os("mac")
  labels <- paste0(strrep("\u975e\u5e38\u6ee1\u610f", 8), 1:4)
  data <- data.frame(x = rep(labels, 1:4), y = rep(labels, 1:4))
  expect_tidy_diagram(cart(y ~ x, data), device = grDevices::cairo_pdf)
})

test_that("a deep tree shows more on a larger device, and says what it hides", {
  fit <- cart(y ~ x, alphabet)
  boxes <- function(...) nrow(box_extents(record(...)))
  plot <- function(...) base::plot(..., style = "full")
  expect_gt(boxes(plot(fit), 14, 10), boxes(plot(fit)))
  expect_equal(boxes(plot(fit, depth = Inf), 20, 30), 51)
  expect_match(
    record(plot(fit, depth = 1))$text$label, "Showing 3 of 51 nodes",
    all = FALSE
  )
  expect_error(record(plot(fit, depth = 20), 2, 2), "does not fit")
})

test_that("a long set of levels loses whole labels", {
  test <- "is in {alpha, beta, gamma, delta, epsilon, 9 more} or missing"
  expect_equal(
    drop_labels(test, 16, nchar), "is in {alpha, beta, gamma, ...} or missing"
  )
})

test_that("classes beyond the palette share one entry in the key", {
  many <- data.frame(x = rep(1:53, 3), y = factor(1:53))
  expect_true("19 others" %in% record(plot(cart(y ~ x, many)))$text$label)
})

test_that("connected rows of a tree table plot, and others are refused", {
  nodes <- tree_table(cart(Species ~ ., iris, max_depth = 2))
  expect_equal(nrow(box_extents(record(plot(subset(nodes, node >= 3))))), 3)
  expect_equal(nrow(box_extents(record(plot(nodes[c(3, 1, 4), ])))), 3)
  expect_error(record(plot(nodes[nodes$leaf, ])), "connected")
  expect_error(record(plot(nodes[1:3])), "needs")
  expect_error(record(plot(nodes[0, ])), "no rows")
})

test_that("labels are drawn as they are, and titles as they are given", {
  data <- data.frame(x = 1:2, y = c("%s {a}", "alpha^2"))
  drawn <- record(plot(cart(y ~ x, data), main = "100%d", sub = "Below"))
  expect_true(all(c(data$y, "100%d", "Below") %in% drawn$text$label))
  expect_true(all(vapply(drawn$C_text, function(x) is.character(x[[2]]), NA)))
  drawn <- record(plot(importance_table(1), main = quote(alpha)))
  expect_equal(drawn$C_text[[1]][[2]], expression(alpha))
})

test_that("importance has bars, largest first, and whiskers", {
  drawn <- record(plot(importance_table(c(1, 3, -1), std_error = c(0.5, 1, 2))))
  expect_equal(drawn$C_rect[[1]][[3]], c(3, 1, -1))
  expect_equal(drawn$C_segments[[1]][[1]], c(2, 0.5, -3))
  expect_equal(drawn$C_segments[[1]][[3]], c(4, 1.5, 1))
  expect_equal(grep("^v", drawn$text$label, value = TRUE), c("v2", "v1", "v3"))
  expect_null(record(plot(importance_table(c(0, 0))))$C_segments)
})

test_that("of many variables the top ones are drawn, and counted", {
  many <- importance_table(1:1000)
  drawn <- record(plot(many, top = 3))
  expect_equal(drawn$C_rect[[1]][[3]], 1000:998)
  expect_true("The top 3 of 1,000 variables" %in% drawn$text$label)
  expect_gte(min(record(plot(many))$text$points), 9)
})

test_that("dots leave zero off the axis", {
  chart <- chart_by_label(1:2, c(0.8, 0.9), NULL, list(), NULL, dots = TRUE)
  drawn <- record(draw_chart(chart))
  expect_equal(drawn$C_plotXY[[1]][[1]]$x, c(0.8, 0.9))
  expect_gt(min(drawn$C_axis[[1]][[2]]), 0.7)
})

test_that("a forest plots its learning curve, or else its importance", {
  fit <- random_forest(mpg ~ ., mtcars, trees = 5, seed = 1)
  drawn <- record(plot(fit, ylab = "Error", log = "xy"))
  expect_equal(drawn$C_plotXY[[1]][[1]]$y, learning_curve(fit)$loss)
  expect_true("Error" %in% drawn$text$label)
  fit <- extra_trees(mpg ~ ., mtcars, trees = 5, seed = 1)
  expect_equal(record(plot(fit))$C_rect[[1]][[3]], importance(fit)$importance)
})

test_that("plots return their input invisibly and restore par()", {
  tree <- cart(mpg ~ ., mtcars)
  forest <- random_forest(mpg ~ ., mtcars, trees = 5, seed = 1)
  withr::local_pdf(NULL)
  graphics::par(mar = 1:4, cex = 0.9)
  # Every plot sets its own coordinates.
  settings <- function() {
    all <- graphics::par(no.readonly = TRUE)
    all[setdiff(names(all), c("usr", "xaxp", "yaxp"))]
  }
  graphics::plot.new()
  before <- settings()
  tables <- list(tree_table(tree), importance(tree), learning_curve(forest))
  for (x in c(list(tree, forest), tables)) {
    shown <- withVisible(plot(x, cex = 0.7, family = "serif", col = "red"))
    expect_identical(shown, list(value = x, visible = FALSE))
    expect_equal(settings(), before)
  }
  expect_error(plot(importance_table(1:5000), top = Inf), "does not fit")
  expect_equal(settings(), before)
})

test_that("bad arguments are named", {
  fit <- cart(mpg ~ ., mtcars)
  expect_error(record(plot(fit, depth = -1)), "`depth` must be")
  expect_error(record(plot(fit, dept = 1)), "Did you mean `depth`")
  expect_error(record(plot(fit, 2)), "no name")
  expect_error(record(plot(importance(fit), top = 0)), "`top` must be")
})

test_that("an adjusted model plots its reliability, or its costs", {
  fit <- calibrate_probabilities(random_forest(vs ~ ., mtcars, seed = 1))
  expect_true("After calibration" %in% record(plot(fit))$text$label)
  fit <- set_threshold(fit, costs = c(false_positive = 1, false_negative = 3))
  expect_true(all(
    c("Mean cost of a row", "Threshold for \"1\"") %in%
      record(plot(fit))$text$label
  ))
})
