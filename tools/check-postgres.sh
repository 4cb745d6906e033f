#!/usr/bin/env bash
# Starts a PostgreSQL server of its own, with only a socket in a temporary folder,
# and runs the tests of as_sql() on it. It needs Debian's postgresql and
# r-cran-rpostgresql.
set -euo pipefail
cd "$(dirname "$0")/.."
programs=$(pg_config --bindir)
folder=$(mktemp -d)

# The server refuses to run as root.
owner=()
if [[ $EUID == 0 ]]; then
  chown postgres "$folder"
  owner=(runuser -u postgres --)
fi
server() { (cd "$folder" && "${owner[@]}" "$programs/$1" -D data "${@:2}"); }
trap 'server pg_ctl stop >/dev/null; rm -rf "$folder"' EXIT

server initdb --username copse --auth trust --encoding UTF8 >/dev/null
server pg_ctl start --log log --options "-k $folder -c listen_addresses=" >/dev/null
COPSE_POSTGRES=$folder Rscript tools/test.R export-sql
