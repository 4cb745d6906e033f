# The set-up that the scripts in tools/ share. Run them from the top of the
# checkout. All that they install or build goes under .build/.

source("tools/dependencies.R")
use_checkout_library()

# copse is built in a copy, which keeps object files out of the checkout.
copy_dir <- file.path(build_dir, "copse")
package_parts <- c("DESCRIPTION", "NAMESPACE", "R", "inst", "man", "src")

# Runs `R CMD <arguments>` with the R that runs this script.
r_cmd <- function(...) {
  arguments <- c("CMD", ...)
  if (system2(file.path(R.home("bin"), "R"), shQuote(arguments)) != 0) {
    stop("R CMD ", arguments[2], " failed; see above.", call. = FALSE)
  }
}

# The paths, relative to `root`, of the sources in one of `package_parts`.
source_files <- function(root, part) {
  path <- file.path(root, part)
  if (utils::file_test("-f", path)) {
    return(part)
  }
  files <- file.path(part, list.files(path, recursive = TRUE))
  files[!grepl("\\.(o|so|dll)$|^src/symbols\\.rds$", files)]
}

checksums <- function(root, part) {
  files <- source_files(root, part)
  paste(files, tools::md5sum(file.path(root, files)))
}

has_changed <- function(part) {
  !identical(checksums(".", part), checksums(copy_dir, part))
}

# Replaces the part whole, so that no stale object file survives a change.
copy_part <- function(part) {
  unlink(file.path(copy_dir, part), recursive = TRUE)
  files <- source_files(".", part)
  targets <- file.path(copy_dir, files)
  for (folder in unique(dirname(targets))) {
    dir.create(folder, recursive = TRUE, showWarnings = FALSE)
  }
  stopifnot(file.copy(files, targets))
}

# Brings the installed copse up to date with the checkout. It compiles only if
# src/ has changed since the last call, or if `recompile` is set. It also
# checks that the result will `load`.
install_copse <- function(recompile = FALSE, load = TRUE) {
  install_hard_dependencies()
  stale <- union(Filter(has_changed, package_parts), if (recompile) "src")
  finished <- file.path(library_dir, "copse", "install-finished")
  if (length(stale) > 0 || !file.exists(finished)) {
    unlink(finished)
    lapply(stale, copy_part)
    Sys.setenv(MAKEFLAGS = Sys.getenv("MAKEFLAGS", paste0("-j", core_count())))
    r_cmd(
      # An interrupted build would leave its lock behind.
      "INSTALL", "--no-lock", "--no-staged-install",
      if (!load) "--no-test-load",
      paste0("--library=", library_dir), copy_dir
    )
    file.create(finished)
  }
  invisible()
}
