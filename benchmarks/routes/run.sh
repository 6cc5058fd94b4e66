#!/usr/bin/env bash
# Measures every figure in docs/figures/routes.md. Needs FIELDCRAFT_CORPUS.
set -euo pipefail
cd "$(dirname "$0")/.."

cargo run --release -p routes -- queries
cargo run --release -p routes -- every=5 setup radius cautious edits
cargo run --release -p routes -- every=10 exact
cargo run --release -p routes --bin memory
