#!/usr/bin/env bash
# Measures every figure in docs/figures/routes.md. Needs FIELDCRAFT_CORPUS.
set -euo pipefail
cd "$(dirname "$0")/.."

cargo run --release -p routes
cargo run --release -p routes --bin memory
