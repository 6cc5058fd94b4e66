#!/usr/bin/env bash
# Reads the corpus's Tiled and StarCraft maps.
set -euo pipefail

cargo test --workspace --test it -- --ignored corpus::formats_
