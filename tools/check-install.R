# Installs the last commit as users would, into an empty library outside the
# checkout: from its tarball, and then from its git URL. Each time it runs the
# README's example there. Building the vignettes needs knitr, rmarkdown and
# pandoc.
# Usage: Rscript tools/check-install.R

source("tools/setup.R")
install_hard_dependencies()
install_required(c("knitr", "rmarkdown"))
use_a_mirror()
# rmarkdown needs fs, which would otherwise need the system's libuv.
Sys.setenv(USE_BUNDLED_LIBUV = "1")

readme <- readLines("README.md")
example <- readme[-seq_len(match("library(copse)", readme) - 1)]
example <- example[seq_len(match("```", example) - 1)]
url <- paste0("file://", getwd())

setwd(tempdir())
stopifnot(system2("git", c("clone", "--quiet", shQuote(url), "clone")) == 0)
r_cmd("build", "clone")
dir.create("empty")

# In a new R process, which sees only that library and R's own.
as_a_user <- function(...) {
  writeLines(con = "script.R", c(
    ".libPaths('empty', include.site = FALSE)",
    sprintf("options(repos = %s)", deparse1(getOption("repos"))),
    "Sys.setenv(R_LIBS = .libPaths()[1], R_LIBS_SITE = .libPaths()[1])",
    ..., example, "remove.packages('copse')"
  ))
  stopifnot(system2(file.path(R.home("bin"), "Rscript"), "script.R") == 0)
}

as_a_user(
  "install.packages('remotes')",
  "remotes::install_local(Sys.glob('copse_*.tar.gz'), build = FALSE)"
)
as_a_user(
  "install.packages(c('knitr', 'rmarkdown'))",
  sprintf("remotes::install_git(%s, build_vignettes = TRUE)", deparse(url))
)
