# Saves a small model of every kind, with its answers, as the tests' fixture for
# the current model format. Models that are saved already stay as they are.
# Usage: Rscript tools/save-models.R

source("tools/setup.R")
install_required("withr")
install_copse()

helpers <- new.env(parent = asNamespace("copse"))
for (file in c("contract", "kinds")) {
  sys.source(sprintf("tests/testthat/helper-%s.R", file), helpers)
}
library(copse)
options(copse.threads = 2)

rows <- function(task) helpers$contract_rows(task, 48)
kind <- function(model, data) list(model = model, data = data)
fitted_to <- function(data, learner, formula = y ~ ., ...) {
  kind(fit(learner, formula, data, seed = 1, ...), data)
}

every_type <- transform(
  rows("regression"),
  flag = count > 2, grade = ordered(count), empty = NA,
  town = ifelse(size > 5, "Z\u00fcrich", "{x}"), day = .Date(round(40 * size)),
  time = .POSIXct(1e6 * size, "UTC"), wait = .difftime(size, "hours"),
  w = count + 1, family = seq_along(y) %% 12, y = .Date(round(10 * y))
)
halved <- function(x) x / 2
forest <- random_forest(trees = 8, max_depth = 3)
boost <- gradient_boost(rounds = 3, max_leaves = 3)
calibrated_by <- function(method) {
  made <- fitted_to(rows("multiclass"), forest)
  kind(calibrate_probabilities(made$model, method), made$data)
}

with_response <- function(values) {
  fitted_to(replace(rows("binary"), "y", values[rows("binary")$y]), forest)
}
losses <- c(
  absolute = "regression", huber = "regression", gamma = "regression",
  tweedie = "regression", exponential = "binary"
)
by_loss <- Map(losses, names(losses), f = function(task, loss) {
  fitted_to(rows(task), update(boost, loss = loss))
})

cluster <- parallel::makeCluster(2)
halves <- shards(split(rows("binary"), 1:2), identity, cluster)
checkpoint <- tempfile()

# The tests fit and damage model_kinds(). The others are only saved.
kinds <- c(helpers$model_kinds(), loss = by_loss, list(
  zero_one = with_response(0:1),
  logical = with_response(c(FALSE, TRUE)),
  text = with_response(c("b", "a")),
  logarithm = fitted_to(rows("regression"), forest, log(y) ~ .),
  weighted = fitted_to(rows("binary"), boost, class_weights = c(yes = 3)),
  adaboost_m1 = fitted_to(
    rows("binary"), adaboost(rounds = 3, algorithm = "m1")
  ),
  every_type = fitted_to(
    every_type, random_forest(trees = 8, mtry = 9),
    y ~ . + scale(size) + halved(count) + plogis(size),
    weights = "w", groups = "family"
  ),
  wrapped = fitted_to(rows("regression"), learner(stats::lm)),
  automatic = fitted_to(rows("binary"), auto_ensemble(time_limit = 0.02)),
  hard_vote = fitted_to(rows("multiclass"), bagging(bags = 3, vote = "hard")),
  forest_votes = fitted_to(rows("multiclass"), update(forest, vote = "hard")),
  adaboost_weak = fitted_to(
    rows("multiclass"),
    adaboost(rounds = 4, algorithm = "m1", stop_weak = FALSE)
  ),
  cox_boost = fitted_to(
    transform(helpers$response_rows("survival", 48), entry = y / (count + 2)),
    boost, Surv(entry, y, ended) ~ .
  ),
  adaboost_real = fitted_to(
    rows("binary"), adaboost(rounds = 3, algorithm = "real")
  ),
  boost_validated = fitted_to(
    rows("regression"),
    update(boost, validation = transform(rows("regression")[1:9, ], y = y + 1))
  ),
  boost_own = fitted_to(rows("regression"), update(
    boost,
    loss = function(y, score) list(gradient = score - y, hessian = 1)
  )),
  boost_levels = fitted_to(
    transform(helpers$contract_rows("binary", 780), shop = gl(260, 3)),
    gradient_boost(max_leaves = 3, learning_rate = 1, patience = 1, folds = 2)
  ),
  isotonic = calibrated_by("isotonic"),
  temperature = calibrated_by("temperature"),
  fitted_vote = kind(
    voting(learners = list(
      cart(y ~ size, rows("binary")), linear_model(y ~ port, rows("binary"))
    )),
    rows("binary")
  ),
  sharded_forest = kind(fit(forest, y ~ ., halves, seed = 1), rows("binary")),
  sharded_boost = kind(
    fit(update(boost, checkpoint = checkpoint), y ~ ., halves, seed = 1),
    rows("binary")
  ),
  checkpoint = kind(readRDS(checkpoint), rows("binary"))
))
parallel::stopCluster(cluster)

with_answers <- function(kind) {
  kind$new <- utils::head(kind$data)
  kind$new$size <- kind$new$size + 0.25
  answers <- lapply(helpers$lasting_verbs, function(verb) {
    tryCatch(
      verb(kind$model, kind$data, kind$new),
      copse_error = function(e) NULL
    )
  })
  c(kind, list(answers = Filter(Negate(is.null), answers)))
}

path <- sprintf("tests/testthat/saved/format-%d.rds", kinds$cart$model$format)
saved <- if (file.exists(path)) readRDS(path)
added <- lapply(kinds[setdiff(names(kinds), names(saved))], with_answers)
saveRDS(c(saved, added), path, compress = "xz")
cat("Added", length(added), "models to", path, "\n")
