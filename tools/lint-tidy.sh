#!/usr/bin/env bash
# Runs clang-tidy, with the checks in .clang-tidy, on the given folders of src/
# or on all of them.
set -euo pipefail
cd "$(dirname "$0")/.."

# Rcpp's modules and sugar, which we do not use, would take most of the time.
flags=(-std=c++17 -Isrc -DRCPP_NO_MODULES -DRCPP_NO_SUGAR)

# As system headers, R's and other packages' are not reported on.
headers=$(Rscript -e 'source("tools/setup.R")' \
  -e 'writeLines(foreign_header_dirs())')
while read -r folder; do flags+=(-isystem "$folder"); done <<<"$headers"

# The filter drops clang's count of the warnings that it did not show.
tidy() {
  clang-tidy --quiet --config-file=.clang-tidy "$@" -- "${flags[@]}" 2>&1 |
    sed -E '/^[0-9]+ warnings? generated\.$/d'
}

sources() { find "$@" -name '*.cpp' ! -name 'RcppExports.*' | sort; }

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Most of the time goes on other people's headers, so a folder's files are first
# read as one. They are pasted, as some checks pass over included files, and the
# #undef keeps their #includes from counting as duplicates. If that finds
# anything, even two private names that clash, each file is judged alone.
status=0
for folder in $(sources "${@:-src}" | xargs dirname | sort -u); do
  mapfile -t files < <(sources "$folder" -maxdepth 1)
  sed -s '1i #undef NEXT_FILE' "${files[@]}" >"$scratch/all.cpp"
  if ! tidy "$scratch/all.cpp" >"$scratch/log"; then
    echo "Reading $folder file by file: $(grep -om1 'error: .*' "$scratch/log")"
    tidy "${files[@]}" || status=1
  fi
done
exit $status
