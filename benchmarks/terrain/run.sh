#!/usr/bin/env bash
# Measures every figure in docs/figures/terrain.md. Needs Python 3 and FIELDCRAFT_CORPUS.
set -euo pipefail
cd "$(dirname "$0")/.."

python3 -m venv target/terrain-venv
PATH=$PWD/target/terrain-venv/bin:$PATH
pip install --quiet opencv-python-headless
cargo run --release -p terrain -- "$@"
[ $# -gt 0 ] || cargo run --release -p terrain --features imageproc --bin distance
