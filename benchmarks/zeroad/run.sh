#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")"
cargo build --release --manifest-path ../../Cargo.toml
python3 measure.py ../../target/release/fieldcraft "$@"
