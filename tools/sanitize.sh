#!/usr/bin/env bash
# Runs the tests on a build with gcc's sanitizers, on Linux. Any report fails.
# Usage: tools/sanitize.sh address|thread [filter]
# `address` includes undefined behaviour. `filter` is as for tools/test.R.
set -euo pipefail
cd "$(dirname "$0")/.."

filter=${2-}
case ${1-} in
address)
  flags="-fsanitize=address,undefined,float-cast-overflow -D_GLIBCXX_ASSERTIONS"
  flags+=" -fsanitize-recover=address"
  runtime=libasan.so
  ;;
thread)
  flags=-fsanitize=thread
  runtime=libtsan.so
  # The contract's tests fork, which ThreadSanitizer does not support.
  filter=${filter:-'bagging|boost|forest|large|linear|neighbors|shap|shards'}
  ;;
*)
  echo "Usage: $0 address|thread [filter]" >&2
  exit 2
  ;;
esac

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cat >"$scratch/Makevars" <<END
CXX17FLAGS = -O1 -g1 -fno-omit-frame-pointer $flags
LDFLAGS += $flags
END
export COPSE_BUILD=-$1 R_MAKEVARS_USER=$scratch/Makevars

# R itself is not instrumented, so the runtime must be loaded before it.
runtimes="$(gcc -print-file-name=$runtime) $(gcc -print-file-name=libstdc++.so)"
export ASAN_OPTIONS=detect_leaks=0:halt_on_error=0:log_path=$scratch/report
export UBSAN_OPTIONS=print_stacktrace=1:log_path=$scratch/report
# R jumps out of its handler for a closed socket, after which every allocation
# would be reported as unsafe.
export TSAN_OPTIONS=report_signal_unsafe=0:log_path=$scratch/report
TSAN_OPTIONS+=:die_after_fork=0

Rscript -e 'source("tools/setup.R"); install_copse(load = FALSE)'
status=0
LD_PRELOAD=$runtimes Rscript tools/test.R ${filter:+"$filter"} || status=$?
if compgen -G "$scratch/report*" >/dev/null; then
  cat "$scratch"/report*
  status=1
fi
exit $status
