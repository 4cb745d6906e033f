# What is released keeps working. See CONTRIBUTING.md before changing what these
# tests compare with.

saved_by_format <- lapply(
  test_path("saved", sprintf("format-%d.rds", seq_len(model_format))), readRDS
)

# Further answers of the copse that wrote format 1.
continued <- readRDS(test_path("saved", "format-1-continued.rds"))$answers
for (name in names(continued)) {
  answers <- c(saved_by_format[[1]][[name]]$answers, continued[[name]])
  saved_by_format[[1]][[name]]$answers <- answers
}

# A table may gain columns and classes, and other machines round differently.
expect_same_answer <- function(found, expected, label) {
  testthat::expect_true(all(class(expected) %in% class(found)), label = label)
  if (is.data.frame(expected)) {
    found <- c(found)[names(expected)]
    expected <- c(expected)
  }
  testthat::expect_equal(found, expected, tolerance = 1e-9, label = label)
}

for (saved in saved_by_format) {
  for (name in names(saved)) {
    kind <- saved[[name]]
    title <- sprintf("a saved %s of format %d", name, kind$model$format)
    test_that(paste(title, "answers as it did"), {
      expect_true(all(c("response", "glance") %in% names(kind$answers)))
      for (verb in names(kind$answers)) {
        found <- lasting_verbs[[verb]](kind$model, kind$data, kind$new)
        expect_same_answer(found, kind$answers[[verb]], verb)
      }
    })
    test_that(paste(title, "is whole to every verb"), {
      skip_on_cran()
      expect_silent(read_model(kind$model))
      expect_identical(verb_failures(kind$model, kind$data), character())
    })
  }
}

registered_methods <- function() {
  methods <- getNamespaceInfo("copse", "S3methods")
  list(generic = unlist(methods[, 1]), class = unlist(methods[, 2]))
}

test_that("every learner and class of model is among the saved ones", {
  models <- lapply(saved_by_format[[model_format]], `[[`, "model")
  is_model_function <- function(name) {
    identical(names(formals(get(name)))[1:3], c("formula", "data", "..."))
  }
  expect_setequal(
    vapply(models, function(model) model$learner$name, ""),
    c(Filter(is_model_function, getNamespaceExports("copse")), "wrapped")
  )
  methods <- registered_methods()
  predicts <- methods$generic %in% c("predictor_of", "describe_structure")
  saved_classes <- unlist(lapply(models, class))
  expect_identical(
    setdiff(methods$class[predicts], saved_classes), "copse_predictor"
  )
})

test_that("a saved model is read with the parts of one that is fitted today", {
  skip_on_cran()
  layout <- function(x, path = "") {
    inner <- if (is.list(x)) Map(layout, x, paste0(path, "$", names(x)))
    unique(c(paste(path, class(x)), unlist(inner, use.names = FALSE)))
  }
  kinds <- model_kinds()
  for (saved in saved_by_format) {
    for (name in intersect(names(kinds), names(saved))) {
      read <- read_model(saved[[name]]$model)
      expect_setequal(layout(read), layout(read_model(kinds[[name]]$model)))
    }
  }
})

test_that("a model names a package's functions, and keeps no copy of them", {
  blank <- trimws
  model <- bagging(
    am ~ qlogis(wt / 9) + blank(cyl), mtcars,
    learner = update(learner(glm), family = gaussian), bags = 1,
    task = "regression"
  )
  expect_false(any(vapply(parts_within(model$schema), is.function, NA)))
  expect_false(any(vapply(parts_within(model$learner), is.function, NA)))
  expect_mentions(
    printed(model$learner$settings$learner), c("stats::glm", "stats::gaussian")
  )
})

public_signatures <- function() {
  home <- asNamespace("copse")
  exported <- getNamespaceExports(home)
  methods <- registered_methods()
  # plot() passes its options on to chart_of().
  internal <- setdiff(names(home), c(exported, "chart_of"))
  public <- paste(methods$generic, methods$class, sep = ".")
  # caret and mlr3 save these functions in their own objects.
  lent <- Filter(is.function, c(caret_model(cart()), mlr3_public, mlr3_private))
  public <- c(
    # What as_predictor() returns calls the first, and mlr3 learners saved by
    # 0.1.0 the second.
    "predict_prepared", "is_classification", exported,
    public[!methods$generic %in% internal & methods$class != "copse_value"],
    unlist(lapply(lent, function(fn) outside_names(fn)$functions))
  )
  # Generics that are only passed on belong to other packages.
  public <- sort(intersect(public, names(home)), method = "radix")
  signatures <- vapply(public, function(name) {
    defaults <- sub("^(.)", "=\\1", vapply(formals(home[[name]]), deparse1, ""))
    sprintf("%s(%s)", name, toString(paste0(names(defaults), defaults)))
  }, "")
  strwrap(signatures, 74, exdent = 4)
}

test_that("exported functions and public methods keep their arguments", {
  expect_snapshot(writeLines(public_signatures()))
  expect_snapshot(sort(getNamespaceExports("copse"), method = "radix"))
})
