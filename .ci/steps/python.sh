#!/usr/bin/env bash
# Type-checks and tests the Python package, with Dask, the manual's code and the arena's Python client.
# The module is taken from the dev build; tools/packages/check.sh tries a real wheel.
set -euo pipefail

pip install --quiet numpy pillow pytest jsonschema 'dask[distributed]'
# With --tests, features are those of `cargo test`, so only the two bindings are compiled.
PYO3_BUILD_EXTENSION_MODULE=1 cargo build --workspace --lib --tests
rm -rf target/python
mkdir target/python
cp -r bindings/python/fieldcraft target/python/
cp target/debug/libfieldcraft_python.so target/python/fieldcraft/_native.abi3.so

mypy --strict --cache-dir target/mypy bindings/python/{fieldcraft,examples} clients/python benchmarks/python
PYTHONPATH=$PWD/target/python pytest --quiet
cargo test --workspace --test it -- --ignored games::the_python_client
