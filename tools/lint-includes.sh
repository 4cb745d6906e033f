#!/usr/bin/env bash
# Keeps the layers of src/ apart.
set -eu
cd "$(dirname "$0")/.."

# Top to bottom.
layers=(explain forest boost predict grow tree linear net loss data kernels base)
status=0

# forbid REASON HEADER_PATTERN GREP_ARGUMENTS...
forbid() {
  if grep -rnsE --include='*.h' --include='*.cpp' "^# *include *[<\"]($2)" \
    "${@:3}" | grep .; then
    echo "^ $1" >&2
    status=1
  fi
}

above='r_|\.\./'
for layer in "${layers[@]}"; do
  forbid "$layer/ may include only the layers below it." "$above" "src/$layer"
  above+="|$layer/"
done
forbid "Only src/r_* may include R or Rcpp." 'R[a-zA-Z_]*(\.h|/)' \
  --exclude='r_*' --exclude='RcppExports.*' src
forbid "Only linear/ may include Eigen." '(Rcpp)?Eigen' \
  --exclude-dir=linear --exclude='RcppExports.*' src
exit "$status"
