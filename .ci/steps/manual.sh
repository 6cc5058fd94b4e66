#!/usr/bin/env bash
# Runs the Rust examples and the manual's commands, and checks its links. Its Rust code runs as doctests.
set -euo pipefail

for example in crates/fieldcraft/examples/*.rs; do
  "target/debug/examples/$(basename "$example" .rs)" >/dev/null
done
mypy --strict --cache-dir target/mypy .ci/manual.py
python3 .ci/manual.py
