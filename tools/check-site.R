# Builds the pkgdown site under .build/, which fails if _pkgdown.yml omits a
# topic. Usage: Rscript tools/check-site.R

source("tools/setup.R")
install_required("pkgdown")
install_copse()

# It would ask CRAN and Bioconductor for links to other packages.
options(pkgdown.internet = FALSE)
pkgdown::check_pkgdown()
pkgdown::build_site(
  override = list(destination = file.path(build_dir, "site")),
  install = FALSE, new_process = FALSE, preview = FALSE
)
