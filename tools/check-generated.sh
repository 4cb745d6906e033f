#!/usr/bin/env bash
# Fails if tools/document.R would change anything.
set -euo pipefail
cd "$(dirname "$0")/.."

parts=(DESCRIPTION NAMESPACE R man src)
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
cp -R "${parts[@]}" inst tools "$copy"
mkdir -p .build
ln -s "$PWD/.build" "$copy/.build"
(cd "$copy" && Rscript tools/document.R)

for part in "${parts[@]}"; do
  if ! diff -ru "$part" "$copy/$part"; then
    echo "$part is out of date: run Rscript tools/document.R" >&2
    exit 1
  fi
done
