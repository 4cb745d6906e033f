# A plain net in R, on the parameters as src/net/shape.h lays them out. In
# training they hold changes to the `start`, and otherwise the vectors.
plain_net <- function(parameters, shape, table, start = NULL) {
  padded <- function(count) 16 * ceiling(count / 16)
  sizes <- (shape$vectors + 1) * shape$widths
  first <- padded(sum(sizes))
  inputs <- padded(sum(shape$widths) + 1)
  values <- do.call(cbind, lapply(seq_along(sizes), function(j) {
    places <- sum(sizes[seq_len(j - 1)]) + seq_len(sizes[j])
    vectors <- t(matrix(parameters[places], shape$widths[j]))
    if (!is.null(start)) {
      vectors <- t(matrix(start[places], shape$widths[j])) +
        8 * summed_steps(vectors, length(shape$knots[[j]]))
    }
    embedded(table_column(table, j), vectors, shape$knots[[j]])
  }))
  if (!is.null(start)) {
    values <- sweep(values, 2, parameters[first + seq_len(ncol(values))], `*`)
  }
  first <- first + inputs
  for (l in seq_along(shape$units)) {
    units <- padded(shape$units[l])
    weights <- t(matrix(parameters[first + 1:((inputs + 1) * units)], units))
    used <- c(seq_len(ncol(values)), inputs + 1)
    values <- cbind(values, 1) %*% weights[used, ]
    if (l < length(shape$units)) {
      values <- values * (1 + values / sqrt(1 + values^2)) / 2
    }
    first <- first + length(weights)
    inputs <- units
  }
  values <- values[, seq_len(shape$units[l]), drop = FALSE]
  if (ncol(values) > 1) exp(values) / rowSums(exp(values)) else values
}

# From the middle knot outwards. The missing value's step starts there too.
summed_steps <- function(steps, knots) {
  if (knots == 0) {
    return(steps)
  }
  middle <- (knots + 1) %/% 2
  paths <- c(lapply(seq_len(knots), `:`, middle), list(c(middle, knots + 1)))
  sums <- lapply(paths, function(path) colSums(steps[path, , drop = FALSE]))
  do.call(rbind, sums) / sqrt(knots)
}

embedded <- function(x, vectors, knots) {
  apply(vectors, 2, function(one) {
    known <- if (is.null(knots)) {
      one[x]
    } else {
      stats::approx(knots, utils::head(one, -1), x, rule = 2)$y
    }
    replace(known, is.na(x), one[length(one)])
  })
}

gappy_rows <- function(task, n = 50) {
  rows <- contract_rows(task, n)
  rows$size[c(3, 9)] <- NA
  rows$port[5] <- NA
  rows$many <- factor(seq_len(n) %% 13)
  rows
}

for (task in c("regression", "multiclass")) {
  test_that(paste("the gradient is the loss's numerical one, in", task), {
    rows <- gappy_rows(task, 21)
    job <- NULL
    run <- run_job
    local_replacement("run_job", function(own, ...) run(job <<- own, ...))
    neural_net(y ~ ., rows, hidden = c(20, 5), epochs = 1, weights = 1:21)
    job$dropout <- 0
    set.seed(1)
    training <- job$folds[[1]]$training
    found <- core_net_gradient(job, rnorm(1e4, sd = 0.05))
    y <- training$response$values
    loss <- function(parameters) {
      scores <- plain_net(parameters, job$shape, training$table, job$start)
      losses <- if (task == "regression") {
        (scores - y)^2 / 2
      } else {
        -log(scores[cbind(seq_along(y), y + 1)])
      }
      sum(training$response$weights * losses)
    }
    # All the embeddings and scales, and some of every layer.
    tried <- unique(c(1:300, sample(length(found$parameters), 300)))
    numerical <- vapply(tried, function(i) {
      step <- replace(0 * found$parameters, i, 1e-5)
      (loss(found$parameters + step) - loss(found$parameters - step)) / 2e-5
    }, 0)
    expect_gt(sum(numerical != 0), 300)
    expect_lt(
      max(abs(found$gradient[tried] - numerical)), 1e-5 * max(abs(numerical))
    )
  })

  test_that(paste("it predicts the mean of plain nets, in", task), {
    rows <- gappy_rows(task)
    model <- neural_net(y ~ ., rows, hidden = c(300, 7), epochs = 5, nets = 2)
    rows$size[1:2] <- c(-50, 1e9)
    table <- encode_new_data(as_table(rows, ""), model, "", new_run())
    own <- apply(model$parameters, 2, plain_net, model$shape, table)
    expected <- rowMeans(own)
    if (task == "regression") expected <- model$centre + model$scale * expected
    expect_equal(c(scores_of(model, rows)), expected, tolerance = 1e-5)
  })
}

