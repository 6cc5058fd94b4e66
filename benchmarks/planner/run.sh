#!/usr/bin/env bash
# Measures every figure in docs/figures/planner.md. Needs Linux, Python 3 and FIELDCRAFT_CORPUS.
set -euo pipefail
cd "$(dirname "$0")/.."

cargo build --release -p planner
python3 -m venv target/planner-venv
target/planner-venv/bin/pip install --quiet unified-planning==1.3.0

target/release/planner compare target/planner-venv/bin/python
target/release/planner temporal target/planner-venv/bin/python
target/release/planner scale
target/release/planner generated 1000 1100
target/release/planner memory 64 counters/p20,expedition/p20
target/release/planner memory 1024 counters/p20
cargo build --release --manifest-path ../Cargo.toml -p fieldcraft-cli
python3 planner/metric.py ../target/release/fieldcraft

# With ferroplan built, try it as an external planner too.
FIELDCRAFT_FERROPLAN="'$PWD/target/release/ff' classic {domain} {problem}" \
  cargo test --manifest-path ../Cargo.toml -p fieldcraft-harness --test it -- --ignored real_ferroplan
