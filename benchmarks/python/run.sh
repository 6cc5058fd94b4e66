#!/usr/bin/env bash
# Installs the Python package as a user would, and times its analysis against the Rust call.
set -euo pipefail
cd "$(dirname "$0")/../.."

python3 -m venv target/python-benchmark
target/python-benchmark/bin/pip install --quiet .
cargo build --quiet --release --manifest-path benchmarks/Cargo.toml --target-dir target -p python-benchmark
target/python-benchmark/bin/python benchmarks/python/overhead.py
