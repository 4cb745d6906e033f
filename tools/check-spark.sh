#!/usr/bin/env bash
# Sets up Spark under .build/, and runs the tests that compare its predictions,
# in local mode, with local ones. It needs Java 17 and micromamba.
set -euo pipefail
cd "$(dirname "$0")/.."
prefix=$PWD/.build/spark

# The package holds all of Spark. Its Python half is not needed.
if [[ ! -d $prefix ]]; then
  micromamba create --yes --quiet --prefix "$prefix" --no-deps \
    --override-channels --channel conda-forge pyspark=3.5
fi
SPARK_HOME=$(find "$prefix" -type d -name pyspark -print -quit)
export SPARK_HOME SPARK_LOCAL_IP=127.0.0.1
exec tools/with-ecosystem.sh Rscript tools/test.R spark
