#!/usr/bin/env bash
# Checks the layout of the C++ code. With --fix, rewrites it instead.
set -euo pipefail
cd "$(dirname "$0")/.."

mode=(--dry-run --Werror)
if [[ ${1:-} == --fix ]]; then mode=(-i); fi

find src tools \( -name '*.cpp' -o -name '*.h' \) ! -name 'RcppExports.*' \
  -exec clang-format "${mode[@]}" {} +
