#!/usr/bin/env bash
# Checks the adapter against the real 0 A.D., then plays a few game minutes on it and opens the replays.
set -euo pipefail

PATH=$PATH:/usr/games
need pyrogenesis 0ad
cargo test --workspace --lib game::tests:: -- --ignored --test-threads 2

[ -x target/debug/fieldcraft ] || cargo build --workspace
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT
target/debug/fieldcraft zeroad --size 128 --civ gaul --side 1 --difficulty 1 --minutes 3 \
  --replay "$out/game.replay" --engine-replay "$out/engine" --json | tee "$out/result"
grep -Eq '^\{"side":1,"winner":null,"seconds":180\.2,"population":\[[0-9]+,[0-9]+,[0-9]+\],"orders":[1-9]' "$out/result"
grep -q '^cmd 2 ' "$out/engine/commands.txt"
grep -q '"timeElapsed":180200' "$out/engine/metadata.json"
target/debug/fieldcraft explain "$out/game.replay" >"$out/journal"

# A series plays each seed from both sides, and finds its games again.
series=(target/debug/fieldcraft zeroad --size 128 --minutes 1 --games 2 --results "$out/series.jsonl" --json)
"${series[@]}" >"$out/first"
grep -q '"players":\["Petra","fieldcraft"\]' "$out/first"
"${series[@]}" 2>"$out/notes" | cmp - "$out/first"
grep -q '2 of 2 games were already played' "$out/notes"
