# Runs the offline parts of `R CMD check --as-cran`, and fails on any error,
# warning or note that copse causes. The check's own files stay in .build/ for
# reading.
# Usage: Rscript tools/check-cran.R [bare] [option of R CMD check]...
# `bare` hides the suggested packages, as one of CRAN's checks does.

source("tools/setup.R")
arguments <- commandArgs(trailingOnly = TRUE)
bare <- "bare" %in% arguments
install_hard_dependencies()
install_required(c("knitr", "rmarkdown", "testthat"))
if (!bare) install_suggested()

Sys.setenv(
  "_R_CHECK_CRAN_INCOMING_REMOTE_" = "false",
  "_R_CHECK_SYSTEM_CLOCK_" = "false", # It asks a time server.
  "_R_CHECK_FORCE_SUGGESTS_" = has_ecosystem(),
  "_R_CHECK_DEPENDS_ONLY_" = bare
)

# R would ask CRAN's website whether the absent packages are orphaned.
web <- file.path(tempdir(), "web", "packages")
dir.create(web, recursive = TRUE)
saveRDS(cbind(Package = "", Maintainer = ""), file.path(web, "packages.rds"))
Sys.setenv(R_CRAN_WEB = paste0("file://", tempdir()))

checkout <- getwd()
setwd(tempdir())
r_cmd("build", checkout)
r_cmd(
  "check", "--as-cran", "--no-manual", paste0("--output=", build_dir),
  setdiff(arguments, "bare"), Sys.glob("copse_*.tar.gz")
)

# R CMD check itself fails only on errors.
log <- readLines(file.path(build_dir, "copse.Rcheck", "00check.log"))
findings <- grep("^\\* .*(NOTE|WARNING|ERROR)$", log)
expected <- grepl("suggested but not available", log[findings + 1]) |
  # conda-forge's R adds this flag itself.
  grepl("^ +.-march=nocona.$", log[findings + 2])
quit(status = as.integer(!all(expected)))
