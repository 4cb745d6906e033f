# Regenerates the Rcpp exports, NAMESPACE and man/.
# Usage: Rscript tools/document.R

source("tools/setup.R")
install_hard_dependencies()
install_required("roxygen2")

Rcpp::compileAttributes()
# Sourcing the R code is enough for roxygen2, and compiles nothing.
suppressPackageStartupMessages(roxygen2::roxygenise(load_code = "source"))
