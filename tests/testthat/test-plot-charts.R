awkward <- local({
  labels <- paste0("%s {a} `b` ", strrep("long ", 12), 1:3)
  data <- data.frame(
    kind = labels, day = as.Date("2024-01-01") + 1:60 * 9, flag = c(TRUE, NA),
    size = c(1:59, Inf), y = labels[c(1:3, 1:2, 2)]
  )
  stats::setNames(data, c(labels[1], names(data)[-1]))
})

# The arguments of a plot of every kind.
gallery <- function() {
  kind <- names(awkward)[1]
  forest <- random_forest(y ~ ., awkward, trees = 20, seed = 1)
  numbers <- adaboost(day ~ ., awkward, rounds = 3)
  explained <- shap(forest, awkward)
  pair <- list(a = cart(), b = linear_model())
  dependence <- function(...) partial_dependence(forest, awkward, ...)
  tables <- list(
    forest, numbers, importance(forest, data = awkward), explained,
    gradient_boost(mpg ~ ., mtcars, folds = 2, patience = 2),
    dependence("day"), dependence("size", individual = TRUE),
    dependence(kind, individual = TRUE), dependence(c(kind, "flag")),
    partial_dependence(numbers, awkward, c("size", "y")),
    confusion_table(forest), roc_table(forest),
    roc_table(forest, positive = awkward$y[1]),
    decision_regions(forest, awkward, c("day", kind), members = 1:5, grid = 5),
    decision_regions(numbers, awkward, c("size", "flag"), grid = 5),
    row_weights(numbers, awkward),
    row_weights(adaboost(y ~ ., awkward), awkward, 1:2, c("size", kind)),
    select_variables(y ~ ., awkward, ranker = cart(), learner = cart()),
    calibrate_probabilities(forest), linear_model(mpg ~ ., mtcars),
    set_threshold(random_forest(am ~ ., mtcars, trees = 30), "f1"),
    voting(mpg ~ ., mtcars, learners = pair),
    stacking(mpg ~ ., mtcars, learners = pair),
    cross_validate(pair, mpg ~ ., mtcars),
    grid_search(cart(), mpg ~ ., mtcars, list(max_depth = 1:2))
  )
  c(lapply(tables, list), list(
    list(explained, row = 2, top = 1), list(shap(numbers, awkward), row = 1),
    list(explained, variable = kind, by = "day", class = awkward$y[2]),
    list(explained, variable = "size", by = "flag"), list(forest, log = "xy")
  ))
}

test_that("every chart draws quietly, in base graphics and as a ggplot", {
  skip_if_not_installed("ggplot2")
  withr::local_seed(1)
  withr::local_pdf(NULL)
  for (arguments in gallery()) {
    arguments$main <- "100%d {x}"
    before <- .Random.seed
    expect_silent(drawn <- record(do.call(plot, arguments)))
    expect_identical(.Random.seed, before)
    expect_true(arguments$main %in% drawn$text$label)
    expect_silent(print(picture <- do.call(ggplot2::autoplot, arguments)))
    expect_equal(picture$labels$title, arguments$main)
  }
})

test_that("a ggplot has the table's numbers, and refuses what is for plot()", {
  skip_if_not_installed("ggplot2")
  fit <- random_forest(mpg ~ ., mtcars, trees = 20, seed = 1)
  found <- importance(fit, data = mtcars)
  picture <- ggplot2::autoplot(found, top = 3)
  expect_equal(ggplot2::layer_data(picture, 1)$xmax, found$importance[1:3])
  expect_equal(
    ggplot2::layer_data(picture, 3)$xend,
    (found$importance + found$std_error)[1:3]
  )
  expect_refusal(ggplot2::autoplot(found, cex = 2), "argument", "theme")
  expect_refusal(ggplot2::autoplot(cart(mpg ~ ., mtcars)), "argument", "tree")
})

test_that("a waterfall goes from the baseline to the prediction", {
  fit <- random_forest(mpg ~ ., mtcars, trees = 20, seed = 1)
  explained <- shap(fit, mtcars)
  drawn <- record(plot(explained, row = 18, top = 3))
  bars <- drawn$C_rect[[2]]
  expect_equal(bars[[3]][1], predict(fit, mtcars[18, ]))
  expect_equal(bars[[1]], c(bars[[3]][-1], explained$baseline))
  expect_true("7 others" %in% drawn$text$label)
  expect_refusal(plot(explained, row = 1, by = "wt"), "argument", "waterfall")
  expect_refusal(plot(explained, class = 1), "argument", "three or more")
  expect_refusal(plot(explained, variable = "WT"), "argument", "\"wt\"")
})

test_that("a beeswarm and a dependence plot have every value in its place", {
  fit <- cart(Species ~ ., iris)
  explained <- shap(fit, iris)
  values <- explained$values[, , "virginica"]
  ranked <- values[, order(-colMeans(abs(values)))]
  points <- record(plot(explained, class = "virginica"))$C_plotXY[[1]][[1]]
  expect_equal(points$x, c(ranked))
  expect_equal(round(points$y), c(col(ranked)))
  drawn <- record(
    plot(explained, variable = "Petal.Width", class = "virginica")
  )
  expect_equal(
    drawn$C_plotXY[[1]][[1]][c("x", "y")],
    list(x = iris$Petal.Width, y = values[, "Petal.Width"])
  )
})

test_that("a ROC curve gives the Mann-Whitney area", {
  fit <- random_forest(am ~ hp + qsec, mtcars, trees = 50, seed = 1)
  chance <- split(predict(fit, type = "prob")[, 2], mtcars$am)
  area <- wilcox.test(chance[[2]], chance[[1]], exact = FALSE)$statistic / 247
  expect_match(
    record(plot(roc_table(fit)))$text$label, sprintf("area %.3f", area),
    all = FALSE
  )
})

test_that("candidates that differ in one number are plotted in its order", {
  grid <- list(max_depth = c(3, 0, 1))
  tuned <- grid_search(cart(), Species ~ ., iris, grid, seed = 1)
  expect_identical(chart_of(tuned)$y$labels, paste("max_depth =", c(0, 1, 3)))
})

test_that("a search's first candidate is labelled as the defaults", {
  tuned <- random_search(cart(), mpg ~ ., mtcars, candidates = 3, seed = 1)
  expect_equal(sum(chart_of(tuned)$y$labels == "all defaults"), 1)
})

test_that("a dependence plot finds the interaction, and only a real one", {
  data <- withr::with_seed(
    1, data.frame(a = runif(300), b = runif(300), c = runif(300))
  )
  partner <- function(effect) strongest_partner(effect, data$a, data[-1])
  expect_identical(partner(data$a * data$c), "c")
  expect_identical(partner(data$a^2), NA)
})
