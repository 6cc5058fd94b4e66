#!/usr/bin/env bash
# Builds and runs the C and C++ examples and the C interface's tests, with no leak.
set -euo pipefail

need c++ g++
need valgrind valgrind
# With --tests, features are those of `cargo test`, so only the two bindings are compiled.
PYO3_BUILD_EXTENSION_MODULE=1 cargo build --workspace --lib --tests
bindings/c/check.sh target/debug
