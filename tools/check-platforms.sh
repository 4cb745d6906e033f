#!/usr/bin/env bash
# Builds the core, without R, for this machine, for arm64 and for Windows. Each
# build fits and predicts, and all must give the same bits. On Debian it needs
# g++-aarch64-linux-gnu, qemu-user, g++-mingw-w64-x86-64-posix, wine and clang.
set -euo pipefail
cd "$(dirname "$0")/.."

folder=$PWD/.build/platforms
eigen=$(Rscript -e 'source("tools/setup.R")' \
  -e 'cat(system.file("include", package = "RcppEigen"))')
export WINEPREFIX=$folder/wine WINEDEBUG=-all

# build NAME COMPILER...: with R's default optimization.
build() {
  mkdir -p "$folder/$1"
  make -s -j "$(nproc)" -f tools/platforms/Makefile OUT="$folder/$1" \
    CXX="${*:2}" EIGEN="$eigen"
}

# compare NAME COMMAND...
compare() {
  "${@:2}" | tr -d '\r' | diff "$folder/expected" -
  echo "$1: the same $(wc -l <"$folder/expected") results"
}

build native g++
"$folder/native/driver.exe" >"$folder/expected"
compare "Without AVX2" "$folder/native/driver.exe" portable
build arm64-gcc aarch64-linux-gnu-g++
compare "arm64, by GCC" qemu-aarch64 "$folder/arm64-gcc/driver.exe"
build arm64-clang clang++ --target=aarch64-linux-gnu
compare "arm64, by Clang" qemu-aarch64 "$folder/arm64-clang/driver.exe"
build windows x86_64-w64-mingw32-g++-posix
compare "Windows" wine "$folder/windows/driver.exe"
