#!/usr/bin/env bash
# What is generated from the Rust types is current, and what is written by hand agrees with it.
# That the schemas themselves are current is a test of tools/schema.
set -euo pipefail

need npm npm
pip install --quiet jsonschema pytest
generated=(bindings/js/lib/{inputs,outputs}.d.ts bindings/csharp/Package/Runtime/*.g.cs)
before=$(cat "${generated[@]}")
tools/schema/update.sh --schemas-are-current
if [ "$before" != "$(cat "${generated[@]}")" ]; then
  echo "commit what tools/schema/update.sh has written" >&2
  exit 1
fi
mypy --strict --cache-dir target/mypy tools/schema/csharp_*.py
pytest --quiet tools/schema
