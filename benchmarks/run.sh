#!/usr/bin/env bash
# Reruns every benchmark, or those that are named: `benchmarks/run.sh terrain routes`. See docs/figures.md.
set -euo pipefail
cd "$(dirname "$0")"

names=("$@")
[ ${#names[@]} -gt 0 ] || names=(terrain routes tactics planner arena python viewer microrts)
for name in "${names[@]}"; do
  printf '\n== %s\n' "$name"
  if [ "$name" = microrts ]; then
    bash ../tools/microrts/figures.sh
  elif [ "$name" = viewer ]; then
    (cd ../crates/viewer && cargo build --release -p fieldcraft-cli && npm ci && npm run benchmark)
  elif [ -f "$name/run.sh" ]; then
    bash "$name/run.sh"
  else
    cargo run --release -p "$name"
  fi
done
