#!/usr/bin/env bash
# Compiles with gcc and clang, as C++17 and C++20, with warnings as errors. Each
# build then runs the tests of the core and of the saved models.
set -euo pipefail
cd "$(dirname "$0")/.."

for compiler in g++ clang++; do
  for standard in 17 20; do
    export COPSE_BUILD=-$compiler-$standard
    Rscript tools/check-warnings.R "CXX17=$compiler" "CXX17STD=-std=c++$standard"
    Rscript tools/test.R 'cart|forest|boost|kernels|linear|neighbors|promises'
  done
done
