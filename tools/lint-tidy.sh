#!/usr/bin/env bash
# Runs clang-tidy, with the checks in .clang-tidy, on the given .cpp files or
# on all of ours.
set -euo pipefail
cd "$(dirname "$0")/.."

# Rcpp's modules, which we do not use, would take most of the time.
flags=(-std=c++17 -Isrc -DRCPP_NO_MODULES)

# As system headers, R's and other packages' are not reported on.
headers=$(Rscript -e 'source("tools/setup.R")' \
  -e 'writeLines(foreign_header_dirs())')
while read -r folder; do flags+=(-isystem "$folder"); done <<<"$headers"

# The filter drops clang's count of the warnings that it did not show.
find "${@:-src}" -name '*.cpp' ! -name 'RcppExports.*' -print0 |
  xargs -0 -P "$(getconf _NPROCESSORS_ONLN)" -I{} \
    clang-tidy --quiet {} -- "${flags[@]}" 2>&1 |
  sed -E '/^[0-9]+ warnings? generated\.$/d'
