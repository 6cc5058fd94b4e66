#!/usr/bin/env bash
# Installs the Python package as a user would, and times its analysis against the Rust call.
set -euo pipefail
cd "$(dirname "$0")/../.."

python3 -m venv target/python-benchmark
target/python-benchmark/bin/pip install --quiet .
cargo build --quiet --release --manifest-path benchmarks/Cargo.toml --target-dir target -p python-benchmark
# Else glibc hands memory back after each pass in the small Rust process but not in Python, which flatters Python.
export MALLOC_TRIM_THRESHOLD_=1000000000 MALLOC_MMAP_THRESHOLD_=33554432
target/python-benchmark/bin/python benchmarks/python/overhead.py