test_that("it learns what no line can, from skewed numbers and many levels", {
  set.seed(1)
  effects <- rnorm(60)
  made <- function(n) {
    rows <- data.frame(z = rnorm(n), b = runif(n), level = sample(60, n, TRUE))
    rows$truth <- sin(2 * rows$z) * (1 + rows$b) + effects[rows$level]
    transform(
      rows,
      skewed = exp(5 * z), level = factor(level, 1:60),
      y = 1e6 + 1e3 * (truth + rnorm(n, sd = 0.2))
    )
  }
  model <- neural_net(y ~ skewed + b + level, made(1500), hidden = c(32, 32))
  new <- made(500)
  expect_lt(mean(((predict(model, new) - 1e6) / 1e3 - new$truth)^2), 0.04)
})

test_that("it reads the weekday from a date", {
  set.seed(1)
  rows <- data.frame(day = as.Date("2020-01-01") + 0:999)
  rows$y <- (format(rows$day, "%u") > "5") + rnorm(1000, sd = 0.1)
  model <- neural_net(y ~ day, rows, hidden = 16)
  week <- data.frame(day = as.Date("2023-01-02") + 0:6)
  expect_equal(round(predict(model, week)), c(0, 0, 0, 0, 0, 1, 1))
})

test_that("it stops at its best held-out epoch, and finds no skill in noise", {
  set.seed(1)
  rows <- data.frame(matrix(rnorm(3000), 300), y = rnorm(300))
  model <- neural_net(y ~ ., rows, hidden = 32)
  curve <- learning_curve(model)
  expect_named(curve, c("epoch", "loss"))
  expect_equal(which.min(curve$loss), model$epochs)
  expect_equal(mean((predict(model) - rows$y)^2), min(curve$loss))
  expect_gt(min(curve$loss), 0.97 * var(rows$y))
  expect_lt(nrow(curve), net_defaults(300)$epochs / 2)

  given <- neural_net(y ~ ., rows[1:200, ], validation = rows[201:300, ])
  expect_equal(
    mean((predict(given, rows[201:300, ]) - rows$y[201:300])^2),
    min(learning_curve(given)$loss)
  )
  expect_output(print(given), "Score: +validation")
  fixed <- neural_net(y ~ ., rows, epochs = 3)
  expect_equal(fixed$epochs, 3)
  expect_false(has_held_out(fixed))
})

test_that("folds in time score it honestly, and leave one net on all rows", {
  set.seed(1)
  rows <- data.frame(x = rnorm(300), y = as.double(1:300))
  model <- neural_net(y ~ x, rows, folds = forward_folds(1:300, 2), hidden = 8)
  earlier_means <- rep(c(50.5, 100.5), each = 100)
  expect_equal(predict(model)[101:300], earlier_means, tolerance = 0.05)
  expect_equal(mean(predict(model, rows)), 150.5, tolerance = 0.02)
})

test_that("a long table's rare flag is an input", {
  flag <- replace(numeric(50000), 2, 1)
  inputs <- net_inputs(new_table(50000, "flag", list(flag)))
  expect_equal(inputs$shape$knots, list(c(0, 1)))
})

test_that("neither threads nor vectors change a bit of it", {
  rows <- gappy_rows("multiclass", 300)
  fitted <- function(threads, portable = FALSE) {
    rlang::local_options(copse.portable = portable)
    model <- neural_net(
      y ~ ., rows, epochs = 4, folds = 3, threads = threads, seed = 1
    )
    list(model$parameters, scores_of(model, rows, threads = threads))
  }
  expect_identical(fitted(1), fitted(2))
  expect_identical(fitted(2), fitted(2, portable = TRUE))
})

test_that("nets and generated features are members of any ensemble", {
  rows <- contract_rows("binary", 200)
  members <- list(
    net = neural_net(hidden = 8, epochs = 20),
    features = with_features(learner = linear_model(), features = "arithmetic")
  )
  ensembles <- c(
    lapply(members, \(one) bagging(learner = one, bags = 2)),
    lapply(members, \(one) adaboost(learner = one, rounds = 2)),
    lapply(
      members,
      \(one) gradient_boost(learner = one, rounds = 3, learning_rate = 0.5)
    ),
    list(voting(learners = members), stacking(learners = members, folds = 2))
  )
  new <- contract_rows("binary", 600)[201:600, ]
  for (ensemble in ensembles) {
    expect_gt(
      mean(predict(fit(ensemble, y ~ ., rows, seed = 1), new) == new$y), 0.72
    )
  }
})

test_that("settings and tables beyond its limits are refused", {
  expect_refusal(neural_net(hidden = c(8, 0)), "argument", "`hidden`")
  expect_refusal(neural_net(size = 5), "argument", "`hidden`")
  expect_refusal(neural_net(folds = 2, validation = 0.1), "argument", "both")
  expect_refusal(
    neural_net(mpg ~ ., mtcars, hidden = c(4096, 4096)), "limit", "`hidden`"
  )
})
