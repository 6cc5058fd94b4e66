#!/usr/bin/env bash
# Measures every figure in docs/figures/routes.md. Needs FIELDCRAFT_CORPUS, 0 A.D. and Debian's librecast-dev.
set -euo pipefail
cd "$(dirname "$0")/../.."

tools/detour/build.sh
cargo build --release -p fieldcraft-cli
python3 benchmarks/routes/forests.py target/release/fieldcraft target/forests
cd benchmarks
cargo run --release -p routes -- queries growth
cargo run --release -p routes -- every=5 setup radius cautious edits
cargo run --release -p routes -- every=12 built dug
cargo run --release -p routes -- every=10 exact
cargo run --release -p routes --bin memory
