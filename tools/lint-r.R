# Runs lintr on all R code, with its default linters and .lintr.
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
    gsub("`| <-.*", "", lint$line) %in% paste0(methods[, 1], ".", methods[, 2])
}

# Code without branches adds nothing to the cyclomatic complexity, yet takes
# half of lintr's time there. So that linter is shown only the rest.
branches <- c(
  "if", "for", "while", "repeat", "break", "next", "return", "&&", "||"
)

only_branches <- function(code) {
  if (!any(all.names(code) %in% c(branches, "function"))) {
    return(quote(x))
  }
  for (i in seq_along(code)) {
    if (is.call(code[[i]])) code[[i]] <- only_branches(code[[i]])
  }
  code
}

quick_cyclocomp_linter <- lintr::Linter(function(source) {
  if (any(source$parsed_content$text %in% branches)) {
    source$content <- deparse(only_branches(str2lang(source$content)))
    lintr::cyclocomp_linter()(source)
  }
})

declare_names_in(c(
  r_files(c("tools", "vignettes")), Sys.glob("tests/testthat/helper*.R")
))
files <- list.files(pattern = "[.][Rr](md)?$", recursive = TRUE)
found <- parallel::mclapply(
  files, lintr::lint,
  lintr::linters_with_defaults(cyclocomp_linter = quick_cyclocomp_linter),
  mc.cores = core_count()
)
stopifnot(vapply(found, inherits, NA, "lints"))
lints <- Filter(Negate(is_about_method_name), do.call(c, found))
for (lint in lints) print(lint)
cat(length(lints), "lints in", length(found), "files\n")
quit(status = as.integer(length(lints) > 0))
