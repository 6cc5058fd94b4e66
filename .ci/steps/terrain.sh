#!/usr/bin/env bash
# Checks the terrain analysis, and edits to it, on every real map of the corpus.
set -euo pipefail

cargo test --workspace --test it -- --ignored corpus::terrain_
