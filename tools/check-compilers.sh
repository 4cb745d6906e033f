#!/usr/bin/env bash
# Compiles with gcc and clang, as C++17 and C++20, with warnings as errors. Each
# build then runs the tests of the core and of the saved models.
set -euo pipefail
cd "$(dirname "$0")/.."

export R_MAKEVARS_USER
R_MAKEVARS_USER=$(mktemp)
trap 'rm "$R_MAKEVARS_USER"' EXIT

for compiler in g++ clang++; do
  for standard in 17 20; do
    export COPSE_BUILD=-$compiler-$standard
    printf '%s\n' "CXX17=$compiler" "CXX17STD=-std=c++$standard" \
      >"$R_MAKEVARS_USER"
    Rscript tools/check-warnings.R
    Rscript tools/test.R 'cart|forest|boost|kernels|linear|neighbors|promises'
  done
done
