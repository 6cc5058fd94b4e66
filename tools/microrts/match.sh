#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-only
# Builds fieldcraft, gets the engine, and plays a match. Arguments go to the referee (see `referee --help`).
#   FIELDCRAFT  a binary to use in place of a release build
#   PLAYER      a built-in player or a doctrine file
#   REPLAYS     a folder for the replays
set -euo pipefail

tools=$(dirname "$(readlink -f "$0")")
command -v javac >/dev/null || { echo "match: the engine needs a JDK, 17 or later" >&2; exit 2; }
if [[ -z ${FIELDCRAFT:-} ]]; then
    cargo build --release --manifest-path "$tools/../../Cargo.toml" --target-dir "$tools/../../target"
    FIELDCRAFT=$tools/../../target/release/fieldcraft
fi
(($#)) || set -- --maps 16x16/basesWorkers16x16A

exec {log}< <(exec "$FIELDCRAFT" microrts --port 0 --player "${PLAYER:-fieldcraft}" ${REPLAYS:+--replays "$REPLAYS"} 2>&1)
bot=$!
trap 'kill "$bot" 2>/dev/null || true' EXIT
read -r -u "$log" first_line
[[ $first_line == "listening on "* ]] || { echo "$first_line" >&2; exit 2; }
cat <&"$log" >&2 &
"$tools/referee" --port "${first_line##*:}" "$@"
