#!/usr/bin/env bash
# Has the corpus's simulator time our build orders. It must agree with every start.
set -euo pipefail

cargo build --workspace --bins --tests
python3 benchmarks/build-orders/measure.py target/debug/fieldcraft --budget 400000
