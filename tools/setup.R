# The set-up that the scripts in tools/ share. Run them from the top of the
# checkout. All that they install or build goes under .build/.

source("tools/dependencies.R")
use_checkout_library()

# copse is built in a copy, which keeps object files out of the checkout.
copy_dir <- file.path(build_dir, "copse")
package_parts <- c("DESCRIPTION", "NAMESPACE", "R", "inst", "man", "src")
site_makevars <- normalizePath("tools/Makevars")

# Runs `R CMD <arguments>` with the R that runs this script. `strict` makes the
# compiler's warnings errors.
r_cmd <- function(..., strict = FALSE) {
  arguments <- c("CMD", ...)
  settings <- c(
    R_MAKEVARS_SITE = site_makevars, COPSE_STRICT = strict,
    MAKEFLAGS = Sys.getenv("MAKEFLAGS", paste0("-j", core_count()))
  )
  status <- system2(
    file.path(R.home("bin"), "R"), shQuote(arguments),
    env = paste0(names(settings), "=", shQuote(settings))
  )
  if (status != 0) {
    stop("R CMD ", arguments[2], " failed; see above.", call. = FALSE)
  }
}

# The checksums of the package's sources under `root`, named by their paths.
checksums <- function(root) {
  files <- list.files(root, recursive = TRUE)
  files <- files[sub("/.*", "", files) %in% package_parts]
  files <- files[!grepl("[.](o|dep|so|dll)$|^src/symbols[.]rds$", files)]
  stats::setNames(tools::md5sum(file.path(root, files)), files)
}

# What decides an object file, apart from its source and our headers.
toolchain <- function() {
  makevars <- c("src/Makevars", site_makevars, tools::makevars_user())
  rules <- paste(unlist(lapply(makevars, readLines)), collapse = "\n")
  list(
    # A longer or shorter list of objects leaves the others as they are.
    gsub("\nOBJECTS *=(.*\\\\\n)*.*", "", rules, perl = TRUE),
    Sys.getenv("PKG_CXXFLAGS"),
    lapply(package_name(declared("LinkingTo")), utils::packageVersion)
  )
}

# make goes by dates. So only the files that differ are copied, and they get the
# present date, however old they are.
update_copy <- function(sources) {
  copied <- checksums(copy_dir)
  same <- names(which(copied == sources[names(copied)]))
  outdated <- setdiff(names(copied), same)
  # make would keep what it built from a source that is gone.
  built <- sub("[.]cpp$", ".o", outdated)
  if (any(startsWith(outdated, "src/"))) {
    built <- c(built, paste0("src/copse", .Platform$dynlib.ext))
  }
  unlink(file.path(copy_dir, c(outdated, built)))
  for (file in setdiff(names(sources), same)) {
    target <- file.path(copy_dir, file)
    dir.create(dirname(target), recursive = TRUE, showWarnings = FALSE)
    stopifnot(file.copy(file, target))
  }
}

is_recorded <- function(value, file) {
  file.exists(file) && identical(readRDS(file), value)
}

# Brings the installed copse up to date with the checkout, and checks that it
# will `load`. A `strict` build compiles everything. Warnings do not change the
# object files, so later builds go on from it.
install_copse <- function(strict = FALSE, load = TRUE) {
  install_hard_dependencies()
  wanted <- list(sources = checksums("."), toolchain = toolchain())
  installed <- file.path(library_dir, "copse", "installed-from.rds")
  compiled <- file.path(copy_dir, "compiled-with.rds")
  if (!strict && is_recorded(wanted, installed)) {
    return(invisible())
  }
  unlink(installed)
  if (strict || !is_recorded(wanted$toolchain, compiled)) {
    unlink(copy_dir, recursive = TRUE)
  }
  update_copy(wanted$sources)
  saveRDS(wanted$toolchain, compiled)
  r_cmd(
    # An interrupted build would leave its lock behind.
    "INSTALL", "--no-lock", "--no-staged-install", if (!load) "--no-test-load",
    paste0("--library=", library_dir), copy_dir,
    strict = strict
  )
  saveRDS(wanted, installed)
}
