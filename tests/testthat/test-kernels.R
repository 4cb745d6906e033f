# The kernels with AVX2 against those with 128-bit vectors, and the ways in
# which many rows go down trees against that of a single row.

portably <- function(code) {
  rlang::local_options(copse.portable = TRUE)
  code
}

skip_without_avx2 <- function() {
  skip_if_not(core_uses_avx2(), "Without AVX2 only the portable code runs.")
}

test_that("the option turns AVX2 off, and only while it is set", {
  skip_without_avx2()
  expect_false(portably(core_uses_avx2()))
  expect_true(core_uses_avx2())
})

# Numbers with ties, gaps and infinities, more distinct values than a byte can
# rank, and factors on both sides of what a byte can hold.
kernel_rows <- function(n, levels = 12) {
  rows <- data.frame(
    smooth = rnorm(n), tied = rpois(n, 2), rare = rbinom(n, 1, 0.05) * runif(n),
    gappy = replace(rnorm(n), runif(n) < 0.2, NA),
    level = factor(sample(c(seq_len(levels), NA), n, replace = TRUE)),
    step = ordered(sample(5, n, replace = TRUE))
  )
  rows$y <- sin(3 * rows$smooth) + rows$tied / 2 + is.na(rows$gappy) +
    rows$level %in% c(2, 3, 7) + rnorm(n, sd = 0.3)
  rows$smooth[1:2] <- c(Inf, -Inf)
  rows
}

responses <- list(
  numbers = identity,
  "two classes" = function(y) y > stats::median(y),
  "four classes" = function(y) cut(rank(y), 4)
)
learners <- list(
  forest = random_forest(trees = 10),
  "shallow forest" = random_forest(trees = 10, max_depth = 5),
  booster = gradient_boost(rounds = 40, max_leaves = 40, max_bins = 1000),
  "penalized booster" = gradient_boost(rounds = 20, l1 = 1, l2 = 0),
  AdaBoost = adaboost(learner = cart(max_depth = 3), rounds = 10)
)

for (name in names(learners)) {
  for (response in names(responses)) {
    test_that(paste("kernels change nothing for a", name, "on", response), {
      skip_without_avx2()
      set.seed(1)
      for (levels in c(12, 300)) {
        rows <- kernel_rows(3001, levels)
        rows$y <- responses[[response]](rows$y)
        type <- if (response == "numbers") "response" else "prob"
        answers <- function() {
          model <- fit(learners[[name]], y ~ ., rows, seed = 1)
          list(tree_table(model), predict(model, rows, type = type))
        }
        expect_identical(answers(), portably(answers()))
      }
    })
  }

  test_that(paste("a", name, "gives a row one answer in a batch of any size"), {
    set.seed(2)
    # With missing values, these fill a word of bits, overflow it, take several
    # words, and take too many.
    for (levels in c(12, 62, 63, 64, 150, 300)) {
      rows <- kernel_rows(2000, levels)
      model <- fit(learners[[name]], y ~ ., rows, seed = 1)
      whole <- predict(model, rows)
      for (size in c(1, 9, 63, 64, 257)) {
        expect_identical(predict(model, head(rows, size)), head(whole, size))
      }
      alone <- lapply(
        split(rows[1:200, ], 1:200 %/% 8), predict, object = model
      )
      expect_identical(unlist(alone, use.names = FALSE), whole[1:200])
    }
  })
}
