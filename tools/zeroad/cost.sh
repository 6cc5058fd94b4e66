#!/usr/bin/env bash
# Prints the CPU seconds of a game through the adapter, and of the engine alone running that game's commands again.
# The arguments go to `fieldcraft zeroad`. FIELDCRAFT names a binary to use in place of a release build.
set -euo pipefail
cd "$(dirname "$0")/../.."
PATH=$PATH:/usr/games
TIMEFORMAT='%U %S'

[ -n "${FIELDCRAFT:-}" ] || cargo build --release
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT
{ time "${FIELDCRAFT:-target/release/fieldcraft}" zeroad "$@" --engine-replay "$out" --json 2>&3; } 3>&2 2>"$out/played"

engine=(env HOME="$out" pyrogenesis "-replay=$out/commands.txt")
if [ "$(id -u)" = 0 ]; then
  chown -R nobody "$out"
  engine=(setpriv --reuid=nobody --regid=nogroup --clear-groups "${engine[@]}")
fi
{ time "${engine[@]}" >/dev/null 2>&1; } 2>"$out/alone"

awk '{ seconds[NR] = $1 + $2 } END {
  printf "played %.1f s, engine alone %.1f s, all else %.0f%% of the engine\n",
    seconds[1], seconds[2], 100 * (seconds[1] - seconds[2]) / seconds[2]
}' "$out/played" "$out/alone"
