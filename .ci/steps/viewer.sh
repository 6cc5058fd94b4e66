#!/usr/bin/env bash
# Lints the map table's page, and works it from end to end in Chromium.
set -euo pipefail

need chromium chromium
need npm npm
[ -x target/debug/fieldcraft ] || cargo build --workspace
cd crates/viewer
npm ci --no-audit --no-fund --loglevel=error
npm run --silent lint &
linting=$!
npm test --silent
wait "$linting"
