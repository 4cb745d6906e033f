# Runs lintr on all R code, with the settings in .lintr.
# Usage: Rscript tools/lint-r.R

source("tools/setup.R")
install_required(c("lintr", "testthat"))
install_copse() # lintr looks up the package's own functions in its namespace.
library(testthat)

r_files <- function(folders) {
  list.files(folders, "\\.R$", recursive = TRUE, full.names = TRUE)
}

top_level_names <- function(file) {
  is_assignment <- function(code) inherits(code, "<-") && is.name(code[[2]])
  assignments <- Filter(is_assignment, as.list(parse(file)))
  vapply(assignments, function(code) as.character(code[[2]]), "")
}

# lintr reads one file at a time, and would report whatever a test helper or a
# sourced script defines as undefined.
declare_names_in <- function(files) {
  stand_ins <- attach(NULL, pos = length(search()), name = "stand-ins")
  for (name in unlist(lapply(files, top_level_names))) {
    stand_ins[[name]] <- function(...) NULL
  }
}

# For the same reason it takes an S3 method for a badly named function when
# the generic is in another file.
is_about_method_name <- function(lint) {
  methods <- parseNamespaceFile("copse", library_dir)$S3methods
  lint$linter %in% c("object_name_linter", "object_length_linter") &&
    sub(" <-.*", "", lint$line) %in% paste0(methods[, 1], ".", methods[, 2])
}

declare_names_in(c(
  r_files(c("tools", "vignettes")), Sys.glob("tests/testthat/helper*.R")
))
lints <- Filter(Negate(is_about_method_name), lintr::lint_dir())
for (lint in lints) print(lint)
cat(length(lints), "lints\n")
quit(status = as.integer(length(lints) > 0))
