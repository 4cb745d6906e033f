# Compiles and installs copse with warnings as errors; see tools/Makevars.
# Usage: Rscript tools/check-warnings.R

source("tools/setup.R")
install_copse(strict = TRUE)
