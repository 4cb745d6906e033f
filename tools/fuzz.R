# The random cases of tests/testthat/helper-fuzz.R, for many more seeds.
# Usage: Rscript tools/fuzz.R fit|damage [<first seed> <last seed>]

source("tools/setup.R")
install_required("withr")
install_copse()

arguments <- commandArgs(trailingOnly = TRUE)
mode <- match.arg(arguments[1], c("fit", "damage"))
ends <- as.integer(if (length(arguments) == 3) arguments[2:3] else c(1, 2000))

helpers <- new.env(parent = asNamespace("copse"))
for (file in c("contract", "fuzz", "kinds", "random")) {
  sys.source(sprintf("tests/testthat/helper-%s.R", file), helpers)
}
options(copse.threads = 2)
kinds <- if (mode == "damage") helpers$model_kinds()

counts <- c(cases = 0, refused = 0, failed = 0)
for (seed in ends[1]:ends[2]) {
  # After a crash, this is the seed to try again.
  writeLines(format(seed), file.path(build_dir, paste0("fuzzing-", mode)))
  found <- switch(mode,
    fit = helpers$fuzz_fit(seed),
    damage = helpers$fuzz_damage(seed, kinds)
  )
  writeLines(sprintf("%d, %s", seed, gsub("\n", " ", found)))
  counts <- counts + c(1, isFALSE(attr(found, "fitted")), length(found) > 0)
}
writeLines(toString(paste(counts, names(counts))))
quit(status = as.integer(counts[["failed"]] > 0))
