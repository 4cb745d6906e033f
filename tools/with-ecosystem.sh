#!/usr/bin/env bash
# Runs a command under a current R that has every suggested package, since
# some need a newer R than Debian's, and many take long to build. The first call
# makes that environment under .build/, from conda-forge. It needs micromamba.
# Usage: tools/with-ecosystem.sh Rscript tools/test.R compat
set -euo pipefail
cd "$(dirname "$0")/.."
prefix=$PWD/.build/ecosystem

# conda-forge lacks pins, shapviz and vetiver for this R, so they come from CRAN,
# and only their imports from here.
mapfile -t packages < <(
  Rscript -e 'source("tools/dependencies.R")' \
    -e 'needs <- package_name(declared(c("Imports", "LinkingTo", "Suggests")))' \
    -e 'base <- rownames(installed.packages(priority = "base"))' \
    -e 'needs <- setdiff(needs, c(base, "pins", "shapviz", "vetiver"))' \
    -e 'writeLines(paste0("r-", tolower(needs)))'
)
packages+=(
  r-base=4.5 'r-xgboost=*=cpu*' r-patchwork r-ggrepel r-ggfittext r-butcher
  r-whisker r-rappdirs onnx onnxruntime
  # sparklyr 1.9.3 fails with dbplyr 2.6.
  'r-dbplyr<2.6'
)

if [[ $(cat "$prefix/packages" 2>/dev/null) != "${packages[*]}" ]]; then
  micromamba create --yes --quiet --prefix "$prefix" \
    --override-channels --channel conda-forge "${packages[@]}"
  echo "${packages[*]}" >"$prefix/packages"
fi
COPSE_ECOSYSTEM=true exec micromamba run --prefix "$prefix" "$@"
