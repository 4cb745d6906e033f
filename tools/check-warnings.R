# Compiles and installs copse with warnings as errors. Warning flags do not
# change the object files, so the other scripts go on to use this build.
# Usage: Rscript tools/check-warnings.R [Makevars line]...

source("tools/setup.R")
install_hard_dependencies()

# Warnings in other people's headers are not ours to mend.
system_headers <- paste("-isystem", shQuote(foreign_header_dirs()))
flags <- c("-Wall", "-Wextra", "-Werror", system_headers)

makevars <- tempfile()
writeLines(c(
  commandArgs(trailingOnly = TRUE),
  paste("CPPFLAGS +=", paste(flags, collapse = " ")),
  # R's way of registering routines needs this cast.
  "RcppExports.o: CPPFLAGS += -Wno-cast-function-type"
), makevars)
Sys.setenv(R_MAKEVARS_USER = makevars)
install_copse(recompile = TRUE)
