#!/usr/bin/env bash
# Reruns every benchmark, or those that are named: `benchmarks/run.sh terrain routes`. See docs/figures.md.
set -euo pipefail
cd "$(dirname "$0")"

names=("$@")
[ ${#names[@]} -gt 0 ] || names=(terrain routes tactics planner build-orders baselines arena python bindings viewer microrts zeroad)
for name in "${names[@]}"; do
  printf '\n== %s\n' "$name"
  if [ "$name" = microrts ]; then
    bash ../tools/microrts/figures.sh
  elif [ "$name" = viewer ]; then
    (
      cd ../crates/viewer
      cargo build --release -p fieldcraft-cli
      npm ci
      FIELDCRAFT_BIN=$PWD/../../target/release/fieldcraft node browser/benchmark.js \
        "$FIELDCRAFT_CORPUS"/maps/movingai/sc1/{Archipelago,BigGameHunters}.map
    )
  elif [ -f "$name/run.sh" ]; then
    bash "$name/run.sh"
  else
    cargo run --release --manifest-path "$name/Cargo.toml"
  fi
done
