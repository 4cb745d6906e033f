# Installs missing R packages into a library inside the checkout, so that no
# script needs root or changes the user's own libraries.

# Compiled packages do not carry over from one R to another. COPSE_BUILD names a
# build with other flags.
build_dir <- file.path(
  normalizePath("."), ".build",
  paste0(R.version$platform, "-", getRversion(), Sys.getenv("COPSE_BUILD"))
)
library_dir <- file.path(build_dir, "library")

# Puts that library first, here and in the R processes started from here.
use_checkout_library <- function() {
  dir.create(library_dir, recursive = TRUE, showWarnings = FALSE)
  .libPaths(c(library_dir, .libPaths()))
  Sys.setenv(R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep))
}

core_count <- function() max(1L, parallel::detectCores(), na.rm = TRUE)

# Entries of DESCRIPTION's `fields`, such as "cli" and "rlang (>= 1.0.0)".
declared <- function(fields) {
  values <- read.dcf("DESCRIPTION", fields)
  trimws(unlist(strsplit(values[!is.na(values)], ",")))
}

package_name <- function(requirement) sub("[ (\n].*", "", requirement)

is_met <- function(requirement) {
  name <- package_name(requirement)
  if (!nzchar(system.file(package = name))) {
    return(FALSE)
  }
  minimum <- gsub(".*>=|[)[:space:]]", "", requirement)
  minimum == name || utils::packageVersion(name) >= minimum
}

unmet <- function(requirements) Filter(Negate(is_met), requirements)

use_a_mirror <- function() {
  if ("@CRAN@" %in% getOption("repos", "@CRAN@")) {
    # The first mirror on R's own list redirects to a nearby server.
    utils::chooseCRANmirror(ind = 1, local.only = TRUE)
  }
}

# Returns the requirements that are still unmet afterwards.
try_to_install <- function(requirements) {
  wanted <- unique(package_name(unmet(requirements)))
  if (length(wanted) > 0) {
    use_a_mirror()
    message("Installing ", toString(wanted), " into ", library_dir)
    utils::install.packages(wanted, lib = library_dir, Ncpus = core_count())
  }
  unmet(requirements)
}

install_required <- function(requirements) {
  failed <- try_to_install(requirements)
  if (length(failed) > 0) {
    stop("Could not install ", toString(failed), ".", call. = FALSE)
  }
}

install_hard_dependencies <- function() {
  install_required(declared(c("Imports", "LinkingTo")))
}

# These bring a hundred more packages, so only tools/with-ecosystem.sh has them.
# Elsewhere their tests run if they happen to be installed.
frameworks <- c(
  "caret", "DALEX", "dials", "duckdb", "httr", "mirai", "mlr3", "paradox",
  "parsnip", "pins", "plumber", "prodlim", "shapviz", "sparklyr", "tune",
  "vetiver", "workflows", "yardstick"
)

has_ecosystem <- function() nzchar(Sys.getenv("COPSE_ECOSYSTEM"))

install_suggested <- function() {
  wanted <- declared("Suggests")
  if (has_ecosystem()) {
    return(install_required(wanted))
  }
  failed <- try_to_install(wanted[!package_name(wanted) %in% frameworks])
  if (length(failed) > 0) {
    message("Could not install ", toString(failed), "; their tests will skip.")
  }
}

# The folders that hold the headers of R and of the packages in LinkingTo.
foreign_header_dirs <- function() {
  linked <- find.package(package_name(declared("LinkingTo")))
  c(R.home("include"), file.path(linked, "include"))
}
